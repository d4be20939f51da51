import { EXTRA_KINDS } from '../../contract/answers.ts'
import type { Call } from '../../core/call.ts'
import type { Conversation } from '../../core/description.ts'
import { extrasOf, type ExtrasQuery, type RowExtras, type StoredExtras } from '../../core/extras.ts'
import { type Filters, filterer } from '../../core/query.ts'
import type { Entry } from '../../core/row.ts'
import { messagesByScan, type Scannable } from '../../core/scanning.ts'
import { sessionOf } from '../../core/session.ts'
import type { Conversations, MatchingRow, Session } from '../../core/source.ts'
import type { Match } from '../../text/match.ts'
import { extrasSql } from './extras-sql.ts'
import type { SqliteFile } from './file.ts'
import { RelationSql } from './relation-sql.ts'
import { literal } from './sql.ts'
import { stretchesOf } from './stretches.ts'
import type { TableSql } from './table-sql.ts'
import { secondsOf } from './times.ts'

interface MessageTable extends Scannable {
  sql: TableSql
  file: SqliteFile
  cached<Value>(what: string, call: Call, read: () => Promise<Value>, sizeOf: (value: Value) => number): Promise<Value>
}

/** Each statement counts the messages of so many conversations. */
const SESSIONS_PER_READ = 500
const MOST_KEPT_SESSIONS = 20_000
/** About what an entry takes, with the names of its files and tools. */
const ENTRY_BYTES = 600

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

  async withExtras({ kinds, tool, ids, ...filters }: ExtrasQuery, call: Call): Promise<RowExtras[]> {
    const { table } = this
    const { sql, file } = table
    const { prefix = '', role, extras: place } = this.conversation
    if (place?.holds !== 'message') return []
    const message = sql.relation.column(place.column)
    const extras = extrasSql(message)
    // JSON writes such a name as it is, and LIKE knows the case of its letters, so most rows need no parsing.
    const pattern = tool && /^[\w.-]+$/.test(tool) ? `%${tool}%` : undefined
    const mayHaveTool = pattern ? `${message} LIKE ?2` : '?2 IS NULL'
    const session = `substr(${sql.relation.text(this.conversation.session)}, ${prefix.length + 1})`
    const select = `
      SELECT ${sql.id}, ${sql.time}, ${session}, ${sql.relation.value(role).text}, ${EXTRA_KINDS.map(kind => extras[kind]).join(', ')}
      FROM ${sql.relation.from} WHERE ${sql.visible} AND ${mayHaveTool} AND (${kinds.map(kind => `${extras[kind]} IS NOT NULL`).join(' OR ')})`
    type Found = [id: string, time: string | null, session: string, role: string | null, ...extras: StoredExtras]
    const read = async (condition: string, value: string | null = null): Promise<RowExtras[]> =>
      (await file.read<Found>(`${select} AND ${condition}`, [value, pattern ?? null], call)).map(
        ([id, time, own, spoken, ...stored]) => ({
          entry: {
            id,
            sortId: sql.sortIdOf(id),
            time: secondsOf(time),
            message: { session: own, role: spoken ?? undefined },
          },
          extras: extrasOf(stored),
        }),
      )
    const readAll = async (): Promise<RowExtras[]> => {
      const stretches: RowExtras[][] = []
      for (const stretch of await stretchesOf(file, sql, call)) stretches.push(await read(stretch))
      return stretches.flat()
    }

    const passes = filterer(filters)
    let rows: RowExtras[]
    if (ids) rows = await read(sql.isWanted, JSON.stringify(ids))
    else if (filters.session !== undefined) rows = await read(`${this.#session} = ?1`, prefix + filters.session)
    else
      rows = await table.cached(
        JSON.stringify(['extras', kinds, pattern]),
        call,
        readAll,
        all => all.length * ENTRY_BYTES,
      )
    return rows.filter(({ entry }) => passes(entry))
  }

  newest(call: Call): Promise<number | null> {
    const { sql, file } = this.table
    const text = `SELECT CAST(max(${this.#time}) AS TEXT) FROM ${sql.relation.from} WHERE ${this.#time} < unixepoch('now', '+1 day')`
    const read = async (): Promise<number | null> =>
      secondsOf((await file.read<[string | null]>(text, [], call))[0]?.[0] ?? null)
    return this.table.cached('newest', call, read, () => 0)
  }

  longest(call: Call): Promise<number> {
    const { sql, file } = this.table
    // Rows that are not messages count too, so that the application's index on the session is all that is read.
    const text = `SELECT count(*) FROM ${sql.relation.from} GROUP BY ${this.#session} ORDER BY 1 DESC LIMIT 1`
    const read = async (): Promise<number> => (await file.read<[number]>(text, [], call))[0]?.[0] ?? 0
    return this.table.cached('longest', call, read, () => 0)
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
    // It fills up until the next commit, since one keystroke's sessions are mostly those of the one before.
    const known = await this.table.cached(
      'sessions',
      call,
      async () => new Map<string, Session>(),
      () => MOST_KEPT_SESSIONS * ENTRY_BYTES,
    )
    const sessions = ids.length + known.size > MOST_KEPT_SESSIONS ? new Map(known) : known
    const missing = ids.filter(own => !sessions.has(own))
    for (let at = 0; at < missing.length; at += SESSIONS_PER_READ) {
      const keys = JSON.stringify(missing.slice(at, at + SESSIONS_PER_READ).map(own => prefix + own))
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
    const { prefix = '' } = this.conversation
    const place = `row_number() OVER (PARTITION BY ${this.#session} ORDER BY ${this.#order}) - 1`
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

  async idsIn(session: string, call: Call): Promise<string[]> {
    const { sql, file } = this.table
    const text = `SELECT ${sql.id} FROM ${sql.relation.from} WHERE ${this.#session} = ?1 AND ${sql.visible} ORDER BY ${this.#order}`
    return (await file.read<[string]>(text, [(this.conversation.prefix ?? '') + session], call)).flat()
  }

  get #order(): string {
    const { order } = this.conversation
    return order ? this.table.sql.relation.column(order) : this.#time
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
