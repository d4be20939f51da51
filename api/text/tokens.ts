// Where words start and end. Text is split in this one way for matching, stems, corrections and the index.
import { isAscii, JOINING, LAST_ASCII } from './fold.ts'
import { lazyPattern } from './lazy-pattern.ts'

/** Scripts that put no spaces between words. Each of their characters is a token. */
const UNSPACED = String.raw`[[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}ー]--\p{M}]`
/** Symbols that fold to letters, such as ™, and invisible characters, which fold to nothing. */
const FOLDS_INTO_WORD = String.raw`[\p{Changes_When_NFKC_Casefolded}--[\p{P}\p{Z}\p{Sm}\p{Sk}]]`
export const IN_WORD = String.raw`[[\p{L}\p{N}\p{M}${FOLDS_INTO_WORD}]--${UNSPACED}]`

const TOKEN = lazyPattern(`${UNSPACED}${JOINING}*|${IN_WORD}+`, 'gv')
const ASCII_TOKEN = /[a-z0-9]+/gi
const PLAIN_TOKEN = /^[a-z0-9]+$/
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

export function isUnspacedWord(text: string): boolean {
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

/** A piece of a query that lies within one token of any text that matches. */
export interface Fragment {
  text: string
  /** Whether a word of that text must start with it, and end with it. */
  isStart: boolean
  isEnd: boolean
}

/** The fragments of a text that is looked for, in order. Its own two ends may be inside words unless it is said otherwise. */
export function fragmentsOf(sought: string, isStart = false, isEnd = false): Fragment[] {
  if (PLAIN_TOKEN.test(sought)) return [{ text: sought, isStart, isEnd }]
  // A mark at the very start belongs to whichever character stands before it in the text, and so goes by itself.
  const text = sought.replace(LEADING_MARKS, '')
  const fragments = [...text.matchAll(isAscii(text) ? ASCII_TOKEN : TOKEN())].map(({ 0: token, index }) => ({
    text: token,
    isStart: index > 0 || (isStart && text === sought),
    isEnd: index + token.length < text.length || isEnd,
  }))
  const [mark = ''] = text === sought ? '' : sought
  return mark ? [{ text: mark, isStart, isEnd: false }, ...fragments] : fragments
}

export function startsWithMark(text: string): boolean {
  return LEADING_MARKS.test(text)
}

/** The same for folded text. Folding can move a mark to the unspaced character before it, so those go by themselves. */
export function foldedFragmentsOf({ text, isStart, isEnd }: Fragment): Fragment[] {
  return fragmentsOf(text, isStart, isEnd).map(fragment => {
    const [character] = isUnspaced(fragment.text) ? fragment.text : ''
    return character ? { text: character, isStart: false, isEnd: false } : fragment
  })
}
