import type { Catalog } from './catalog.ts'
import { bodyOf, type ChildDescription, columnsOf, type TableDescription, type Text } from './description.ts'
import { foldedWordsSql } from './fold-sql.ts'
import type { TextSettings } from './indexes/expressions.ts'
import { FOLDED_WORDS, WITHOUT_SECRETS } from './indexes/functions.ts'
import { Secrets } from './json-sql.ts'
import { type Coverage, type Filters, TITLE_RANK } from './query.ts'
import { RowSql } from './row-sql.ts'
import { allOf, Parameters } from './sql.ts'

/** What a statement depends on, beside its table and its kind of matching. */
export interface TableOptions extends TextSettings {
  indexed: boolean
  /** Which of a query's filters there are. */
  after?: boolean
  before?: boolean
  butlers?: boolean
  from?: boolean
  whole?: boolean
  coverage?: Coverage
  /** SQL for each earlier match, whose rows are left out. */
  except?: ((table: TableSql) => string)[]
}

/** No column of a user's is likely to have this name. */
export const RANK = '"butler-search rank"'
/** Enough for the longest title that is shown and a match that runs over its end. */
const TITLE_CHARACTERS = 1024

export function filterOptions({ after, before, butlers }: Filters): Pick<TableOptions, 'after' | 'before' | 'butlers'> {
  return { after: after !== undefined, before: before !== undefined, butlers: butlers !== undefined }
}

/** The parts of a table's search that are the same however it matches. */
export class TableSql {
  readonly parameters = new Parameters()
  readonly row: RowSql
  /** The texts beside the title that are searched, and the child tables. */
  readonly body: Text[]
  readonly children: { description: ChildDescription; row: RowSql }[]
  readonly id: string
  readonly columns: string
  readonly order: string
  /** What any result must meet, whatever it matches in. */
  readonly eligible: string[]

  constructor(
    readonly description: TableDescription,
    readonly catalog: Catalog,
    readonly options: TableOptions,
  ) {
    const secrets = options.indexed ? new Secrets(options.secrets.names, WITHOUT_SECRETS) : options.secrets
    const row = (this.row = new RowSql(description, 'parent', catalog, secrets))
    const { coverage = 'full' } = options
    this.body = { names: [], content: description.fields, full: bodyOf(description) }[coverage]
    this.children = (coverage === 'names' ? [] : (description.children ?? [])).map(child => ({
      description: child,
      row: new RowSql(child, 'child', catalog, secrets),
    }))
    this.id = row.value(description.id)
    this.columns = columnsOf(description)
      .map(name => row.value(name))
      .join(', ')
    this.order = [...row.newestFirst(), row.sortableId(description.id)].join(', ')
    this.eligible = [`${this.id} IS NOT NULL`, ...row.within(options, this.parameters)]
    if (options.butlers && description.butler) {
      this.eligible.push(row.isAmong(description.butler, this.parameters.bind('butlers', 'text[]')))
    }
  }

  get count(): string {
    return this.parameters.bind('count', 'int')
  }

  readonly foldedWords = (lowered: string): string =>
    this.options.indexed ? `${FOLDED_WORDS}(${lowered})` : foldedWordsSql(lowered, this.catalog.encoding)

  /** Conditions that a row of this rank is not before the query's `from`. */
  fromHere(rank: string): string[] {
    if (!this.options.from) return []
    const { description, row, parameters } = this
    // A score is below zero, and a title's rank is not.
    const own = description.titleIsProse ? `CASE WHEN ${rank} = 0 THEN ${TITLE_RANK} ELSE ${rank} END` : rank
    const bound = [
      ['rank', 'float8'],
      ['age', 'float8'],
      ['id', 'text'],
    ].map(([name, type]) => parameters.bind(`from ${name}`, type))
    return [
      `(${own}, -coalesce(${row.epoch()}, '-Infinity'), ${row.sortableId(description.id)}) >= (${bound.join(', ')})`,
    ]
  }

  /** `matches`, and no earlier match. Those are tried last, since few rows get that far. */
  firstMatches(matches: string): string {
    const earlier = this.options.except?.map(test => `(${test(this)}) IS NOT TRUE`) ?? []
    return earlier.length > 0 ? `CASE WHEN ${matches} THEN ${allOf(earlier)} ELSE false END` : matches
  }

  /** The best rows that meet `conditions`, found by whatever plan PostgreSQL likes. */
  bestRows(rank: string, conditions: string[], joins = ''): string {
    return `(
      SELECT ${rank} AS ${RANK}, ${this.columns} FROM ${this.row.from()} ${joins}
      WHERE ${allOf([...this.eligible, this.firstMatches(allOf([...conditions, ...this.fromHere(rank)]))])}
      ORDER BY 1, ${this.order} LIMIT ${this.count})`
  }

  /** The best of the rows that several statements select. The later ones can read the first as `own`. */
  bestOf(own: string, others: string[]): string {
    if (others.length === 0) return own
    return `
      WITH own AS (${own})
      SELECT DISTINCT ON (${[RANK, ...this.row.orderedBy(this.description.id)].join(', ')}) *
      FROM (${['SELECT * FROM own', ...others].join(' UNION ALL ')}) AS ${this.row.alias}
      ORDER BY ${RANK}, ${this.order} LIMIT ${this.count}`
  }

  /** The whole statement, given one that selects the best rows' `RANK` and `columns`. */
  results(best: string, passage: string, ...more: string[]): string {
    const { row, description } = this
    const returned = (description.returning ?? []).map(name => `${row.value(name)}::text`)
    if (description.butler) more.push(`${row.text(description.butler).shown} AS butler`)
    if (description.record && this.options.whole) more.push(`${row.value(description.record)}::text AS record`)
    return `
      SELECT ${this.id}::text AS id, ${row.sortableId(description.id)} AS sort_id, ${RANK} AS rank,
        left(${row.text(description.title).shown}, ${TITLE_CHARACTERS}) AS title, ${row.epoch()} AS time,
        ${[`${passage} AS passage`, `ARRAY[${returned.join(', ')}]::text[] AS returned`, ...more].join(', ')}
      FROM (${best}) AS ${row.alias}`
  }
}
