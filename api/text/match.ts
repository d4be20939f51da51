// The one place that decides whether a row matches, and how well. SQL and the index only narrow the rows down.
import type { Highlight } from '../contract/answers.ts'
import { fold } from './fold.ts'
import { findMatches, foldCase, occurrences } from './literal.ts'
import type { Fragment } from './tokens.ts'
import { asFragment, contains, FoldedText, type Word } from './words.ts'

export type Match =
  | { by: 'literal'; text: string }
  /** Every word is in the row, in any order and field. */
  | { by: 'words'; words: Word[] }

/** A row's searched text, in lower case and without its secrets. */
export interface Document {
  title: string
  body: string
  /** Tags and the like. */
  meta: string
  /** JSON with its escapes, where it has any. Only `literal` matches this too. */
  printed: string
}

export type Zone = keyof Document
export const ZONES: Zone[] = ['title', 'body', 'meta', 'printed']

/** Stands between the fields of a zone. No query holds it, so no match runs from one field into the next. */
export const BETWEEN_FIELDS = '\0'

/** Which of a row's texts are searched: the title, that and the body, or its tags and the like too. */
export type Coverage = 'names' | 'content' | 'full'

/** Lower is better. A row that has all of a query's words in its title has the first. */
export const RANK = { equalsTitle: 0, startsTitleWord: 1, inTitle: 2, elsewhere: 3 }

const ENDS_IN_LETTER_OR_DIGIT = /[\p{Alphabetic}\p{Nd}]$/u
const STRETCH = 20_000
const STRETCH_OVERLAP = 2000

/** The zones beside the title that a match looks in. */
export function otherZones(by: Match['by'], coverage: Coverage = 'full'): Zone[] {
  if (coverage === 'names') return []
  const zones: Zone[] = coverage === 'full' ? ['body', 'meta'] : ['body']
  return by === 'literal' ? [...zones, 'printed'] : zones
}

/** Gives a document's rank, or undefined if it does not match. */
export function matcher(match: Match, coverage?: Coverage): (document: Document) => number | undefined {
  const zones = otherZones(match.by, coverage)
  if (match.by === 'literal') {
    const needle = foldCase(match.text)
    return document =>
      titleRank(document.title, needle) ??
      (zones.some(zone => document[zone].includes(needle)) ? RANK.elsewhere : undefined)
  }
  return document => {
    let missing = wordsNotIn(document.title, match.words)
    if (missing.length === 0) return RANK.equalsTitle
    for (const zone of zones) missing = wordsNotIn(document[zone], missing)
    return missing.length === 0 ? RANK.elsewhere : undefined
  }
}

/** Which of several matches a message has first, and whether that is a literal one on word boundaries. */
export interface MessageMatch {
  which: number
  isExact: boolean
}

/** For a message's text in lower case. */
export function messageMatcher(matches: Match[]): (text: string) => MessageMatch | undefined {
  const tests = matches.map(match => ({ rankOf: matcher(match, 'names'), exact: exactly(match) }))
  return title => {
    const which = tests.findIndex(({ rankOf }) => rankOf({ title, body: '', meta: '', printed: '' }) !== undefined)
    const exact = tests[which]?.exact
    return which < 0 ? undefined : { which, isExact: exact !== undefined && contains(title, exact) }
  }
}

/** A literal match on word boundaries. */
export function exactly(match: Match): Fragment | undefined {
  return match.by === 'literal' ? { text: foldCase(match.text), isStart: true, isEnd: true } : undefined
}

/** For `literal`, with both in lower case. Its order is the spec's, in which a word starts after anything but a letter or digit. */
export function titleRank(title: string, needle: string): number | undefined {
  if (!title.includes(needle)) return undefined
  if (title === needle) return RANK.equalsTitle
  for (const at of occurrences(title, needle)) {
    if (!ENDS_IN_LETTER_OR_DIGIT.test(title.slice(Math.max(at - 2, 0), at))) return RANK.startsTitleWord
  }
  return RANK.inTitle
}

/** `text` is in lower case. */
export function wordsNotIn(text: string, words: Word[]): Word[] {
  if (text === '' || words.length === 0) return words
  const folded = fold(text)
  return words.filter(word => !contains(word.place === 'phrase' ? text : folded, asFragment(word)))
}

export function highlightsIn(text: string, match: Match): Highlight[] {
  return match.by === 'literal' ? findMatches(text, match.text) : new FoldedText(text).findAll(match.words)
}

/** A long text is read a stretch at a time, and no further than its first match. */
export function firstHighlight(text: string, match: Match): Highlight | undefined {
  for (let start = 0; start < text.length; start += STRETCH) {
    // A stretch reaches into its neighbours, so that no word or match is judged by its cut end.
    const from = Math.max(start - STRETCH_OVERLAP, 0)
    const found = highlightsIn(text.slice(from, start + STRETCH + STRETCH_OVERLAP), match).find(
      ([at]) => from + at >= start,
    )
    if (found && from + found[0] < start + STRETCH) return [from + found[0], from + found[1]]
  }
  return undefined
}
