// The only place that wires the stores to search.
import { setTimeout as sleep } from 'node:timers/promises'
import { type Config, type ConfigInput, loadConfig } from './config/load.ts'
import { languagesOf, languageWarnings } from './config/settings.ts'
import type { MessagesResponse, SearchResponse, SessionsResponse, SourcesResponse } from './contract/answers.ts'
import type { RecordParameters, RecordResponse, SessionParameters, SessionResponse } from './contract/reading.ts'
import type { ConversationOptions, ListParameters, SearchParameters } from './contract/requests.ts'
import type { Logger } from './core/logger.ts'
import type { IndexPolicy } from './index/registry.ts'
import { checkSources } from './installation/check.ts'
import { Installation } from './installation/installation.ts'
import type { InstalledSource } from './installation/installed-source.ts'
import { createLogger } from './log.ts'
import { allows } from './search/access.ts'
import { type CallOptions, Engine } from './search/engine.ts'
import { QueryParser } from './text/query.ts'

export interface SearchOptions extends ConfigInput {
  /** Default: JSON lines on standard error. */
  logger?: Logger
  /** Keeps every index in files, and builds them at once. Files that are there are used and kept up in any case. */
  index?: boolean
}

/**
 * A search rejects with a `code` of `VALIDATION_ERROR`, `BUSY` or, with `semantic`, `UNAVAILABLE`, or when its `signal`
 * aborts; never for a source.
 */
export interface Search {
  search(parameters: SearchParameters, options?: CallOptions): Promise<SearchResponse>
  /** The rows that pass, newest first. */
  list(parameters?: ListParameters, options?: CallOptions): Promise<SearchResponse>
  searchMessages(query: string, parameters?: ConversationOptions, options?: CallOptions): Promise<MessagesResponse>
  searchSessions(query: string, parameters?: ConversationOptions, options?: CallOptions): Promise<SessionsResponse>
  /** A page of one result's text. It also rejects with `NOT_FOUND` or `UNAVAILABLE`. */
  readRecord(parameters: RecordParameters, options?: CallOptions): Promise<RecordResponse>
  /** A page of one session's messages. It also rejects with `NOT_FOUND` or `UNAVAILABLE`. */
  readSession(parameters: SessionParameters, options?: CallOptions): Promise<SessionResponse>
  sources(options?: CallOptions): Promise<SourcesResponse>
  /** Closes every database connection. */
  close(): Promise<void>
}

/**
 * Reads the config, and throws if it is wrong. Databases are connected to when they are first searched, or at once if
 * there is something to build: with `index`, or for search by meaning.
 *
 * @example
 * const search = createSearch({ configDir: './butler-configs' })
 * const { results } = await search.search({ q: 'alice', limit: 3 })
 * await search.close()
 */
export function createSearch(options: SearchOptions = {}): Search {
  const service = new Service(loadConfig(options), options.logger ?? createLogger(), {
    files: options.index ? 'all' : 'existing',
  })
  if (options.index || service.installation.embeddings) void service.warmUp()
  return service
}

/** More would keep the first searches waiting for a connection. */
const CHECKS_AT_ONCE = 2
/** For so long after a start, the trying of sources gives way to searches. */
const GIVING_WAY_MS = 10_000

/** The engine with the installation that it searches. */
export class Service extends Engine {
  readonly installation: Installation
  #closing: Promise<void> | undefined

  constructor(
    readonly config: Config,
    logger: Logger,
    policy: IndexPolicy,
  ) {
    const installation = new Installation(config, logger, policy)
    const {
      timeout_ms: timeoutMs,
      max_in_flight: maxInFlight,
      log_queries: logsQueries,
      sessions_limit: sessionsLimit,
    } = config.settings
    const parser = new QueryParser(languagesOf(config.settings), config.settings.synonyms)
    super(
      installation,
      {
        timeoutMs,
        maxInFlight,
        logsQueries,
        sessionsLimit,
        secrets: installation.secrets,
        parser,
        indexes: installation.indexes,
        embedder: installation.embeddings,
      },
      logger,
    )
    this.installation = installation
    for (const problem of languageWarnings(config.settings)) logger.warn({ problem }, 'Words are not stemmed')
  }

  /** Opens or builds the indexes, and logs a wrong table or column now rather than at somebody's first search. */
  async warmUp(): Promise<void> {
    const givesWayUntil = performance.now() + GIVING_WAY_MS
    const giveWay = async (): Promise<void> => {
      while (this.isSearching && performance.now() < givesWayUntil) await sleep(100)
    }
    const [checks] = await Promise.all([checkSources(this.installation, CHECKS_AT_ONCE, giveWay), this.openIndexes()])
    if (this.isClosed) return
    for (const { source, failure } of checks) {
      const details = {
        butler: source.butler,
        category: source.category,
        reason: failure?.reason,
        cause: failure?.message,
      }
      if (failure) this.logger.warn(details, 'A source is not ready')
    }
  }

  /** Resolves when every index that can be had is ready; with lists as a search takes them, those of these sources. */
  async openIndexes({ categories, butlers }: { categories?: string; butlers?: string } = {}): Promise<void> {
    const { indexes } = this.installation
    const isAmong = (list: string | undefined, name: string): boolean =>
      allows(
        list?.split(',').map(own => own.trim()),
        name,
      )
    const open = async (source: InstalledSource): Promise<void> => {
      if (!isAmong(categories, source.category) || !(source.shared || isAmong(butlers, source.butler))) return
      for (const table of (await source.stored?.open()) ?? []) {
        if (this.isClosed || table.tracking.restriction) return
        await indexes.complete(source, table)
        await indexes.registry.embeddingsOf(source, table)?.refresh()
      }
    }
    // A search says why a source has none.
    await Promise.allSettled(this.installation.sources().map(open))
  }

  close(): Promise<void> {
    this.isClosed = true
    return (this.#closing ??= this.installation.close())
  }
}
