import { type ConfigOptions, loadConfig } from '../config/load.ts'
import type { MessagesResponse, SearchResponse, SessionsResponse, SourcesResponse } from '../contract.ts'
import { createLogger, type Logger } from '../log.ts'
import type { SearchParameters } from './categories.ts'
import type { ConversationOptions } from './conversations/request.ts'
import { type CallOptions, Engine } from './engine.ts'

export interface SearchOptions extends ConfigOptions {
  /** Default: JSON lines on standard error. */
  logger?: Logger
}

/** A search rejects with a `code` of `VALIDATION_ERROR` or `BUSY`, or when its `signal` aborts; never for a source. */
export interface Search {
  search(parameters: SearchParameters, options?: CallOptions): Promise<SearchResponse>
  searchMessages(query: string, parameters?: ConversationOptions, options?: CallOptions): Promise<MessagesResponse>
  searchSessions(query: string, parameters?: ConversationOptions, options?: CallOptions): Promise<SessionsResponse>
  sources(options?: CallOptions): Promise<SourcesResponse>
  /** Closes every database connection. */
  close(): Promise<void>
}

/**
 * Reads the config, and throws if it is wrong. Databases are connected to when they are first searched.
 *
 * @example
 * const search = createSearch({ configDir: './butler-configs' })
 * const { results } = await search.search({ q: 'alice', limit: 3 })
 * await search.close()
 */
export function createSearch(options: SearchOptions = {}): Search {
  return new Engine(loadConfig(options), options.logger ?? createLogger())
}
