import { setFlagsFromString } from 'node:v8'
import { loadConfig } from '../config/load.ts'
import { ConfigError } from '../errors.ts'
import { isLoopback } from '../http/access.ts'
import { createApp } from '../http/app.ts'
import { createLogger } from '../log.ts'
import { checkTables } from '../search/check.ts'
import { Engine } from '../search/engine.ts'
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
      description: 'With no API key, answer on loopback only',
      negativeDescription: 'With no API key, answer on any address and Host: something else guards the server',
    },
    ...configArgs,
  },
  async args => {
    const config = loadConfig(configOptions(args))
    const loopbackOnly = args.auth && !config.apiKey
    if (loopbackOnly && !isLoopback(args.host)) {
      throw new ConfigError(
        `Listening on ${args.host} would show your data to anyone who can reach it. ` +
          'Set BUTLER_SEARCH_API_KEY, or pass --no-auth if something else guards this server.',
      )
    }
    // Left to itself, V8 lets garbage grow to several times what is live before it collects.
    setFlagsFromString('--heap-growing-percent=20')
    const engine = new Engine(config, createLogger())
    const listener = await listen(args.port, args.host)
    const served = listener.serve(createApp(engine, loopbackOnly ? { allowHosts: config.settings.allow_hosts } : {}))
    console.log(`butler-search is listening on ${listener.url}`)
    // A wrong table or column shows in the log now, not at somebody's first search.
    const checked = checkTables(engine).then(checks => {
      for (const {
        source: { butler, category },
        failure,
      } of checks) {
        if (failure)
          engine.logger.warn(
            { butler, category, reason: failure.reason, cause: failure.message },
            'A source is not ready',
          )
      }
    })
    await Promise.all([served, checked])
    listener.close()
    await engine.close()
  },
)
