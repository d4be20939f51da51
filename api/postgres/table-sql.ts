import type { Catalog } from './catalog.ts'
import { bodyOf, type ChildDescription, columnsOf, type TableDescription } from './description.ts'
import type { Secrets } from './json-sql.ts'
import { LiteralSql, type NeedleShape } from './literal-sql.ts'
import { EQUAL_RANK } from './query.ts'
import { RowSql } from './row-sql.ts'
import { anyOf, Parameters } from './sql.ts'

export interface QueryShape extends NeedleShape {
  after: boolean
  before: boolean
}

export interface ChildSql {
  description: ChildDescription
  row: RowSql
  /** Whether a child row matches. */
  matches: string
}

/** No column of a user's is likely to have this name. */
export const RANK = '"butler-search rank"'
/** Enough for the longest title that is shown and a match that runs over its end. */
const TITLE_CHARACTERS = 1024

/** The parts of a table's search that are the same with and without indexes. */
export class TableSql {
  readonly parameters = new Parameters()
  readonly row: RowSql
  readonly matcher: LiteralSql
  readonly children: ChildSql[]
  readonly id: string
  readonly count: string
  readonly columns: string
  readonly order: string
  /** What any result must meet, whatever it matches in. */
  readonly eligible: string[]
  readonly inTitle: string
  readonly titleRank: string
  readonly inOwnBody: string

  constructor(readonly description: TableDescription, catalog: Catalog, secrets: Secrets, shape: QueryShape) {
    const row = this.row = new RowSql(description, 'parent', catalog, secrets)
    const matcher = this.matcher = new LiteralSql(shape, this.parameters)
    const title = row.text(description.title)
    this.children = (description.children ?? []).map((child) => {
      const row = new RowSql(child, 'child', catalog, secrets)
      return { description: child, row, matches: anyOf(child.fields.map(text => matcher.matches(row.text(text)))) }
    })
    this.id = row.value(description.id)
    this.count = this.parameters.bind('count', 'int')
    this.columns = columnsOf(description).map(name => row.value(name)).join(', ')
    this.order = [...row.newestFirst(), row.sortableId(description.id)].join(', ')
    this.eligible = [`${this.id} IS NOT NULL`, ...row.within(shape, this.parameters)]
    this.inTitle = matcher.matches(title)
    this.titleRank = description.titleIsProse ? String(EQUAL_RANK) : matcher.titleRank(title.shown)
    this.inOwnBody = anyOf(bodyOf(description).map(text => matcher.matches(row.text(text))))
  }

  /** The whole statement, given one that selects the best rows' `RANK` and `columns`. */
  results(best: string): string {
    const { row, description } = this
    return `
      SELECT ${this.id}::text AS id, ${row.sortableId(description.id)} AS sort_id, ${RANK} AS rank,
        left(${row.text(description.title).shown}, ${TITLE_CHARACTERS}) AS title, ${row.epoch()} AS time,
        ${this.#passage()} AS passage,
        ARRAY[${(description.returning ?? []).map(name => `${row.value(name)}::text`).join(', ')}]::text[] AS returned
      FROM (${best}) AS ${row.alias}`
  }

  #passage(): string {
    const { row, description, matcher } = this
    const title = row.text(description.title)
    const body = bodyOf(description).map(text => row.text(text))
    const ofChildren = this.children.map(({ description: child, row, matches }) => `(
      SELECT ${matcher.passage(child.fields.map(text => row.text(text)))}
      FROM ${row.from()} WHERE ${row.value(child.parent)} = ${this.id} AND ${matches}
      ORDER BY ${[...row.newestFirst(), '1'].join(', ')} LIMIT 1)`).map(shown => ({ shown }))
    // Unless it is prose, the title comes last: it is on show anyway.
    return matcher.passage(description.titleIsProse ? [title, ...body, ...ofChildren] : [...body, ...ofChildren, title])
  }
}
