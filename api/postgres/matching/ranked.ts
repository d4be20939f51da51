import { STEADY_BASE } from '../../text/bm25.ts'
import { SQL_SEPARATOR } from '../../text/words.ts'
import { worthFolding } from '../fold-sql.ts'
import { stemGroups } from '../indexes/expressions.ts'
import { allOf, literal } from '../sql.ts'
import { RANK, type TableSql } from '../table-sql.ts'
import type { Plan } from './plan.ts'
import { BM25, QueryStems, STEMS, TERM } from './query-stems.ts'
import { MOST_REPEATS } from './stems-sql.ts'
import { RowTexts } from './words-sql.ts'

const BEST = '"butler-search best"'
const WORDS = '"butler-search words"'

/** Rows that have the stem of any word. A row's length is its size, and its children's words count as its own. */
export function rankedPlan({ text, steady = false }: { text: string; steady?: boolean }): Plan {
  return {
    shape: `ranked ${steady}`,
    statement: table => statement(table, steady),
    values: { text, 'worth folding': worthFolding([text]) },
  }
}

function statement(table: TableSql, steady: boolean): string {
  const { description, row, id } = table
  const stems = new QueryStems(table)
  const size = row.size([description.title, ...table.body])
  const found = occurrences(table, stems, size)
  const texts = new RowTexts(table)
  const spellings = stems.spellings(texts.whole(texts.children()))
  // Tags count in a score even where they are not searched, but are no match by themselves.
  const isCovered =
    table.options.coverage === 'content' && description.meta?.length ? `cardinality(${spellings}) > 0` : 'true'
  const selected = `-best.score AS ${RANK}, ${spellings} AS ${WORDS}, ${table.columns}`
  const inOrder = 'GROUP BY id, time, sort_id ORDER BY score DESC, time DESC NULLS LAST, sort_id'

  const best = steady
    ? `${BEST} AS MATERIALIZED (
        SELECT id, sum(${STEADY_BASE} + repeats)::float8 / (SELECT ${STEADY_BASE + MOST_REPEATS} * count(*) FROM ${STEMS}) AS score
        FROM (${found}) AS found ${inOrder}
      )
      SELECT ${selected} FROM ${BEST} AS best, LATERAL (SELECT * FROM ${row.from()} WHERE ${id} = best.id OFFSET 0) AS ${row.alias}
      WHERE ${table.firstMatches(`CASE WHEN ${allOf(table.fromHere('-best.score'))} THEN ${isCovered} END`)} LIMIT ${table.count}`
    : `${BEST} AS MATERIALIZED (
        SELECT id, sum(${BM25})::float4 AS score
        FROM (SELECT *, (count(*) OVER (PARTITION BY stem COLLATE "C"))::float8 AS rows FROM (${found}) AS found) AS found,
          (SELECT count(*)::float8 AS total, avg(${size}) AS usual FROM ${row.from()} WHERE ${allOf(table.eligible)}) AS whole
        ${inOrder} LIMIT ${table.count}
      )
      SELECT ${selected} FROM ${BEST} AS best JOIN ${row.from()} ON ${id} = best.id OFFSET 0`
  const patterns = `ARRAY(SELECT ${literal(`(?:^|${SQL_SEPARATOR})`)} || word || ${literal(`(?:$|${SQL_SEPARATOR})`)}
    FROM unnest(${WORDS}) AS word WHERE word !~ '[[:punct:]]' LIMIT 8)`
  return table.results(`WITH ${stems.definition}, ${best}`, texts.passage(patterns), `${WORDS} AS words`)
}

/** Selects each row with each of the query's stems that it has, and how often. */
function occurrences(table: TableSql, stems: QueryStems, size: string): string {
  const { description, row, id, options } = table
  const counted = (from: string): string => `
    SELECT ${id} AS id, ${row.epoch()} AS time, ${row.sortableId(description.id)} AS sort_id, ${size} AS size,
      ${TERM}.stem, ${TERM}.repeats
    FROM ${from} WHERE ${allOf(table.eligible)} IS TRUE`

  const groups = stemGroups(description)
  const own =
    options.coverage === 'names'
      ? [stems.from(table, groups[0] ?? [], [description.title])]
      : groups.map(group => stems.from(table, group))
  const ofChildren = table.children.map(
    child => `${stems.from(child, child.description.fields)},
    LATERAL (SELECT * FROM ${row.from()} WHERE ${id} = ${child.row.value(child.description.parent)}) AS ${row.alias}`,
  )
  const parts = [...own, ...ofChildren].map(counted).join(' UNION ALL ')
  if (own.length + ofChildren.length === 1) return parts
  return `SELECT id, min(time) AS time, min(sort_id) AS sort_id, min(size) AS size, stem, least(sum(repeats), ${MOST_REPEATS}) AS repeats
    FROM (${parts}) AS parts GROUP BY id, stem`
}
