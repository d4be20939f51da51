import type { Call } from '../../core/call.ts'
import { checkedValues } from '../../core/checked-values.ts'
import type { Value } from '../../core/description.ts'
import type { SourceError } from '../../core/errors.ts'
import { filterTester, type TableFilter, testsFor } from '../../core/filters.ts'
import type { Filters } from '../../core/narrowing.ts'
import { sortIdsFor } from '../../core/order.ts'
import { nameOf, type Row } from '../../core/row.ts'
import type { Conversations, ReadOptions, Table } from '../../core/source.ts'
import { missingIn } from '../../core/stored-tables.ts'
import type { Tracking } from '../../core/tracking.ts'
import { containingSql } from './containing-sql.ts'
import { conversationsOf } from './conversations.ts'
import type { SqliteFile } from './file.ts'
import type { StoredRow, TableSql } from './table-sql.ts'
import { SqliteTracking } from './tracking.ts'

/** One described table, for as long as its columns stay as they are. */
export class SqliteTable implements Table {
  readonly proseTitle: string | undefined
  readonly hasDates: boolean
  readonly hasNumbers: boolean
  readonly isFoundById: boolean | undefined
  readonly filters: TableFilter[]
  readonly conversations: Conversations | undefined
  readonly tracking: Tracking
  readonly missing: SourceError | undefined
  readonly sortIdOf: Table['sortIdOf']

  constructor(
    readonly name: string,
    readonly language: string,
    private readonly sql: TableSql,
    private readonly file: SqliteFile,
  ) {
    const { description, catalog } = sql
    const { table, time, conversation } = description
    this.proseTitle = description.titleIsProse ? nameOf(description.title) : undefined
    this.hasNumbers = description.number !== undefined
    this.isFoundById = description.isFoundById
    this.hasDates = time !== undefined && catalog.column(table, time).kind === 'date'
    this.filters = sql.filters
    this.sortIdOf = sortIdsFor(sql.isInteger)
    this.conversations = conversation?.row === 'message' ? conversationsOf(sql, conversation, file) : undefined
    this.missing = missingIn(description)
    this.tracking = new SqliteTracking(sql, file, language)
  }

  async read(ids: string[], { withRecord, withExtras }: ReadOptions, call: Call): Promise<Row[]> {
    const { sql } = this
    const extent = withRecord ? 'whole' : 'shown'
    const text = `SELECT ${sql.columns(extent)} FROM ${sql.relation.from} WHERE ${sql.isWanted} AND ${sql.visible}`
    const rows = await sql.toRows(
      await this.file.read<StoredRow>(text, sql.parameters(JSON.stringify(ids), text, call), call),
      extent,
      call,
    )
    const [wanted, isCallers] = [new Set(ids), filterTester(testsFor(this.filters, call.identity?.tests))]
    return rows
      .filter(({ id, filterKeys }) => wanted.has(id) && isCallers(filterKeys))
      .map(row => (withExtras ? row : { ...row, extras: undefined }))
  }

  async checkedValues(): Promise<Map<string, string[] | undefined>> {
    const { description, catalog } = this.sql
    const valuesOf = (value: Value): string[] | undefined => {
      const holder = (value.kind === 'lookup' && value.via.at(-1)?.table) || description.table
      return checkedValues(catalog.table(holder).definition, value.column)
    }
    return new Map(description.filters?.map(({ name, value }) => [name, valuesOf(value)]))
  }

  /** The filters are left to the caller, since SQLite holds no column to a type. */
  async containing(query: string, _filters: Filters, limit: number, call: Call): Promise<string[]> {
    const { text, values } = containingSql(this.sql, query, limit, call.identity?.user)
    return (await this.file.read<[string]>(text, values, call)).flat()
  }
}
