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
  /** Of an enum. */
  labels?: string[] | null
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

/** How a store writes the parts of a `where`. */
export interface Dialect {
  table(table: TableName): string
  name(name: string): string
  text(value: string): string
  /** For the rows in which a flag or a time is set, or is not. Null, false, zero and "no" are unset. */
  whereSet(column: SurveyedColumn, isSet: boolean): string
}

/** What a store does for `init`. */
export interface Surveyor {
  /** Reads no rows. */
  tables(): Promise<SurveyedTable[]>
  /** At most so many rows, at a bounded cost. A table that is locked, slow or refuses gives undefined. */
  sample(table: SurveyedTable, columns: string[], rows: number): Promise<Sample | undefined>
  /** How many of these values a unique column holds. Undefined as for a sample. */
  countFound(table: SurveyedTable, key: string, values: string[]): Promise<number | undefined>
  readonly dialect: Dialect
}
