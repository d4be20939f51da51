import { BODY_RANK } from './query.ts'
import { allOf, anyOf } from './sql.ts'
import { RANK, type TableSql } from './table-sql.ts'

/** The best rows that meet `conditions`, found by whatever plan PostgreSQL likes. */
export function bestRows(table: TableSql, rank: string, conditions: string[]): string {
  return `(
    SELECT ${rank} AS ${RANK}, ${table.columns} FROM ${table.row.from()}
    WHERE ${allOf([...table.eligible, ...conditions])}
    ORDER BY 1, ${table.order} LIMIT ${table.count})`
}

/** The search of a table that has no indexes of ours. */
export function scanStatement(table: TableSql): string {
  const inChildren = table.children.map(({ description, row, matches }) =>
    `${table.id} IN (SELECT ${row.value(description.parent)} FROM ${row.from()} WHERE ${matches})`)
  // UNION ALL runs its arms in order and stops at the limit, so no body is read when titles fill the page.
  return table.results(`
    ${bestRows(table, table.titleRank, [table.inTitle])}
    UNION ALL
    ${bestRows(table, String(BODY_RANK), [anyOf([table.inOwnBody, ...inChildren]), `(${table.inTitle}) IS NOT TRUE`])}
    LIMIT ${table.count}`)
}
