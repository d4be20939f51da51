import { getQuery, H3, type H3Event, type Middleware } from 'h3'
import type { Search } from '../search/create-search.ts'
import { Engine } from '../search/engine.ts'
import { preview } from '../search/preview.ts'
import { allowOrigins, checkHost, requireKey } from './access.ts'
import { answerError, answerUnrouted } from './errors.ts'
import { scriptRoute } from './script.ts'
import { searchRoute } from './search.ts'

export interface AppOptions {
  /** The key that callers must send; `null` for none. Default: `BUTLER_SEARCH_API_KEY`, else `DASHBOARD_API_KEY`. */
  apiKey?: string | null
  /** The origins that get CORS headers. Default: the setting `allow_origins`. */
  allowOrigins?: string[]
  /** If given, a `Host` that is neither loopback nor listed gets a 403. */
  allowHosts?: string[]
}

/**
 * The HTTP API, the widget's script and `/health`, as an h3 app.
 *
 * @example
 * const app = createApp(createSearch())
 * const response = await app.fetch(new Request('http://localhost/api/search?q=alice'))
 */
export function createApp(search: Search, options: AppOptions = {}): H3 {
  if (!(search instanceof Engine)) throw new TypeError('createApp takes the object that createSearch returns')
  const { config, logger } = search
  const { apiKey = config.apiKey, allowHosts } = options

  // On each route, not on the app: mounted in another h3 app, the app's middleware would run for the host's routes.
  const open: Middleware[] = [
    ...allowHosts ? [checkHost(allowHosts)] : [],
    allowOrigins(options.allowOrigins ?? config.settings.allow_origins),
  ]
  const guarded = apiKey ? [...open, requireKey(apiKey)] : open

  const app = new H3({ silent: true, onError: (error, event) => answerUnrouted(error, event, logger) })
  const route = (path: string, answer: (event: H3Event) => Promise<object>): void => {
    app.options(path, () => null, { middleware: open })
    app.get(path, (event) => {
      event.res.headers.set('cache-control', 'no-store')
      event.res.headers.set('x-content-type-options', 'nosniff')
      return answer(event).catch((error: unknown) => answerError(event, error, logger))
    }, { middleware: guarded })
  }

  route('/api/search', event => searchRoute(search, event))
  route('/api/search/sources', () => search.sources())
  route('/api/search/preview', event => preview(search, getQuery(event), event.req.signal))
  app.get('/butler-search.js', scriptRoute(), { middleware: open })
  app.get('/health', () => ({ status: 'ok' }), { middleware: open })
  return app
}
