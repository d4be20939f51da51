import type { Call } from '../core/call.ts'
import type { Tracking } from '../core/changes.ts'
import { entryOf, type Searchable } from '../core/row.ts'

const FIRST_BATCH = 50
const LARGEST_BATCH = 500
const BATCH_CHARACTERS = 1_000_000

/** Reads a table's rows for its index, in batches of about one size in text. */
export class RowReader {
  /** How many rows to ask for next. */
  batchSize = FIRST_BATCH

  constructor(
    private readonly tracking: Tracking,
    private readonly call: Call,
  ) {}

  async read(ids: string[]): Promise<Searchable[]> {
    const rows = ids.length > 0 ? await this.tracking.readAll(ids, this.call) : []
    const characters = rows.reduce((sum, { document }) => sum + document.title.length + document.body.length, 1)
    this.batchSize = Math.min(
      Math.ceil((BATCH_CHARACTERS * Math.max(rows.length, 1)) / characters),
      2 * this.batchSize,
      LARGEST_BATCH,
    )
    // No more than this goes to the thread.
    return rows.map(row => ({ document: row.document, ...entryOf(row) }))
  }
}
