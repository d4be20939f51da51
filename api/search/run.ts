import type { Degraded, Completeness } from '../contract/answers.ts'
import type { Call, Identity } from '../core/call.ts'
import { messageOf, SourceError, StaleTable } from '../core/errors.ts'
import { asStored } from '../core/filters.ts'
import type { Logger } from '../core/logger.ts'
import type { Embedder } from '../core/meaning.ts'
import type { Filters } from '../core/narrowing.ts'
import { explanationOf, type Source, type Table } from '../core/source.ts'
import type { Bitset } from '../index/bitset.ts'
import type { Indexes, Opened, ViewOptions } from '../index/indexes.ts'
import type { IndexView } from '../index/view.ts'
import type { QueryParser } from '../text/query.ts'
import type { SecretNames } from '../text/secrets.ts'
import { Deadline } from './deadline.ts'
import { type Fallback, fallbackView } from './fallback.ts'
import type { Metrics } from './metrics.ts'

/** What a search is given by its request and its engine. */
export interface Context {
  /** The deadline is `timeoutMs` after this. */
  startedAt: number
  timeoutMs: number
  signal?: AbortSignal
  identity?: Identity
  lag?: ViewOptions['lag']
  /** What a table with no index is asked for. */
  fallback?: Fallback
  indexes: Indexes
  logger: Logger
  metrics: Metrics
  secrets: SecretNames
  parser: QueryParser
  /** Where search by meaning is set up. */
  embedder?: Embedder
  /** Counts the tables that were searched, and those whose store was not asked for its changes. */
  tally?: { tables: number; cached: number }
}

export interface AskedFilters extends Filters {
  /** They stand for `after` and `before` in a table whose times are dates. */
  days?: Pick<Filters, 'after' | 'before'>
}

/** A source that fails in an optional step makes the answer `incomplete`, and in any other `degraded`. */
export type Need = 'required' | 'optional'

type Ask<Own, Value> = (own: Own, call: Call, source: Source) => Promise<Value>

const MOST_PASSES = 3

/** One search on its way. Its steps share the sources, one deadline, and what has failed. */
export class Run {
  readonly #deadline: Deadline
  readonly #views = new Map<Source, Promise<IndexView[]>>()
  readonly #docs = new Map<IndexView, Bitset>()
  readonly #links = new Map<Source, ReturnType<Source['link']>>()
  readonly #failures = new Map<Source, { error: SourceError; need: Need }>()
  /** The ids of rows that an up-to-date index has, and that could not be read. */
  readonly #unreadable = new Map<Table, string[]>()
  /** How long each source's work has taken. */
  readonly #spentMs = new Map<Source, number>()
  #pass = 1
  #hasMetChange = false
  #isIncomplete = false
  #lacksIndex = false
  /** The time up to which all indexes have every change, if that is before the search. */
  #asOf = Infinity

  constructor(
    readonly sources: Source[],
    private readonly filters: AskedFilters,
    readonly context: Context,
  ) {
    const { startedAt, timeoutMs, signal, identity } = context
    this.#deadline = new Deadline(startedAt, { timeoutMs, identity }, signal)
    for (const source of sources) this.#links.set(source, source.link())
  }

