import type { Catalog } from './catalog.ts'
import { bodyOf, type ChildDescription, columnsOf, type TableDescription } from './description.ts'
import { Secrets } from './json-sql.ts'
import { LiteralSql } from './literal-sql.ts'
import { RowSql } from './row-sql.ts'
import { allOf, anyOf, Parameters, type Statement } from './sql.ts'

export interface Query {
  text: string
  /** How many of the best rows are wanted. */
  count: number
  after?: string
  before?: string
  secretNames: string[]
}

export interface FoundRow {
  id: string
  sort_id: string
  title: string | null
  rank: number
  /** Seconds since 1970, to the microsecond. */
  time: number | null
  passage: string | null
  returned: (string | null)[]
}

/** The rank of a row that matches outside its title. */
export const BODY_RANK = 3
/** Enough for the longest title that is shown and a match that runs over its end. */
const TITLE_CHARACTERS = 1024

/** The statement that finds a table's best rows for a query, with the text that their excerpts need. */
export function compileSearch(description: TableDescription, catalog: Catalog, query: Query): Statement {
  const parameters = new Parameters()
  const secrets = new Secrets(query.secretNames, parameters)
  const matcher = new LiteralSql(query.text, parameters)
  const row = new RowSql(description, 'parent', catalog, secrets)
  const id = row.value(description.id)
  const title = row.text(description.title)
  const body = bodyOf(description).map(text => row.text(text))
  const children = (description.children ?? [])
    .map(child => compileChild(child, new RowSql(child, 'child', catalog, secrets), id, matcher))

  const count = parameters.bind('count', query.count, 'int')
  const order = [...row.newestFirst(), row.sortableId(description.id)]
  const period = row.within(query, parameters)
  const best = (rank: string, conditions: string[]): string => `(
    SELECT ${rank} AS "butler-search rank", ${columnsOf(description).map(name => row.value(name)).join(', ')}
    FROM ${row.from()} WHERE ${allOf([`${id} IS NOT NULL`, ...period, ...conditions])}
    ORDER BY 1, ${order.join(', ')} LIMIT ${count})`

  const inTitle = matcher.matches(title)
  const inBody = anyOf([...body.map(text => matcher.matches(text)), ...children.map(child => child.matches)])
  // Otherwise the title comes last: it is on show anyway.
  const passages = [...body.map(text => matcher.passage(text)), ...children.map(child => child.passage)]
  passages.splice(description.titleIsProse ? 0 : passages.length, 0, matcher.passage(title))

  // UNION ALL runs its arms in order and stops at the limit, so no body is read when titles fill the page.
  const text = `
    SELECT ${id}::text AS id, ${row.sortableId(description.id)} AS sort_id, "butler-search rank" AS rank,
      left(${title.shown}, ${TITLE_CHARACTERS}) AS title,
      ${description.time ? `date_part('epoch', ${row.value(description.time)})` : 'NULL'} AS time,
      coalesce(${passages.join(', ')}) AS passage,
      ARRAY[${(description.returning ?? []).map(name => `${row.value(name)}::text`).join(', ')}]::text[] AS returned
    FROM (
      ${best(description.titleIsProse ? '0' : matcher.titleRank(title.shown), [inTitle])}
      UNION ALL
      ${best(String(BODY_RANK), [inBody, `(${inTitle}) IS NOT TRUE`])}
      LIMIT ${count}
    ) AS ${row.alias}`
  return { text, values: parameters.values }
}

function compileChild(
  child: ChildDescription,
  row: RowSql,
  parentId: string,
  matcher: LiteralSql,
): { matches: string; passage: string } {
  const fields = child.fields.map(text => row.text(text))
  const matching = `FROM ${row.from()} WHERE ${anyOf(fields.map(text => matcher.matches(text)))}`
  return {
    matches: `${parentId} IN (SELECT ${row.value(child.parent)} ${matching})`,
    passage: `(
      SELECT coalesce(${fields.map(text => matcher.passage(text)).join(', ')})
      ${matching} AND ${row.value(child.parent)} = ${parentId}
      ORDER BY ${[...row.newestFirst(), '1'].join(', ')} LIMIT 1)`,
  }
}
