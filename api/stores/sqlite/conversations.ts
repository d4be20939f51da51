// The conversations of a table whose rows are messages.
import type { Conversation } from '../../core/description.ts'
import { bySession } from '../../core/session.ts'
import type { Conversations } from '../../core/source.ts'
import type { SqliteFile } from './file.ts'
import { RelationSql } from './relation-sql.ts'
import type { TableSql } from './table-sql.ts'
import { secondsOf } from './times.ts'

export function conversationsOf(
  sql: TableSql,
  conversation: Extract<Conversation, { row: 'message' }>,
  file: SqliteFile,
): Conversations {
  const { relation } = sql
  const { prefix = '', session, order = sql.description.time, summary } = conversation
  const isWanted = (column: string): string => `${column} IN (SELECT ?2 || value FROM json_each(?1))`
  return {
    row: 'message',
    hasFigures: summary.figures !== undefined,
    async messagesOf(ids, call) {
      const text = `SELECT substr(${relation.text(session)}, length(?2) + 1), ${sql.id}, ${sql.time} FROM ${relation.from}
        WHERE ${isWanted(relation.column(session))} AND ${sql.visible} ORDER BY ${order ? relation.column(order) : 2}`
      const rows = await file.read<[string, string, string | null]>(text, [JSON.stringify(ids), prefix], call)
      return bySession(rows.map(([own, id, time]) => ({ session: own, id, time: secondsOf(time) })))
    },
    async summariesOf(ids, call) {
      const other = new RelationSql(summary.table, sql.catalog)
      const figures = summary.figures ? other.column(summary.figures) : 'NULL'
      const text = `SELECT substr(${other.text(summary.key)}, length(?2) + 1), json(${figures}) FROM ${other.from}
        WHERE ${isWanted(other.column(summary.key))} AND json_valid(${figures})`
      const rows = await file.read<[string, string]>(text, [JSON.stringify(ids), summary.prefix ?? prefix], call)
      return new Map(rows.map(([id, own]) => [id, { began: null, figures: own }]))
    },
  }
}