  /** Does the search, and does it again on up-to-date indexes if a table or a row was not as it had seemed. */
  async complete<Value>(search: () => Promise<Value>): Promise<Value> {
    try {
      for (; ; this.#pass++) {
        const value = await search()
        const stale = [...this.#failures].filter(([, { error }]) => error instanceof StaleTable && this.#pass === 1)
        const isSettled = !this.#hasMetChange && stale.length === 0
        if (isSettled || this.#pass === MOST_PASSES || !this.#deadline.hasTime) return value
        for (const [source] of stale) this.#failures.delete(source)
        // A source that is simply missing is no reason to search twice.
        const reopened = await this.eachTable(
          stale.map(([source]) => source),
          'required',
          async () => true,
        )
        if (!this.#hasMetChange && reopened.length === 0) return value
        this.#views.clear()
        this.#hasMetChange = this.#isIncomplete = this.#lacksIndex = false
        this.#asOf = Infinity
      }
    } finally {
      this.#deadline.end()
      if (!this.context.signal?.aborted) this.#report()
    }
  }

  /** For when a row that was counted on has gone, or no longer matches. */
  noteLost(view: IndexView, doc: number): void {
    this.noteChange()
    if (this.#pass > 1) this.#unreadable.set(view.table, [...(this.#unreadable.get(view.table) ?? []), view.idOf(doc)])
  }

  /** For when the page may be out of order, or short. */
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

  /** The docs of a table that pass the filters. */
  docsOf(source: Source, view: IndexView): Bitset {
    const known = this.#docs.get(view)
    if (known) return known
    const docs = view.passing(this.filtersFor(source, view.table))
    for (const id of this.#unreadable.get(view.table) ?? [])
      for (const { segment, base } of view.leaves) for (const row of segment.ids.findAll(id)) docs.delete(base + row)
    this.#docs.set(view, docs)
    return docs
  }

  linkOf(source: Source): ReturnType<Source['link']> {
    return this.#links.get(source) ?? source.link()
  }

  /** Asks all of these sources' tables at once. Resolves to the answers of the sources that gave theirs. */
  eachTable<Value>(sources: Source[], need: Need, ask: Ask<Table, Value>): Promise<Value[]> {
    return this.#each(sources, need, (source, call) => source.open(call), ask)
  }

  /** The same for their indexes. */
  eachIndex<Value>(sources: Source[], need: Need, ask: Ask<IndexView, Value>): Promise<Value[]> {
    const viewsOf = (source: Source, call: Call): Promise<IndexView[]> => {
      const views = this.#views.get(source) ?? this.#open(source, call)
      this.#views.set(source, views)
      return views
    }
    return this.#each(sources, need, viewsOf, ask)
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

  /** Whether rows may be missing that would make a guess at the query needless. */
  get isPartial(): boolean {
    return this.#failures.size > 0 || this.#lacksIndex
  }

  completeness(): Completeness {
    // A table that may not even exist is named only when nothing else says that the answer is partial.
    const all = this.sources.filter(source => this.#failures.has(source))
    const failed = all.every(source => source.isUnconfirmed?.()) ? all : all.filter(source => !source.isUnconfirmed?.())
    const required = failed.filter(source => this.#failures.get(source)?.need === 'required')
    const isIncomplete = this.#isIncomplete || required.length < failed.length
    const asOf = Math.min(this.#asOf, this.context.lag === 'as configured' ? this.#startTime : Infinity)
    // Sources that share a butler and a category, and fail alike, are one entry.
    const degraded = new Map(required.map(source => this.#describe(source)).map(own => [JSON.stringify(own), own]))
    return {
      degraded: [...degraded.values()],
      ...(isIncomplete && { incomplete: true }),
      ...(asOf < Infinity && { asOf: new Date(asOf).toISOString() }),
    }
  }

  get #startTime(): number {
    return Date.now() - (performance.now() - this.context.startedAt)
  }

  async #each<Own, Value>(
    sources: Source[],
    need: Need,
    open: (source: Source, call: Call) => Promise<Own[]>,
    ask: Ask<Own, Value>,
  ): Promise<Value[]> {
    const answers = await Promise.all(
      sources.map(source =>
        this.attempt(source, need, async call =>
          Promise.all((await open(source, call)).map(own => ask(own, call, source))),
        ),
      ),
    )
    return answers.flatMap(values => values ?? [])
  }

  async #open(source: Source, call: Call): Promise<IndexView[]> {
    const { indexes, lag, fallback, metrics, tally } = this.context
    const { butler, category } = source
    const options = { lag: this.#pass === 1 ? lag : undefined, owners: this.filtersFor(source).owners }
    const viewOf = async ({ table, view: indexed, wasCurrent }: Opened): Promise<IndexView> => {
      metrics[wasCurrent ? 'cacheHits' : 'cacheMisses'].inc({ butler, category })
      if (tally) tally.tables++
      if (tally && wasCurrent) tally.cached++
      const view = indexed ?? (await fallbackView(table, fallback as Fallback, this.filtersFor(source, table), call))
      this.#lacksIndex ||= !indexed
      this.#isIncomplete ||= view.isIncomplete || table.missing !== undefined
      if (table.missing)
        indexes.registry.warnOnce(
          source,
          table,
          { cause: explanationOf(source, table.missing) },
          'Some text is not searched',
        )
      this.#asOf = Math.min(this.#asOf, view.asOf ?? Infinity)
      return view
    }
    return Promise.all((await indexes.open(source, options, call)).map(viewOf))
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
