import { type ConfigOptions, loadConfig } from '../config/load.ts'
import type { SearchResponse, SourcesResponse } from '../contract.ts'
import { createLogger, type Logger } from '../log.ts'
import { Engine } from './engine.ts'
import type { SearchParameters } from './request.ts'

export interface SearchOptions extends ConfigOptions {
  /** Default: JSON lines on standard error. */
  logger?: Logger
}

export interface Search {
  /** Rejects for bad parameters, with `code: 'VALIDATION_ERROR'`, and when `signal` aborts; never for a source. */
  search(parameters: SearchParameters, options?: { signal?: AbortSignal }): Promise<SearchResponse>
  sources(): Promise<SourcesResponse>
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
