// One table's index: its segments, and what keeps them current, few and on the disk.
import pLimit from 'p-limit'
import type { Call } from '../core/call.ts'
import { messageOf } from '../core/errors.ts'
import { LONGEST_VALUE } from '../core/limits.ts'
import type { Row } from '../core/row.ts'
import { inSlices } from '../core/slices.ts'
import type { Table } from '../core/source.ts'
import type { Moment, RowVersion, Sync } from '../core/tracking.ts'
import { loadStemmer } from '../text/stems.ts'
import { addRow } from './analysis.ts'
import { Bitset } from './bitset.ts'
import { Follower } from './follower.ts'
import { chooseMerge, copyLiveRows, isSmall, type LiveSegment } from './merging.ts'
import type { Segment } from './segment.ts'
import { SegmentBuilder } from './segment-builder.ts'
import { sync, type SyncTarget } from './sync.ts'
import type { TableFiles } from './table-files.ts'

/** An index with no files would take more memory than is left for it. */
export class TooLarge extends Error {}

export interface IndexOptions {
  /** Stops the work when the process closes. With an identity, the index is that caller's own. */
  call: Call
  withPassages: boolean
  /** Undefined for an index that is never kept in files. */
  files: TableFiles | undefined
  mayWrite: boolean
  /** What the indexes with no files may take together, and whether this one may have so much of that. */
  mostBytes: number
  reserve(bytes: number): boolean
  /** Long reads take turns. */
  inTurn<Value>(read: () => Promise<Value>): Promise<Value>
  warn(details: object, message: string): void
  onSaved(): Promise<void>
}

/** A row takes at least this in an index, whatever its text. */
const LEAST_ROW_BYTES = 150
/** A search waits for so many rows to be read, and they need no turn. */
export const FEW_ROWS = 5000
/** A smaller segment gets its file only at the next save. */
const LARGE_SEGMENT_BYTES = 2_000_000
/** After a change, files are saved within a time that grows with their size, since that rewrites them. */
const SAVE_AFTER = { leastMs: 10_000, mostMs: 3_600_000, bytesPerMs: 100 }
/** Searches that began before a segment was replaced may still read its file. */
const CLOSE_AFTER_MS = 30_000

export class TableIndex {
  segments: LiveSegment[] = []
  readonly follower = new Follower(moment => this.#inOrder(() => this.#sync(moment)))
  /** Of the sync that is running. */
  progress: { done: number; all: number } | undefined
  #position: string | undefined
  /** Syncs, and the last step of a merge, go one at a time. */
  readonly #inOrder = pLimit(1)
  readonly #mergeInTurn = pLimit(1)
  #saveTimer: NodeJS.Timeout | undefined

  /** `table` is replaced by each newer description with the same identity. */
  constructor(
    public table: Table,
    private readonly options: IndexOptions,
  ) {}

  get rowCount(): number {
    return this.segments.reduce((sum, { segment, live }) => sum + live.clone().and(segment.present).count(), 0)
  }

  get bytes(): number {
    return this.segments.reduce((sum, { segment }) => sum + segment.bytes, 0)
  }

  get hasFiles(): boolean {
    return this.options.files?.areKept ?? false
  }

  /** Makes the next search wait for files that another process has changed. */
  noticeFiles(): void {
    if (!this.follower.isBusy && this.options.files?.haveChanged) this.follower.reached = undefined
  }

  keepFiles(): void {
    if (this.options.files) this.options.files.isAsked = true
  }

  /** Leaves just its present rows in the files. False if it has to take in another process's files first. */
  save(): Promise<boolean> {
    clearTimeout(this.#saveTimer)
    this.#saveTimer = undefined
    return this.#mergeInTurn(async () => {
      const { files, onSaved } = this.options
      if (!files?.areKept) return true
      // Or what another process has just written, or dropped, would be undone.
      if (files.haveChanged || !this.follower.reached) return false
      const unsaved = this.segments.filter(({ segment, live }) => !segment.file || live.count() < segment.size)
      const small = unsaved.filter(({ segment }) => isSmall(segment, unsaved.length))
      const groups = [...unsaved.filter(own => !small.includes(own)).map(own => [own]), small]
      // An empty table has a file too, which says that it is to have them.
      for (const group of groups) if (group.length > 0 || this.segments.length === 0) await this.#merge(group, files)
      await this.#inOrder(() => files.keepOnly(this.segments.map(({ segment }) => segment)))
      await onSaved()
      return true
    })
  }

