// Gives a search the index of each table, as fresh as it asks and as its caller may see it. A store is sent nothing but
// for a search or a build.
import { setMaxListeners } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import { LRUCache } from 'lru-cache'
import pLimit from 'p-limit'
import { type Call, within } from '../core/call.ts'
import { SourceError, StaleTable } from '../core/errors.ts'
import { testsFor } from '../core/filters.ts'
import { explanationOf, type Source, type Table } from '../core/source.ts'
import type { Moment } from '../core/tracking.ts'
import { loadStemmer } from '../text/stems.ts'
import type { Follower } from './follower.ts'
import { type IndexSettings, Registry } from './registry.ts'
import { FEW_ROWS, type TableIndex, TooLarge } from './table-index.ts'
import { IndexView } from './view.ts'
import { Visibility } from './visibility.ts'

export interface ViewOptions {
  /** How far behind the store the index may be. Default: not at all. */
  lag?: 'as configured' | number
  /** For a table with rows of every butler: the only ones whose rows are visible. */
  owners?: string[]
}

/** A table that has no index yet, or can have none, has no view. */
export interface Opened {
  table: Table
  view?: IndexView
  /** The store was not asked for its changes. */
  wasCurrent: boolean
}

interface Followed {
  table: Table
  index: TableIndex | undefined
  visibility: Visibility | undefined
}

/** By default a search that need not be fresh may lag this long, or so many times what a sync takes. */
const USUAL_LAG = { ms: 1000, syncs: 10 }
/** At this share of that, a search starts a sync without waiting for it. */
const REFRESH_SHARE = 0.7
/** The share of its time for which a search waits for a sync. */
const WAIT_SHARE = 0.6
const LOOK_AGAIN_MS = 20
const IDLE_CALLER_MS = 120_000
const VISIBILITY_BYTES = 48_000_000

