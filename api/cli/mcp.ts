import { loadConfig } from '../config/load.ts'
import { createLogger } from '../log.ts'
import { serveMcp } from '../mcp/server.ts'
import { Engine } from '../search/engine.ts'
import { command, configArgs, configOptions } from './command.ts'

export const mcp = command(
  'mcp',
  'Serve search to agents over MCP, on standard input and output',
  configArgs,
  async args => {
    const engine = new Engine(loadConfig(configOptions(args)), createLogger())
    await serveMcp(engine).finally(() => engine.close())
  },
)
