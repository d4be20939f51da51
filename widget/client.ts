import type { ErrorResponse, SearchResponse, SearchResult, SourcesResponse } from '../api/contract.ts'

/** The classic script moves this to its own origin before it registers the element. */
export const defaults = { endpoint: '/api/search' }

/** How to reach the API. */
export interface Connection {
  endpoint?: string
  credentials?: RequestCredentials
  fetch?: (url: string, init: RequestInit) => Promise<Response>
}

export type Answer = Pick<SearchResponse, 'results' | 'degraded' | 'corrected' | 'incomplete'>

/** A result as the smallest API gives it: with a `snippet`, but no `excerpt` or `highlights`. */
export type LooseResult = Pick<SearchResult, 'title'> & Partial<SearchResult>

type QueryParameters = Record<string, string | number | undefined>

/** A 4xx answer. Its message is meant for the user, unlike that of any other failure. */
export class Refusal extends Error {}

export async function fetchAnswer(
  connection: Connection,
  parameters: QueryParameters,
  signal: AbortSignal,
): Promise<Answer> {
  const { results, degraded, ...rest } = await get<SearchResponse>(connection, '', parameters, signal)
  // JSON from some other service must not pass for "no results".
  if (!results || Array.isArray(results) || !Object.values(results).every(Array.isArray)) {
    throw new TypeError('Not a search response')
  }
  return { ...rest, results, degraded: degraded ?? [] }
}

export async function fetchCategories(
  connection: Connection,
  signal: AbortSignal,
): Promise<SourcesResponse['categories']> {
  const { categories = [] } = await get<SourcesResponse>(connection, '/sources', {}, signal)
  return categories.filter((category) => category.name)
}

async function get<Body>(
  { endpoint, credentials, fetch: send }: Connection,
  path: string,
  parameters: QueryParameters,
  signal: AbortSignal,
): Promise<Partial<Body>> {
  const url = new URL(endpoint || defaults.endpoint, document.baseURI)
  url.pathname = url.pathname.replace(/\/+$/, '') + path
  for (const [name, value] of Object.entries(parameters)) {
    if (value) url.searchParams.set(name, `${value}`)
  }

  const response = await (send ?? fetch)(url.href, { signal, credentials: credentials || undefined })
  const body: Partial<Body & ErrorResponse> = await response.json()
  if (response.ok) return body
  throw response.status < 500 ? new Refusal(body.error?.message) : new Error(`HTTP ${response.status}`)
}
