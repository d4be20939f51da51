import { existsSync, statSync } from 'node:fs'
import { setImmediate } from 'node:timers/promises'
import pLimit from 'p-limit'
import { type Call, within } from '../core/call.ts'
import type { Moment, Tracking } from '../core/changes.ts'
import { messageOf } from '../core/errors.ts'
import type { Logger } from '../core/logger.ts'
import type { Source, Table } from '../core/source.ts'
import type { Progress } from './build.ts'
import type { EmbeddingsClient } from './embeddings/client.ts'
import { EmbeddedFile } from './embeddings/embedded-file.ts'
import { type VectorStatus, vectorStatusOf } from './embeddings/status.ts'
import type { Folder } from './folder.ts'
import { IndexedTable } from './indexed-table.ts'
import type { OpenFile } from './open-file.ts'
import { type IndexPolicy, Shelf } from './shelf.ts'
import { type IndexStatus, statusOf } from './status.ts'

export type { IndexPolicy, IndexStatus }

export interface IndexSettings extends IndexPolicy {
  dir: string
  timeoutMs: number
  maxLagMs: number | undefined
  embeddings: EmbeddingsClient | undefined
}

interface Indexed {
  table: Table
  tracking: Tracking
  file: OpenFile
}

/** By default a search that need not be fresh may lag this long, or so many times what a check takes. */
const USUAL_LAG = { ms: 1000, checks: 10 }
/** At this share of that, a search starts a check without waiting for it. */
const REFRESH_SHARE = 0.7
/** The share of its time for which a search waits for a check. */
const WAIT_SHARE = 0.5
/** A table of up to so many rows is scanned when its check is late, since that is exact and still in time. */
const SCANNED_ROWS = 20_000
/** The wait for a file's first check is longer by what reading its words took, up to this. */
const MOST_LOAD_MS = 500
/** However long that took, the check then gets this. */
const FIRST_CHECK_MS = 200

/** Puts index files between search and its sources. It sends a store nothing but for a search or a build. */
export class Indexes {
  readonly #shelf: Shelf
  readonly #embedded = new WeakMap<OpenFile, EmbeddedFile>()
  readonly #refreshing = new Set<Source>()
  /** Checks that nobody waits for go one at a time, and leave the database's other cores alone. */
  readonly #refreshInTurn = pLimit(1)
  readonly #warned = new Set<string>()

  constructor(
    private readonly settings: IndexSettings,
    private readonly logger: Logger,
  ) {
    this.#shelf = new Shelf(settings.dir, settings, logger)
  }

  get folder(): Folder {
    return this.#shelf.folder
  }

