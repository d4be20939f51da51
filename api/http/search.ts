import { getQuery, type H3Event } from 'h3'
import type { SearchResponse } from '../contract.ts'
import type { Engine } from '../search/engine.ts'

export async function searchRoute(engine: Engine, event: H3Event): Promise<SearchResponse> {
  const started = performance.now()
  const tally = { tables: 0, cached: 0 }
  const response = await engine.search(getQuery(event), { signal: event.req.signal, tally })
  const duration = (performance.now() - started).toFixed(1)
  event.res.headers.set('server-timing', `search;dur=${duration}, cache;desc="${tally.cached} of ${tally.tables} tables"`)
  return response
}
