import { statSync } from 'node:fs'
import type { LimitFunction } from 'p-limit'
import type { Call } from '../core/call.ts'
import type { Moment, Tracking } from '../core/changes.ts'
import { Check, NeedsRebuild, Overtaken } from './check.ts'
import type { WordKey } from './file/doc-writer.ts'
import type { FileState } from './file/state.ts'
import { type ArgumentsOf, FileError, LOOKUPS, type Operation, type ResultOf, type Thread } from './thread.ts'
import { Words } from './words.ts'

export interface Workers {
  /** It starts with the first file that is not small. */
  reader: Thread
  writer: Thread
  /** It holds the vectors in memory, and starts only if there are any. */
  vectors: Thread
  /** Long reads go one at a time, so that short ones get in between, and one that is no longer wanted is never started. */
  inTurn: LimitFunction
  /** For checks, which belong to no one search. */
  call: Call
}

interface Checking {
  tracking: Tracking
  moment: Moment
  done: Promise<void>
}

/** The mark is only where the next process starts, so it is not worth a write each time. */
const SAVE_MARK_MS = 10_000
const MANY_WAITING = 50
const SMALL_FILE_BYTES = 250_000
const FEW_ROWS = 100

/** One file that searches use, and the checks that keep it current. */
export class OpenFile {
  /** Undefined until it has been read. */
  contents: { state: FileState; words: Words } | undefined
  /** It has every change up to this. */
  checked: Moment = { version: undefined, time: 0 }
  /** About what a check takes. */
  checkMs = 0
  readonly loaded: Promise<void>
  #mark = ''
  #running: Checking | undefined
  #next: Checking | undefined
  #isClosed = false

  /** `onUnfit` hears that the file is damaged, or cannot be brought up to date. */
  constructor(
    readonly path: string,
    private readonly workers: Workers,
    private readonly onUnfit: (cause: string) => void,
  ) {
    this.loaded = this.#watch(this.#load())
    this.loaded.catch(() => {})
  }

  read<Name extends Operation>(name: Name, ...args: ArgumentsOf<Name>): ResultOf<Name> {
    if (this.#isClosed) return Promise.reject(new Error('the index file has been closed'))
    const { reader, writer } = this.workers
    if (!reader.isRunning && this.#isSmall) return this.#watch(writer.run(this.path, name, ...args))
    // A search's lookups are shared with the writer while that has nothing else to do.
    const isShared =
      LOOKUPS.includes(name) && writer.pending === writer.pendingLookups && writer.pending < reader.pending
    return this.#watch((isShared ? writer : reader).run(this.path, name, ...args))
  }

  onVectors<Name extends Operation>(name: Name, ...args: ArgumentsOf<Name>): ResultOf<Name> {
    if (this.#isClosed) return Promise.reject(new Error('the index file has been closed'))
    return this.#watch(this.workers.vectors.run(this.path, name, ...args))
  }

  inTurn<Value>(read: () => Promise<Value>): Promise<Value> {
    return this.workers.inTurn(read)
  }

  get rowCount(): number {
    return this.contents?.state.rowCount ?? 0
  }

  /** In a process that has just started, opening hundreds of files takes longer than scanning their small tables. */
  get isSoonerScanned(): boolean {
    return !this.contents && this.workers.writer.pending >= MANY_WAITING && this.#isSmall
  }

  get isChecking(): boolean {
    return this.#running !== undefined
  }

  /** Resolves when the file has all that was committed at that moment. */
  catchUp(tracking: Tracking, moment: Moment): Promise<void> {
    const isAt = (other: Moment): boolean => moment.version !== undefined && other.version === moment.version
    if (isAt(this.checked)) {
      this.checked = { ...moment, time: Math.max(moment.time, this.checked.time) }
      return Promise.resolve()
    }
    if (this.#running && isAt(this.#running.moment)) return this.#running.done
    // A check that is running may have read the table before the moment. The next one serves all who come until it starts.
    if (this.#next) return Object.assign(this.#next, { tracking, moment }).done
    const next: Checking = {
      tracking,
      moment,
      done: Promise.allSettled([this.#running?.done]).then(() => {
        ;[this.#running, this.#next] = [next, undefined]
        return this.#watch(this.#check(next)).finally(() => (this.#running = undefined))
      }),
    }
    this.#next = next
    return next.done
  }

  /** For corrections, which go by exact counts. Only the process that deletes a word's last row hears of it. */
  async exactWords(): Promise<Words> {
    const contents = this.contents as NonNullable<OpenFile['contents']>
    if (contents.words.total !== contents.state.wordCount && !this.isChecking) {
      contents.words = await this.#watch(Words.load(this.workers.writer, this.path, contents.state.generation))
    }
    return contents.words
  }

  async close(): Promise<void> {
    this.#isClosed = true
    const { reader, writer, vectors } = this.workers
    await Promise.allSettled([this.loaded, this.#running?.done, this.#next?.done, vectors.closeFile(this.path)])
    await Promise.allSettled([reader.closeFile(this.path).finally(() => writer.closeFile(this.path))])
  }

  get #isSmall(): boolean {
    if (this.contents) return this.rowCount < FEW_ROWS
    return (statSync(this.path, { throwIfNoEntry: false })?.size ?? 0) < SMALL_FILE_BYTES
  }

  async #load(): Promise<void> {
    const { reader, writer } = this.workers
    const [state] = await Promise.all([writer.run(this.path, 'readState'), this.read('readState')])
    const thread = reader.isRunning && reader.pending < writer.pending ? reader : writer
    this.contents = { state, words: await Words.load(thread, this.path, state.generation) }
    this.checked = { version: undefined, time: state.asOf }
    this.#mark = state.mark
  }

  async #check({ tracking, moment }: Checking): Promise<void> {
    await this.loaded
    const { path } = this
    const { writer, call } = this.workers
    const started = performance.now()
    const mark = await tracking.mark(moment)
    for (;;) {
      if (this.#isClosed) throw new Error('the index file has been closed')
      const state = await writer.run(path, 'readState')
      const check = new Check({ path, state, writer }, tracking, call)
      try {
        await check.run(this.#mark, mark)
      } catch (error) {
        if (error instanceof Overtaken) continue
        throw error
      }
      const hasWritten = check.generation !== state.generation
      if (hasWritten || moment.time - state.asOf > SAVE_MARK_MS)
        await writer.run(path, 'saveMark', check.generation, mark, moment.time)
      await this.#takeIn(check.state, check.forgotten)
      break
    }
    this.#mark = mark
    this.checked = moment
    const tookMs = performance.now() - started
    // One that had much to write says little about the next.
    this.checkMs = Math.min(tookMs, this.checkMs > 0 ? 2 * this.checkMs : Infinity)
  }

  async #takeIn(state: FileState, forgotten: WordKey[]): Promise<void> {
    const contents = this.contents as NonNullable<OpenFile['contents']>
    const { words } = contents
    if (state.generation !== words.generation) {
      const changed = await this.workers.writer.run(this.path, 'changedWords', words.generation)
      for (const [zone, token] of forgotten) words.zones[zone].set(token, 0)
      for (const [zone, token, count] of changed) words.zones[zone].set(token, count)
      words.generation = state.generation
    }
    contents.state = state
  }

  async #watch<Value>(work: Promise<Value>): Promise<Value> {
    try {
      return await work
    } catch (error) {
      const isUnfit = error instanceof NeedsRebuild || (error instanceof FileError && !error.isBusy)
      if (isUnfit && !this.#isClosed) this.onUnfit(error.message)
      throw error
    }
  }
}
