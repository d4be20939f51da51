// The conversations of a table whose rows are messages.
import type { Call } from '../../core/call.ts'
import type { Conversation } from '../../core/description.ts'
import { spelledAs } from '../../core/filters.ts'
import { bySession, type Summary } from '../../core/session.ts'
import type { Conversations } from '../../core/source.ts'
import { RelationSql } from './relation-sql.ts'
import { Parameters, type Statement } from './sql.ts'
import type { TableSql } from './table-sql.ts'

type Read = <Row>(statement: Statement, call: Call) => Promise<Row[]>

export function conversationsOf(table: TableSql, conversation: Conversation, read: Read): Conversations {
  if (conversation.row === 'exchange') return { row: 'exchange' }
  const { relation, key } = table
  const { prefix = '', session, summary } = conversation
  const summaries = new RelationSql(summary.table, table.catalog)

  /** Rows by their session. It is compared in the column's own type, so that the application's index serves. */
  const select = (holder: RelationSql, column: string, start: string, rest: string, ids: string[]): Statement => ({
    text: `SELECT substr(${holder.text(column)}, ${start.length + 1}) AS session, ${rest}`,
    values: [
      spelledAs(
        holder.describe(column).type === 'uuid' ? 'uuid' : 'text',
        ids.map(id => start + id),
      ),
    ],
    table: holder.table,
  })
  return {
    row: 'message',
    hasFigures: summary.figures !== undefined,
    async messagesOf(ids, call) {
      const rest = `${key.text} AS id, ${table.epoch} AS time FROM ${relation.name}
        WHERE ${relation.column(session)} = ANY($1) AND ${table.visible(new Parameters())} ORDER BY ${table.epoch}, ${key.sortText}`
      return bySession(await read(select(relation, session, prefix, rest, ids), call))
    },
    async summariesOf(ids, call) {
      const rest = `${summaries.epoch(summary.began)} AS began, ${summary.figures ? summaries.text(summary.figures) : 'NULL'} AS figures
        FROM ${summaries.name} WHERE ${summaries.column(summary.key)} = ANY($1)`
      const rows = await read<Summary & { session: string }>(
        select(summaries, summary.key, summary.prefix ?? prefix, rest, ids),
        call,
      )
      return new Map(rows.map(row => [row.session, row]))
    },
  }
}
