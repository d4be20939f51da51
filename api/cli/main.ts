#!/usr/bin/env node
import { defineCommand, runMain } from 'citty'
import { description, name, version } from '../../package.json'
import { demo } from './demo.ts'
import { doctor } from './doctor.ts'
import { indexCommand } from './index-command.ts'
import { init } from './init.ts'
import { mcp } from './mcp.ts'
import { query } from './query.ts'
import { serve } from './serve.ts'

// The reader has gone, as `head` does.
process.stdout.on('error', () => process.exit(1))

await runMain(
  defineCommand({
    meta: { name, version, description },
    subCommands: { serve, demo, query, doctor, init, index: indexCommand, mcp },
  }),
)
