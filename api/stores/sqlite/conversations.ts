import type { Call } from '../../core/call.ts'
import type { Conversation } from '../../core/description.ts'
import type { Filters } from '../../core/query.ts'
import type { Entry } from '../../core/row.ts'
import { messagesByScan, type Scannable } from '../../core/scanning.ts'
import { sessionOf } from '../../core/session.ts'
import type { Conversations, MatchingRow, Session } from '../../core/source.ts'
import type { Match } from '../../text/match.ts'
import type { SqliteFile } from './file.ts'
import { RelationSql } from './relation-sql.ts'
import { literal } from './sql.ts'
import type { TableSql } from './table-sql.ts'
import { secondsOf } from './times.ts'

interface MessageTable extends Scannable {
  sql: TableSql
  file: SqliteFile
  cached<Value>(what: string, call: Call, read: () => Promise<Value>, sizeOf: (value: Value) => number): Promise<Value>
}

/** Each statement counts the messages of so many conversations. */
const SESSIONS_PER_READ = 500

/** What a table's conversations are like, beside their text. Its times are seconds since 1970, as Saiki's are. */
export class SqliteConversations implements Conversations {
  readonly row = 'message'

  constructor(
    private readonly table: MessageTable,
    private readonly conversation: Extract<Conversation, { row: 'message' }>,
  ) {}

  matching(matches: Match[], filters: Filters, call: Call): AsyncIterable<MatchingRow[]> {
    return messagesByScan(this.table, matches, filters, call)
  }

  newest(call: Call): Promise<number | null> {
    const { sql, file } = this.table
    const text = `SELECT CAST(max(${this.#time}) AS TEXT) FROM ${sql.relation.from} WHERE ${this.#time} < unixepoch('now', '+1 day')`
    const read = async (): Promise<number | null> =>
      secondsOf((await file.read<[string | null]>(text, [], call))[0]?.[0] ?? null)
    return this.table.cached('newest', call, read, () => 0)
  }

  async sessions(ids: string[], call: Call): Promise<Map<string, Session>> {
    const { sql, file } = this.table
    const { prefix = '', summary } = this.conversation
    const other = new RelationSql(summary.table, sql.catalog)
    const figures = summary.figures ? other.column(summary.figures) : 'NULL'
    const id = `substr(${this.#session}, ${prefix.length + 1})`
    const text = `
      SELECT ${id}, count(*), CAST(min(${this.#time}) AS TEXT), CAST(max(${this.#time}) AS TEXT), (
        SELECT json(${figures}) FROM ${other.from}
        WHERE ${other.column(summary.key)} = ${literal(summary.prefix ?? prefix)} || ${id} AND json_valid(${figures}))
      FROM ${sql.relation.from} WHERE ${this.#isInSessions} GROUP BY ${this.#session}`
    const sessions = new Map<string, Session>()
    for (let at = 0; at < ids.length; at += SESSIONS_PER_READ) {
      const keys = JSON.stringify(ids.slice(at, at + SESSIONS_PER_READ).map(own => prefix + own))
      type Found = [id: string, length: number, first: string | null, last: string | null, figures: string | null]
      for (const [own, length, first, last, stored] of await file.read<Found>(text, [keys], call))
        sessions.set(
          own,
          sessionOf({ length, first: secondsOf(first), last: secondsOf(last), began: null, figures: stored }),
        )
    }
    return sessions
  }

  async places(entries: Entry[], call: Call): Promise<Map<string, number>> {
    const { sql, file } = this.table
    const { prefix = '', order } = this.conversation
    const place = `row_number() OVER (PARTITION BY ${this.#session} ORDER BY ${order ? sql.relation.column(order) : this.#time}) - 1`
    const text = `
      SELECT * FROM (SELECT ${sql.id} AS id, ${place} FROM ${sql.relation.from} WHERE ${this.#isInSessions})
      WHERE id IN (SELECT value FROM json_each(?2))`
    const values = [entries.map(({ message }) => prefix + message?.session), entries.map(({ id }) => id)]
    return new Map(
      await file.read<[string, number]>(
        text,
        values.map(list => JSON.stringify(list)),
        call,
      ),
    )
  }

  get #session(): string {
    return this.table.sql.relation.column(this.conversation.session)
  }

  get #time(): string {
    return this.table.sql.relation.column(this.table.sql.description.time ?? '')
  }

  get #isInSessions(): string {
    return `${this.#session} IN (SELECT value FROM json_each(?1)) AND ${this.table.sql.visible}`
  }
}
