import { loadConfig } from '../config/load.ts'
import { Service } from '../create.ts'
import { createLogger } from '../log.ts'
import { serveMcp } from '../mcp/server.ts'
import { command, configArgs, configOptions } from './command.ts'

export const mcp = command(
  'mcp',
  'Serve search to agents over MCP, on standard input and output',
  configArgs,
  async args => {
    const service = new Service(loadConfig(configOptions(args)), createLogger(), { files: 'existing' })
    await serveMcp(service).finally(() => service.close())
  },
)
