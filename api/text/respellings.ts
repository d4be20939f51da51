// Stretches of a text that people also type in another way: `Wi-Fi` as `wifi`, `(202) 555-0143` as `2025550143`,
// `Müller` as `mueller`, `C#` as `csharp`, `Сад` as `sad`. They count as further words of the text, in the index too.
import anyAscii from 'any-ascii'
import type { Highlight } from '../contract/answers.ts'
import { fold, isAscii } from './fold.ts'
import { allMatches, lazyPattern } from './regexps.ts'
import { occurrences } from './literal.ts'
import { type Fragment, IN_WORD, tokensOf, unspacedWordsOf } from './tokens.ts'

export interface Respelling {
  kind: 'compound' | 'number' | 'digraph' | 'symbol' | 'latin'
  /** Folded. */
  text: string
  /** As it stands in the text, and where. */
  original: string
  at: number
}

/** What may stand between the parts of a compound, and between the groups of a long number. */
export const JOINERS = "-‐‑–－'’._/@"
export const NUMBER_JOINERS = '-‐‑–－./() \u00A0\u202F'
/** With fewer digits, `1-5` would be 15, and `12 345` any two numbers. */
export const LEAST_DIGITS = { compound: 5, number: 7 }
const LONGEST = 48

const DIGRAPHS: Record<string, string> = { ä: 'ae', ö: 'oe', ü: 'ue', ø: 'oe', å: 'aa' }
const HAS_DIGRAPH = /[äöüøå]|\u0308|\u030A/
/** Fewer letters would be the start of too many words. */
export const LEAST_LATIN = 3
const GREEK_OR_CYRILLIC = /[\u0370-\u052F\u1F00-\u1FFF]/
const TWO_SUCH_LETTERS = new RegExp(`${GREEK_OR_CYRILLIC.source}{2}`, 'g')
const SYMBOLS = /(?<![a-z\d])[a-z](?:\+\+|#)(?![a-z\d#+])/g
const DIGRAPH_LETTER = new RegExp(HAS_DIGRAPH, 'g')
const JOINED = new RegExp(`[${JOINERS}]\\S`, 'g')
const GROUPED = new RegExp(`\\p{Nd}[${NUMBER_JOINERS}]{1,3}\\p{Nd}`, 'u')
const SYMBOL_NAME = /^[a-z](?:plusplus|sharp)$/
const ENDS_DIGRAPH = /[aou]e|aa/
const SOLID = new RegExp(`^[\\p{L}\\p{N}\\p{M}]{2,${LONGEST}}$`, 'u')
/** The joiners as they are folded, and how many may stand together. */
const GAPS = { afterLetter: { signs: "-'._/@", most: 1 }, afterDigit: { signs: "-'._/@() ", most: 3 } }
const WORD = lazyPattern(`${IN_WORD}+`, 'gv')
const PATTERNS = { ascii: patternsFor('[a-z\\d]', '\\d', 'g'), any: patternsFor(IN_WORD, '\\p{Nd}', 'gv') }

function patternsFor(letter: string, digit: string, flags: string): Record<'compound' | 'number', () => RegExp> {
  const oneOf = (characters: string): string => `[${characters.replace(/[-./()]/g, '\\$&')}]`
  // A point between two digits is a decimal one.
  const joiner = `(?!(?<=${digit})\\.${digit})${oneOf(JOINERS)}`
  const [part, group] = [`${letter}{1,${LONGEST}}(?!${letter})`, `${digit}{1,15}(?!${digit})`]
  return {
    compound: lazyPattern(`(?<!${letter})${part}(?:${joiner}${part}){1,12}`, flags),
    number: lazyPattern(
      `(?:\\((?=${group}\\)))?(?<!${digit})${group}(?:${oneOf(NUMBER_JOINERS)}{1,3}${group}){1,7}`,
      flags,
    ),
  }
}

/** Of a text in lower case. */
export function respellingsOf(text: string): Respelling[] {
  const found: Respelling[] = []
  const add = (
    kind: Respelling['kind'],
    pattern: RegExp,
    respell: (original: string) => string | undefined,
    [start, end]: Highlight = [0, text.length],
  ): void => {
    for (const { 0: original, index } of allMatches(pattern, text.slice(start, end))) {
      const respelt = respell(original)
      if (respelt && respelt.length <= LONGEST) found.push({ kind, text: respelt, original, at: start + index })
    }
  }
  const unlessShortNumber = (solid: string, leastDigits: number): string | undefined =>
    solid.length >= leastDigits || /\D/.test(solid) ? solid : undefined

  const { compound, number } = isAscii(text) ? PATTERNS.ascii : PATTERNS.any
  for (const stretch of stretchesWith(JOINED, text)) {
    add('compound', compound(), original => unlessShortNumber(solidOf(original), LEAST_DIGITS.compound), stretch)
  }
  if (GROUPED.test(text)) add('number', number(), original => unlessShortNumber(solidOf(original), LEAST_DIGITS.number))
  if (text.includes('++') || text.includes('#')) add('symbol', SYMBOLS, withSymbolNames)
  for (const stretch of stretchesWith(DIGRAPH_LETTER, text))
    add('digraph', WORD(), word => solidOf(withDigraphs(word) ?? ''), stretch)
  if (!isAscii(text))
    for (const stretch of stretchesWith(TWO_SUCH_LETTERS, text)) add('latin', WORD(), inLatinLetters, stretch)
  return found
}

/** From space to space around each place of the mark, so that the slow patterns see little of a text. */
function* stretchesWith(mark: RegExp, text: string): Generator<Highlight> {
  for (let end = 0; ;) {
    mark.lastIndex = end
    const at = mark.exec(text)?.index
    if (at === undefined) return
    const space = text.indexOf(' ', at)
    end = space < 0 ? text.length : space
    yield [text.lastIndexOf(' ', at) + 1, end]
  }
}

/** A quick test, since few texts have a word only in a respelling. `folded` is `lowered`, folded. */
export function mayHaveRespelt(lowered: string, folded: string, sought: string): boolean {
  if (!SOLID.test(sought)) return false
  if (SYMBOL_NAME.test(sought) && /[+#]/.test(lowered)) return true
  if (ENDS_DIGRAPH.test(sought) && HAS_DIGRAPH.test(lowered)) return true
  if (isAscii(sought) && lowered.search(TWO_SUCH_LETTERS) >= 0) return true
  const first = sought.charAt(0)
  for (let at = folded.indexOf(first); at >= 0; at = folded.indexOf(first, at + 1))
    if (standsApart(folded, at, sought)) return true
  return false
}

/** Whether the word starts there with joiners between its letters. To make a pattern for each word would take longer. */
function standsApart(folded: string, start: number, sought: string): boolean {
  let at = start + 1
  for (let place = 1; place < sought.length; place++, at++) {
    if (folded[at] === sought[place]) continue
    const before = sought.charAt(place - 1)
    const { signs, most } = before >= '0' && before <= '9' ? GAPS.afterDigit : GAPS.afterLetter
    for (const end = Math.min(at + most, folded.length); at < end && signs.includes(folded.charAt(at));) at++
    if (folded[at] !== sought[place]) return false
  }
  return at - start > sought.length
}

/** The words that a text in lower case has beside its tokens. */
export function furtherWordsOf(text: string): string[] {
  // `555-0143` is both a compound and a number.
  const distinct = new Map(respellingsOf(text).map(({ text: respelt, at }) => [`${at} ${respelt}`, respelt]))
  return [...distinct.values(), ...unspacedWordsOf(text)]
}

export function allWordsOf(text: string): string[] {
  return tokensOf(text).concat(furtherWordsOf(text))
}

/** Folded, and without all but its letters and digits. */
export function solidOf(text: string): string {
  return tokensOf(fold(text)).join('')
}

export function withSymbolNames(text: string): string {
  return text.replace(SYMBOLS, name => name.replace('#', 'sharp').replaceAll('+', 'plus'))
}

/** Folded. Undefined if the word, in lower case, has no letter that is written so. */
export function withDigraphs(word: string): string | undefined {
  if (word.length > LONGEST || !HAS_DIGRAPH.test(word)) return undefined
  const respelt = fold(word.normalize('NFC').replace(/[äöüøå]/g, letter => DIGRAPHS[letter] ?? letter))
  return respelt === fold(word) ? undefined : respelt
}

/** Folded. Undefined unless the word, in lower case, is Greek or Cyrillic. */
export function inLatinLetters(word: string): string | undefined {
  if (word.length > LONGEST || !GREEK_OR_CYRILLIC.test(word)) return undefined
  // The library goes letter by letter, and would make `oy` of this pair.
  return anyAscii(word.normalize('NFC').replace(/[οό][υύ]/g, 'ou'))
    .toLowerCase()
    .replace(/[^a-z\d]/g, '')
}

/** Where in the text a respelling has the fragment: the whole parts that it lies in. */
export function placeIn({ kind, text, original, at }: Respelling, sought: Fragment): Highlight | undefined {
  if (!text.includes(sought.text) || ((sought.isEnd || kind === 'symbol') && text !== sought.text)) return undefined
  if (kind === 'latin') {
    const isItsStart = text.startsWith(sought.text) && sought.text.length >= Math.min(LEAST_LATIN, text.length)
    return isItsStart ? [at, at + original.length] : undefined
  }
  const parts = partsOf(original)
  for (const start of occurrences(text, sought.text)) {
    if (start > 0 && sought.isStart) break
    if (kind === 'symbol' || kind === 'digraph') {
      // Not from the middle of a digraph.
      if (start === 0 || !/^[ae]/.test(sought.text)) return [at, at + original.length]
      continue
    }
    const covered = parts.filter(({ from, to }) => to > start && from < start + sought.text.length)
    const [first, last] = [covered[0], covered.at(-1)]
    // `ear` is not in `one-arm`, but a phone number is in one with a prefix.
    const isPlaced = first?.from === start || (kind === 'number' && sought.text.length >= LEAST_DIGITS.number)
    const isLongEnough = /\D/.test(sought.text) || sought.text.length >= LEAST_DIGITS[kind]
    if (first && last && isPlaced && isLongEnough) {
      // From the very start, which may be an area code's bracket.
      return [at + (first.from > 0 || last === first ? first.place[0] : 0), at + last.place[1]]
    }
  }
  return undefined
}

/** Each part's place in the original, and its range in the respelling. */
function partsOf(original: string): { place: Highlight; from: number; to: number }[] {
  let to = 0
  return allMatches(WORD(), original).map(({ 0: part, index }) => {
    const from = to
    to += solidOf(part).length
    return { place: [index, index + part.length], from, to }
  })
}
