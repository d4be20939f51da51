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
  for (const { postgres, category } of engine.installation.sources()) {
    for (const table of (await postgres?.open()) ?? []) {
      const { titleIsProse, isFoundById = false } = table.description
      const records: SearchedRecord[] = []
      for await (const rows of table.scan(undefined, {}, call)) {
        for (const { id, title, fields } of rows) {
          records.push({ category, id, title, fields, isNamed: !titleIsProse, isFoundById })
        }
      }
      tables.push(records)
    }
  }
  return tables
}
