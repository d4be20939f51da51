import type { PreviewResponse, SearchResponse, SearchResult, SourcesResponse } from '../api/contract/answers.ts'
import type { UserController } from './controllers/user.ts'
import { type Connection, readJson, type Refusal } from './http.ts'
import type { Request } from './request.ts'

/** The classic script moves this to its own origin before it registers the element. */
export const defaults = { endpoint: '/api/search' }

export type Answer = Omit<SearchResponse, 'total'>

export type Details = Partial<PreviewResponse>

/** A result as the smallest API gives it: with a `snippet`, but no `excerpt` or `highlights`. */
export type LooseResult = Pick<SearchResult, 'title'> & Partial<SearchResult>

type QueryParameters = Record<string, string | string[] | number | undefined>

/** The API's routes. */
export class Client {
  readonly #connection: Connection
  readonly #user: UserController

  constructor(connection: Connection, user: UserController) {
    this.#connection = connection
    this.#user = user
  }

  /** Searches or, with no `q`, lists. */
  async answer(request: Request, signal: AbortSignal): Promise<Answer> {
    // A column of dates has no zone, and is compared with the user's own days.
    const timeZone = (request.after ?? request.before) && new Intl.DateTimeFormat().resolvedOptions().timeZone
    const path = request.q ? '' : '/list'
    const { results, ...rest } = await this.#get<SearchResponse>(path, { ...request, timeZone }, signal)
    // JSON from some other service must not pass for "no results".
    if (!results || Array.isArray(results) || !Object.values(results).every(Array.isArray)) {
      throw new TypeError()
    }
    return { degraded: [], more: [], ...rest, results }
  }

  async sources(signal: AbortSignal): Promise<SourcesResponse> {
    const { categories = [], butlers = [], hasButlers } = await this.#get<SourcesResponse>('/sources', {}, signal)
    return { categories: categories.filter(category => category.name), butlers, hasButlers }
  }

  preview({ category, butler, source, id }: SearchResult, q: string, signal: AbortSignal): Promise<Details> {
    return this.#get<Details>('/preview', { category, butler, source, id, q }, signal)
  }

  /** Asks with the user's token, if there is one, and once more with a new one after a 401. */
  async #get<Body>(path: string, parameters: QueryParameters, signal: AbortSignal): Promise<Partial<Body>> {
    const connection = this.#connection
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
    const token = this.#user.token()
    return ask(token).catch((error: Refusal) => {
      if (error.status !== 401) throw error
      return ask(this.#user.token(token))
    })
  }
}

/** The wait before a request. It ends early, and rejects, when the request is cancelled. */
export function pause(milliseconds: number, signal: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    setTimeout(resolve, milliseconds)
    signal.addEventListener('abort', reject)
  })
}
