import { hasEscapes, unescaped } from './json-sql.ts'
import type { TextSql } from './row-sql.ts'
import { anyOf, type Parameters } from './sql.ts'

/** How much text is kept on each side of a match: more than an excerpt can show, so a cut here is never seen. */
export const PASSAGE_MARGIN = 220

/** SQL for `literal` matching. It is ILIKE's own test, lower case within lower case, with no wildcards to escape. */
export class LiteralSql {
  readonly #needle: string

  constructor(private readonly query: string, private readonly parameters: Parameters) {
    this.#needle = `lower(${parameters.bind('query', query, 'text')})`
  }

  matches({ shown, serialized, whole }: TextSql): string {
    if (!whole) return this.#isIn(shown)
    const escapes = hasEscapes(this.query)
    const inWhole = anyOf((escapes ? [whole, unescaped(whole)] : [whole]).map(text => this.#isIn(text)))
    const visible = serialized ? [serialized, ...escapes ? [shown] : []] : [shown]
    return `CASE WHEN ${inWhole} THEN ${anyOf(visible.map(text => this.#isIn(text)))} ELSE false END`
  }

  /** For a title that matches: 0 if it equals the query, 1 if a word starts with it, else 2. */
  titleRank(title: string): string {
    const pattern = `(^|[^[:alnum:]])${this.query.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')}`
    return `CASE WHEN lower(${title}) = ${this.#needle} THEN 0
      WHEN lower(${title}) ~ lower(${this.parameters.bind('word start', pattern, 'text')}) THEN 1 ELSE 2 END`
  }

  /** The text around the first match, or NULL if there is none. */
  passage({ shown, serialized }: TextSql): string {
    // OFFSET 0 keeps the planner from working a value out again wherever it is used.
    const around = (text: string): string => `(
      SELECT substr(content, greatest(at - ${PASSAGE_MARGIN}, 1), length(${this.#needle}) + ${2 * PASSAGE_MARGIN})
      FROM (SELECT content, strpos(lower(content), ${this.#needle}) AS at
        FROM (SELECT ${text} AS content OFFSET 0) AS field OFFSET 0) AS found
      WHERE at > 0)`
    return serialized ? `coalesce(${around(shown)}, ${around(serialized)})` : around(shown)
  }

  #isIn(text: string): string {
    return `strpos(lower(${text}), ${this.#needle}) > 0`
  }
}
