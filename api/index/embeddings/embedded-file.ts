import { existsSync } from 'node:fs'
import { type Call, within } from '../../core/call.ts'
import { messageOf, StaleTable } from '../../core/errors.ts'
import type { Logger } from '../../core/logger.ts'
import { EmbeddingError, type Near, type NearQuery } from '../../core/meaning.ts'
import { passagesOf } from '../../core/passages.ts'
import type { Source } from '../../core/source.ts'
import type { OpenFile } from '../open-file.ts'
import { BATCH_SIZE, type EmbeddingsClient } from './client.ts'
import { readableTable, shownIds } from './shown-rows.ts'

export interface EmbeddingJob {
  source: Source
  tableName: string
  client: EmbeddingsClient
  /** Stops the work when the process closes. */
  call: Call
  logger: Logger
  /** Whether a search may start on many rows. A command that ends at once does not. */
  takesBacklog: boolean
}

const ROWS_PER_BATCH = 100
const PROGRESS_MS = 2000
const LOGGED_PROGRESS_MS = 30_000
/** After a pass has failed, for all its retries, no search starts another for so long. */
const PAUSE_MS = 2000
/** Passages that the server failed on are tried again after that pause, which doubles each time up to this. */
const LONGEST_PAUSE_MS = 300_000

/** Gives one file's rows their vectors. A pass embeds all that wait, and starts only with a build or a search. */
export class EmbeddedFile {
  #prepared: Promise<void> | undefined
  #pass: Promise<void> | undefined
  /** Resolves to how many rows the latest pass began with. */
  #listed: Promise<number> = Promise.resolve(0)
  /** The generation of the file that the last whole pass began with. */
  #doneAt: number | undefined
  /** Rows that were hidden then can come into view with no change to the file, so they are looked at again after this. */
  #hiddenUntil = Infinity
  #pausedUntil = 0
  /** When the passages that the server failed on are tried again; Infinity if there are none. A file may come with some. */
  #retryAt = 0
  #retries = 0

  constructor(
    private readonly file: OpenFile,
    private readonly job: EmbeddingJob,
  ) {}

