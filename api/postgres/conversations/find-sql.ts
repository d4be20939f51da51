// The statement that counts, scores and orders a table's matching messages.
import { stemGroups, termsOf } from '../indexes/expressions.ts'
import type { Condition } from '../matching/condition.ts'
import { BM25, QueryStems, TERM } from '../matching/query-stems.ts'
import { allOf, qualified } from '../sql.ts'
import type { MessagePart, MessageSql } from './message-sql.ts'
import type { MessageQuery } from './query.ts'

const WEIGHTS = { exact: 1, partial: 0.7, recency: 0.3, activity: 0.2, role: 0.1 }
/** Recency is a half at this age, and activity in a conversation of so many messages. */
const HALF_RECENCY_SECONDS = 30 * 86_400
const HALF_ACTIVITY = 10

const KEYS = 'id, part, session, spoken, time, first, last, length'

/** `conditions` are the query's readings; without them it goes by stems. */
export function findStatement(sql: MessageSql, query: MessageQuery, conditions: Condition[] | undefined): string {
  const { count, parameters } = sql.table
  const age = `greatest(${parameters.bind('newest', 'float8')} - coalesce(time, '-Infinity'), 0)`
  const weighted = `(${parameters.bind('shares', 'float8[]')})[reading + 1] * (
    CASE WHEN exact THEN ${WEIGHTS.exact} ELSE ${WEIGHTS.partial} END::float8
    + ${WEIGHTS.recency} / (1 + ${age} / ${HALF_RECENCY_SECONDS})
    + ${WEIGHTS.activity}::float8 * length / (length + ${HALF_ACTIVITY})
    + CASE WHEN spoken THEN ${WEIGHTS.role} ELSE 0 END)`
  const found = conditions ? byReadings(sql, query, conditions) : byStems(sql, query)
  const scored = (rows: string, more = ''): string =>
    `scored AS (SELECT *, coalesce(relevance, ${weighted}) AS score FROM (${withConversations(sql, rows, more)}) AS joined)`
  // Texts are made only for the rows that are sent.
  const shown = (
    total: string,
  ): string => `id::text, ${sql.sortId('id')} AS sort_id, part, ${sql.sessionId('session')} AS session_id,
    time, reading, exact, score, (${total})::int AS total, ARRAY(SELECT DISTINCT reading FROM found) AS readings`
  const byId = `${sql.idOrder('id')}, part`
  if (query.per === 'message') {
    return `WITH ${found}, ${scored('found')} SELECT ${shown('SELECT count(*) FROM found')}
      FROM (SELECT * FROM scored ORDER BY exact DESC, score DESC, time DESC NULLS LAST, ${byId} LIMIT ${count}) AS best`
  }

  const summary = sql.conversation.row === 'message' ? sql.conversation.summary : undefined
  const known = summary
    ? `SELECT ${[summary.createdAt, summary.lastActivity, summary.messageCount].map(value => `(${value ?? 'NULL'})::float8`).join(', ')}
      FROM ${qualified(summary.table)} WHERE ${summary.where} LIMIT 1`
    : 'SELECT NULL::float8, NULL::float8, NULL::float8'
  return `WITH ${found}, earliest AS (
      SELECT * FROM (
        SELECT *, (count(*) OVER whole)::int AS matches, row_number() OVER whole AS place FROM found
        WINDOW whole AS (PARTITION BY ${sql.sessionOrder('session')} ORDER BY time, ${byId} ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING)
      ) AS placed WHERE place = 1
    ), ${scored('earliest', ', matches')}
    SELECT ${shown('sessions')}, matches, created_at, last_activity, message_count FROM (
      SELECT conversation.*, count(*) OVER () AS sessions, coalesce(known.created, first) AS created_at,
        coalesce(known.active, last) AS last_activity, coalesce(known.messages, length) AS message_count
      FROM scored AS conversation LEFT JOIN LATERAL (${known}) AS known(created, active, messages) ON true
      ORDER BY matches DESC, last_activity DESC NULLS LAST, ${byId} LIMIT ${count}
    ) AS best`
}

