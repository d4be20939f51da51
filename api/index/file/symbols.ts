// Terms for punctuation and symbols, for queries that have little else. Files hold them, so a change takes a new format.
import type { Zone } from '../../text/document.ts'
import { termOf } from './format.ts'

/** Each is a number: the symbol's code, and below that the code of an ASCII character beside it. */
export interface Symbols {
  alone: number[]
  /** Most docs have an `h` and a `?`, and few have `h?` or `??`. */
  pairs: number[]
}

const SYMBOL = /[\p{P}\p{S}]/gu
const LETTER_CODES = new Set(Array.from('abcdefghijklmnopqrstuvwxyz0123456789', letter => letter.charCodeAt(0)))
const VISIBLE_CODES = { first: '!'.charCodeAt(0), last: '~'.charCodeAt(0) }
const PER_SYMBOL = 256
const AFTER = 128

/** Of a text in lower case. */
export function symbolsOf(text: string): Symbols {
  const [alone, pairs] = [new Set<number>(), new Set<number>()]
  while (SYMBOL.test(text)) {
    const at = SYMBOL.lastIndex - 1
    const symbol = text.charCodeAt(at) * PER_SYMBOL
    alone.add(symbol)
    if (LETTER_CODES.has(text.charCodeAt(at - 1))) pairs.add(symbol + text.charCodeAt(at - 1))
    // Two symbols in a row need only one term, which is the first one's.
    const next = text.charCodeAt(at + 1)
    if (next >= VISIBLE_CODES.first && next <= VISIBLE_CODES.last) pairs.add(symbol + AFTER + next)
  }
  return { alone: [...alone], pairs: [...pairs] }
}

export function symbolTerm(zone: Zone, symbol: number): string {
  return `s${termOf(zone, String(symbol))}`
}
