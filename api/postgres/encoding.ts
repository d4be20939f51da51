// What SQL about text depends on in a database that is not UTF-8: it takes only some characters, and cannot normalise.
import { fold } from '../text/fold.ts'
import { beyondAscii, foldSql } from './fold-sql.ts'
import { literal } from './sql.ts'

const LATIN1 = String.fromCharCode(...Array.from({ length: 96 }, (_, index) => 0xa0 + index))
const REPERTOIRES: Record<string, string> = { LATIN1, WIN1252: `${LATIN1}€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ` }
/** Stands in a query for a character that no row can have. */
const NOWHERE = '\x01\x02'

export class Encoding {
  /** The characters beyond ASCII that it has; undefined if it takes any. */
  readonly #repertoire: string | undefined

  constructor(readonly name: string) {
    this.#repertoire = REPERTOIRES[name]
  }

  has(character: string): boolean {
    return this.#repertoire?.includes(character) ?? this.name === 'UTF8'
  }

  /** A parameter's value that the database will take. */
  storable(value: unknown): unknown {
    if (this.#repertoire === undefined) return value
    if (Array.isArray(value)) return value.map(item => this.storable(item))
    return typeof value === 'string'
      ? value.replace(/\P{ASCII}/gu, letter => (this.has(letter) ? letter : NOWHERE))
      : value
  }

  readonly beyondAscii = (text: string): string =>
    this.name === 'UTF8' ? beyondAscii(text) : `${text} COLLATE "C" ~ '[^[:ascii:]]'`

  readonly fold = (text: string): string => {
    if (this.name === 'UTF8') return foldSql(text)
    const changed = [...(this.#repertoire ?? '')].filter(letter => fold(letter) !== letter)
    return changed.reduce(
      (sql, letter) => `replace(${sql}, ${literal(letter)}, ${literal(String(this.storable(fold(letter))))})`,
      text,
    )
  }
}