  /** The same source, whose tables are searched by their files where they have one. */
  serving(source: Source): Source {
    return { ...source, open: call => this.#open(source, call) }
  }

  /** Starts to build these tables' files, or opens them. Resolves when those that are there have been read. */
  async prepare(source: Source, tables: Table[]): Promise<void> {
    const indexed = tables.flatMap(table => this.#indexed(source, table) ?? [])
    await Promise.allSettled(indexed.map(({ file }) => file.loaded))
  }

  async status(table: Table): Promise<IndexStatus> {
    return statusOf(table.tracking, this.#shelf)
  }

  /** Reads these tables' vectors, and starts to embed the rows that have none. */
  async prepareVectors(source: Source, tables: Table[]): Promise<void> {
    const indexed = tables.flatMap(table => this.#indexed(source, table) ?? [])
    await Promise.allSettled(indexed.map(({ file, table }) => this.#embeddedFile(source, table, file)?.warmUp()))
  }

  /** For a table that has a file. */
  async vectorStatus(source: Source, { name, tracking }: Table): Promise<VectorStatus | undefined> {
    const path = this.folder.filesFor(tracking as Tracking).fitting.at(-1)
    const model = this.settings.embeddings?.model
    return path && model ? vectorStatusOf(path, model, source, name, this.#shelf.workers) : undefined
  }

  /** Embeds all the rows of a table's file that have no vectors. */
  async embed(source: Source, table: Table, report: (line: string) => void): Promise<void> {
    const file = this.#indexed(source, table)?.file
    if (!file) return
    await this.#embeddedFile(source, table, file)?.complete(report)
    // The file that has replaced it has taken over its vectors.
    if (!existsSync(file.path)) await this.embed(source, table, report)
  }

  /** Builds a table's file, or brings the one that it has up to date. */
  async complete(table: Table, onProgress: Progress): Promise<{ rowCount: number; bytes: number }> {
    const tracking = table.tracking as Tracking
    const current = async (): Promise<OpenFile | undefined> => {
      const file = this.#shelf.fileFor(tracking, table.language)
      await file?.catchUp(tracking, await tracking.store.now())
      return file
    }
    let file = await current().catch(() => undefined)
    if (!file || !(await file.read('isSound').catch(() => false))) {
      await this.#shelf.build(tracking, table.language, onProgress)
      // Another process that was building too may just have put its own in the place of this one.
      file = await current().catch(current)
    }
    const stats = file && statSync(file.path, { throwIfNoEntry: false })
    return { rowCount: file?.contents?.state.rowCount ?? 0, bytes: stats?.size ?? 0 }
  }

  close(): Promise<void> {
    return this.#shelf.close()
  }

  async #open(source: Source, call: Call): Promise<Table[]> {
    const waitEnds = performance.now() + WAIT_SHARE * (call.timeoutMs ?? this.settings.timeoutMs)
    const known = await source.open(call)
    const indexed = call.lag === Infinity ? [] : known.flatMap(table => this.#indexed(source, table, call) ?? [])
    const [first] = indexed
    // The search's other sources may be about to open their files too.
    if (indexed.some(({ file }) => !file.contents)) await setImmediate()
    if (!first || (!source.semantic && indexed.every(({ file }) => file.isSoonerScanned))) return known

    const lagShare = Math.max(...indexed.map(({ file }) => this.#lagShare(file, call)))
    if (lagShare < 1) {
      if (lagShare > REFRESH_SHARE && !this.#refreshing.has(source) && !indexed.some(({ file }) => file.isChecking)) {
        this.#refreshing.add(source)
        this.#refresh(source, first.tracking, call)
          .catch(() => {})
          .finally(() => this.#refreshing.delete(source))
      }
      return known.map(table => {
        const own = indexed.find(other => other.table === table)
        return own ? this.#table(source, own, call, { asOf: own.file.checked.time, isBehind: false }) : table
      })
    }

    // If the store does not answer, a scan says why.
    const moment = await within(waitEnds - performance.now(), first.tracking.store.now()).catch(() => undefined)
    if (!moment) return known
    // Again, since there may have been a migration.
    const tables = await source.open(call)
    return Promise.all(tables.map(table => this.#caughtUp(source, table, moment, waitEnds, call)))
  }

  async #caughtUp(source: Source, table: Table, moment: Moment, waitEnds: number, call: Call): Promise<Table> {
    const indexed = this.#indexed(source, table, call)
    if (!indexed) return table
    const { file, tracking } = indexed
    try {
      const caughtUp = file.catchUp(tracking, moment).then(() => true)
      // In a process that has just started, the file's words may still be on their way, and the check waits for them.
      const loadMs = file.contents ? 0 : await durationOf(Promise.race([file.loaded, caughtUp]))
      const waitMs = waitEnds + Math.min(loadMs, MOST_LOAD_MS) - performance.now()
      if (await within(Math.max(waitMs, Math.min(loadMs, FIRST_CHECK_MS)), caughtUp))
        return this.#table(source, indexed, call)
      if (file.rowCount <= SCANNED_ROWS) return table
      const lag = file.checked.time < moment.time ? { asOf: file.checked.time, isBehind: true } : undefined
      return this.#table(source, indexed, call, lag)
    } catch (error) {
      this.#warnOnce(
        { table: tracking.key, cause: messageOf(error) },
        'A check for changes failed, so its table was scanned',
      )
      return table
    }
  }

  async #refresh(source: Source, { store }: Tracking, call: Call): Promise<void> {
    const moment = await store.now()
    const indexed = (await source.open(call)).flatMap(table => this.#indexed(source, table) ?? [])
    await this.#refreshInTurn.map(indexed, async ({ file, tracking }) => {
      if (file.checked.time < moment.time) await file.catchUp(tracking, moment)
    })
  }

  /** How much of the lag that the call allows the file has used up. */
  #lagShare({ checked, checkMs, contents }: OpenFile, { lag }: Call): number {
    const configured = this.settings.maxLagMs ?? Math.max(USUAL_LAG.ms, USUAL_LAG.checks * checkMs)
    const allowed = lag === 'as configured' ? configured : lag
    const age = Date.now() - checked.time
    // A negative age means that the clock has been set back.
    return allowed && contents && age >= 0 ? age / allowed : Infinity
  }

  #indexed(source: Source, table: Table, call?: Call): Indexed | undefined {
    const { tracking } = table
    if (!tracking || 'obstacle' in tracking) return undefined
    if (tracking.store.wantsIndex()) {
      const message =
        'An earlier release\'s index slows writes to this database. Run "butler-search index" as its owner to remove it'
      this.#warnOnce({ database: tracking.store.key }, message)
    }
    const onBuilt = (built: OpenFile): void =>
      void this.#embeddedFile(source, table, built)
        ?.warmUp()
        .catch(() => {})
    const file = this.#shelf.fileFor(tracking, table.language, source.semantic && { onBuilt })
    // The file cannot tell which of a row's words come from a child that the caller may not see.
    return file && (!call || tracking.view(call) !== 'some text') ? { table, tracking, file } : undefined
  }

  #table(source: Source, { table, tracking, file }: Indexed, call: Call, lag?: Table['lag']): Table {
    const { butler, category } = source
    const embedded = this.#embeddedFile(source, table, file)
    // A command that ends at once embeds only what its own search by meaning waits for.
    if (this.settings.builds !== 'none') embedded?.follow()
    const onLookup = (): void => call.onTable?.({ butler, category }, false)
    return Object.assign(new IndexedTable(table, tracking, file, call, onLookup, embedded), { lag })
  }

  #embeddedFile(source: Source, { name: tableName }: Table, file: OpenFile): EmbeddedFile | undefined {
    const { embeddings: client, builds } = this.settings
    if (!source.semantic || !client) return undefined
    const { call } = this.#shelf.workers
    const embedded =
      this.#embedded.get(file) ??
      new EmbeddedFile(file, { source, tableName, client, call, logger: this.logger, takesBacklog: builds !== 'none' })
    this.#embedded.set(file, embedded)
    return embedded
  }

  #warnOnce(details: object, message: string): void {
    const key = JSON.stringify([details, message])
    if (!this.#warned.has(key)) this.logger.warn(details, message)
    this.#warned.add(key)
  }
}

async function durationOf(work: Promise<unknown>): Promise<number> {
  const started = performance.now()
  await work
  return performance.now() - started
}
