import type { Degraded, MatchedBy } from '../contract.ts'
import type { Logger } from '../log.ts'
import type { Match, Query, Source } from '../sources/source.ts'
import { fanOut, type Outcome } from './fan-out.ts'
import { compareHits, type Found } from './order.ts'

export interface Step {
  match: Match
  matchedBy: MatchedBy
  /** Default: as many as the page needs. */
  count?: number
  /** Default: all that are wanted. */
  sources?: Source[]
}

/** One search on its way: its steps share the sources, the filters and one deadline. */
export class Run {
  /** The sources that failed the first step. Later steps leave them alone. */
  readonly degraded: Degraded[] = []
  /** A source failed a later step. */
  incomplete = false
  #sources: Source[]
  #started = false
  readonly #deadline: number

  constructor(
    sources: Source[],
    readonly query: Omit<Query, 'match'>,
    timeoutMs: number,
    private readonly logger: Logger,
    private readonly signal?: AbortSignal,
  ) {
    this.#sources = sources
    this.#deadline = performance.now() + timeoutMs
  }

  /** Takes the steps at the same time, in the categories that pass `wanted`. */
  async find(steps: Step[], wanted: (category: string) => boolean = () => true): Promise<Found[]> {
    const asks = steps.map(({ match, matchedBy, count = this.query.count, sources }) =>
      ({ query: { ...this.query, match, count }, matchedBy, sources, found: new Map() as Found }))
    const items = asks.flatMap(ask => this.#sources
      .filter(source => wanted(source.category) && (ask.sources?.includes(source) ?? true))
      .map(source => ({ source, ask })))
    for (const { item: { source: { category, butler }, ask }, value } of await this.#fanOut(items, ({ source, ask }, stop) => source.find(ask.query, stop))) {
      const hits = value.map(hit => ({ ...hit, category, butler, matchedBy: ask.matchedBy, match: ask.query.match }))
      ask.found.set(category, [...ask.found.get(category) ?? [], ...hits])
    }
    for (const { found } of asks) for (const hits of found.values()) hits.sort(compareHits)
    return asks.map(({ found }) => found)
  }

  /** The answers of those sources that give one. */
  async ask<Value>(ask: (source: Source, signal: AbortSignal) => Promise<Value>): Promise<Map<Source, Value>> {
    const answers = await this.#fanOut(this.#sources.map(source => ({ source })), ({ source }, stop) => ask(source, stop))
    return new Map(answers.map(({ item, value }) => [item.source, value]))
  }

  async #fanOut<Item extends { source: Source }, Value>(
    items: Item[],
    ask: (item: Item, signal: AbortSignal) => Promise<Value>,
  ): Promise<{ item: Item; value: Value }[]> {
    const left = Math.max(Math.ceil(this.#deadline - performance.now()), 0)
    const outcomes: Outcome<Item, Value>[] = await fanOut(items, ask, left, this.signal)
    for (const outcome of outcomes) {
      if (!('failure' in outcome) || !this.#sources.includes(outcome.item.source)) continue
      const { source } = outcome.item
      const degraded = { butler: source.butler, category: source.category, reason: outcome.failure.reason }
      const details = { ...degraded, cause: outcome.failure.message }
      this.#sources = this.#sources.filter(other => other !== source)
      if (this.#started) {
        this.incomplete = true
        this.logger.warn(details, 'A source gave no answer to a later step')
      } else {
        this.degraded.push(degraded)
        this.logger.error(details, 'A source gave no answer')
      }
    }
    this.#started = true
    return outcomes.filter(outcome => 'value' in outcome)
  }
}
