import type { Config } from '../config/load.ts'
import type {
  MessagesResponse,
  PreviewResponse,
  SearchResponse,
  SessionsResponse,
  SourcesResponse,
} from '../contract.ts'
import { Refusal } from '../errors.ts'
import type { Logger } from '../log.ts'
import { Installation } from '../sources/installation.ts'
import { type Access, checkAccess, narrow } from './access.ts'
import { searchCategories } from './categories.ts'
import { searchMessages, searchSessions } from './conversations/conversations.ts'
import { Metrics } from './metrics.ts'
import { preview } from './preview.ts'
import type { Surroundings } from './run.ts'
import { Scope } from './scope.ts'
import { searchVerb, type VerbResult } from './verb/verb.ts'

export interface CallOptions {
  /** Stops the search and its statements. */
  signal?: AbortSignal
  /** Narrows it to what one caller may find. `true` allows everything; `false` and `null` refuse. */
  access?: Access | boolean | null
}

export interface EngineOptions extends CallOptions, Pick<Surroundings, 'tally'> {}

/** The search behind every door. */
export class Engine {
  readonly installation: Installation
  readonly metrics = new Metrics()
  #inFlight = 0
  #closed: Promise<void> | undefined

  constructor(
    readonly config: Config,
    readonly logger: Logger,
  ) {
    this.installation = new Installation(config, logger)
  }

  search(parameters: unknown, options?: EngineOptions): Promise<SearchResponse> {
    return this.#answer('search', searchCategories, parameters, options, ({ total }) => total)
  }

  preview(parameters: unknown, options?: EngineOptions): Promise<PreviewResponse> {
    return this.#answer('preview', preview, parameters, options)
  }

  searchMessages(q: unknown, parameters?: object, options?: EngineOptions): Promise<MessagesResponse> {
    return this.#answer('messages', searchMessages, { ...parameters, q }, options, ({ total }) => total)
  }

  searchSessions(q: unknown, parameters?: object, options?: EngineOptions): Promise<SessionsResponse> {
    return this.#answer('sessions', searchSessions, { ...parameters, q }, options, ({ total }) => total)
  }

  verb(body: unknown, options?: EngineOptions): Promise<VerbResult> {
    return this.#answer('verb', searchVerb, body, options, ({ count }) => count)
  }

  async sources({ access = {} }: CallOptions = {}): Promise<SourcesResponse> {
    const allowed = checkAccess(access)
    await this.installation.offered(this.config.settings.timeout_ms)
    const { categories, butlers } = narrow(this.installation.confirmed(), allowed)
    return structuredClone({ categories, butlers })
  }

  close(): Promise<void> {
    return (this.#closed ??= this.installation.close())
  }

  async #answer<Answer>(
    door: string,
    search: (scope: Scope, parameters: unknown) => Promise<Answer>,
    parameters: unknown,
    { signal, tally, access = {} }: EngineOptions = {},
    count?: (answer: Answer) => number,
  ): Promise<Answer> {
    if (this.#closed) throw new Error('This search has been closed')
    const {
      logger,
      metrics,
      config: { settings },
    } = this
    if (this.#inFlight >= settings.max_in_flight) {
      metrics.busy.inc()
      throw new Refusal(
        'BUSY',
        `${settings.max_in_flight} searches are in flight, which is the limit; try again in a second`,
      )
    }
    metrics.inFlight.set(++this.#inFlight)
    try {
      const surroundings = {
        startedAt: performance.now(),
        timeoutMs: settings.timeout_ms,
        signal,
        tally,
        logger,
        metrics,
      }
      const allowed = checkAccess(access)
      const inventory = await this.installation.offered(settings.timeout_ms / 8)
      const scope = new Scope(inventory, () => this.installation.confirmed(), allowed, surroundings)
      const answer = await search(scope, parameters)
      const milliseconds = performance.now() - surroundings.startedAt
      const results = count?.(answer)
      metrics.searchSeconds.observe({ door }, milliseconds / 1000)
      if (count) metrics.empty.inc({ door }, results ? 0 : 1)
      if (settings.log_queries && count) {
        const { q, query = q } = parameters as { q?: string; query?: string }
        logger.info?.({ door, query, results, milliseconds: Math.round(milliseconds) }, 'A search')
      }
      return answer
    } finally {
      metrics.inFlight.set(--this.#inFlight)
    }
  }
}
