import { H3, type H3Event } from 'h3'
import { ConfigError } from '../core/errors.ts'
import { type Search, Service } from '../create.ts'
import { stringifyExact } from '../text/exact-number.ts'
import { accessOf, allowOrigins, type Authorize, checkHost } from './access.ts'
import { answerError, answerUnrouted } from './errors.ts'
import type { Route } from './route.ts'
import { conversationRoutes } from './routes/conversations.ts'
import { openApiRoute } from './routes/openapi.ts'
import { operationRoutes } from './routes/operations.ts'
import { scriptRoute } from './routes/script.ts'
import { searchRoutes } from './routes/search.ts'
import { verbRoute } from './routes/verb.ts'
import { tokenVerifier } from './tokens.ts'

export interface AppOptions {
  /** The path that every route starts with, such as `/search`. For a host that passes on the whole URL. */
  base?: string
  /** The key that callers must send; `null` for none. Default: `BUTLER_SEARCH_API_KEY`, else `DASHBOARD_API_KEY`. */
  apiKey?: string | null
  /** The origins that get CORS headers. Default: the setting `allow_origins`. */
  allowOrigins?: string[]
  /** If given, a `Host` that is neither loopback nor listed gets a 403. */
  allowHosts?: string[]
  /** Refuses a caller, or narrows what it can find. It is asked after the key or the token, for every route that needs one. */
  authorize?: Authorize
}

/**
 * The HTTP API and the widget's script, as an h3 app.
 *
 * @example
 * const app = createApp(createSearch())
 * const response = await app.fetch(new Request('http://localhost/api/search?q=alice'))
 */
export function createApp(search: Search, options: AppOptions = {}): H3 {
  if (!(search instanceof Service)) throw new TypeError('createApp takes the object that createSearch returns')
  const { config, logger } = search
  const { apiKey = config.apiKey, allowHosts, authorize } = options
  const guards = { apiKey, verifyToken: tokenVerifier(config, logger), authorize }
  const base = prefixOf(options.base ?? '')

  const answer = async (route: Route, event: H3Event): Promise<unknown> => {
    const { headers } = event.res
    const started = performance.now()
    headers.set('cache-control', 'no-store')
    headers.set('x-content-type-options', 'nosniff')
    if (allowHosts) checkHost(event, allowHosts)
    const access = route.open ? undefined : await accessOf(event, guards)
    const tally = { tables: 0, cached: 0 }
    const body = await route.answer(event, { signal: event.req.signal, access, tally })
    // Whether a table was synced already would tell one user that another has just searched it.
    const cache = access || tally.tables === 0 ? '' : `, cache;desc="${tally.cached} of ${tally.tables} tables"`
    if (route.query ?? route.body)
      headers.set('server-timing', `search;dur=${(performance.now() - started).toFixed(1)}${cache}`)
    if (!route.hasRecords) return body
    headers.set('content-type', 'application/json;charset=UTF-8')
    return stringifyExact(body)
  }

  const app = new H3({ silent: true, onError: (error, event) => answerUnrouted(error, event, logger) })
  // On each route, not on the app: mounted in another h3 app, the app's middleware would run for the host's routes.
  const middleware = [allowOrigins(options.allowOrigins ?? config.settings.allow_origins)]
  const routes = [
    ...searchRoutes(search),
    ...conversationRoutes(search),
    verbRoute(search),
    ...operationRoutes(search),
    scriptRoute(),
  ]
  for (const route of [...routes, openApiRoute(routes, base)]) {
    app.options(base + route.path, () => null, { middleware })
    app.on(
      route.body ? 'POST' : 'GET',
      base + route.path,
      event => answer(route, event).catch((error: unknown) => answerError(event, error, logger, route)),
      { middleware },
    )
  }
  return app
}

/** With a slash before each segment and none at the end. Other signs would be read as a route's pattern. */
function prefixOf(base: string): string {
  const segments = base.split('/').filter(Boolean)
  if (!segments.every(segment => /^(?!\.+$)[\p{L}\p{M}\p{N}_.~@-]+$/u.test(segment))) {
    throw new ConfigError('base must be a path such as "/search", of letters, digits and _ . ~ @ -')
  }
  return segments.map(segment => `/${encodeURI(segment)}`).join('')
}
