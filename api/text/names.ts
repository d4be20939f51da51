// When a title or a field is the query itself, but for its case, accents and punctuation.
import { fold, isAscii } from './fold.ts'
import { inLatinLetters, LEAST_DIGITS, solidOf, withSymbolNames } from './respellings.ts'
import { tokensOf } from './tokens.ts'

/** A longer text is nobody's name, code or address. */
export const LONGEST_NAME = 120

/** The same for texts in lower case that are one name. It is the same for some that are not, so their words are matched too. */
export function nameKey(text: string, inAnyOrder = false): string {
  if (text.length > LONGEST_NAME) return ''
  // So that `sad` is `сад`, `and` is `&`, and `mueller` is `müller`.
  const tokens = tokensOf(
    fold(withSymbolNames(isAscii(text) ? text : text.replace(/[\p{L}\p{M}]+/gu, word => inLatinLetters(word) ?? word))),
  )
    .filter((token, _, all) => token !== 'and' || all.length === 1)
    .map(token => token.replace(/([aou])[ae]+/g, '$1'))
  const key = (inAnyOrder ? tokens.sort() : tokens).join('')
  // So that a phone number's prefix does not count.
  return /^\d+$/.test(key) ? tokensOf(fold(text)).join('').slice(-LEAST_DIGITS.number) : key
}

/** The same for names with one key, whatever the order of their words. It is 0 for a text that is no name. */
export function nameHash(text: string): number {
  const key = nameKey(text)
  let hash = 0
  for (let at = 0; at < key.length; at++) hash = (hash + Math.imul(key.charCodeAt(at) ** 3, 0x9e3779b1)) >>> 0
  return hash
}

/** What a row's id is compared by. */
export function idKey(id: string): string {
  return solidOf(id)
}

/** The id that a query may be, if any. `#4417` is one, and `44.17` and `-4417` are not. */
export function idKeyOfQuery(text: string): string | undefined {
  const key = solidOf(text)
  if (key === '' || key.length > LONGEST_NAME) return undefined
  const isPlainNumber = /^[#№]?\s*\d+[.,]?$/.test(fold(text.replace('№', '#')))
  const isGrouped = key.length >= LEAST_DIGITS.compound && /^#?\d+([- /]\d+)+$/.test(fold(text))
  return /\D/.test(key) || isPlainNumber || isGrouped ? key : undefined
}
