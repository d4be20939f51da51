// What an application would write by itself. It is timed as SQL alone, with no HTTP and no excerpts.
import type { ChildDescription, TableDescription } from '../core/description.ts'
import { conditionSql } from '../stores/postgres/condition-sql.ts'
import { qualified } from '../stores/postgres/sql.ts'
import type { Contestant } from './measure.ts'
import { keyColumn, textColumns, type Workload } from './workload.ts'

export function containing(query: string): string {
  return `%${query.replace(/[\\%_]/g, '\\$&')}%`
}

export function plainIlike({ pool, tables }: Workload): Contestant {
  const where = (part: TableDescription | ChildDescription, more: string[] = []): string =>
    `(${[...textColumns(part).map(column => `${column} ILIKE $1`), ...more].join(' OR ')}) AND ${conditionSql({ all: part.where ?? [] }, part.table)}`
  const statements = tables.map(({ description: table }) => {
    const children = (table.children ?? [])
      .filter(child => !child.through)
      .map(
        child =>
          `${keyColumn(table.id)} IN (SELECT ${keyColumn(child.parent)} FROM ${qualified(child.table)} WHERE ${where(child)})`,
      )
    return `SELECT ${keyColumn(table.id)}, ${textColumns(table).join(', ')} FROM ${qualified(table.table)}
      WHERE ${where(table, children)} ORDER BY ${keyColumn(table.time ?? table.id)} DESC LIMIT 5`
  })
  return { name: 'ILIKE', ask: query => Promise.all(statements.map(text => pool.query(text, [containing(query)]))) }
}
