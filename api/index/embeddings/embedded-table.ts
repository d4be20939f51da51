// Gives a table's passages their vectors. A pass embeds all that lack one, and starts only with a build or a search.
import { type Call, within } from '../../core/call.ts'
import { messageOf } from '../../core/errors.ts'
import type { Logger } from '../../core/logger.ts'
import { EmbeddingError } from '../../core/meaning.ts'
import { passagesOf } from '../../core/passages.ts'
import { inSlices } from '../../core/slices.ts'
import type { Source, Table } from '../../core/source.ts'
import type { Folder } from '../folder.ts'
import type { LiveSegment } from '../merging.ts'
import type { TableIndex } from '../table-index.ts'
import type { IndexView } from '../view.ts'
import { BATCH_SIZE, type EmbeddingsClient } from './client.ts'
import { compareWithAll, highestSimilarity, placesOf } from './nearest.ts'
import { quantized } from './quantizing.ts'
import { takeOverVectors } from './take-over.ts'
import { loadVectorLibrary } from './vector-library.ts'
import { misfit, VectorStore } from './vector-store.ts'

export interface EmbeddingJob {
  source: Source
  client: EmbeddingsClient
  /** Stops the work when the process closes. */
  call: Call
  logger: Logger
  /** A command that ends at once embeds only what its own search waits for. */
  isCommand: boolean
}

export interface VectorStatus {
  passages: number
  /** Passages that the server would not take. */
  refused: number
  /** Rows that are still to be embedded. */
  waiting: number
  dimensions: number
}

const ROWS_PER_BATCH = 100
const PROGRESS_MS = 2000
const LOGGED_PROGRESS_MS = 30_000
/** After a pass has failed, for all its retries, no search starts another for so long. */
const PAUSE_MS = 2000
/** Passages that the server failed on are tried again after that pause, which doubles each time up to this. */
const LONGEST_PAUSE_MS = 300_000
/** To remove vectors rewrites the file, so for any but a small one that is done no more often than this. */
const LEAST_REMOVAL_PAUSE = { smallBytes: 1_000_000, ms: 600_000 }

export class EmbeddedTable {
  readonly #store: VectorStore
  #prepared: Promise<void> | undefined
  #pass: Promise<void> | undefined
  /** Resolves to how many rows the latest pass began with. */
  #listed: Promise<number> = Promise.resolve(0)
  /** The segments that the last whole pass began with. */
  #doneAt: LiveSegment[] | undefined
  /** Rows that were hidden then can come into view with no change to the index, so they are looked at again after this. */
  #hiddenUntil = Infinity
  #pausedUntil = 0
  #removedAt = -Infinity
  /** The digests of the passages that the server failed on, and when they are tried again. */
  readonly #refused = new Set<string>()
  #retryAt = Infinity
  #retries = 0
  /** It has vectors of this process's model. If it then has another's, two processes must not take turns for ever. */
  #hasOwned = false

  /** `index` is replaced when the table's settings or columns change. */
  constructor(
    public index: TableIndex,
    private readonly folder: Folder,
    private readonly tableName: string,
    private readonly job: EmbeddingJob,
  ) {
    this.#store = new VectorStore(folder, tableName)
  }

