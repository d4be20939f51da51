import type { Call } from '../../core/call.ts'
import { hasRules, hidingConditionsOf } from '../../core/description.ts'
import { SourceError, StaleTable } from '../../core/errors.ts'
import type { Row } from '../../core/row.ts'
import { yieldIfDue } from '../../core/slices.ts'
import type { ReadOptions } from '../../core/source.ts'
import type { User } from '../../core/visible-rule.ts'
import { requiredSetting } from './condition-sql.ts'
import { RowSql, type StoredRow } from './row-sql.ts'
import type { Server } from './server.ts'
import { Parameters, preparedNameOf, type Statement } from './sql.ts'
import type { TableSql } from './table-sql.ts'

/** An unset setting is an error, and on a connection that has had it before, an empty string. */
const UNSET_SETTING = ['42704', '22P02']

/** Reads a table's rows by their ids. */
export class TableReader {
  readonly rows: RowSql
  readonly #statements = new Map<string, Statement>()

  constructor(
    readonly sql: TableSql,
    readonly server: Server,
    linkColumns: string[],
  ) {
    this.rows = new RowSql(sql, server.secrets, linkColumns)
  }

  statementFor(ids: string[], { withRecord = false, withExtras = false }: ReadOptions, user?: User): Statement {
    const { description, key } = this.sql
    const parameters = new Parameters(hasRules(description) ? user : undefined)
    parameters.add(ids)
    const write = (): Statement => {
      const text = this.rows.select({ withRecord, withExtras }, parameters)
      // A prepared statement keeps the type of its ids, which a migration can change.
      return { name: preparedNameOf(text + key.signature), text, table: description.table, rowMode: 'array' }
    }
    // A user's statement is written anew, which binds their values.
    const kind = `${withRecord} ${withExtras}`
    if (!parameters.user && !this.#statements.has(kind)) this.#statements.set(kind, write())
    return { values: parameters.values, ...(parameters.user ? write() : (this.#statements.get(kind) as Statement)) }
  }

  readonly toRows = async (stored: StoredRow[], call: Call): Promise<Row[]> => {
    const rows: Row[] = []
    for (const row of stored) {
      rows.push(this.rows.toRow(row))
      await yieldIfDue(call)
    }
    return rows
  }

  /** Adds what an error does not say by itself. */
  readonly explain = (error: unknown): unknown => {
    if (!(error instanceof SourceError)) return error
    if (error.reason === 'missing') {
      // The catalog may have promised a table or a column that has just been dropped.
      this.server.catalogs.forget()
      return new StaleTable(error.reason, error.message, error)
    }
    const setting = requiredSetting(hidingConditionsOf(this.sql.description))
    if (!setting || !UNSET_SETTING.includes(error.code ?? '')) return error
    return new SourceError(
      error.reason,
      `${error.message} (its where reads the setting ${setting}, and no caller has set it)`,
      {
        fix: `write current_setting(${setting}, true), which is null when it is not set, and nullif(…, '') before a cast.`,
      },
    )
  }
}
