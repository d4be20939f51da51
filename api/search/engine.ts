import type { Config } from '../config/load.ts'
import type { SearchResponse, SourcesResponse } from '../contract.ts'
import type { Logger } from '../log.ts'
import { Installation } from '../sources/installation.ts'
import type { Query } from '../sources/source.ts'
import { fanOut } from './fan-out.ts'
import { type ButlerHit, compareHits } from './order.ts'
import { parseRequest } from './request.ts'
import { toResult } from './result.ts'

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
    const { q, limit, offset, categories, butlers, after, before } = parseRequest(parameters, inventory)
    const { timeout_ms: timeoutMs } = this.config.settings
    // One beyond the page tells whether there is more.
    const query: Query = { text: q, count: offset + limit + 1, after, before, tally }
    const sources = inventory.sources
      .filter(source => categories.includes(source.category) && butlers.includes(source.butler))
    const outcomes = await fanOut(sources, (source, stop) => source.find(query, stop), timeoutMs, signal)

    const response: SearchResponse = { results: {}, total: 0, more: [], degraded: [] }
    for (const { name: category } of inventory.categories) {
      const hits: ButlerHit[] = []
      for (const outcome of outcomes.filter(({ item }) => item.category === category)) {
        const { butler } = outcome.item
        if ('value' in outcome) {
          hits.push(...outcome.value.map(hit => ({ ...hit, butler })))
          continue
        }
        const degraded = { butler, category, reason: outcome.failure.reason }
        response.degraded.push(degraded)
        this.logger.error({ ...degraded, cause: outcome.failure.message }, 'A source gave no answer')
      }
      const page = hits.sort(compareHits).slice(offset, offset + limit)
      response.results[category] = page.map(hit => toResult(hit, category, q))
      response.total += page.length
      if (hits.length > offset + limit) response.more.push(category)
    }
    return response
  }

  async sources(): Promise<SourcesResponse> {
    const { categories, butlers } = this.installation.inventory()
    return structuredClone({ categories, butlers })
  }

  close(): Promise<void> {
    return this.#closed ??= this.installation.close()
  }
}
