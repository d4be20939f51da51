// The statement of a check: one scan of a part counts its rows, and finds the keys of those that are newer than a mark.
import { counted, entryColumns, type Part } from './ledger-sql.ts'
import { anyOf } from './sql.ts'

/** Past so many, comparing buckets costs less than listing them. */
const MOST_RECENT = 5000

/** Selects `count`, and `entries` unless they are too many. `$1` is the oldest transaction id that is recent. */
export function recentSql(part: Part): string {
  const isRecent = anyOf(part.xmins.map(xmin => `age(${xmin}) <= (SELECT age($1::xid)) AND age(${xmin}) >= 0`))
  const keys = `array_agg(${part.key}) FILTER (WHERE ${isRecent}) AS keys`
  const scan = part.talliedOid
    ? scanWithTally(part, isRecent, keys)
    : `SELECT count(*) FILTER (WHERE ${counted(part)}) AS count, ${keys} FROM ${part.from}`
  return `
    WITH scanned AS MATERIALIZED (${scan})
    SELECT count::float8, CASE WHEN keys IS NULL THEN '[]' WHEN cardinality(keys) <= ${MOST_RECENT} THEN (
      SELECT coalesce(json_agg(entry), '[]') FROM (
        SELECT json_build_array(${entryColumns(part)}) AS entry FROM ${part.from}
        WHERE ${part.key} IN (SELECT unnest(keys) FROM scanned) GROUP BY ${part.key} ${part.order ?? ''}) AS entries
    ) END AS entries FROM scanned`
}

/**
 * Passing every row to `count` costs more than the scan itself. The server keeps a tally of the rows that scans have
 * seen in any case, so this reads that before and after. Where it does not move, as with `track_counts` off, it counts.
 */
function scanWithTally(part: Part, isRecent: string, keys: string): string {
  const table = `${part.talliedOid}::regclass`
  const tally = 'sum(pg_stat_get_xact_tuples_returned(relid)) AS tally FROM partitions'
  const isLeftOut = part.countsEveryRow ? 'false' : `(${counted(part)}) IS NOT TRUE`
  // Each step reads the one before, which makes them run in this order.
  return `
    WITH partitions AS MATERIALIZED (SELECT ${table} AS relid UNION SELECT relid FROM pg_partition_tree(${table})),
    before AS MATERIALIZED (SELECT ${tally}),
    found AS MATERIALIZED (
      SELECT count(*) FILTER (WHERE ${isLeftOut}) AS left_out, ${keys} FROM ${part.from}
      WHERE (SELECT tally FROM before) IS NOT NULL AND (${isRecent} OR ${isLeftOut})),
    after AS MATERIALIZED (SELECT ${tally}, found)
    SELECT keys, CASE WHEN after.tally > before.tally THEN after.tally - before.tally - left_out
      ELSE (SELECT count(*) FROM ${part.from} WHERE ${counted(part)}) END AS count
    FROM before, found, after`
}
