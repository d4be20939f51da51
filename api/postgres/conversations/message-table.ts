import { parseRecord } from '../../text/record.ts'
import type { Call } from '../call.ts'
import type { Conversation } from '../description.ts'
import { conditionsOf } from '../matching/condition.ts'
import { QueryStems } from '../matching/query-stems.ts'
import { identifier, qualified } from '../sql.ts'
import type { TableSearch } from '../table-search.ts'
import { filterOptions } from '../table-sql.ts'
import { findStatement } from './find-sql.ts'
import { MessageSql } from './message-sql.ts'
import type { MessageQuery, MessageRow, MessageText } from './query.ts'

/** A described table, searched as conversations. */
export class MessageTable {
  constructor(
    private readonly search: TableSearch,
    private readonly conversation: Conversation,
  ) {}

  /** The time of its newest row, leaving out those that are dated in the future. */
  async newest(call: Call): Promise<number | null> {
    const { table, time = '' } = this.search.description
    const text = `SELECT date_part('epoch', max(${identifier(time)})) AS newest FROM ${qualified(table)}
      WHERE ${identifier(time)} < now() + interval '1 day' AND ${identifier(time)} > '-infinity'`
    const {
      rows: [row],
    } = await this.search.open.lanes.read<{ newest: number | null }>({ text, table }, call)
    return row?.newest ?? null
  }

  async find(query: MessageQuery, call: Call): Promise<MessageRow[]> {
    const { search, conversation } = this
    const readings = 'ranked' in query.wanted ? undefined : query.wanted
    const conditions =
      readings &&
      (await conditionsOf(
        readings.map(({ match }) => match),
        search.open.needles,
        call,
      ))
    const indexed = search.isIndexed(readings ? 'terms' : 'stems', call)
    const table = search.sql({ indexed, ...filterOptions(query) })
    const text = findStatement(new MessageSql(table, conversation), query, conditions)

    const terms = conditions?.map(condition => condition.terms()) ?? []
    const values = table.parameters.pick(
      Object.assign(
        {
          ...query,
          'text': 'ranked' in query.wanted && query.wanted.ranked,
          'shares': readings?.map(({ share }) => share) ?? [],
          'title terms': terms.map(({ title }) => `(${title})`).join('|'),
          'body terms': terms.map(({ body }) => `(${body})`).join('|'),
        },
        ...(conditions?.map(({ values }) => values) ?? []),
      ),
    )
    const statement = {
      text,
      values,
      table: search.description.table,
      mustUseIndexes: indexed && readings !== undefined,
    }
    return search.open.database.read<MessageRow>(statement, call)
  }

  /** The messages of these rows. `ranked` is the text whose stems they were found by. */
  async read(rows: MessageRow[], ranked: string | undefined, call: Call): Promise<MessageText[]> {
    const { search, conversation } = this
    const table = search.sql({ indexed: false })
    const { row, id, description, parameters } = table
    const sql = new MessageSql(table, conversation)
    const stems = new QueryStems(table)
    const isWanted = `${id} = ANY(${parameters.bind('ids')})`
    const order = [row.epoch(), row.sortableId(description.id)].join(', ')
    const places =
      conversation.row === 'message'
        ? `JOIN (
          SELECT ${id} AS id, row_number() OVER (PARTITION BY ${sql.session} ORDER BY ${order}) - 1 AS place FROM ${row.from()}
          WHERE ${sql.session} = ANY(ARRAY(SELECT ${sql.session} FROM ${row.from()} WHERE ${isWanted}))
        ) AS placed ON placed.id = ${id}`
        : ''
    const selects = sql.parts.map(
      ({ text, role }, part) => `
      SELECT ${[
        `${id}::text AS id, ${part} AS part, ${role} AS role, coalesce(${text}, '') AS text`,
        `${places ? 'placed.place' : part}::int AS index`,
        ...(description.butler ? [`${row.text(description.butler).shown} AS butler`] : []),
        ...(description.record ? [`${row.value(description.record)}::text AS record`] : []),
        ...(ranked === undefined ? [] : [`${stems.spellings(text)} AS words`]),
      ].join(', ')}
      FROM ${row.from()} ${places} WHERE ${isWanted} AND ${id}::text = ANY(${parameters.bind(`part ${part}`, 'text[]')})`,
    )
    const text = `${ranked === undefined ? '' : `WITH ${stems.definition}`} ${selects.join(' UNION ALL ')}`

    const idsOf = (part?: number): string[] => rows.filter(row => row.part === (part ?? row.part)).map(row => row.id)
    const values = parameters.pick({ 'ids': idsOf(), 'part 0': idsOf(0), 'part 1': idsOf(1), 'text': ranked })
    const found = await search.open.lanes.read<Omit<MessageText, 'record'> & { record?: string | null }>(
      { text, values, table: description.table },
      call,
    )
    return found.rows.map(({ record, ...row }) => ({
      ...row,
      record: typeof record === 'string' ? () => parseRecord(record, search.open.text.secrets.names) : undefined,
    }))
  }
}
