import type { Degraded, Wholeness } from '../contract/answers.ts'
import type { Call, Identity } from '../core/call.ts'
import { messageOf, SourceError, StaleTable } from '../core/errors.ts'
import { asStored } from '../core/filters.ts'
import type { Logger } from '../core/logger.ts'
import type { Embedder } from '../core/meaning.ts'
import type { Filters } from '../core/query.ts'
import { explanationOf, type Source, type Table } from '../core/source.ts'
import type { QueryParser } from '../text/query.ts'
import type { SecretNames } from '../text/secrets.ts'
import { Deadline } from './deadline.ts'
import type { Metrics } from './metrics.ts'

/** What a search is given by its request and its engine. */
export interface Context {
  /** The deadline is `timeoutMs` after this. */
  startedAt: number
  timeoutMs: number
  signal?: AbortSignal
  identity?: Identity
  lag?: Call['lag']
  logger: Logger
  metrics: Metrics
  secrets: SecretNames
  parser: QueryParser
  /** Where search by meaning is set up. */
  embedder?: Embedder
  /** Counts the tables that were searched, and those that the cache answered for. */
  tally?: { tables: number; cached: number }
}

export interface AskedFilters extends Filters {
  /** They stand for `after` and `before` in a table whose times are dates. */
  days?: Pick<Filters, 'after' | 'before'>
}

/** A source that fails in an optional step makes the answer `incomplete`, and in any other `degraded`. */
export type Need = 'required' | 'optional'

/** One search on its way. Its steps share the sources, one deadline, and what has failed. */
export class Run {
  /** Set for a second pass, in which no candidate is taken on trust. */
  checksEveryRow = false
  readonly #deadline: Deadline
  readonly #opened = new Map<Source, Promise<Table[]>>()
  readonly #links = new Map<Source, ReturnType<Source['link']>>()
  readonly #failures = new Map<Source, { error: SourceError; need: Need }>()
  readonly #lags: NonNullable<Table['lag']>[] = []
  /** How long each source's work has taken. */
  readonly #spentMs = new Map<Source, number>()
  #hasMetChange = false
  #isIncomplete = false

  constructor(
    readonly sources: Source[],
    private readonly filters: AskedFilters,
    readonly context: Context,
  ) {
    const { startedAt, timeoutMs, signal, identity, lag, metrics, tally } = context
    const onTable: Call['onTable'] = ({ butler, category }, cached) => {
      metrics[cached ? 'cacheHits' : 'cacheMisses'].inc({ butler, category })
      if (tally) tally.tables++
      if (tally && cached) tally.cached++
    }
    this.#deadline = new Deadline(startedAt, { timeoutMs, identity, lag, onTable }, signal)
    for (const source of sources) this.#links.set(source, source.link())
  }

