// The one place that decides whether a row matches, and how well. SQL and the index only narrow the rows down.
import type { Highlight } from '../contract/answers.ts'
import {
  asStored,
  type Coverage,
  coveredZones,
  type Document,
  EMPTY_DOCUMENT,
  type Zone,
  type ZoneTexts,
  zoneTextsOf,
} from './document.ts'
import { findMatches, foldCase, occurrences } from './literal.ts'
import type { Fragment } from './tokens.ts'
import { contains, FoldedText, type Form, type Word } from './words.ts'

export type Match =
  /** With `asStored`, markup is matched as it is stored, and not as a reader sees it. */
  | { by: 'literal'; text: string; asStored?: boolean }
  /** Every word is in the row, in any order and field, and none of `without`. */
  | { by: 'words'; words: Word[]; without?: Word[] }

export type WordsMatch = Extract<Match, { by: 'words' }>

/** Lower is better. A row that has all of a query's words in its title has the first. */
export const RANK = { equalsTitle: 0, startsTitleWord: 1, inTitle: 2, elsewhere: 3 }

const ENDS_IN_LETTER_OR_DIGIT = /[\p{Alphabetic}\p{Nd}]$/u
const STRETCH = 20_000
const STRETCH_OVERLAP = 2000

/** The zones beside the title that a match looks in. */
export function otherZones(by: Match['by'], coverage: Coverage = 'full'): Zone[] {
  const zones = coveredZones(coverage).filter(zone => zone !== 'title')
  return by === 'literal' && zones.length > 0 ? [...zones, 'printed'] : zones
}

/** Gives a document's rank, or undefined if it does not match. */
export function matcher(match: Match, coverage?: Coverage): (document: Document) => number | undefined {
  const zones = otherZones(match.by, coverage)
  if (match.by === 'literal') {
    const needle = foldCase(match.text)
    return shown => {
      const document = match.asStored ? asStored(shown) : shown
      const isElsewhere = (): boolean => zones.some(zone => document[zone].includes(needle))
      return titleRank(document.title, needle) ?? (isElsewhere() ? RANK.elsewhere : undefined)
    }
  }
  const all: Zone[] = ['title', ...zones]
  return document => {
    const texts = zoneTextsOf(document)
    if (!hasAll(texts, all, match.words) || hasAny(texts, all, match.without)) return undefined
    return hasAll(texts, ['title'], match.words) ? RANK.equalsTitle : RANK.elsewhere
  }
}

export function hasAll(texts: ZoneTexts, zones: Zone[], words: Word[]): boolean {
  return words.every(word => zones.some(zone => texts(zone).has(word)))
}

export function hasAny(texts: ZoneTexts, zones: Zone[], words: Word[] = []): boolean {
  return words.some(word => hasAll(texts, zones, [word]))
}

/** Without the forms that are for sources in other languages. */
export function inLanguage<Own extends Match>(match: Own, language: string): Own {
  if (match.by === 'literal') return match
  const isOwn = (form: Form): boolean => (form.language ?? language) === language
  if ([...match.words, ...(match.without ?? [])].every(({ forms = [] }) => forms.every(isOwn))) return match
  const own = (words: Word[]): Word[] => words.map(word => ({ ...word, forms: word.forms?.filter(isOwn) }))
  return { ...match, words: own(match.words), without: match.without && own(match.without) }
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
    const which = tests.findIndex(({ rankOf }) => rankOf({ ...EMPTY_DOCUMENT, title }) !== undefined)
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