/** Defines `found`. A verdict is twice the reading's place, and one more for an exact match. */
function byReadings(sql: MessageSql, query: MessageQuery, conditions: Condition[]): string {
  const { table } = sql
  const parts = sql.parts.map((part, place) => {
    const verdicts = conditions.map(
      ({ exactness }, reading) => `${2 * reading} + (${exactness(table, part.text)})::int`,
    )
    const offered = table.options.indexed
      ? `${termsOf(table.description, table.catalog)} @@ ${table.parameters.bind(`${part.terms} terms`, 'tsquery')}`
      : undefined
    return `(${select(sql, query, place, part, `coalesce(${verdicts.join(', ')}) AS verdict`, table.row.from(offered))} OFFSET 0)`
  })
  return `found AS MATERIALIZED (
    SELECT ${KEYS}, verdict / 2 AS reading, verdict % 2 = 1 AS exact, NULL::float8 AS relevance
    FROM (${parts.join(' UNION ALL ')}) AS tried WHERE verdict IS NOT NULL)`
}

function byStems(sql: MessageSql, query: MessageQuery): string {
  const { table } = sql
  const stems = new QueryStems(table)
  const parts = sql.parts.map((part, place) =>
    select(
      sql,
      query,
      place,
      part,
      `${part.size} AS size, ${TERM}.stem, ${TERM}.repeats`,
      stems.from(table, stemGroups(table.description)[place] ?? []),
    ),
  )
  const sizes = sql.parts.map(({ size }) => size).join(' + ')
  return `${stems.definition}, found AS MATERIALIZED (
    SELECT ${KEYS}, 0 AS reading, false AS exact, sum(${BM25})::float4::float8 AS relevance
    FROM (SELECT *, (count(*) OVER (PARTITION BY stem COLLATE "C"))::float8 AS rows FROM (${parts.join(' UNION ALL ')}) AS parts) AS parts, (
      SELECT ${parts.length} * count(*)::float8 AS total, avg(${sizes}) / ${parts.length} AS usual
      FROM ${table.row.from()} WHERE ${allOf(table.eligible)}) AS whole
    GROUP BY ${KEYS})`
}

/** Selects the `KEYS` of one part of each row that passes the filters. */
function select(
  sql: MessageSql,
  query: MessageQuery,
  place: number,
  part: MessagePart,
  more: string,
  from: string,
): string {
  const {
    table: { row, id, description, eligible, parameters },
    conversation,
  } = sql
  const filters = [
    ...eligible,
    ...(query.sessionId === undefined
      ? []
      : [`${sql.sessionId(sql.session)} = ${parameters.bind('sessionId', 'text')}`]),
    ...(query.role === undefined ? [] : [`${part.role} = ${parameters.bind('role', 'text')}`]),
  ]
  // These three are right for a row that is a whole conversation.
  const ended =
    conversation.row === 'exchange' && conversation.ended
      ? `date_part('epoch', ${row.value(conversation.ended)})`
      : 'NULL'
  const length = `num_nonnulls(${description.fields
    .map(text => row.text(text).shown)
    .concat(`''`)
    .join(', ')})`
  return `
    SELECT ${id} AS id, ${place} AS part, ${sql.session} AS session, ${part.role} IN ('user', 'assistant') AS spoken,
      ${row.epoch()} AS time, ${row.epoch()} AS first, coalesce(${ended}, ${row.epoch()}) AS last, ${length} AS length, ${more}
    FROM ${from} WHERE ${allOf(filters)} IS TRUE`
}

/** `rows` of `found` and `more` of their columns, with the times and the length of each one's whole conversation. */
function withConversations(
  { table: { row, options }, conversation, session }: MessageSql,
  rows: string,
  more: string,
): string {
  if (conversation.row === 'exchange') return `SELECT * FROM ${rows}`
  const figures = `min(${row.epoch()}) AS first, max(${row.epoch()}) AS last, count(*)::int AS length FROM ${row.from()}`
  const conversations = options.indexed
    ? `SELECT * FROM (SELECT DISTINCT session FROM ${rows}) AS wanted, LATERAL (SELECT ${figures} WHERE ${session} = wanted.session) AS own`
    : `SELECT ${session} AS session, ${figures} GROUP BY 1`
  // A full join is never a nested loop, which a low guess at the number of matches would bring.
  return `
    SELECT id, part, session, spoken, time, whole.first, whole.last, whole.length, reading, exact, relevance${more}
    FROM ${rows} FULL JOIN (${conversations}) AS whole USING (session) WHERE coalesce(part, -1) >= 0`
}