  async close(): Promise<void> {
    clearTimeout(this.#saveTimer)
    await Promise.all([this.follower.idle(), this.#mergeInTurn(() => {})])
    for (const { segment } of this.segments) segment.file?.close()
  }

  async #sync(moment: Moment): Promise<boolean> {
    const { table, options } = this
    const { tracking } = table
    if (options.files?.haveChanged) await this.#openFiles(options.files)
    // The moment may only be older than the index, if it had to wait its turn, so a new one has the last word.
    if (!this.#continuesAt(moment) && !this.#continuesAt(await tracking.store.now())) {
      options.warn({}, 'The database has been restored or has crashed, so an index is built again')
      this.#startAgain([])
    }

    const before = this.segments
    const store = tracking.startSync(this.#position, moment, options.call)
    try {
      if (before.length === 0) this.#checkRoom(LEAST_ROW_BYTES * (tracking.estimatedRows ?? 0))
      await sync(store, await this.#targetFor(store), options.call)
    } catch (error) {
      if (error instanceof TooLarge) this.#startAgain([])
      throw error
    } finally {
      this.progress = undefined
    }
    const isFirst = this.#position === undefined
    const { text, isCurrent } = store.position()
    this.#position = text
    if (isFirst || this.segments !== before) this.#tidyLater(isFirst)
    return isCurrent
  }

  #continuesAt(moment: Moment): boolean {
    const positions = this.#position ? [this.#position] : this.segments.map(({ segment }) => segment.data.position)
    return positions.every(position => this.table.tracking.continues(position, moment))
  }

  async #openFiles(files: TableFiles): Promise<void> {
    const open = this.segments.map(({ segment }) => segment)
    const segments = await files.open(open, (path, cause) =>
      this.options.warn({ path, cause }, 'An index file is not used'),
    )
    const ofFiles = segments.map(segment => ({ segment, live: Bitset.range(segment.size) }))
    this.#startAgain([...ofFiles, ...this.segments.filter(({ segment }) => !segment.file)])
  }

  /** No search uses these segments until a sync has compared them with the store. */
  #startAgain(segments: LiveSegment[]): void {
    this.follower.reached = undefined
    this.#position = undefined
    this.#publish(segments)
  }

  async #targetFor(store: Sync): Promise<SyncTarget> {
    const { table, options } = this
    let builder = await this.#newBuilder()
    const segments = (): LiveSegment[] => this.segments
    const commit: SyncTarget['commit'] = async (goneIds, goneRows) => {
      const added = builder.size > 0 ? await this.#finish(builder, store.position().text) : undefined
      builder = await this.#newBuilder()
      const kept = this.segments.map(({ segment, live }) => {
        const gone = goneRows?.get(segment)
        return { segment, live: gone ? live.clone().andNot(gone) : live.clone() }
      })
      await inSlices(goneIds.length, at => removeId(kept, goneIds[at] as string))
      if (added && kept.length > 0) await inSlices(added.size, row => removeId(kept, added.ids.get(row)))
      this.#publish([...(added ? [{ segment: added, live: Bitset.range(added.size) }] : []), ...kept])
      this.#checkRoom(this.bytes)
    }
    const add = async (version: RowVersion, rows: Row[]): Promise<void> => {
      addRow(builder, table, version, rows, options.withPassages)
      if (rows.some(({ isCut }) => isCut))
        options.warn(
          { id: version[0] },
          `A row has a value of over ${LONGEST_VALUE} characters, and only its start is searched`,
        )
      const progress = this.progress as NonNullable<TableIndex['progress']>
      // Postings take about as much again as the terms.
      if (++progress.done % 1000 === 0 && this.segments.length === 0)
        this.#checkRoom((progress.all * (2 * builder.termBytes)) / builder.size)
      if (builder.isFull) await commit([])
    }
    return {
      get segments() {
        return segments()
      },
      mostRows: this.hasFiles ? Number.MAX_SAFE_INTEGER - 1 : Math.ceil(options.mostBytes / LEAST_ROW_BYTES),
      admit: (count, read) => {
        this.#checkRoom(Math.max(this.bytes, LEAST_ROW_BYTES * count))
        this.progress = { done: 0, all: count }
        return count > FEW_ROWS ? options.inTurn(read) : read()
      },
      add,
      commit,
    }
  }

