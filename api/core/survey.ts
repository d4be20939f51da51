// What `init` knows of a database, in terms that fit any store.
import type { TableName } from './description.ts'

export type ValueKind =
  | 'text'
  | 'integer'
  | 'decimal'
  | 'boolean'
  | 'enum'
  | 'uuid'
  | 'date'
  | 'timestamp'
  | 'json'
  /** Of texts. */
  | 'list'
  | 'binary'
  | 'other'

export interface SurveyedColumn {
  name: string
  kind: ValueKind
  isRequired: boolean
  isReadable: boolean
}

export interface ForeignKey {
  columns: string[]
  table: TableName
  keys: string[]
}

/** By column, the values of the same few rows, as text. */
export type Sample = Map<string, (string | null)[]>

export interface SurveyedTable extends TableName {
  columns: SurveyedColumn[]
  /** Empty if it has none. */
  primaryKey: string[]
  uniqueKeys: string[][]
  foreignKeys: ForeignKey[]
  isView: boolean
  /** An estimate, if the store has one. */
  rowCount: number | null
  /** Missing if it was not asked for, or could not be had. */
  sample?: Sample
}

/** What a store does for `init`. */
export interface Surveyor {
  /** Reads no rows. */
  tables(): Promise<SurveyedTable[]>
  /** At most so many rows, at a bounded cost. A table that is locked, slow or refuses gives undefined. */
  sample(table: SurveyedTable, columns: string[], rows: number): Promise<Sample | undefined>
  /** A `where` for the rows in which this column is null or false. */
  whereUnset(column: SurveyedColumn): string
}
