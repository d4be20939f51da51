import { LRUCache } from 'lru-cache'
import type {
  MessagesResponse,
  PreviewResponse,
  SearchResponse,
  SessionsResponse,
  SourcesResponse,
  VerbResponse,
} from '../contract/answers.ts'
import type { RecordResponse, SessionResponse } from '../contract/reading.ts'
import { CONVERSATION_LIMIT } from '../contract/requests.ts'
import { Refusal } from '../core/errors.ts'
import type { Logger } from '../core/logger.ts'
import type { Embedder } from '../core/meaning.ts'
import type { Inventories, Inventory } from '../core/source.ts'
import type { Indexes } from '../index/indexes.ts'
import type { QueryParser } from '../text/query.ts'
import type { SecretNames } from '../text/secrets.ts'
import { type Access, checkAccess, type Granted } from './access.ts'
import { searchMessages, searchSessions } from './conversations/conversations.ts'
import { Metrics } from './metrics.ts'
import { preview } from './preview.ts'
import { readRecord } from './reading/record.ts'
import { readSession } from './reading/session.ts'
import type { Context } from './run.ts'
import { Scope } from './scope.ts'
import { search } from './search.ts'
import { listSources } from './sources.ts'
import { searchVerb } from './verb/verb.ts'
import { likelyMistakes } from './hidden-sources.ts'
import { list } from './list.ts'

export interface CallOptions {
  /** Stops the search and its statements. */
  signal?: AbortSignal
  /** Narrows it to what one caller may find. `true`, the default, allows everything; `false` and `null` refuse. */
  access?: Access | boolean | null
}

export interface EngineOptions extends CallOptions, Pick<Context, 'tally'> {}

export interface EngineSettings {
  timeoutMs: number
  maxInFlight: number
  logsQueries: boolean
  sessionsLimit?: number
  secrets: SecretNames
  parser: QueryParser
  indexes: Indexes
  embedder?: Embedder
}

/** The search behind every endpoint. */
export class Engine {
  readonly metrics = new Metrics()
  protected isClosed = false
  #inFlight = 0
  /** A palette asks at each key, so a problem is logged once a minute. */
  readonly #logged = new LRUCache<string, true>({ max: 1000, ttl: 60_000 })

  constructor(
    private readonly inventories: Inventories,
    private readonly settings: EngineSettings,
    readonly logger: Logger,
  ) {}

  protected get isSearching(): boolean {
    return this.#inFlight > 0
  }

  /** The default `limit` of `searchSessions`. */
  get sessionsLimit(): number {
    return this.settings.sessionsLimit ?? CONVERSATION_LIMIT
  }

  search(parameters: unknown, options?: EngineOptions): Promise<SearchResponse> {
    return this.#answer('search', search, parameters, options, ({ total }) => total)
  }

  list(parameters: unknown = {}, options?: EngineOptions): Promise<SearchResponse> {
    return this.#answer('list', list, parameters, options)
  }

  preview(parameters: unknown, options?: EngineOptions): Promise<PreviewResponse> {
    return this.#answer('preview', preview, parameters, options)
  }

  searchMessages(q: unknown, parameters?: object, options?: EngineOptions): Promise<MessagesResponse> {
    return this.#answer('messages', searchMessages, { ...parameters, q }, options, ({ total }) => total)
  }

  searchSessions(q: unknown, parameters?: object, options?: EngineOptions): Promise<SessionsResponse> {
    const answerOf = (scope: Scope, own: unknown): Promise<SessionsResponse> =>
      searchSessions(scope, own, this.sessionsLimit)
    return this.#answer('sessions', answerOf, { ...parameters, q }, options, ({ total }) => total)
  }

  readRecord(parameters: unknown, options?: EngineOptions): Promise<RecordResponse> {
    return this.#answer('record', readRecord, parameters, options)
  }

  readSession(parameters: unknown, options?: EngineOptions): Promise<SessionResponse> {
    return this.#answer('session', readSession, parameters, options)
  }

  verb(body: unknown, options?: EngineOptions): Promise<VerbResponse> {
    return this.#answer('verb', searchVerb, body, options, ({ count }) => count)
  }

  async sources({ access = true, signal }: CallOptions = {}): Promise<SourcesResponse> {
    const { inventories } = this
    const allowed = checkAccess(access)
    await inventories.offered(this.settings.timeoutMs)
    return listSources(this.#scope(inventories.confirmed(), allowed, this.#context({ signal })))
  }

  #scope(inventory: Inventory, access: Granted, context: Context): Scope {
    for (const problem of access === true ? [] : likelyMistakes(inventory, access)) {
      if (this.#logged.has(problem)) continue
      this.#logged.set(problem, true)
      this.logger.warn({ problem }, "A caller's access hides a source")
    }
    return new Scope(inventory, () => this.inventories.confirmed(), access, context)
  }

  #context({ signal, tally }: EngineOptions): Context {
    const { logger, metrics } = this
    const { timeoutMs, secrets, parser, indexes, embedder } = this.settings
    return {
      startedAt: performance.now(),
      timeoutMs,
      signal,
      tally,
      logger,
      metrics,
      secrets,
      parser,
      indexes,
      embedder,
    }
  }

  async #answer<Answer>(
    door: string,
    answerOf: (scope: Scope, parameters: unknown) => Promise<Answer>,
    parameters: unknown,
    { signal, tally, access = true }: EngineOptions = {},
    count?: (answer: Answer) => number,
  ): Promise<Answer> {
    if (this.isClosed) throw new Error('This search has been closed')
    const { logger, metrics, inventories } = this
    const { timeoutMs, maxInFlight, logsQueries } = this.settings
    if (this.#inFlight >= maxInFlight) {
      metrics.busy.inc()
      throw new Refusal('BUSY', `${maxInFlight} searches are in flight, which is the limit; try again in a second`)
    }
    metrics.inFlight.set(++this.#inFlight)
    try {
      const context = this.#context({ signal, tally })
      const allowed = checkAccess(access)
      const scope = this.#scope(await inventories.offered(timeoutMs / 8), allowed, context)
      const answer = await answerOf(scope, parameters)

      const milliseconds = performance.now() - context.startedAt
      const results = count?.(answer)
      metrics.searchSeconds.observe({ door }, milliseconds / 1000)
      if (count) metrics.empty.inc({ door }, results ? 0 : 1)
      if (logsQueries && count) {
        const { q, query = q } = parameters as { q?: string; query?: string }
        logger.info?.({ door, query, results, milliseconds: Math.round(milliseconds) }, 'A search')
      }
      return answer
    } finally {
      metrics.inFlight.set(--this.#inFlight)
    }
  }
}
