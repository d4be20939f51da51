import type {
  ErrorResponse,
  MatchMode,
  PreviewResponse,
  SearchResponse,
  SearchResult,
  SourcesResponse,
} from '../api/contract/answers.ts'

/** The classic script moves this to its own origin before it registers the element. */
export const defaults = { endpoint: '/api/search' }

export const defaultTimeout = 10_000

/** How to reach the API. */
export interface Connection {
  endpoint?: string
  credentials?: RequestCredentials
  timeout?: number
  fetch?: (url: string, init: RequestInit) => Promise<Response>
}

export type Request = {
  q: string
  limit?: number
  offset?: number
  categories?: string
  butlers?: string
  match?: MatchMode
  fresh?: 'false'
}

export type Answer = Omit<SearchResponse, 'total'>

/** A result as the smallest API gives it: with a `snippet`, but no `excerpt` or `highlights`. */
export type LooseResult = Pick<SearchResult, 'title'> & Partial<SearchResult>

type QueryParameters = Record<string, string | number | undefined>

/** A 4xx answer. Its message is meant for the user, unlike that of any other failure. */
export class Refusal extends Error {
  /** Asking again can help with a login that had run out, a request that was slow to arrive, or one too many. */
  readonly canRetry: boolean

  constructor(status: number, message?: string) {
    super(message)
    this.canRetry = [401, 408, 429].includes(status)
  }
}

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
  { category, butler, source, id }: SearchResult,
  q: string,
  signal: AbortSignal,
): Promise<Partial<PreviewResponse>> {
  return get<PreviewResponse>(connection, '/preview', { category, butler, source, id, q }, signal)
}

/** The wait before a request. It ends early, and rejects, when the request is cancelled. */
export function pause(milliseconds: number, signal: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    setTimeout(resolve, milliseconds)
    signal.addEventListener('abort', reject)
  })
}

/** Gives up after the timeout, also when the host's own `fetch` pays no heed to its signal. */
function get<Body>(
  connection: Connection,
  path: string,
  parameters: QueryParameters,
  signal: AbortSignal,
): Promise<Partial<Body>> {
  const url = new URL(connection.endpoint || defaults.endpoint, document.baseURI)
  url.pathname = url.pathname.replace(/\/+$/, '') + path
  for (const [name, value] of Object.entries(parameters)) {
    if (value) url.searchParams.set(name, `${value}`)
  }

  const late = new AbortController()
  const timer = setTimeout(() => late.abort(), connection.timeout || defaultTimeout)
  const stop = AbortSignal.any([signal, late.signal])
  return new Promise<Partial<Body>>((resolve, reject) => {
    stop.addEventListener('abort', reject)
    readJson<Body>(connection, url.href, stop).then(resolve, reject)
  }).finally(() => clearTimeout(timer))
}

async function readJson<Body>(
  { credentials, fetch: send }: Connection,
  url: string,
  signal: AbortSignal,
): Promise<Partial<Body>> {
  const response = await (send ?? fetch)(url, { signal, credentials: credentials || undefined })
  if (response.ok) return response.json()
  if (response.status >= 500) throw new Error(`HTTP ${response.status}`)
  // A proxy refuses in words of its own.
  const body: Partial<ErrorResponse> | undefined = await response.json().catch(() => undefined)
  throw new Refusal(response.status, body?.error?.message)
}
