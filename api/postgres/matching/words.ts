import type { Word } from '../../text/words.ts'
import { leavesOf } from '../description.ts'
import { termsOf } from '../indexes/expressions.ts'
import { laterRows, steppedRows } from '../indexes/steps.ts'
import { wordTerms } from '../indexes/terms.ts'
import { BODY_RANK, EQUAL_RANK } from '../query.ts'
import type { TableSql } from '../table-sql.ts'
import type { Plan } from './plan.ts'
import { RowTexts, WordsSql, wordValues } from './words-sql.ts'

/** Rows that have every word. Those that have them all in the title come first. */
export function wordsPlan({ words, rare }: { words: Word[]; rare?: boolean }): Plan {
  const terms = wordTerms(words.map(({ text }) => text))
  return {
    shape: 'words',
    statement,
    values: { ...wordValues(words), 'each word': terms.each },
    steps: { terms, oneTitleRank: true, rare },
  }
}

function statement(table: TableSql): string {
  const { description, row } = table
  const matcher = new WordsSql(table)
  const texts = new RowTexts(table)
  const passage = texts.passage(`${matcher.phrases} || ${matcher.words}`)
  const inTitle = matcher.hasAll(texts.title)
  const rank = `CASE WHEN ${inTitle} THEN ${EQUAL_RANK} ELSE ${BODY_RANK} END`

  if (!table.options.indexed) {
    const { joins, texts: children } = texts.joinedChildren()
    return table.results(table.bestRows(rank, [matcher.hasAll(texts.whole(children))], joins), passage)
  }

  const inRow = matcher.hasAll(texts.whole(texts.children()))
  const own = steppedRows(table, {
    inTitle,
    titleRank: String(EQUAL_RANK),
    inBody: table.children.length > 0 ? 'false' : inRow,
  })
  const throughChildren =
    table.children.length > 0 ? [laterRows(table, idsWithEachWord(table), `NOT ${inTitle} AND ${inRow}`)] : []
  // A title that is another table's text is in no index of this one.
  const throughLookups = leavesOf(description.title).flatMap(leaf =>
    leaf.kind === 'lookup' ? table.bestRows(rank, [row.refersTo(leaf, text => matcher.hasAny(text)), inRow]) : [],
  )
  return table.results(table.bestOf(own, [...throughChildren, ...throughLookups]), passage)
}

/** The words may be spread over a row and its children, so each is looked up by itself. */
function idsWithEachWord(table: TableSql): string {
  const each = table.parameters.bind('each word', 'tsquery[]')
  const word = '"butler-search word"'
  const parts = [table, ...table.children].map(
    ({ description, row }) =>
      `SELECT ${row.value('parent' in description ? description.parent : description.id)}
    FROM ${row.from(`${termsOf(description, table.catalog)} @@ ${word}.terms`)}`,
  )
  return `SELECT id FROM unnest(${each}) WITH ORDINALITY AS ${word}(terms, place),
    LATERAL (${parts.join(' UNION ')}) AS found(id) GROUP BY id HAVING count(*) = cardinality(${each})`
}
