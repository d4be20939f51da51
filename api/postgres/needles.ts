import { isAscii } from '../text/fold.ts'
import { withPlainTypesetting } from '../text/literal.ts'
import type { Call } from './call.ts'
import type { Database } from './database.ts'
import type { Encoding } from './encoding.ts'

/** A query as one database spells it. */
export interface Needle {
  /** In the database's lower case. */
  text: string
  /** It is ASCII, and the database is UTF-8 and gives ASCII letters their usual lower case, unlike a Turkish one. */
  ascii: boolean
  encoding: Encoding
}

const LOWER = `SELECT lower($1::text) AS text, getdatabaseencoding() = 'UTF8' AND lower('I') = 'i' AS plain`

/** Asks a database once for all its tables, and not at all where the answer is known. */
export class Needles {
  readonly #asked = new WeakMap<object, Promise<Needle>>()
  #plain = false

  constructor(private readonly database: Database) {}

  of(query: { text: string }, call: Call): Promise<Needle> {
    const needle = this.#asked.get(query) ?? this.#lower(withPlainTypesetting(query.text), call)
    this.#asked.set(query, needle)
    return needle
  }

  async #lower(text: string, call: Call): Promise<Needle> {
    const { encoding } = this.database
    if (this.#plain && isAscii(text)) return { text: text.toLowerCase(), ascii: true, encoding }
    const statement = { name: 'lower', text: LOWER, values: [text] }
    const [row] = await this.database.read<{ text: string; plain: boolean }>(statement, call)
    this.#plain = row?.plain ?? false
    return { text: row?.text ?? text, ascii: this.#plain && isAscii(row?.text ?? text), encoding }
  }
}
