import { setImmediate } from 'node:timers/promises'
import type { Degraded, MatchedBy } from '../contract.ts'
import type { SourceError } from '../errors.ts'
import type { Logger } from '../log.ts'
import type { Identity } from '../postgres/call.ts'
import type { Call, Query, Source } from '../sources/source.ts'
import { fanOut } from './fan-out.ts'
import type { Metrics } from './metrics.ts'
import { compareHits, type Found } from './order.ts'

export interface Step extends Pick<Query, 'match' | 'except' | 'from'> {
  matchedBy: MatchedBy
  /** Default: as many as the page needs. */
  count?: number
  /** Default: all that are wanted. */
  sources?: Source[]
}

export interface Surroundings {
  /** The deadline is `timeoutMs` after this. */
  startedAt: number
  timeoutMs: number
  signal?: AbortSignal
  identity?: Identity
  logger: Logger
  metrics: Metrics
  /** Counts the tables that were searched, and those that the cache answered for. */
  tally?: { tables: number; cached: number }
}

/** How much of its time a search of several steps gives to the first. */
export const FIRST_STEP_SHARE = 0.85

/** One search on its way: its steps share the sources, the filters and one deadline. */
export class Run {
  readonly #failures: { source: Source; failed: Degraded; inFirstStep: boolean }[] = []
  #sources: Source[]
  #started = false
  #deadline: number

  constructor(
    sources: Source[],
    readonly query: Omit<Query, 'match'>,
    private readonly surroundings: Surroundings,
  ) {
    this.#sources = sources
    this.#deadline = surroundings.startedAt + surroundings.timeoutMs
  }

  /** The sources that have failed. Later steps leave them alone. */
  get failed(): Degraded[] {
    return this.#worthNaming().map(({ failed }) => failed)
  }

  /** Those of them that failed the first step. */
  get degraded(): Degraded[] {
    return this.#worthNaming().flatMap(({ failed, inFirstStep }) => (inFirstStep ? failed : []))
  }

  /** Lets other requests have their turn during long work, and ends the work if the caller has gone. */
  async pause(): Promise<void> {
    await setImmediate()
    this.surroundings.signal?.throwIfAborted()
  }

  /** Ends the next rounds when this share of the time has gone, so that a source that hangs leaves some for those after. */
  stopAt(share: number): void {
    this.#deadline = this.surroundings.startedAt + share * this.surroundings.timeoutMs
  }

  /** Takes the steps at the same time, in the categories that pass `wanted`. */
  async find(steps: Step[], wanted: (category: string) => boolean = () => true): Promise<Found[]> {
    const asks = steps.map(step => ({ step, found: new Map() as Found }))
    const items = asks.flatMap(ask =>
      this.#sources
        .filter(source => wanted(source.category) && (ask.step.sources?.includes(source) ?? true))
        .map(source => ({ source, ...ask })),
    )
    const answers = await this.#fanOut(items, ({ source, step }, call) =>
      source.find(this.#queryFor(source, step), call),
    )
    for (const {
      item: {
        source: { category, butler, kind },
        step: { match, matchedBy },
        found,
      },
      value,
    } of answers) {
      const hits = found.get(category) ?? []
      for (const hit of value) hits.push(Object.assign(hit, { category, butler, kind, matchedBy, match }))
      found.set(category, hits)
    }
    for (const { found } of asks) for (const hits of found.values()) hits.sort(compareHits)
    return asks.map(({ found }) => found)
  }

  /** The answers of those sources that give one. */
  async ask<Value>(
    ask: (source: Source, call: Call) => Promise<Value>,
    sources = this.#sources,
  ): Promise<Map<Source, Value>> {
    const answers = await this.#fanOut(
      sources.map(source => ({ source })),
      ({ source }, call) => ask(source, call),
    )
    return new Map(answers.map(({ item, value }) => [item.source, value]))
  }

  /** A table that may not even exist is named only when nothing else says that the answer is partial. */
  #worthNaming(): { failed: Degraded; inFirstStep: boolean }[] {
    const certain = this.#failures.filter(({ source }) => !source.isUnconfirmed?.())
    return certain.length > 0 ? certain : this.#failures
  }

  #queryFor({ butler, category, shared }: Source, { match, except, from, count = this.query.count }: Step): Query {
    const { metrics, tally } = this.surroundings
    const onTable = (cached: boolean): void => {
      metrics[cached ? 'cacheHits' : 'cacheMisses'].inc({ butler, category })
      if (tally) Object.assign(tally, { tables: tally.tables + 1, cached: tally.cached + Number(cached) })
    }
    return { ...this.query, butlers: shared ? this.query.butlers : undefined, match, except, from, count, onTable }
  }

  async #fanOut<Item extends { source: Source }, Value>(
    items: Item[],
    ask: (item: Item, call: Call) => Promise<Value>,
  ): Promise<{ item: Item; value: Value }[]> {
    const { timeoutMs, signal, identity, metrics } = this.surroundings
    const began = performance.now()
    const timed = (item: Item, call: Call): Promise<Value> =>
      ask(item, call).finally(() => {
        const { butler, category } = item.source
        metrics.sourceSeconds.observe({ butler, category }, (performance.now() - began) / 1000)
      })
    const left = Math.max(Math.ceil(this.#deadline - began), 0)
    const outcomes = await fanOut(items, timed, left, { signal, identity, timeoutMs })
    for (const outcome of outcomes) if ('failure' in outcome) this.#fail(outcome.item.source, outcome.failure)
    this.#started = true
    return outcomes.filter(outcome => 'value' in outcome)
  }

  #fail(source: Source, { reason, message }: SourceError): void {
    if (!this.#sources.includes(source)) return
    this.#sources = this.#sources.filter(other => other !== source)
    const { logger, metrics } = this.surroundings
    const failed = { butler: source.butler, category: source.category, reason }
    this.#failures.push({ source, failed, inFirstStep: !this.#started })
    metrics.failures.inc(failed)
    if (this.#started) logger.warn({ ...failed, cause: message }, 'A source gave no answer to a later step')
    else logger.error({ ...failed, cause: message }, 'A source gave no answer')
  }
}
