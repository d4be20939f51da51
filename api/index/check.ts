// One check: finds what has changed in a table since a mark, and writes that to its file.
import type { Call } from '../core/call.ts'
import type { LedgerEntry, Tracking } from '../core/changes.ts'
import type { WordKey } from './file/doc-writer.ts'
import type { FileState } from './file/state.ts'
import { RowReader } from './rows.ts'
import type { Thread } from './thread.ts'

/** The file cannot be brought up to date, or only more slowly than a new one is built. */
export class NeedsRebuild extends Error {}

/** Another process has written to the file meanwhile, so the check has to start again. */
export class Overtaken extends Error {}

/** Beyond this many changes, and a quarter of the rows, a new file is quicker. */
const MOST_CHANGES = 5000

export class Check {
  /** The words that no row has any more. */
  readonly forgotten: WordKey[] = []
  /** The file's state as it is after the check. Another process may have written the changes that this one found. */
  state: FileState
  /** The one that this check's next write builds on. */
  generation: number
  readonly #reader: RowReader

  constructor(
    private readonly file: { path: string; state: FileState; writer: Thread },
    private readonly tracking: Tracking,
    private readonly call: Call,
  ) {
    this.state = file.state
    this.generation = file.state.generation
    this.#reader = new RowReader(tracking, call)
  }

  async run(earlier: string, later: string): Promise<void> {
    const { tracking, call } = this
    const { path, writer } = this.file
    const continuity = tracking.continuity(earlier, later)
    if (continuity === 'another history') throw new NeedsRebuild('the database has been restored or replaced')
    const recent = continuity === 'unbroken' ? await tracking.recent(earlier, call) : []

    for (let part = 0; part < tracking.partCount; part++) {
      const { count, entries } = recent[part] ?? {}
      if (entries?.length) await this.#takeIn(part, await writer.run(path, 'differing', part, entries))
      // A deleted row leaves no trace but in the count.
      if (!entries || count !== (this.state.partCounts[part] ?? 0)) await this.#takeIn(part, await this.#compare(part))
    }
  }

  /** The entries in which the two ledgers differ, oldest first. */
  async #compare(part: number): Promise<LedgerEntry[]> {
    const { path, state, writer } = this.file
    const buckets = await writer.run(path, 'differingBuckets', part, await this.tracking.sums(part, this.call))
    if (buckets.length === 0) return []
    const most = Math.max(MOST_CHANGES, Math.ceil(state.rowCount / 4))
    const changed: LedgerEntry[] = []
    for await (const entries of this.tracking.ledger(part, buckets, this.call)) {
      changed.push(...(await writer.run(path, 'compare', part, entries)))
      if (changed.length > most) break
    }
    const all = (await writer.run(path, 'unseen', part, buckets, most + 1)).concat(changed)
    if (all.length > most) throw new NeedsRebuild('much of its table has changed')
    return all
  }

  async #takeIn(part: number, changed: LedgerEntry[]): Promise<void> {
    for (const left = [...changed]; left.length > 0;) {
      const entries = left.splice(0, this.#reader.batchSize)
      const affected = await this.tracking.affected(
        part,
        entries.map(([key]) => key),
        this.call,
      )
      do {
        const ids = affected.splice(0, this.#reader.batchSize)
        const rows = await this.#reader.read(ids)
        // The ledger follows the text, so that a check that is cut short is simply made again.
        const update = { generation: this.generation, ids, rows, part, entries: affected.length === 0 ? entries : [] }
        const forgotten = await this.file.writer.run(this.file.path, 'update', update)
        if (!forgotten) throw new Overtaken()
        for (const word of forgotten) this.forgotten.push(word)
        this.generation++
      } while (affected.length > 0)
    }
    this.state = await this.file.writer.run(this.file.path, 'readState')
  }
}