  /** Starts a pass in the background, if the index has changed. */
  follow(): void {
    if (!this.job.isCommand && !this.#isCurrent) this.#start()
  }

  /** Waits so long for the rows that lack vectors, if they are few. True if none does. */
  async catchUp(waitMs: number): Promise<boolean> {
    await this.refresh()
    const isComplete = (): boolean => this.#isCurrent && this.#refused.size === 0
    const finish = async (): Promise<boolean> => {
      if (!this.#isCurrent || performance.now() >= Math.min(this.#hiddenUntil, this.#retryAt)) this.#start()
      if (this.#pass && (await this.#listed) <= ROWS_PER_BATCH) await this.#pass
      return isComplete()
    }
    // The first may join a pass that began before the last sync.
    return (
      (await within(
        waitMs,
        finish().then(isDone => isDone || finish()),
      )) ?? isComplete()
    )
  }

  /** For the `index` command. What the server has refused is tried again at once. */
  async complete(report: (line: string) => void): Promise<void> {
    while (this.#pass) await this.#pass
    this.#retryAt = 0
    this.#removedAt = -Infinity
    const pass = this.#embedAll(report, PROGRESS_MS, true).finally(() => (this.#pass = undefined))
    this.#pass = pass.catch(() => {})
    await pass
  }

  /** Reads the vectors that this process does not have yet. */
  async refresh(): Promise<void> {
    const prepare = async (): Promise<void> => {
      const problem = loadVectorLibrary()
      if (problem) throw new EmbeddingError(problem)
      await takeOverVectors(this.folder, this.tableName, { isNeeded: true, removes: false })
    }
    await (this.#prepared ??= prepare().catch((error: unknown) => {
      this.#prepared = undefined
      throw error
    }))
    const before = this.#store.places
    await this.#store.refresh()
    if (this.#store.places !== before) this.#doneAt = undefined
    const model = this.#store.header?.model
    if (this.#hasOwned && model !== undefined && model !== this.job.client.model)
      throw new EmbeddingError(`Another process has given the index to the model ${model}; restart this one`)
    this.#hasOwned ||= model === this.job.client.model
  }

  async compare(view: IndexView, vector: number[], call: Call): ReturnType<typeof compareWithAll> {
    const { header } = this.#store
    const isOwn = header?.model === this.job.client.model
    if (isOwn && header.dimensions !== vector.length) throw new EmbeddingError(misfit(vector.length, header))
    const store = isOwn ? this.#store : new VectorStore(this.folder, this.tableName)
    return compareWithAll(view, store, vector, this.job.client.minSimilarity, call)
  }

  /** For a vector of the length that `status` gives. */
  highestSimilarity(vector: number[]): Promise<number> {
    return highestSimilarity(this.#store, vector, this.job.call)
  }

  /** It changes nothing, and sends no text. Undefined if there are no vectors of this model. */
  async status(): Promise<VectorStatus | undefined> {
    await this.refresh()
    const { header, places } = this.#store
    if (header?.model !== this.job.client.model) return undefined
    const { ids, embedded } = await this.#survey(this.index.segments)
    return {
      passages: embedded,
      refused: this.#refused.size,
      waiting: (await this.#shown(ids)).length,
      dimensions: places.size && header.dimensions,
    }
  }

  async close(): Promise<void> {
    await this.#pass
  }

  get #isCurrent(): boolean {
    return this.#doneAt === this.index.segments
  }

  #start(): void {
    if (this.#pass || performance.now() < this.#pausedUntil || !this.index.follower.reached) return
    const { source, call, logger, isCommand } = this.job
    const details = { butler: source.butler, category: source.category, table: this.index.table.name }
    const report = (progress: string): void => logger.info?.({ ...details, progress }, 'Rows are being embedded')
    this.#pass = this.#embedAll(report, LOGGED_PROGRESS_MS, !isCommand)
      .catch((error: unknown) => {
        this.#pausedUntil = performance.now() + PAUSE_MS
        if (!call.signal.aborted) logger.warn({ ...details, cause: messageOf(error) }, 'Some rows were not embedded')
      })
      .finally(() => (this.#pass = undefined))
  }

  async #embedAll(report: (line: string) => void, everyMs: number, takesBacklog: boolean): Promise<void> {
    const { segments } = this.index
    const isRetry = performance.now() >= this.#retryAt
    if (isRetry) this.#refused.clear()
    const listing = this.#list(segments)
    this.#listed = listing.then(
      ({ ids }) => ids.length,
      () => 0,
    )
    const { ids, unused } = await listing
    if (ids.length > ROWS_PER_BATCH && !takesBacklog) return
    if (ids.length > 0) this.#doneAt = undefined
    let reportedAt = performance.now()
    for (let done = 0; done < ids.length; done += ROWS_PER_BATCH) {
      if (performance.now() - reportedAt > everyMs) {
        reportedAt = performance.now()
        report(`embedded ${done} of ${ids.length} rows`)
      }
      await this.#embed(ids.slice(done, done + ROWS_PER_BATCH), report)
    }
    if (segments === this.index.segments) await this.#remove(unused)
    if (this.#refused.size === 0) [this.#retryAt, this.#retries] = [Infinity, 0]
    else if (isRetry || this.#retryAt === Infinity)
      this.#retryAt = performance.now() + Math.min(PAUSE_MS * 2 ** this.#retries++, LONGEST_PAUSE_MS)
    this.#doneAt = segments
  }

  async #list(segments: LiveSegment[]): Promise<{ ids: string[]; unused: Set<string> }> {
    await this.refresh()
    const started = performance.now()
    const { ids: waiting, unused } = await this.#survey(segments)
    const ids = await this.#shown(waiting)
    // Looking again takes no more than a tenth of the time.
    this.#hiddenUntil = ids.length < waiting.length ? started + 10 * (performance.now() - started) : Infinity
    // In no order, so that processes that share the file seldom send the same text.
    const shuffled = ids.map(id => ({ id, place: Math.random() })).sort((a, b) => a.place - b.place)
    return { ids: shuffled.map(({ id }) => id), unused }
  }

  /** The rows with a passage that has no vector, how many passages have one, and the vectors that no row needs. */
  async #survey(segments: LiveSegment[]): Promise<{ ids: string[]; embedded: number; unused: Set<string> }> {
    const places = this.#store.header?.model === this.job.client.model ? this.#store.places : new Map<string, number>()
    const ids = new Set<string>()
    const isUsed = new Uint8Array(places.size)
    const stillRefused = new Set<string>()
    let embedded = 0
    for (const { segment, live } of segments) {
      const own = await placesOf(segment, places)
      await inSlices(own.length, passage => {
        const [row, place] = [segment.data.passages.rows[passage] as number, own[passage] as number]
        if (!live.has(row)) return
        const digest = place < 0 ? segment.passageDigests.get(passage) : ''
        if (place >= 0) [isUsed[place], embedded] = [1, embedded + 1]
        else if (this.#refused.has(digest)) stillRefused.add(digest)
        else ids.add(segment.ids.get(row))
      })
    }
    for (const digest of this.#refused) if (!stillRefused.has(digest)) this.#refused.delete(digest)
    const unused = isUsed.includes(0) ? [...places.keys()].filter((_, place) => isUsed[place] === 0) : []
    return { ids: [...ids], embedded, unused: new Set(unused) }
  }

  /** An index also holds rows that a `where` hides, if that looks beyond the row. Their text must not be sent. */
  async #shown(ids: string[]): Promise<string[]> {
    if (ids.length === 0) return ids
    const { call } = this.job
    const { tracking } = await this.#asBuilder()
    const shown = tracking.accessOf(call) === 'all' ? undefined : (await tracking.visible(call)).ids
    const allowed = shown && new Set(shown)
    return allowed ? ids.filter(id => allowed.has(id)) : ids
  }

  /** The text is read from the store just before it is sent, so a row that has been deleted or hidden since is not. */
  async #embed(ids: string[], report: (line: string) => void): Promise<void> {
    const { client, call } = this.job
    const table = await this.#asBuilder()
    const passages = (await table.read(ids, {}, { ...call })).flatMap(row => passagesOf(row, table))
    await this.refresh()
    const isOwn = this.#store.header?.model === client.model
    const lacking = passages.filter(
      ({ digest }) => !(isOwn && this.#store.places.has(digest)) && !this.#refused.has(digest),
    )
    const inputs = [...new Map(lacking.map(({ digest, input }) => [digest, input]))]
    for (let at = 0; at < inputs.length; at += BATCH_SIZE) {
      const batch = inputs.slice(at, at + BATCH_SIZE)
      const vectors = await client.embedBatch(
        batch.map(([, input]) => input),
        call.signal,
        report,
      )
      const added = batch.flatMap(([digest], place): [string, Int8Array][] => {
        const vector = vectors[place]
        if (vector?.some(Boolean)) return [[digest, quantized(vector)]]
        this.#refused.add(digest)
        return []
      })
      const dimensions = added[0]?.[1].length
      if (added.some(([, { length }]) => length !== dimensions))
        throw new EmbeddingError('The embeddings server gave vectors of different lengths')
      await this.refresh()
      if (dimensions) await this.#store.add({ model: client.model, dimensions }, added)
    }
  }

  /** A vector says much about its text, so it goes when the text has. */
  async #remove(unused: Set<string>): Promise<void> {
    const { smallBytes, ms } = LEAST_REMOVAL_PAUSE
    const isDue = this.#store.numbers.length < smallBytes || performance.now() - this.#removedAt > ms
    if (unused.size === 0 || !isDue) return
    this.#removedAt = performance.now()
    await this.#store.remove(unused)
  }

  /** The table as the role that builds reads it: whatever any caller may see, and no more. */
  async #asBuilder(): Promise<Table> {
    const { name } = this.index.table
    const table = (await this.job.source.semantic?.openAsBuilder(this.job.call))?.find(own => own.name === name)
    if (!table) throw new Error(`${name} has gone`)
    return table
  }
}

export function describeVectors(status: VectorStatus | undefined): string {
  if (!status) return 'not embedded by this model yet'
  const { passages, refused, waiting } = status
  return [
    `${passages} passages embedded`,
    ...(waiting > 0 ? [`${waiting} rows to go`] : []),
    ...(refused > 0 ? [`${refused} passages refused by the server, which index tries again`] : []),
  ].join(', ')
}
