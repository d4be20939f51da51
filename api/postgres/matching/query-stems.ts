import { B, K1 } from '../../text/bm25.ts'
import type { Text } from '../description.ts'
import { stemsOf } from '../indexes/expressions.ts'
import { literal } from '../sql.ts'
import type { TableSql } from '../table-sql.ts'
import { forStemming, MOST_REPEATS } from './stems-sql.ts'

export const STEMS = '"butler-search stems"'
/** The FROM item with a row's `stem` and `repeats`. */
export const TERM = '"butler-search term"'

/** One stem's part of BM25, from `repeats` and `size` of the row, `rows` that have it, and `total` and `usual` size. */
export const BM25 = `ln(1 + (total - rows + 0.5) / (rows + 0.5))
  * repeats * ${K1 + 1} / (repeats + ${K1} * (1 - ${B} + ${B} * size / usual))`

type Part = TableSql | TableSql['children'][number]

/** SQL about the stems of a query, whose text is the parameter `text`. */
export class QueryStems {
  readonly #language: string

  constructor(private readonly table: TableSql) {
    this.#language = `${literal(table.options.language)}::regconfig`
  }

  /** For the statement's WITH. */
  get definition(): string {
    const vector = this.#vector(this.table.parameters.bind('text', 'text'))
    return `${STEMS} AS MATERIALIZED (SELECT unnest(tsvector_to_array(${vector})) AS stem)`
  }

  /**
   * A FROM list with a part's rows and their `TERM`s in one of its `stemGroups`, read from the index alone if there is
   * one. With `only`, just those texts of the group count, so they are stemmed here.
   */
  from({ description, row }: Part, group: Text[], only?: Text[]): string {
    const { catalog, options } = this.table
    const has = (terms: string): string => `${stemsOf(description, group, catalog, options)} @@ ${terms}::tsquery`
    if (options.indexed && !only)
      return `${this.#terms()}, LATERAL (SELECT * FROM ${row.from(has(`${TERM}.term`))} OFFSET 0) AS ${row.alias}`

    const text = `concat_ws(' ', ${(only ?? group).map(text => row.text(text).shown).join(', ')})`
    return `${row.from(options.indexed ? has(`(SELECT string_agg(term, '|') FROM ${this.#terms()})`) : undefined)}, LATERAL (
      SELECT lexeme AS stem, least(cardinality(positions), ${MOST_REPEATS}) AS repeats FROM unnest(${this.#vector(text)})
      WHERE lexeme = ANY(ARRAY(SELECT stem FROM ${STEMS}))) AS ${TERM}`
  }

  /** A text's own spellings of the stems, for its highlights. The longest is likely the most telling, and comes first. */
  spellings(text: string): string {
    return `ARRAY(
      SELECT word FROM unnest(tsvector_to_array(${this.#vector(text, `'simple'`)})) AS word
      WHERE tsvector_to_array(to_tsvector(${this.#language}, word)) && (SELECT array_agg(stem) FROM ${STEMS})
      ORDER BY length(word) DESC LIMIT 50)`
  }

  #terms(): string {
    return `(SELECT stem, repeats, array_to_tsvector(ARRAY[stem || ' ' || repeats])::text AS term
      FROM ${STEMS}, generate_series(1, ${MOST_REPEATS}) AS repeats OFFSET 0) AS ${TERM}`
  }

  #vector(text: string, language = this.#language): string {
    return `to_tsvector(${language}, ${forStemming(text, this.table.foldedWords, this.table.catalog.encoding.beyondAscii)})`
  }
}
