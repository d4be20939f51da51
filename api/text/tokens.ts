// Where words start and end. Text is split in this one way for matching, stems, corrections and the index.
import { isAscii, JOINING, LAST_ASCII } from './fold.ts'
import { lazyPattern } from './regexps.ts'

/** Scripts that put no spaces between words. Each of their characters is a token. */
const UNSPACED = String.raw`[[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}ー]--\p{M}]`
/** Symbols that fold to letters, such as ™, and invisible characters, which fold to nothing. */
const FOLDS_INTO_WORD = String.raw`[\p{Changes_When_NFKC_Casefolded}--[\p{P}\p{Z}\p{Sm}\p{Sk}]]`
export const IN_WORD = String.raw`[[\p{L}\p{N}\p{M}${FOLDS_INTO_WORD}]--${UNSPACED}]`

const TOKEN = lazyPattern(`${UNSPACED}${JOINING}*|${IN_WORD}+`, 'gv')
const TOKEN_HERE = lazyPattern(`${UNSPACED}${JOINING}*|${IN_WORD}+`, 'vy')
const ASCII_TOKEN = /[a-z0-9]+/gi
const INSIDE_WORD = lazyPattern(`(?<=${IN_WORD})${IN_WORD}`, 'vy')
const INSIDE_ASCII_WORD = /^[a-z0-9]{2}$/i
const STARTS_UNSPACED = lazyPattern(`^${UNSPACED}`, 'v')
/** A longer run is cut, since segmenting takes more than linear time. */
const UNSPACED_RUN = lazyPattern(`(?:${UNSPACED}${JOINING}{0,4}){2,100}`, 'gv')
const LEADING_MARKS = new RegExp(`^${JOINING}+`, 'u')

/** A longer token, such as encoded data, is no word: it is neither stemmed nor offered as a correction. */
export const LONGEST_WORD = 100

export function tokensOf(text: string): string[] {
  return text.match(isAscii(text) ? ASCII_TOKEN : TOKEN()) ?? []
}

const segmenter = new Intl.Segmenter('en', { granularity: 'word' })

/** The words of a text in which no space need part them, by a dictionary. */
export function segmentsOf(text: string): string[] {
  return Array.from(segmenter.segment(text), ({ segment }) => segment)
}

/** The words of several characters in a text's unspaced runs. */
export function unspacedWordsOf(text: string): string[] {
  const runs = isAscii(text) ? [] : (text.match(UNSPACED_RUN()) ?? [])
  return runs.flatMap(segmentsOf).filter(isUnspacedWord)
}

function isUnspacedWord(text: string): boolean {
  return isUnspaced(text) && tokensOf(text).length > 1
}

export function isUnspaced(token: string): boolean {
  return token.charCodeAt(0) > LAST_ASCII && STARTS_UNSPACED().test(token)
}

/** Whether the place before `text[at]` is not inside a word. */
export function isBoundary(text: string, at: number): boolean {
  if (at === 0 || at >= text.length) return true
  const around = text.slice(at - 1, at + 1)
  if (isAscii(around)) return !INSIDE_ASCII_WORD.test(around)
  INSIDE_WORD().lastIndex = at
  return !INSIDE_WORD().test(text)
}

/** Where the token ends that starts at `start`, or `start` if none does. */
export function endOfToken(text: string, start: number): number {
  const pattern = TOKEN_HERE()
  pattern.lastIndex = start
  return pattern.test(text) ? pattern.lastIndex : start
}

/** A text that is looked for, and whether a word must start with it, and end with it. */
export interface Fragment {
  text: string
  isStart: boolean
  isEnd: boolean
}

/** The marks that a text starts with. In a longer text they would belong to the character before them. */
export function leadingMarks(text: string): string {
  return LEADING_MARKS.exec(text)?.[0] ?? ''
}