export class Indexes {
  readonly registry: Registry
  readonly #closing = new AbortController()
  readonly #visibilities = new LRUCache<string, Visibility>({
    maxSize: VISIBILITY_BYTES,
    // Each keeps segments alive, which may have been replaced since.
    ttl: IDLE_CALLER_MS,
    ttlAutopurge: true,
    sizeCalculation: ({ bytes }) => Math.min(bytes, VISIBILITY_BYTES),
  })
  readonly #refreshing = new Set<string>()
  /** Syncs that nobody waits for go one at a time, and leave the database's other cores alone. */
  readonly #refreshInTurn = pLimit(1)

  constructor(private readonly settings: IndexSettings) {
    setMaxListeners(0, this.#closing.signal)
    this.registry = new Registry(settings, this.#closing.signal)
  }

  async open(source: Source, options: ViewOptions, call: Call): Promise<Opened[]> {
    const waitEnds = performance.now() + WAIT_SHARE * (call.timeoutMs ?? this.settings.timeoutMs)
    const tables = await source.open(call)
    if (!tables[0]) return []
    if (options.lag) {
      const known = this.#follow(source, tables, call)
      const lagShare = Math.max(...known.map(own => this.#lagShare(own, options.lag)))
      if (lagShare > REFRESH_SHARE && lagShare < 1) this.#refresh(source, tables[0], call)
      if (lagShare < 1) return Promise.all(known.map(own => this.#opened(source, own, options, call, 'may lag')))
    }

    const moment = await tables[0].tracking.store.now()
    // Again, since there may have been a migration.
    const followed = this.#follow(source, await source.open(call), call)
    return Promise.all(
      followed.map(async own => {
        const state = await this.#waitFor(source, own, moment, waitEnds, call)
        return state ? this.#opened(source, own, options, call, state) : { table: own.table, wasCurrent: false }
      }),
    )
  }

  /** Brings a table's shared index up to date, however long that takes. */
  async complete(source: Source, table: Table): Promise<TableIndex> {
    const index = this.registry.indexOf(source, table)
    if (index instanceof Error) throw index
    await this.registry.catchUp(source, index, await table.tracking.store.now())
    return index
  }

  /** The same, and leaves just its present rows in its files. `onProgress` is called so often. */
  async saved(
    source: Source,
    table: Table,
    everyMs: number,
    onProgress: (done: number, all: number) => void,
  ): Promise<TableIndex> {
    const index = this.registry.indexOf(source, table)
    if (index instanceof Error) throw index
    index.keepFiles()
    const timer = setInterval(
      () => index.progress?.done && onProgress(index.progress.done, index.progress.all),
      everyMs,
    )
    try {
      // Another process may change the files meanwhile.
      do {
        index.noticeFiles()
        await this.complete(source, table)
      } while (!(await index.save()))
      return index
    } finally {
      clearInterval(timer)
    }
  }

  close(): Promise<void> {
    this.#closing.abort()
    return this.registry.close()
  }

  #follow(source: Source, tables: Table[], call: Call): Followed[] {
    return tables.map(table => {
      const access = table.tracking.accessOf(call)
      const index = this.registry.indexOf(source, table, access === 'own index' ? (call.identity ?? {}) : undefined)
      if (index instanceof Error) return { table, index: undefined, visibility: undefined }
      index.noticeFiles()
      return { table, index, visibility: access === 'all' ? undefined : this.#visibilityOf(source, index, call) }
    })
  }

  #visibilityOf(source: Source, index: TableIndex, { identity }: Call): Visibility {
    const key = `${this.registry.namesOf(source, index.table).index} ${JSON.stringify(identity)}`
    const known = this.#visibilities.get(key)
    if (known) return Object.assign(known, { index })
    const weigh = (): void => {
      this.#visibilities.delete(key)
      this.#visibilities.set(key, visibility)
    }
    const visibility = new Visibility(index, { signal: this.#closing.signal, identity }, weigh)
    weigh()
    return visibility
  }

  /** How much of the lag that is allowed it has used up. */
  #lagShare({ index, visibility }: Followed, lag: ViewOptions['lag']): number {
    const shareOf = ({ reached, passMs }: Follower): number => {
      const configured = this.settings.maxLagMs ?? Math.max(USUAL_LAG.ms, USUAL_LAG.syncs * passMs)
      const allowed = lag === 'as configured' ? configured : lag
      const age = Date.now() - (reached?.time ?? -Infinity)
      // A negative age means that the clock has been set back.
      return allowed && age >= 0 ? age / allowed : Infinity
    }
    return index ? Math.max(shareOf(index.follower), visibility ? shareOf(visibility.follower) : 0) : Infinity
  }

  #refresh(source: Source, { tracking }: Table, call: Call): void {
    const key = JSON.stringify([source.category, source.butler, source.origin, call.identity])
    if (this.#refreshing.has(key)) return
    this.#refreshing.add(key)
    const refresh = async (): Promise<void> => {
      const moment = await tracking.store.now()
      const own = { signal: this.#closing.signal, identity: call.identity }
      const followed = this.#follow(source, await source.open(own), own)
      await this.#refreshInTurn.map(followed, table => Promise.all(this.#catchUp(source, table, moment)))
    }
    refresh()
      .catch(() => {})
      .finally(() => this.#refreshing.delete(key))
  }

  #catchUp(source: Source, { table, index, visibility }: Followed, moment: Moment): [Promise<void>?, Promise<void>?] {
    const forVisibility = table.tracking.changesByCommit.visibility ? moment : { ...moment, version: undefined }
    return [index && this.registry.catchUp(source, index, moment), visibility?.follower.catchUp(forVisibility)]
  }

  /** Undefined if the table is to be searched without its index. */
  async #waitFor(
    source: Source,
    followed: Followed,
    moment: Moment,
    waitEnds: number,
    { signal }: Call,
  ): Promise<Freshness | undefined> {
    const { table, index } = followed
    if (!index) return undefined
    const isAtMoment = moment.version !== undefined && index.follower.reached?.version === moment.version
    if (isAtMoment && table.tracking.changesByCommit.rows && !followed.visibility) {
      await index.follower.catchUp(moment)
      return 'current'
    }
    // Neither a sync nor a list of visible rows waits for a lock, since each would hold a connection meanwhile.
    for (; ; await sleep(LOOK_AGAIN_MS, undefined, { signal })) {
      const [synced, listed] = this.#catchUp(source, followed, moment)
      const [sync, list] = await Promise.allSettled([waitForSync(index, synced as Promise<void>, waitEnds), listed])
      const failures = [sync, list].flatMap(own => (own.status === 'rejected' ? own.reason : []))
      if (failures.some(isLocked) && performance.now() < waitEnds) continue
      if (list.status === 'rejected') throw list.reason
      if (sync.status === 'rejected') return this.#withoutIndex(source, table, sync.reason)
      if (!index.follower.reached) return undefined
      return sync.value ? 'synced' : 'behind'
    }
  }

  #withoutIndex(source: Source, table: Table, error: Error): undefined {
    if (error instanceof StaleTable) throw error
    if (error instanceof TooLarge || this.#closing.signal.aborted) return
    this.registry.warnOnce(
      source,
      table,
      { cause: explanationOf(source, error) },
      'An index could not be brought up to date',
    )
  }

  async #opened(
    source: Source,
    followed: Followed,
    { owners }: ViewOptions,
    call: Call,
    state: Freshness,
  ): Promise<Opened> {
    const { table, visibility } = followed
    const index = followed.index as TableIndex
    const { segments } = index
    const asOf = Math.min(...[index, visibility].map(own => own?.follower.reached?.time ?? Infinity))
    const visible = visibility
      ? await visibility.of(segments)
      : segments.map(({ segment, live }) => ({ segment, rows: live.clone().and(segment.present) }))
    const limits = { tests: testsFor(table.filters, call.identity?.tests), owners }
    const caller = JSON.stringify([visibility && call.identity, limits])
    const view = new IndexView(table, await loadStemmer(table.language), visible, caller, limits)
    if (state === 'may lag' || state === 'behind') view.asOf = asOf
    view.isShared = table.tracking.accessOf(call) !== 'own index'
    view.isIncomplete = state === 'behind'
    this.registry.embeddingsOf(source, table)?.follow()
    return { table, view, wasCurrent: state === 'may lag' || state === 'current' }
  }
}

/** Whether it has ended in time. The build of a large table is not waited for, since each search would wait in vain. */
async function waitForSync(index: TableIndex, sync: Promise<void>, waitEnds: number): Promise<boolean> {
  const done = sync.then(() => true)
  const isWorthWaiting = ({ follower, progress }: TableIndex): boolean =>
    follower.reached !== undefined || !progress || progress.all - progress.done <= FEW_ROWS
  let isDone = await within(0, done)
  while (!isDone && performance.now() < waitEnds && isWorthWaiting(index))
    isDone = await within(Math.min(LOOK_AGAIN_MS, waitEnds - performance.now()), done)
  return isDone ?? false
}

function isLocked(error: unknown): boolean {
  return error instanceof SourceError && error.reason === 'timeout'
}

type Freshness = 'current' | 'synced' | 'may lag' | 'behind'
