import { setMaxListeners } from 'node:events'
import pLimit, { type LimitFunction } from 'p-limit'
import type { Tracking } from '../core/changes.ts'
import { messageOf } from '../core/errors.ts'
import type { Logger } from '../core/logger.ts'
import { build, type Progress } from './build.ts'
import { Folder } from './folder.ts'
import { OpenFile, type Workers } from './open-file.ts'
import { Thread } from './thread.ts'

export interface IndexPolicy {
  /** What is built in the background. `renewals` are for tables that have a file, or an earlier release's index. */
  builds: 'all' | 'renewals' | 'none'
  /** How many tables are built at a time. Default: 1. */
  jobs?: number
}

/** For a table that cannot do without a file. */
interface Needed {
  onBuilt(file: OpenFile): void
}

/** What this process knows of one table's files. */
interface Slot {
  file?: OpenFile
  /** Files that are damaged, or cannot be brought up to date. */
  unfit: Set<string>
  building?: Promise<void>
  hasBuilt?: boolean
  retryAt?: number
}

/** No statement of a build or a check may take longer. */
const STATEMENT_TIMEOUT_MS = 600_000
const RETRY_MS = 5000
/** Strays slow every lookup. Beyond so many, and a twentieth of the rows, a new file puts them in order. */
const MOST_STRAYS = 1000

/** Which file each table is searched by, and the building of those that are missing. */
export class Shelf {
  readonly folder: Folder
  readonly workers: Workers
  readonly #slots = new Map<string, Slot>()
  readonly #closing = new AbortController()
  readonly #jobs: LimitFunction
  readonly #builders = { all: new Set<Thread>(), idle: [] as Thread[] }

  constructor(
    dir: string,
    private readonly policy: IndexPolicy,
    private readonly logger: Logger,
  ) {
    const call = { signal: this.#closing.signal, timeoutMs: STATEMENT_TIMEOUT_MS }
    setMaxListeners(0, call.signal)
    this.folder = new Folder(dir)
    this.workers = { reader: new Thread(), writer: new Thread(), vectors: new Thread(), inTurn: pLimit(1), call }
    this.#jobs = pLimit(policy.jobs ?? 1)
  }

  /** The file to search a table by, if there is one. It starts a build where one is wanted, or is `needed`. */
  fileFor(tracking: Tracking, language: string, needed?: Needed): OpenFile | undefined {
    if (this.#closing.signal.aborted) return undefined
    const slot = this.#slotOf(tracking)
    const { fitting, all } = this.folder.filesFor(tracking)
    const path = fitting.findLast(own => !slot.unfit.has(own))
    if (path !== slot.file?.path) {
      // One that this process has used and no longer can is removed by its next build.
      if (slot.file) slot.unfit.add(slot.file.path)
      void slot.file?.close()
      slot.file = path === undefined ? undefined : this.#open(path, slot, tracking)
    }

    const { builds } = this.policy
    const { newStrays = 0, rowCount = 0 } = slot.file?.contents?.state ?? {}
    const isWanted = slot.file
      ? newStrays > Math.max(MOST_STRAYS, rowCount / 20)
      : builds === 'all' || needed !== undefined || all.length > 0 || tracking.store.wantsIndex()
    if (isWanted && builds !== 'none' && !slot.building && Date.now() >= (slot.retryAt ?? 0))
      this.#buildInBackground(tracking, language, slot, needed)
    return slot.file
  }

  build(tracking: Tracking, language: string, onProgress?: Progress): Promise<void> {
    const slot = this.#slotOf(tracking)
    const building = async (): Promise<void> => {
      const path = await this.#withBuilder(thread =>
        build({ tracking, language, folder: this.folder, thread, call: this.workers.call, onProgress }),
      )
      // Files of other settings go only once, or two processes that differ in those would take turns for ever.
      const { fitting, all } = this.folder.filesFor(tracking)
      const outdated = slot.hasBuilt
        ? [...fitting.filter(own => own < path), ...slot.unfit]
        : all.filter(own => own < path || !fitting.includes(own))
      for (const own of outdated) this.folder.remove(own)
      slot.unfit.clear()
      slot.hasBuilt = true
    }
    return (slot.building ??= building().finally(() => (slot.building = undefined)))
  }

  async close(): Promise<void> {
    this.#closing.abort()
    const slots = [...this.#slots.values()]
    await Promise.allSettled(slots.flatMap(({ file, building }) => [file?.close(), building]))
    const { reader, writer, vectors } = this.workers
    await Promise.all([reader, writer, vectors, ...this.#builders.all].map(thread => thread.stop()))
  }

  #slotOf({ store, key }: Tracking): Slot {
    const name = store.key + key
    const slot = this.#slots.get(name) ?? { unfit: new Set() }
    this.#slots.set(name, slot)
    return slot
  }

  #open(path: string, slot: Slot, { key: table }: Tracking): OpenFile {
    return new OpenFile(path, this.workers, cause => {
      if (!slot.unfit.has(path)) this.logger.warn({ table, path, cause }, 'An index file is no longer used')
      slot.unfit.add(path)
    })
  }

  #buildInBackground(tracking: Tracking, language: string, slot: Slot, needed?: Needed): void {
    const started = Date.now()
    const table = tracking.key
    this.build(tracking, language).then(
      () => {
        this.logger.info?.({ table, milliseconds: Date.now() - started }, 'An index was built')
        // Its words are read now, and not by the next search.
        const file = this.fileFor(tracking, language)
        if (file) needed?.onBuilt(file)
      },
      (error: unknown) => {
        // However late a build fails, trying again takes no more than a tenth of the time.
        slot.retryAt = Date.now() + Math.max(RETRY_MS, 10 * (Date.now() - started))
        if (!this.#closing.signal.aborted)
          this.logger.warn({ table, cause: messageOf(error) }, 'An index was not built')
      },
    )
  }

  /** A build has a thread to itself, so that it holds up no lookup, and gives its memory back at the end. */
  #withBuilder<Value>(work: (thread: Thread) => Promise<Value>): Promise<Value> {
    const { all, idle } = this.#builders
    return this.#jobs(async () => {
      const thread = idle.pop() ?? new Thread()
      all.add(thread)
      try {
        return await work(thread)
      } finally {
        if (this.#jobs.pendingCount > 0) idle.push(thread)
        else await thread.stop().then(() => all.delete(thread))
      }
    })
  }
}
