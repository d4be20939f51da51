import { leavesOf } from '../description.ts'
import { termsOf } from '../indexes/expressions.ts'
import { bodyTerms, laterRows, steppedRows } from '../indexes/steps.ts'
import { needleTerms } from '../indexes/terms.ts'
import type { Needle } from '../needles.ts'
import { BODY_RANK, EQUAL_RANK } from '../query.ts'
import { anyOf } from '../sql.ts'
import type { TableSql } from '../table-sql.ts'
import { LiteralSql, literalValues, shapeOf } from './literal-sql.ts'
import type { Plan } from './plan.ts'

export function literalPlan(needle: Needle): Plan {
  const { text } = needle
  const shape = shapeOf(needle)
  return {
    shape: `literal ${JSON.stringify(shape)}`,
    statement: table => statement(table, new LiteralSql(shape, table.parameters)),
    values: literalValues(text),
    steps: { terms: needleTerms(text), oneTitleRank: false },
  }
}

function statement(table: TableSql, matcher: LiteralSql): string {
  const { description, row, id } = table
  const title = row.text(description.title)
  const body = table.body.map(text => row.text(text))
  const inTitle = matcher.matches(title)
  const titleRank = description.titleIsProse ? String(EQUAL_RANK) : matcher.titleRank(title.shown)
  const inBody = anyOf(body.map(text => matcher.matches(text)))
  const children = table.children.map(({ description, row }) => {
    const texts = description.fields.map(text => row.text(text))
    return {
      description,
      row,
      texts,
      parent: row.value(description.parent),
      matches: anyOf(texts.map(text => matcher.matches(text))),
    }
  })

  const ofChildren = children.map(({ row, texts, parent, matches }) => ({
    shown: `(SELECT ${matcher.passage(texts)} FROM ${row.from()} WHERE ${parent} = ${id} AND ${matches}
      ORDER BY ${[...row.newestFirst(), '1'].join(', ')} LIMIT 1)`,
  }))
  // Unless it is prose, the title comes last: it is on show anyway.
  const passage = matcher.passage(
    description.titleIsProse ? [title, ...body, ...ofChildren] : [...body, ...ofChildren, title],
  )

  if (!table.options.indexed) {
    const inChildren = children.map(
      ({ row, parent, matches }) => `${id} IN (SELECT ${parent} FROM ${row.from()} WHERE ${matches})`,
    )
    // UNION ALL runs its arms in order and stops at the limit, so no body is read when titles fill the page.
    return table.results(
      `
      ${table.bestRows(titleRank, [inTitle])}
      UNION ALL ${table.bestRows(String(BODY_RANK), [anyOf([inBody, ...inChildren]), `(${inTitle}) IS NOT TRUE`])}
      LIMIT ${table.count}`,
      passage,
    )
  }

  const throughChildren = children.map(({ description, row, parent, matches }) =>
    laterRows(
      table,
      `SELECT ${parent} FROM ${row.from(`${termsOf(description, table.catalog)} @@ ${bodyTerms(table)}`)}`,
      `(${inTitle}) IS NOT TRUE AND EXISTS (SELECT FROM ${row.from()} WHERE ${parent} = ${id} AND ${matches} OFFSET 0)`,
    ),
  )
  // A title that is another table's text is in no index of this one.
  const throughLookups = leavesOf(description.title).flatMap(leaf =>
    leaf.kind === 'lookup'
      ? table.bestRows(titleRank, [row.refersTo(leaf, shown => matcher.matches({ shown })), inTitle])
      : [],
  )
  const own = steppedRows(table, { inTitle, titleRank, inBody })
  return table.results(table.bestOf(own, [...throughChildren, ...throughLookups]), passage)
}
