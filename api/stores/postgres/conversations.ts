import { EXTRA_KINDS } from '../../contract/answers.ts'
import type { Call } from '../../core/call.ts'
import type { Conversation } from '../../core/description.ts'
import { extrasOf, type ExtrasQuery, type RowExtras, type StoredExtras } from '../../core/extras.ts'
import { spelledAs } from '../../core/filters.ts'
import type { Filters } from '../../core/query.ts'
import type { Entry } from '../../core/row.ts'
import { messagesByScan, type Scannable } from '../../core/scanning.ts'
import { sessionOf, type StoredSession } from '../../core/session.ts'
import type { Conversations, MatchingRow, Session } from '../../core/source.ts'
import type { Match } from '../../text/match.ts'
import { extrasSql } from './extras-sql.ts'
import { RelationSql } from './relation-sql.ts'
import { anyOf, Parameters, type Statement } from './sql.ts'
import type { TableSql } from './table-sql.ts'

type Read = <Row>(statement: Statement, call: Call) => Promise<Row[]>
type OfMessages = Extract<Conversation, { row: 'message' }>

type StoredWithExtras = [
  id: string,
  sortId: string,
  time: number | null,
  owner: string | null,
  message: NonNullable<Entry['message']>,
  ...extras: StoredExtras,
]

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

  async withExtras({ kinds, ids, ...filters }: ExtrasQuery, call: Call): Promise<RowExtras[]> {
    const { table } = this
    const { relation, key, description } = table
    const extras = this.conversation.extras ? extrasSql(this.conversation.extras, relation) : {}
    const tests = kinds.flatMap(kind => (extras[kind] ? `${extras[kind]} IS NOT NULL` : []))
    if (tests.length === 0) return []

    const parameters = new Parameters()
    const owner = description.owner ? relation.value(description.owner).text : 'NULL'
    const text = `
      SELECT ${key.text}, ${key.sortText}, ${table.epoch}, ${owner}, ${this.#message}, ${EXTRA_KINDS.map(kind => extras[kind] ?? 'NULL').join(', ')}
      FROM ${relation.name}
      WHERE ${table.filtered(filters, parameters)} AND ${ids ? key.isOneOf(parameters.add(ids)) : 'true'} AND ${anyOf(tests)}`
    const rows = await this.read<StoredWithExtras>({ text, values: parameters.values, rowMode: 'array' }, call)
    return rows.map(([id, sortId, time, own, message, ...stored]) => ({
      entry: { id, sortId, time, owner: own ?? undefined, message },
      extras: extrasOf(stored),
    }))
  }

  async newest(call: Call): Promise<number | null> {
    const { relation, description } = this.table
    const time = relation.column(description.time ?? '')
    const text = `SELECT date_part('epoch', max(${time})) AS newest FROM ${relation.name} WHERE ${time} < now() + interval '1 day' AND ${time} > '-infinity'`
    return (await this.read<{ newest: number | null }>({ text }, call))[0]?.newest ?? null
  }

  async longest(call: Call): Promise<number> {
    if (this.row === 'exchange') return 2
    const { table } = this
    const text = `SELECT count(*)::int AS length FROM ${table.relation.name} WHERE ${table.visible()} GROUP BY ${this.#session} ORDER BY 1 DESC LIMIT 1`
    return (await this.read<{ length: number }>({ text }, call))[0]?.length ?? 0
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

  async idsIn(session: string, call: Call): Promise<string[]> {
    const { table } = this
    const { prefix = '', session: column } = this.#ofMessages
    // It is compared in the column's own type, so that the application's index serves.
    const values = spelledAs(table.relation.describe(column).type === 'uuid' ? 'uuid' : 'text', [prefix + session])
    if (values.length === 0) return []
    const text = `
      SELECT ${table.key.text} AS id FROM ${table.relation.name}
      WHERE ${this.#session} = $1 AND ${table.visible()} ORDER BY ${table.epoch}, ${table.key.sortText}`
    return (await this.read<{ id: string }>({ text, values }, call)).map(({ id }) => id)
  }

  /** An entry's `message`, as JSON. A row that has called a tool has replied, even with no text. */
  get #message(): string {
    const { conversation } = this
    const { relation, key } = this.table
    const members =
      conversation.row === 'exchange'
        ? `'session', ${key.text}, 'ended', ${relation.epoch(conversation.ended)}, 'replied', true`
        : `'session', substr(${relation.text(conversation.session)}, ${(conversation.prefix?.length ?? 0) + 1}), 'role', ${relation.value(conversation.role).text}`
    return `json_strip_nulls(json_build_object(${members}))`
  }

  get #ofMessages(): OfMessages {
    return this.conversation as OfMessages
  }

  get #session(): string {
    return this.table.relation.column(this.#ofMessages.session)
  }
}