  #checkRoom(bytes: number): void {
    if (!this.hasFiles && !this.options.reserve(bytes))
      throw new TooLarge('its index would not fit into max_index_mb. Run "butler-search index" to keep it in files')
  }

  async #newBuilder(): Promise<SegmentBuilder> {
    return new SegmentBuilder(this.table.sortIdOf, await loadStemmer(this.table.language))
  }

  /** A large segment goes to its file at once, which frees its memory. */
  async #finish(builder: SegmentBuilder, position: string): Promise<Segment> {
    const { files, mayWrite, warn } = this.options
    const segment = await builder.finish(position)
    if (!mayWrite || !files?.areKept || segment.bytes < LARGE_SEGMENT_BYTES) return segment
    return files.write(segment).catch((error: unknown) => {
      warn({ cause: messageOf(error) }, 'An index file was not written')
      return segment
    })
  }

  #publish(segments: LiveSegment[]): void {
    const kept = segments.filter(
      ({ segment, live }) => live.next(0) >= 0 || (segment.size === 0 && segments.length === 1),
    )
    for (const { segment } of [...this.segments, ...segments]) {
      const { file } = segment
      if (file && !kept.some(own => own.segment === segment)) setTimeout(file.close, CLOSE_AFTER_MS).unref()
    }
    this.segments = kept
  }

  #tidyLater(savesNow: boolean): void {
    const { call, warn, mayWrite } = this.options
    const report = (error: unknown): void => {
      if (!call.signal.aborted) warn({ cause: messageOf(error) }, 'An index was not merged or saved')
    }
    const mergeAll = async (): Promise<void> => {
      for (let group; !call.signal.aborted && (group = chooseMerge(this.segments));) await this.#merge(group)
    }
    this.#mergeInTurn(mergeAll).catch(report)
    if (!mayWrite || !this.hasFiles) return
    const { leastMs, mostMs, bytesPerMs } = SAVE_AFTER
    const delayMs = savesNow ? 0 : Math.min(Math.max(this.bytes / bytesPerMs, leastMs), mostMs)
    if (savesNow) clearTimeout(this.#saveTimer)
    if (savesNow || !this.#saveTimer) this.#saveTimer = setTimeout(() => this.save().catch(report), delayMs).unref()
  }

  /** Syncs go on meanwhile, and what they delete is deleted from the result too. */
  async #merge(group: LiveSegment[], into?: TableFiles): Promise<void> {
    const [only] = group
    let merged = only?.segment
    if (!merged || group.length > 1 || only?.live.count() !== merged.size) {
      const builder = await this.#newBuilder()
      for (const own of group) await copyLiveRows(own, builder, this.options.call)
      merged = await this.#finish(builder, this.#position ?? '')
    }
    const segment = into && !merged.file ? await into.write(merged) : merged

    await this.#inOrder(() => {
      const result = { segment, live: Bitset.range(segment.size) }
      const others = this.segments.filter(own => !group.some(source => source.segment === own.segment))
      // The index has started again, or one of them has lost its last row.
      if (others.length + group.length !== this.segments.length) return segment.file?.close()
      for (const { segment: source, live: then } of group) {
        const now = this.segments.find(own => own.segment === source)?.live as Bitset
        for (const row of then.clone().andNot(now).toArray()) removeId([result], source.ids.get(row))
      }
      this.#publish([...others, result])
    })
  }
}

function removeId(segments: LiveSegment[], id: string): void {
  for (const { segment, live } of segments) for (const row of segment.ids.findAll(id)) live.delete(row)
}
