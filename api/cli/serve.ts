import { setFlagsFromString } from 'node:v8'
import { loadConfig } from '../config/load.ts'
import { ConfigError } from '../core/errors.ts'
import { Service } from '../create.ts'
import { isLoopback } from '../http/access.ts'
import { createApp } from '../http/app.ts'
import { createLogger } from '../log.ts'
import { command, configArgs, configOptions } from './command.ts'
import { listen, portArgs } from './listen.ts'

export const serve = command(
  'serve',
  "Serve the API and the widget's script",
  {
    ...portArgs,
    host: { type: 'string', valueHint: 'H', default: '127.0.0.1', description: 'The address to listen on' },
    auth: {
      type: 'boolean',
      default: true,
      description: 'With no API key and no tokens, answer on loopback only',
      negativeDescription:
        'With no API key and no tokens, answer on any address and Host: something else guards the server',
    },
    index: { type: 'boolean', description: 'Keep every index in files too' },
    ...configArgs,
  },
  async args => {
    const config = loadConfig(configOptions(args))
    const loopbackOnly = args.auth && !(config.apiKey ?? config.tokenSecret ?? config.settings.tokens)
    if (loopbackOnly && !isLoopback(args.host)) {
      throw new ConfigError(
        `Listening on ${args.host} would show your data to anyone who can reach it. ` +
          'Set BUTLER_SEARCH_API_KEY or BUTLER_SEARCH_TOKEN_SECRET, or pass --no-auth if something else guards this server.',
      )
    }
    // A build makes much garbage, and V8 would let the heap grow to several times what is in use.
    setFlagsFromString('--heap-growing-percent=25')
    const engine = new Service(config, createLogger(), { files: args.index ? 'all' : 'existing' })
    const listener = await listen(args.port, args.host)
    const served = listener.serve(createApp(engine, loopbackOnly ? { allowHosts: config.settings.allow_hosts } : {}))
    console.log(`butler-search is listening on ${listener.url}`)
    const warming = engine.warmUp()
    await served
    listener.close()
    await Promise.all([engine.close(), warming])
  },
)
