import type { Word } from '../../text/words.ts'
import { leavesOf } from '../description.ts'
import { worthFolding } from '../fold-sql.ts'
import { termsOf } from '../indexes/expressions.ts'
import { laterRows, steppedRows } from '../indexes/steps.ts'
import { wordTerms } from '../indexes/terms.ts'
import { BODY_RANK, EQUAL_RANK } from '../query.ts'
import type { TableSql } from '../table-sql.ts'
import type { Plan } from './plan.ts'
import { mayFold, patternOf, RowTexts } from './words-sql.ts'

/** Rows that have every word. Those that have them all in the title come first. */
export function wordsPlan({ words, rare }: { words: Word[]; rare?: boolean }): Plan {
  const longestFirst = words.toSorted((a, b) => b.text.length - a.text.length)
  const terms = wordTerms(words.map(({ text }) => text))
  return {
    shape: 'words',
    statement,
    values: {
      'words': longestFirst.filter(({ place }) => place !== 'phrase').map(patternOf),
      'phrases': longestFirst.filter(({ place }) => place === 'phrase').map(patternOf),
      'plain': longestFirst.filter(({ text }) => /^[a-z0-9]+$/.test(text)).map(({ text }) => `%${text}%`),
      'worth folding': worthFolding(words.map(({ text }) => text)),
      'each word': terms.each,
    },
    steps: { terms, oneTitleRank: true, rare },
  }
}

function statement(table: TableSql): string {
  const { description, parameters, row } = table
  const words = parameters.bind('words', 'text[]')
  const phrases = parameters.bind('phrases', 'text[]')
  const isIn = (lowered: string, some: string): string => `CASE WHEN ${lowered} COLLATE "C" ~ ${some}(${words}) THEN true
      WHEN ${mayFold(table, lowered)} THEN (${lowered} || ${table.foldedWords(lowered)}) COLLATE "C" ~ ${some}(${words})
      ELSE false END`
  // From the quickest test to the slowest: most rows that get here lack a word, and need no folding to show it.
  const hasAll = (text: string): string => `(
    SELECT CASE WHEN lower(content COLLATE "C") LIKE ALL(${parameters.bind('plain', 'text[]')}) OR ${mayFold(table, 'content')} THEN (
      SELECT lowered COLLATE "C" ~ ALL(${phrases}) AND ${isIn('lowered', 'ALL')} FROM (SELECT lower(content) AS lowered OFFSET 0) AS whole
    ) ELSE false END FROM (SELECT coalesce(${text}, '') AS content OFFSET 0) AS whole)`
  const hasAny = (text: string): string => `lower(${text}) COLLATE "C" ~ ANY(${phrases}) OR ${isIn(`lower(${text})`, 'ANY')}`
  const texts = new RowTexts(table)
  const passage = texts.passage(`${phrases} || ${words}`)
  const inTitle = hasAll(texts.title)
  const rank = `CASE WHEN ${inTitle} THEN ${EQUAL_RANK} ELSE ${BODY_RANK} END`

  if (!table.options.indexed) {
    const { joins, texts: children } = texts.joinedChildren()
    return table.results(table.bestRows(rank, [hasAll(texts.whole(children))], joins), passage)
  }

  const inRow = hasAll(texts.whole(texts.children()))
  const own = steppedRows(table, { inTitle, titleRank: String(EQUAL_RANK), inBody: table.children.length > 0 ? 'false' : inRow })
  const throughChildren = table.children.length > 0 ? [laterRows(table, idsWithEachWord(table), `NOT ${inTitle} AND ${inRow}`)] : []
  // A title that is another table's text is in no index of this one.
  const throughLookups = leavesOf(description.title).flatMap(leaf => leaf.kind === 'lookup'
    ? table.bestRows(rank, [row.refersTo(leaf, hasAny), inRow])
    : [])
  return table.results(table.bestOf(own, [...throughChildren, ...throughLookups]), passage)
}

/** The words may be spread over a row and its children, so each is looked up by itself. */
function idsWithEachWord(table: TableSql): string {
  const each = table.parameters.bind('each word', 'tsquery[]')
  const word = '"butler-search word"'
  const parts = [table, ...table.children].map(({ description, row }) =>
    `SELECT ${row.value('parent' in description ? description.parent : description.id)}
    FROM ${row.from(`${termsOf(description, table.catalog)} @@ ${word}.terms`)}`)
  return `SELECT id FROM unnest(${each}) WITH ORDINALITY AS ${word}(terms, place),
    LATERAL (${parts.join(' UNION ')}) AS found(id) GROUP BY id HAVING count(*) = cardinality(${each})`
}
