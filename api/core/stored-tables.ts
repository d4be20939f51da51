// What the commands need of a source that is in a database, of whichever kind.
import type { Call } from './call.ts'
import type { TrackedStore } from './tracking.ts'
import type { Catalog, Layout, TableDescription } from './description.ts'
import type { Table } from './source.ts'
import { SourceError } from './errors.ts'
import { linkColumns } from './link.ts'

export interface SourceOptions {
  category: string
  butler: string
  layout: Layout
  /** The template that the settings give, whose columns each row brings along. */
  link?: string
  /** Goes after a table's name, where another source reads a table of that name. */
  nameSuffix?: string
  language: string
}

export interface StoredTables {
  store: TrackedStore
  /** For a heading. */
  storeName: string
  describe(): Promise<{ catalog: Catalog; descriptions: TableDescription[] }>
  open(call?: Call): Promise<Table[]>
  /** Runs its real statements for no rows, which tries its names and conditions, and the right to read. */
  check(): Promise<void>
  /** Brings what is known of its tables up to date. */
  refresh(): Promise<void>
}

/** What a table lacks of the text that its settings name, as an error. */
export function missingIn({ missing = [] }: TableDescription): SourceError | undefined {
  const problems = new Set(missing.map(({ problem }) => problem))
  return missing[0] && new SourceError('missing', [...problems].join('; '), { fix: missing[0].fix })
}

/** The columns that its link names, and that are there. */
export function linkColumnsOf({ missing = [] }: TableDescription, link: string | undefined): string[] {
  return linkColumns(link).filter(column => !missing.some(({ name }) => name === column))
}
