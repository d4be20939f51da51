import type {
  ErrorResponse,
  MatchMode,
  PreviewResponse,
  SearchResponse,
  SearchResult,
  SourcesResponse,
} from '../api/contract.ts'

/** The classic script moves this to its own origin before it registers the element. */
export const defaults = { endpoint: '/api/search' }

/** How to reach the API. */
export interface Connection {
  endpoint?: string
  credentials?: RequestCredentials
  fetch?: (url: string, init: RequestInit) => Promise<Response>
}

export type Request = {
  q: string
  limit?: number
  offset?: number
  categories?: string
  butlers?: string
  match?: MatchMode
}

export type Answer = Omit<SearchResponse, 'total'>

/** A result as the smallest API gives it: with a `snippet`, but no `excerpt` or `highlights`. */
export type LooseResult = Pick<SearchResult, 'title'> & Partial<SearchResult>

type QueryParameters = Record<string, string | number | undefined>

/** A 4xx answer. Its message is meant for the user, unlike that of any other failure. */
export class Refusal extends Error {}

export async function fetchAnswer(connection: Connection, request: Request, signal: AbortSignal): Promise<Answer> {
  const { results, ...rest } = await get<SearchResponse>(connection, '', request, signal)
  // JSON from some other service must not pass for "no results".
  if (!results || Array.isArray(results) || !Object.values(results).every(Array.isArray)) {
    throw new TypeError('Not a search response')
  }
  return { degraded: [], more: [], ...rest, results }
}

export async function fetchSources(connection: Connection, signal: AbortSignal): Promise<SourcesResponse> {
  const { categories = [], butlers = [] } = await get<SourcesResponse>(connection, '/sources', {}, signal)
  return { categories: categories.filter(category => category.name), butlers }
}

export function fetchPreview(
  connection: Connection,
  { category, butler, id }: SearchResult,
  q: string,
  signal: AbortSignal,
): Promise<Partial<PreviewResponse>> {
  return get<PreviewResponse>(connection, '/preview', { category, butler, id, q }, signal)
}

/** The wait before a request. It ends early, and rejects, when the request is cancelled. */
export function pause(milliseconds: number, signal: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    setTimeout(resolve, milliseconds)
    signal.addEventListener('abort', reject)
  })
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
