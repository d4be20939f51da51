import { compareCodePoints } from '../../core/order.ts'
import type { Workload } from '../workload.ts'

/** A row, with the texts that are searched. */
export interface SearchedRecord {
  category: string
  id: string
  title: string
  fields: { name: string; text: string }[]
  /** Its title is a name, and not running text. */
  isNamed: boolean
  isFoundById: boolean
}

const READ_MS = 600_000

/** Every row of each table. */
export async function recordsByTable({ engine }: Workload): Promise<SearchedRecord[][]> {
  const call = { signal: AbortSignal.timeout(READ_MS), timeoutMs: READ_MS }
  const tables: SearchedRecord[][] = []
  for (const { stored, category } of engine.installation.sources()) {
    for (const table of (await stored?.open()) ?? []) {
      const sync = table.tracking.startSync(undefined, await table.tracking.store.now(), call)
      const kind = { category, isNamed: table.proseTitle === undefined, isFoundById: table.isFoundById ?? false }
      const records: SearchedRecord[] = []
      for (const versions of (await sync.versions(undefined, Number.MAX_SAFE_INTEGER)).batches) {
        const { rows } = await sync.read(versions.map(([id]) => id))
        records.push(...rows.map(({ id, title, fields }) => ({ id, title, fields, ...kind })))
      }
      // In an order that does not depend on the database, so that a seed draws the same records.
      tables.push(records.sort((a, b) => compareCodePoints(a.id, b.id)))
    }
  }
  return tables
}
