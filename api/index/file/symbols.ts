// Terms for punctuation and symbols, for queries that have little else. Files hold them, so a change takes a new format.
import type { Zone } from '../../text/document.ts'
import { termOf } from './format.ts'

/** Each is a number: the symbol's code, and below that the code of a letter or digit beside it. */
export interface Symbols {
  alone: number[]
  /** Most docs have an `h` and a `?`, and few have `h?`. */
  pairs: number[]
}

const SYMBOL = /[\p{P}\p{S}]/gu
const LETTER_CODES = new Set(Array.from('abcdefghijklmnopqrstuvwxyz0123456789', letter => letter.charCodeAt(0)))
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
    if (LETTER_CODES.has(text.charCodeAt(at + 1))) pairs.add(symbol + AFTER + text.charCodeAt(at + 1))
  }
  return { alone: [...alone], pairs: [...pairs] }
}

export function symbolTerm(zone: Zone, symbol: number): string {
  return `s${termOf(zone, String(symbol))}`
}
