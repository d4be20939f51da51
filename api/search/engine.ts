import type { Config } from '../config/load.ts'
import type { SearchResponse, SourcesResponse } from '../contract.ts'
import type { Logger } from '../log.ts'
import { Installation } from '../sources/installation.ts'
import type { Query } from '../sources/source.ts'
import { parseRequest } from './request.ts'
import { toResult } from './result.ts'
import { Run } from './run.ts'
import { findSmart } from './smart/smart.ts'

interface CallOptions {
  signal?: AbortSignal
  tally?: Query['tally']
}

/** The search behind every door. */
export class Engine {
  readonly installation: Installation
  #closed: Promise<void> | undefined

  constructor(readonly config: Config, readonly logger: Logger) {
    this.installation = new Installation(config, logger)
  }

  async search(parameters: unknown, { signal, tally }: CallOptions = {}): Promise<SearchResponse> {
    if (this.#closed) throw new Error('This search has been closed')
    const inventory = this.installation.inventory()
    const { q, limit, offset, categories, butlers, after, before, match } = parseRequest(parameters, inventory)
    const sources = inventory.sources
      .filter(source => categories.includes(source.category) && butlers.includes(source.butler))
    // One beyond the page tells whether there is more.
    const query = { count: offset + limit + 1, after, before, tally }
    const run = new Run(sources, query, this.config.settings.timeout_ms, this.logger, signal)
    const { found, corrected } = match === 'smart'
      ? await findSmart(run, q)
      : { found: (await run.find([{ match: { by: match, text: q }, matchedBy: match }]))[0] }

    const response: SearchResponse = { results: {}, total: 0, more: [], degraded: [] }
    for (const { name: category } of inventory.categories) {
      const hits = found?.get(category) ?? []
      const page = hits.slice(offset, offset + limit)
      response.results[category] = page.map(toResult)
      response.total += page.length
      if (hits.length > offset + limit) response.more.push(category)
      response.degraded.push(...run.degraded.filter(source => source.category === category))
    }
    return { ...response, ...corrected && { corrected }, ...run.incomplete && { incomplete: true } }
  }

  async sources(): Promise<SourcesResponse> {
    const { categories, butlers } = this.installation.inventory()
    return structuredClone({ categories, butlers })
  }

  close(): Promise<void> {
    return this.#closed ??= this.installation.close()
  }
}
