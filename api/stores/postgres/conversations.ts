import type { Call } from '../../core/call.ts'
import type { Conversation } from '../../core/description.ts'
import type { Filters } from '../../core/query.ts'
import type { Entry } from '../../core/row.ts'
import { messagesByScan, type Scannable } from '../../core/scanning.ts'
import { sessionOf, type StoredSession } from '../../core/session.ts'
import type { Conversations, MatchingRow, Session } from '../../core/source.ts'
import type { Match } from '../../text/match.ts'
import { RelationSql } from './relation-sql.ts'
import type { Statement } from './sql.ts'
import type { TableSql } from './table-sql.ts'

type Read = <Row>(statement: Statement, call: Call) => Promise<Row[]>
type OfMessages = Extract<Conversation, { row: 'message' }>

/** What a table's conversations are like, beside their text. */
export class PostgresConversations implements Conversations {
  readonly row: Conversation['row']

  constructor(
    private readonly table: TableSql,
    private readonly conversation: Conversation,
    private readonly read: Read,
    private readonly rows: Scannable,
  ) {
    this.row = conversation.row
  }

  matching(matches: Match[], filters: Filters, call: Call): AsyncIterable<MatchingRow[]> {
    return messagesByScan(this.rows, matches, filters, call)
  }

  async newest(call: Call): Promise<number | null> {
    const { relation, description } = this.table
    const time = relation.column(description.time ?? '')
    const text = `SELECT date_part('epoch', max(${time})) AS newest FROM ${relation.name} WHERE ${time} < now() + interval '1 day' AND ${time} > '-infinity'`
    return (await this.read<{ newest: number | null }>({ text }, call))[0]?.newest ?? null
  }

  async sessions(ids: string[], call: Call): Promise<Map<string, Session>> {
    const { table } = this
    const { prefix = '', summary } = this.#ofMessages
    const other = new RelationSql(summary.table, table.catalog)
    const id = `substr(session::text, ${prefix.length + 1})`
    const key = summary.prefix === undefined ? 'session' : `$2 || ${id}`
    const text = `
      SELECT ${id} AS id, length, first, last, ${other.epoch(summary.began)} AS began, ${summary.figures ? other.text(summary.figures) : 'NULL'} AS figures
      FROM (
        SELECT ${this.#session} AS session, count(*)::int AS length, min(${table.epoch}) AS first, max(${table.epoch}) AS last
        FROM ${table.relation.name} WHERE ${this.#session} = ANY($1) AND ${table.visible()} GROUP BY 1
      ) AS messages LEFT JOIN ${other.name} ON ${other.column(summary.key)} = ${key}`
    const values = [ids.map(own => prefix + own), ...(summary.prefix === undefined ? [] : [summary.prefix])]
    const rows = await this.read<StoredSession & { id: string }>({ text, values }, call)
    return new Map(rows.map(row => [row.id, sessionOf(row)]))
  }

  async places(entries: Entry[], call: Call): Promise<Map<string, number>> {
    const { table } = this
    const { prefix = '' } = this.#ofMessages
    const text = `
      SELECT id, place::int FROM (
        SELECT ${table.key.text} AS id, row_number() OVER (PARTITION BY ${this.#session} ORDER BY ${table.epoch}, ${table.key.sortText}) - 1 AS place
        FROM ${table.relation.name} WHERE ${this.#session} = ANY($1) AND ${table.visible()}
      ) AS placed WHERE id = ANY($2::text[])`
    const values = [entries.map(({ message }) => prefix + message?.session), entries.map(({ id }) => id)]
    return new Map(
      (await this.read<{ id: string; place: number }>({ text, values }, call)).map(({ id, place }) => [id, place]),
    )
  }

  get #ofMessages(): OfMessages {
    return this.conversation as OfMessages
  }

  get #session(): string {
    return this.table.relation.column(this.#ofMessages.session)
  }
}
