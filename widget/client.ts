import type {
  MatchMode,
  PreviewResponse,
  SearchResponse,
  SearchResult,
  SourcesResponse,
} from '../api/contract/answers.ts'
import { type Connection, readJson, type Refusal } from './http.ts'
import { tokenFor } from './token.ts'

/** The classic script moves this to its own origin before it registers the element. */
export const defaults = { endpoint: '/api/search' }

export type Request = {
  q: string
  limit?: number
  offset?: number
  categories?: string
  butlers?: string
  filter?: string[]
  after?: string
  before?: string
  match?: MatchMode
  fresh?: 'false'
}

export type Answer = Omit<SearchResponse, 'total'>

/** A result as the smallest API gives it: with a `snippet`, but no `excerpt` or `highlights`. */
export type LooseResult = Pick<SearchResult, 'title'> & Partial<SearchResult>

type QueryParameters = Record<string, string | string[] | number | undefined>

export async function fetchAnswer(connection: Connection, request: Request, signal: AbortSignal): Promise<Answer> {
  // A column of dates has no zone, and is compared with the user's own days.
  const timeZone = (request.after ?? request.before) && new Intl.DateTimeFormat().resolvedOptions().timeZone
  const { results, ...rest } = await get<SearchResponse>(connection, '', { ...request, timeZone }, signal)
  // JSON from some other service must not pass for "no results".
  if (!results || Array.isArray(results) || !Object.values(results).every(Array.isArray)) {
    throw new TypeError()
  }
  return { degraded: [], more: [], ...rest, results }
}

export async function fetchSources(connection: Connection, signal: AbortSignal): Promise<SourcesResponse> {
  const { categories = [], butlers = [], hasButlers } = await get<SourcesResponse>(connection, '/sources', {}, signal)
  return { categories: categories.filter(category => category.name), butlers, hasButlers }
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

/** Asks with the user's token, if there is one, and once more with a new one after a 401. */
async function get<Body>(
  connection: Connection,
  path: string,
  parameters: QueryParameters,
  signal: AbortSignal,
): Promise<Partial<Body>> {
  const url = new URL(connection.endpoint || defaults.endpoint, document.baseURI)
  url.pathname = url.pathname.replace(/\/+$/, '') + path
  for (const [name, value] of Object.entries(parameters)) {
    if (Array.isArray(value)) for (const each of value) url.searchParams.append(name, each)
    else if (value) url.searchParams.set(name, `${value}`)
  }

  const init = { signal, credentials: connection.credentials || undefined }
  if (!connection.tokenUrl) return readJson(connection, url, init)
  const ask = async (token: Promise<string>): Promise<Partial<Body>> =>
    readJson(connection, url, { ...init, headers: { Authorization: `Bearer ${await token}` } })
  const token = tokenFor(connection)
  return ask(token).catch((error: Refusal) => {
    if (error.status !== 401) throw error
    return ask(tokenFor(connection, token))
  })
}