  /** Starts a pass in the background, if the file has changed. */
  follow(): void {
    if (!this.#isCurrent) this.#start()
  }

  /** Waits so long for the rows that lack vectors, if they are few. True if none does. */
  async catchUp(waitMs: number): Promise<boolean> {
    await this.#prepare()
    const finish = async (): Promise<boolean> => {
      if (!this.#isCurrent || performance.now() >= Math.min(this.#hiddenUntil, this.#retryAt)) this.#start()
      if (this.#pass && (await this.#listed) <= ROWS_PER_BATCH) await this.#pass
      return this.#isComplete
    }
    // The first may join a pass that began before the last check.
    const isComplete = await within(
      waitMs,
      finish().then(isDone => isDone || finish()),
    )
    return isComplete ?? this.#isComplete
  }

  /** For the `index` command. What the server has refused is tried again at once. */
  async complete(report: (line: string) => void): Promise<void> {
    await this.#prepare()
    while (this.#pass) await this.#pass
    this.#retryAt = 0
    const pass = this.#embedAll(report, PROGRESS_MS, true).finally(() => (this.#pass = undefined))
    this.#pass = pass.catch(() => {})
    await pass
  }

  /** Reads the vectors into memory, and starts on the rows that have none. */
  async warmUp(): Promise<void> {
    await this.#prepare()
    this.follow()
    await this.file.onVectors('loadVectors')
  }

  async nearest(query: NearQuery, count: number): Promise<Near[]> {
    await this.#prepare()
    const found = await this.file.onVectors('nearest', this.job.client.model, query, count).catch((error: unknown) => {
      throw new StaleTable('error', `its index file could not be read: ${messageOf(error)}`)
    })
    if (typeof found === 'string') throw new EmbeddingError(found)
    return found
  }

  get #generation(): number {
    return this.file.contents?.state.generation ?? 0
  }

  get #isCurrent(): boolean {
    return this.#doneAt === this.#generation
  }

  get #isComplete(): boolean {
    return this.#isCurrent && this.#retryAt === Infinity
  }

  /** Once, or two processes with different models would take turns for ever. */
  #prepare(): Promise<void> {
    const prepare = async (): Promise<void> => {
      const problem = await this.file.onVectors('loadVectorLibrary')
      if (problem) throw new EmbeddingError(problem)
      await this.file.loaded
      await this.file.onVectors('useModel', this.job.client.model)
    }
    return (this.#prepared ??= prepare().catch((error: unknown) => {
      this.#prepared = undefined
      throw error
    }))
  }

  #start(): void {
    if (this.#pass || performance.now() < this.#pausedUntil) return
    const { source, tableName: table, call, logger, takesBacklog } = this.job
    const details = { butler: source.butler, category: source.category, table }
    const report = (progress: string): void => logger.info?.({ ...details, progress }, 'Rows are being embedded')
    this.#pass = this.#embedAll(report, LOGGED_PROGRESS_MS, takesBacklog)
      .catch((error: unknown) => {
        this.#pausedUntil = performance.now() + PAUSE_MS
        if (!call.signal.aborted) logger.warn({ ...details, cause: messageOf(error) }, 'Some rows were not embedded')
      })
      .finally(() => (this.#pass = undefined))
  }

  async #embedAll(report: (line: string) => void, everyMs: number, takesBacklog: boolean): Promise<void> {
    const isRetry = performance.now() >= this.#retryAt
    const listing = this.#list(isRetry)
    this.#listed = listing.then(
      ({ ids }) => ids.length,
      () => 0,
    )
    const { ids, generation } = await listing
    if (ids.length > ROWS_PER_BATCH && !takesBacklog) return
    if (ids.length > 0) this.#doneAt = undefined
    let reportedAt = performance.now()
    for (let done = 0; done < ids.length; done += ROWS_PER_BATCH) {
      // It has been dropped, or another process has replaced it.
      if (!existsSync(this.file.path)) return
      if (performance.now() - reportedAt > everyMs) {
        reportedAt = performance.now()
        report(`embedded ${done} of ${ids.length} rows`)
      }
      await this.#embed(ids.slice(done, done + ROWS_PER_BATCH), report)
    }
    await this.file.onVectors('removeLooseVectors', generation)
    await this.#planRetry(isRetry)
    this.#doneAt = generation
  }

  async #planRetry(wasRetry: boolean): Promise<void> {
    if (!(await this.file.onVectors('hasRefusals'))) {
      this.#retryAt = Infinity
      this.#retries = 0
    } else if (wasRetry || this.#retryAt === Infinity) {
      this.#retryAt = performance.now() + Math.min(PAUSE_MS * 2 ** this.#retries++, LONGEST_PAUSE_MS)
    }
  }

  async #list(withRefused: boolean): Promise<{ ids: string[]; generation: number }> {
    await this.#prepare()
    if (withRefused) await this.file.onVectors('forgetRefusals')
    const [generation, started] = [this.#generation, performance.now()]
    const waiting = await this.file.onVectors('waitingIds')
    const ids = await shownIds(waiting, this.job.source, this.job.tableName, { ...this.job.call })
    // Looking again takes no more than a tenth of the time.
    this.#hiddenUntil = ids.length < waiting.length ? started + 10 * (performance.now() - started) : Infinity
    return { ids, generation }
  }

  /** The text is read from the store just before it is sent, so a row that has been deleted or hidden since is not. */
  async #embed(ids: string[], report: (line: string) => void): Promise<void> {
    const { source, tableName, client } = this.job
    const call = { ...this.job.call }
    const table = await readableTable(source, tableName, call)
    const read = await table.read(ids, {}, call)
    const cut = read.map(row => ({ id: row.id, document: row.document, passages: passagesOf(row, table) }))
    const inputs = new Map(cut.flatMap(({ passages }) => passages.map(({ digest, input }) => [digest, input])))

    const missing = await this.file.onVectors('missingVectors', cut)
    for (let at = 0; at < missing.length; at += BATCH_SIZE) {
      const digests = missing.slice(at, at + BATCH_SIZE)
      const texts = digests.map(digest => inputs.get(digest) ?? '')
      const vectors = await client.embedBatch(texts, call.signal, report)
      const misfit = await this.file.onVectors(
        'addVectors',
        client.model,
        digests.map((digest, place) => [digest, vectors[place] ?? null]),
      )
      if (misfit) throw new EmbeddingError(misfit)
    }
    await this.file.onVectors('addPassages', cut)
  }
}
