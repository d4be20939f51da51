import type { SearchResult } from '../api/contract/answers.ts'
import type { Answer } from './client.ts'

/** A result, and the other butlers that have the same skill. */
export type Row = SearchResult & { alsoIn?: string[] }

/** The API's limits. */
export const maxLimit = 100
const maxOffset = 1000
/** A request reaches this much further at most. The rest of it goes over rows that are known. */
const maxStep = 50
/** Enough to go through all that the API pages to. */
const maxRequests = 25

/** One category's results: those that have been fetched, and those of them that are shown. */
export class Paging {
  /** The same array until the rows change. */
  rows: Row[] = []
  failed = false
  loading = false

  #fetched: SearchResult[] = []
  /** Fetched results, with the copies of a skill as one. */
  #distinct: Row[] = []
  /** How many results of the API's order have been passed. */
  #position: number
  #apiHasMore: boolean

  /** `wanted` is how many rows to show. */
  constructor(
    firstPage: SearchResult[],
    apiHasMore: boolean,
    public wanted: number,
  ) {
    this.#position = firstPage.length
    this.#apiHasMore = apiHasMore
    this.#keep(firstPage)
  }

  get hasMore(): boolean {
    return this.#distinct.length > this.wanted || (this.#apiHasMore && !this.#atApiLimit)
  }

  /** There are further results, which the API does not page to. */
  get isCutOff(): boolean {
    return this.#apiHasMore && !this.hasMore
  }

  /**
   * Fetches until `wanted` rows can be shown. Each request overlaps the rows before it: one that has stopped matching
   * meanwhile moves the rest up, and a request that began where the last ended would skip one.
   */
  async fill(fetchPage: (offset: number, limit: number) => Promise<Page>): Promise<void> {
    this.#keep([])
    for (let request = 0; request < maxRequests && this.#distinct.length < this.wanted && this.hasMore; request++) {
      const hasRepeats = request > 0 || this.#distinct.length < this.#fetched.length
      const step = hasRepeats ? maxStep : Math.min(this.wanted - this.#distinct.length, maxStep)
      const end = Math.min(this.#position + step, maxOffset + maxLimit)
      const offset = Math.max(end - maxLimit, 0)
      const { results, hasMore } = await fetchPage(offset, end - offset)

      const known = new Set(this.#fetched.map(keyOf))
      const added = results.filter(result => !known.has(keyOf(result)))
      if (offset > 0 && added.length === results.length) {
        // Even more rows have gone than the overlap covers.
        this.#position = Math.max(offset - step, 0)
        continue
      }
      this.#position = end
      this.#apiHasMore = hasMore
      this.#keep(added)
    }
  }

  get #atApiLimit(): boolean {
    return this.#position >= maxOffset + maxLimit
  }

  #keep(results: SearchResult[]): void {
    this.#fetched = [...this.#fetched, ...results]
    this.#distinct = withoutCopies(this.#fetched)
    this.rows = this.#distinct.slice(0, this.wanted)
  }
}

export interface Page {
  results: SearchResult[]
  hasMore: boolean
}

/** A category's part of a later answer. A search that was not corrected does not go on with corrections. */
export function pageOf(answer: Answer, category: string, mayCorrect: boolean): Page {
  const all = answer.results[category] ?? []
  const results = all.filter(({ matchedBy }) => mayCorrect || matchedBy !== 'typo')
  return { results, hasMore: answer.more.includes(category) && results.length === all.length }
}

export function keyOf({ category, butler, source, id }: SearchResult): string {
  return JSON.stringify([category, butler, source, id])
}

/** Many butlers link to one skill's folder. Skills of one name whose text differs are not copies. */
function withoutCopies(results: SearchResult[]): Row[] {
  const rows = new Map<string | number, Row>()
  for (const [index, result] of results.entries()) {
    const key = result.category === 'skills' ? `${result.id}\n${result.excerpt ?? result.snippet}` : index
    const first = rows.get(key)
    rows.set(key, first ? { ...first, alsoIn: [...(first.alsoIn ?? []), result.butler] } : result)
  }
  return [...rows.values()]
}
