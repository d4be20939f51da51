// A table is read a stretch at a time. Without WAL, the application cannot commit while a statement runs.
import type { Call } from '../../core/call.ts'
import type { SqliteFile } from './file.ts'
import { allOf } from './sql.ts'
import type { TableSql } from './table-sql.ts'

/** About so many rows make a stretch. It is a prime, since ids often come in round steps. */
const ROWS = 997

/** Conditions that share the rows out between them. A stretch ends at a key that says so, and so stays as rows come and go. */
export async function stretchesOf(file: SqliteFile, { relation, catalog }: TableSql, call: Call): Promise<string[]> {
  const {
    hasRowid,
    primaryKey: [leading],
  } = catalog.table(relation.table)
  const column = hasRowid ? `${relation.name}._rowid_` : leading && relation.column(leading)
  // A view has no order that could be gone through cheaply.
  if (!column) return ['1']
  const isLast = `${hasRowid ? column : `crc32(${column})`} % ${ROWS} = 0`
  const sql = `SELECT quote(last) FROM (SELECT DISTINCT ${column} AS last FROM ${relation.from} WHERE ${isLast}) ORDER BY last`
  const ends = (await file.read<[string]>(sql, [], call)).flat()
  return [...ends, undefined].map((end, at) =>
    allOf([...(at > 0 ? [`${column} > ${ends[at - 1]}`] : []), ...(end === undefined ? [] : [`${column} <= ${end}`])]),
  )
}
