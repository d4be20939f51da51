import { PASSAGE_MARGIN } from '../../text/excerpt.ts'
import { SAME_LITERALLY } from '../../text/literal.ts'
import { SEPARATOR } from '../../text/words.ts'
import { hasEscapes } from '../json-sql.ts'
import type { Needle } from '../needles.ts'
import { EQUAL_RANK, TITLE_RANK, WORD_RANK } from '../query.ts'
import type { TextSql } from '../row-sql.ts'
import { anyOf, escapePattern, type Parameters } from '../sql.ts'

/** What about a query changes the statement's text. */
export interface NeedleShape {
  /** JSON would store some of it escaped. */
  escapes: boolean
  /** It is ASCII, and the database gives ASCII letters their usual lower case. */
  ascii: boolean
  /** The characters that would stand for one of its own in a row, each with that one. */
  typeset: [other: string, plain: string][]
}

export function shapeOf({ text, ascii, encoding }: Needle): NeedleShape {
  const typeset = SAME_LITERALLY.filter(({ plain }) => text.includes(plain)).flatMap(({ plain, others }) =>
    others.filter(other => encoding.has(other)).map((other): [string, string] => [other, plain]),
  )
  return { escapes: hasEscapes(text), ascii, typeset }
}

/** The values of this matcher's parameters, for a query that the database has put in lower case. */
export function literalValues(needle: string): Record<string, string> {
  return { 'needle': needle, 'word start': `(^|[^[:alnum:]])${escapePattern(needle)}` }
}

/** For `standsAlone`. An end of the needle that is no letter is a boundary itself. */
export function boundedPattern(needle: string, separator = SEPARATOR): string {
  const edge = (end: string, boundary: string): string =>
    new RegExp(end, 'u').test(needle) ? '' : `(?:${boundary}|${separator})`
  return edge(`^${SEPARATOR}`, '^') + escapePattern(needle) + edge(`${SEPARATOR}$`, '$')
}

/** SQL for `literal` matching. It is ILIKE's own test, lower case within lower case, with no wildcards to escape. */
export class LiteralSql {
  readonly #needle: string

  constructor(
    private readonly shape: NeedleShape,
    private readonly parameters: Parameters,
  ) {
    this.#needle = parameters.bind('needle', 'text')
  }

  /** The query meets a text only once its secrets are out, or the time that this takes would tell of them. */
  matches({ shown, serialized }: TextSql): string {
    const forms = serialized ? [serialized, ...(this.shape.escapes ? [shown] : [])] : [shown]
    return anyOf(forms.map(text => this.#isIn(text)))
  }

  /** For a title that matches. The pattern is slow to compile, so plain cases are settled without it. */
  titleRank(title: string): string {
    const lowered = this.#lower(title)
    return `CASE WHEN ${lowered} = ${this.#needle} THEN ${EQUAL_RANK}
      WHEN strpos(' ' || ${lowered}, ' ' || ${this.#needle}) > 0 THEN ${WORD_RANK}
      WHEN lower(${this.#plainlyTypeset(title)}) ~ ${this.parameters.bind('word start', 'text')} THEN ${WORD_RANK} ELSE ${TITLE_RANK} END`
  }

  /** Null if the text does not match, else whether it does on word boundaries. The pattern is slow on long texts. */
  standsAlone(text: string): string {
    const at = `strpos(lowered, ${this.#needle})`
    const isBounded = (part: string): string => `${part} COLLATE "C" ~ ${this.parameters.bind('bounded', 'text')}`
    return `(
      SELECT CASE WHEN ${at} = 0 THEN NULL WHEN strpos(lowered, ' ' || ${this.#needle} || ' ') > 0 THEN true
        WHEN ${isBounded(`substr(lowered, ${at} - 1, length(${this.#needle}) + 2)`)} THEN true
        ELSE strpos(substr(lowered, ${at} + 1), ${this.#needle}) > 0 AND ${isBounded('lowered')} END
      FROM (SELECT ${this.#lower(text)} AS lowered OFFSET 0) AS whole)`
  }

  /** The text around the first match in the first of `texts` that has one; NULL if none has. */
  passage(texts: TextSql[]): string {
    const contents = texts.flatMap(({ shown, serialized }) => (serialized ? [shown, serialized] : [shown]))
    // VALUES works out a row only when it is reached. OFFSET 0 keeps a value from being worked out at each use.
    return `(
      SELECT substr(content, greatest(at - ${PASSAGE_MARGIN}, 1), length(${this.#needle}) + ${2 * PASSAGE_MARGIN})
      FROM (SELECT content, strpos(${this.#lower('content')}, ${this.#needle}) AS at
        FROM (VALUES ${contents.map(text => `(${text} || '')`).join(', ')}) AS field(content) OFFSET 0) AS found
      WHERE at > 0 LIMIT 1)`
  }

  #isIn(text: string): string {
    return `strpos(${this.#lower(text)}, ${this.#needle}) > 0`
  }

  #plainlyTypeset(text: string): string {
    return this.shape.typeset.reduce((sql, [other, plain]) => `replace(${sql}, '${other}', '${plain}')`, text)
  }

  /** ASCII's lower case is several times quicker. Beyond ASCII, only İ and the kelvin sign have theirs within it. */
  #lower(stored: string): string {
    const text = this.#plainlyTypeset(stored)
    if (!this.shape.ascii) return `lower(${text})`
    return `lower(replace(replace(${text}, chr(304), lower(chr(304))), chr(8490), lower(chr(8490))) COLLATE "C")`
  }
}
