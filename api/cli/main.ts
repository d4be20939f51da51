#!/usr/bin/env node
import { isMainThread } from 'node:worker_threads'
import { defineCommand, runMain } from 'citty'
import { description, name, version } from '../../package.json'
import { runInThread } from './server-thread.ts'

const main = defineCommand({
  meta: { name, version, description },
  // Each loads only the code that it needs, and so starts sooner.
  subCommands: {
    serve: async () => (await import('./serve.ts')).serve,
    demo: async () => (await import('./demo.ts')).demo,
    query: async () => (await import('./query.ts')).query,
    doctor: async () => (await import('./doctor.ts')).doctor,
    init: async () => (await import('./init.ts')).init,
    index: async () => (await import('./index-command.ts')).indexCommand,
    mcp: async () => (await import('./mcp.ts')).mcp,
  },
})

// The reader has gone, as `head` does.
process.stdout.on('error', () => process.exit(1))

if (isMainThread && process.argv[2] === 'serve') process.exitCode = await runInThread()
else await runMain(main)