  /** Does the search, and does it once more if a table or a row was not as it had seemed. */
  async complete<Value>(search: () => Promise<Value>): Promise<Value> {
    try {
      const first = await search()
      if (!this.#deadline.hasTime) return first
      const reopened = await this.#reopenStale()
      if (!this.#hasMetChange && reopened === 0) return first
      this.checksEveryRow = true
      this.#isIncomplete = false
      return await search()
    } finally {
      this.#deadline.end()
      if (!this.context.signal?.aborted) this.#report()
    }
  }

  /** For when a row that was counted on has gone, or has changed. */
  noteChange(): void {
    this.#hasMetChange = true
  }

  /** For when rows may be missing, though no source has failed. */
  noteIncomplete(): void {
    this.#isIncomplete = true
  }

  filtersFor(source: Source, table?: Table): Filters {
    const { session, days, owners, tests } = this.filters
    const { after, before } = table?.hasDates && days ? days : this.filters
    return {
      after,
      before,
      session,
      owners: source.shared ? owners : undefined,
      tests: tests?.map(test => asStored(test, source.filters)),
    }
  }

  linkOf(source: Source): ReturnType<Source['link']> {
    return this.#links.get(source) ?? source.link()
  }

  /** Asks all of these sources' tables at once. Resolves to the answers of the sources that gave theirs. */
  async eachTable<Value>(
    sources: Source[],
    need: Need,
    ask: (table: Table, call: Call, source: Source) => Promise<Value>,
  ): Promise<Value[]> {
    const answers = await Promise.all(
      sources.map(source =>
        this.attempt(source, need, async call => {
          const tables = await this.#open(source, call)
          return Promise.all(tables.map(table => ask(table, call, source)))
        }),
      ),
    )
    return answers.flatMap(values => values ?? [])
  }

  /** Resolves to undefined if the source fails, or has failed before. */
  async attempt<Value>(source: Source, need: Need, work: (call: Call) => Promise<Value>): Promise<Value | undefined> {
    const earlier = this.#failures.get(source)
    if (earlier && (earlier.need === 'required' || need === 'optional')) return undefined
    const started = performance.now()
    try {
      return await this.#deadline.limit(work)
    } catch (thrown) {
      this.context.signal?.throwIfAborted()
      const error = thrown instanceof SourceError ? thrown : new SourceError('error', messageOf(thrown))
      if (need === 'required' || !this.#failures.has(source)) this.#failures.set(source, { error, need })
      return undefined
    } finally {
      this.#spentMs.set(source, (this.#spentMs.get(source) ?? 0) + performance.now() - started)
    }
  }

  get hasFailures(): boolean {
    return this.#failures.size > 0
  }

  wholeness(): Wholeness {
    // A table that may not even exist is named only when nothing else says that the answer is partial.
    const all = this.sources.filter(source => this.#failures.has(source))
    const failed = all.every(source => source.isUnconfirmed?.()) ? all : all.filter(source => !source.isUnconfirmed?.())
    const required = failed.filter(source => this.#failures.get(source)?.need === 'required')
    const isIncomplete =
      this.#isIncomplete || required.length < failed.length || this.#lags.some(({ isBehind }) => isBehind)
    const asOf = Math.min(
      ...this.#lags.map(lag => lag.asOf),
      this.context.lag === 'as configured' ? this.#startTime : Infinity,
    )
    return {
      degraded: required.map(source => this.#describe(source)),
      ...(isIncomplete && { incomplete: true }),
      ...(asOf < Infinity && { asOf: new Date(asOf).toISOString() }),
    }
  }

  get #startTime(): number {
    return Date.now() - (performance.now() - this.context.startedAt)
  }

  /** Gives how many stale sources could be opened anew. One that is simply missing is no reason to search twice. */
  async #reopenStale(): Promise<number> {
    const stale = [...this.#failures].filter(([, { error }]) => error instanceof StaleTable)
    const opened = await Promise.all(
      stale.map(([source, { need }]) => {
        this.#failures.delete(source)
        this.#opened.delete(source)
        return this.attempt(source, need, call => this.#open(source, call))
      }),
    )
    return opened.filter(Boolean).length
  }

  #open(source: Source, call: Call): Promise<Table[]> {
    const opened =
      this.#opened.get(source) ??
      source.open(call).then(tables => {
        this.#lags.push(...tables.flatMap(table => table.lag ?? []))
        return tables
      })
    this.#opened.set(source, opened)
    return opened
  }

  #describe(source: Source): Degraded {
    return {
      butler: source.butler,
      category: source.category,
      reason: this.#failures.get(source)?.error.reason ?? 'error',
    }
  }

  #report(): void {
    const { logger, metrics } = this.context
    for (const [{ butler, category }, ms] of this.#spentMs)
      metrics.sourceSeconds.observe({ butler, category }, ms / 1000)
    for (const [source, { error, need }] of this.#failures) {
      const failed = this.#describe(source)
      const details = { ...failed, cause: explanationOf(source, error) }
      metrics.failures.inc(failed)
      if (need === 'optional') logger.warn(details, 'A source gave no answer to a later step')
      else logger.error(details, 'A source gave no answer')
    }
  }
}
