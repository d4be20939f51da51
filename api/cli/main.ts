#!/usr/bin/env node
import { defineCommand, runMain } from 'citty'
import { description, name, version } from '../../package.json'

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

await runMain(main)
