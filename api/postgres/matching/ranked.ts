import { B, K1 } from '../../text/bm25.ts'
import { SEPARATOR } from '../../text/words.ts'
import { bodyOf } from '../description.ts'
import { worthFolding } from '../fold-sql.ts'
import { stemsOf } from '../indexes/expressions.ts'
import { allOf, literal } from '../sql.ts'
import { RANK, type TableSql } from '../table-sql.ts'
import type { Plan } from './plan.ts'
import { forStemming, MOST_REPEATS } from './stems-sql.ts'
import { RowTexts } from './words-sql.ts'

const STEMS = '"butler-search stems"'
const TERM = '"butler-search term"'
const WORDS = '"butler-search words"'

/** Rows that have the stem of any word, by BM25. A row's length is its size, and its children's words count as its own. */
export function rankedPlan(text: string): Plan {
  return { shape: 'ranked', statement, values: { text, 'worth folding': worthFolding([text]) } }
}

function statement(table: TableSql): string {
  const { description, row, id, options } = table
  const language = `${literal(options.language)}::regconfig`
  const size = row.size([description.title, ...bodyOf(description)])
  const [own, ...ofChildren] = [table, ...table.children].map(part => occurrences(table, part, language))
  const counted = (source: string): string =>
    `SELECT ${id} AS id, ${row.epoch()} AS time, ${row.sortableId(description.id)} AS sort_id, ${size} AS size, ${TERM}.stem, ${TERM}.repeats
    FROM ${source} WHERE ${allOf(table.eligible)} IS TRUE`
  const parts = [counted(own ?? ''), ...ofChildren.map((from, place) => {
    const child = table.children[place]
    return counted(`${from}, LATERAL (SELECT * FROM ${row.from()} WHERE ${id} = ${child?.row.value(child.description.parent)}) AS ${row.alias}`)
  })]
  const found = parts.length === 1 ? parts[0] : `
    SELECT id, time, sort_id, size, stem, least(sum(repeats), ${MOST_REPEATS}) AS repeats
    FROM (${parts.join(' UNION ALL ')}) AS parts GROUP BY 1, 2, 3, 4, 5`

  const texts = new RowTexts(table)
  const stemmed = (text: string): string => forStemming(text, table.foldedWords)
  // The row's own spellings, for its highlights; the longest is likely the most telling, and gets the passage.
  const words = `ARRAY(
    SELECT word FROM unnest(tsvector_to_array(to_tsvector('simple', ${stemmed(texts.whole(texts.children()))}))) AS word
    WHERE tsvector_to_array(to_tsvector(${language}, word)) && (SELECT array_agg(stem) FROM ${STEMS})
    ORDER BY length(word) DESC LIMIT 50)`
  const best = `
    WITH ${STEMS} AS MATERIALIZED (
      SELECT unnest(tsvector_to_array(to_tsvector(${language}, ${stemmed(table.parameters.bind('text', 'text'))}))) AS stem
    ), "butler-search best" AS MATERIALIZED (
      SELECT id, sum(
        ln(1 + (total - rows + 0.5) / (rows + 0.5)) * repeats * ${K1 + 1} / (repeats + ${K1} * (1 - ${B} + ${B} * size / usual))
      )::float4 AS score, time, sort_id
      FROM (SELECT *, (count(*) OVER (PARTITION BY stem COLLATE "C"))::float8 AS rows FROM (${found}) AS found) AS found,
        (SELECT count(*)::float8 AS total, avg(${size}) AS usual FROM ${row.from()} WHERE ${allOf(table.eligible)}) AS whole
      GROUP BY id, time, sort_id ORDER BY score DESC, time DESC NULLS LAST, sort_id LIMIT ${table.count}
    )
    SELECT -best.score AS ${RANK}, ${words} AS ${WORDS}, ${table.columns}
    FROM "butler-search best" AS best JOIN ${row.from()} ON ${id} = best.id OFFSET 0`
  const patterns = `ARRAY(SELECT ${literal(`(?:^|${SEPARATOR})`)} || word || ${literal(`(?:$|${SEPARATOR})`)}
    FROM unnest(${WORDS}) AS word WHERE word !~ '[[:punct:]]' LIMIT 8)`
  return table.results(best, texts.passage(patterns), `${WORDS} AS words`)
}

/** A FROM list with a part's rows, and for each the query's stems that it has: `stem` and `repeats`. */
function occurrences(table: TableSql, part: TableSql | TableSql['children'][number], language: string): string {
  const { description, row } = part
  if (table.options.indexed) {
    const term = `array_to_tsvector(ARRAY[stem || ' ' || repeats])::text::tsquery`
    const has = `${stemsOf(description, table.catalog, table.options)} @@ ${TERM}.term`
    return `(SELECT stem, repeats, ${term} AS term FROM ${STEMS}, generate_series(1, ${MOST_REPEATS}) AS repeats OFFSET 0)
      AS ${TERM}, LATERAL (SELECT * FROM ${row.from(has)} OFFSET 0) AS ${row.alias}`
  }
  const texts = 'title' in description ? [description.title, ...bodyOf(description)] : description.fields
  const text = `concat_ws(' ', ${texts.map(text => row.text(text).shown).join(', ')})`
  return `${row.from()}, LATERAL (
    SELECT lexeme AS stem, least(cardinality(positions), ${MOST_REPEATS}) AS repeats
    FROM unnest(to_tsvector(${language}, ${forStemming(text, table.foldedWords)}))
    WHERE lexeme = ANY(ARRAY(SELECT stem FROM ${STEMS}))) AS ${TERM}`
}
