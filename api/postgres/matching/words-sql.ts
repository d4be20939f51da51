import { PASSAGE_MARGIN } from '../../text/excerpt.ts'
import { SAME_LITERALLY } from '../../text/literal.ts'
import { SQL_SEPARATOR, type Word } from '../../text/words.ts'
import { worthFolding } from '../fold-sql.ts'
import { BETWEEN_TEXTS } from '../json-sql.ts'
import { escapePattern, type Parameters } from '../sql.ts'
import type { TableSql } from '../table-sql.ts'

/** Room in a passage for the match itself. */
const LONGEST_MATCH = 100

function patternOf({ text, place }: Word): string {
  const before = place === 'start' || place === 'whole' ? `(?:^|${SQL_SEPARATOR})` : ''
  const pattern = place === 'phrase' ? inAnyTypesetting(escapePattern(text)) : escapePattern(text)
  return before + pattern + (place === 'whole' ? `(?:$|${SQL_SEPARATOR})` : '')
}

function inAnyTypesetting(pattern: string): string {
  return SAME_LITERALLY.reduce(
    (result, { plain, others }) => result.replaceAll(plain, `(?:${[plain, ...others].join('|')})`),
    pattern,
  )
}

function mayFold({ catalog }: TableSql, parameters: Parameters, text: string): string {
  return `(${catalog.encoding.beyondAscii(text)} AND ${text} COLLATE "C" ~ ${parameters.bind('worth folding', 'text')})`
}

/** The values of `WordsSql`'s parameters. */
export function wordValues(words: Word[]): Record<string, unknown> {
  const longestFirst = words.toSorted((a, b) => b.text.length - a.text.length)
  return {
    'words': longestFirst.filter(({ place }) => place !== 'phrase').map(patternOf),
    'phrases': longestFirst.filter(({ place }) => place === 'phrase').map(patternOf),
    'plain': longestFirst.filter(({ text }) => /^[a-z0-9]+$/.test(text)).map(({ text }) => `%${text}%`),
    'worth folding': worthFolding(words.map(({ text }) => text)),
  }
}

/** SQL for whether a text has a query's words. */
export class WordsSql {
  readonly words: string
  readonly phrases: string

  constructor(
    private readonly table: TableSql,
    private readonly parameters = table.parameters,
  ) {
    this.words = parameters.bind('words', 'text[]')
    this.phrases = parameters.bind('phrases', 'text[]')
  }

  /** From the quickest test to the slowest: most rows that get here lack a word, and need no folding to show it. */
  hasAll(text: string): string {
    const plain = this.parameters.bind('plain', 'text[]')
    return `(
      SELECT CASE WHEN lower(content COLLATE "C") LIKE ALL(${plain}) OR ${mayFold(this.table, this.parameters, 'content')} THEN (
        SELECT lowered COLLATE "C" ~ ALL(${this.phrases}) AND ${this.#isIn('lowered', 'ALL')}
        FROM (SELECT lower(content) AS lowered OFFSET 0) AS whole
      ) ELSE false END FROM (SELECT coalesce(${text}, '') AS content OFFSET 0) AS whole)`
  }

  hasAny(text: string): string {
    return `lower(${text}) COLLATE "C" ~ ANY(${this.phrases}) OR ${this.#isIn(`lower(${text})`, 'ANY')}`
  }

  #isIn(lowered: string, some: 'ALL' | 'ANY'): string {
    const folded = `(${lowered} || ${this.table.foldedWords(lowered)})`
    return `CASE WHEN ${lowered} COLLATE "C" ~ ${some}(${this.words}) THEN true
      WHEN ${mayFold(this.table, this.parameters, lowered)} THEN ${folded} COLLATE "C" ~ ${some}(${this.words}) ELSE false END`
  }
}

/** A row's texts, one by one, and all its children's as one for each child table. */
export class RowTexts {
  readonly title: string
  readonly body: string[]

  constructor(private readonly table: TableSql) {
    this.title = table.row.text(table.description.title).shown
    this.body = table.body.map(text => table.row.text(text).shown)
  }

  /** For a few rows. */
  children(): string[] {
    return this.#children().map(
      ({ text, from, parent }) => `(SELECT ${text} FROM ${from} WHERE ${parent} = ${this.table.id})`,
    )
  }

  /** For all rows: `joins` goes after the row's FROM item. */
  joinedChildren(): { joins: string; texts: string[] } {
    const children = this.#children()
    const joins = children.map(
      ({ text, from, parent }, place) => `LEFT JOIN (
      SELECT ${parent}, ${text} FROM ${from} GROUP BY 1) AS child_${place}(id, content) ON child_${place}.id = ${this.table.id}`,
    )
    return { joins: joins.join(' '), texts: children.map((_, place) => `child_${place}.content`) }
  }

  whole(children: string[]): string {
    return `concat_ws(${BETWEEN_TEXTS}, ${[this.title, ...this.body, ...children].join(', ')})`
  }

  /**
   * The text around a match of one of the patterns, as it is or folded. A word that the title lacks is chosen first,
   * since the title is on show anyway.
   */
  passage(patterns: string): string {
    const others = [...this.body, ...this.children()]
    const texts = this.table.description.titleIsProse ? [this.title, ...others] : [...others, this.title]
    const place = (text: string): string =>
      `strpos(${text}, substring(${text} COLLATE "C" FROM pattern) COLLATE "default")`
    return `(
      SELECT substr(content, greatest(at - ${PASSAGE_MARGIN}, 1), ${2 * PASSAGE_MARGIN + LONGEST_MATCH})
      FROM (
        SELECT pattern FROM unnest(${patterns}) WITH ORDINALITY AS given(pattern, place)
        ORDER BY lower(${this.title}) COLLATE "C" ~ pattern IS TRUE, place OFFSET 0
      ) AS sought, LATERAL (
        SELECT content, coalesce(${place('lowered')}, CASE WHEN ${mayFold(this.table, this.table.parameters, 'lowered')} THEN (
          SELECT strpos(lowered, token) + least(${place('folded')}, length(token)) - 1
          FROM (SELECT token, ${this.table.foldedWords('token')} AS folded FROM unnest(string_to_array(lowered, ' ')) AS token
            WHERE ${this.table.catalog.encoding.beyondAscii('token')} OFFSET 0) AS tokens
          WHERE folded COLLATE "C" ~ pattern LIMIT 1) END) AS at
        FROM (SELECT content, lower(content) || ' ' AS lowered
          FROM (VALUES ${texts.map(text => `(${text} || '')`).join(', ')}) AS field(content) OFFSET 0) AS fields OFFSET 0
      ) AS found
      WHERE at > 0 LIMIT 1)`
  }

  #children(): { text: string; from: string; parent: string }[] {
    return this.table.children.map(({ description, row }) => {
      const text = `concat_ws(${BETWEEN_TEXTS}, ${description.fields.map(field => row.text(field).shown).join(', ')})`
      const order = row
        .newestFirst()
        .map(term => ` ORDER BY ${term}`)
        .join('')
      return {
        text: `string_agg(nullif(${text}, ''), ${BETWEEN_TEXTS}${order})`,
        from: row.from(),
        parent: row.value(description.parent),
      }
    })
  }
}
