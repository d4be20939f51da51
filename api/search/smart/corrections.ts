import type { Lexicon } from '../../text/lexicon.ts'
import type { QueryWord } from './query-words.ts'
import { typoCost } from './typo-cost.ts'

/** Another reading of the query. */
export interface Correction {
  /** For each word, what stands in for it; undefined where it stays. */
  replacements: (string | undefined)[]
  /** How likely it is beside the best reading, from 0 to 1. */
  odds: number
}

/** Scores are logarithms of likelihood. */
interface Reading {
  replacements: (string | undefined)[]
  score: number
}

/** A score gains this much for each factor of e in a word's count, and loses this much for each edit. */
const PER_LOG_COUNT = 0.7
const PER_EDIT = 5
/** Readings that score this much below the best are not tried. */
const SPREAD = 4.8
/** Below this, nonsense would be taken for a rare word. */
const LEAST_SCORE = -10
const MISSING_SPACE_COST = 0.9
const COMPLETION_COST = 1
const MOST_CORRECTIONS = 5
const MOST_WORDS = 8
/** A buried word is this short, and its letters occur this often, and so many times as often as the word. */
const BURIED = { letters: 5, times: 2000, ratio: 100 }

/** The likeliest first. None, if the query as it is typed is far likelier than any. */
export function correctionsOf(words: QueryWord[], lexicons: Lexicon[]): Correction[] {
  if (words.filter(word => word.correctable).length > MOST_WORDS) return []
  let readings: Reading[] = [{ replacements: [], score: 0 }]
  for (const { text, correctable } of words) {
    const choices = correctable ? choicesFor(text, lexicons) : new Map([[undefined, 0]])
    readings = readings
      .flatMap(({ replacements, score }) =>
        [...choices].map(([word, own]) => ({ replacements: [...replacements, word], score: score + own })),
      )
      .sort((a, b) => b.score - a.score)
      .slice(0, MOST_CORRECTIONS + 1)
  }
  const best = readings[0]?.score ?? 0
  return readings
    .filter(({ replacements, score }) => replacements.some(Boolean) && score > best - SPREAD)
    .filter(({ replacements }, place) => place === 0 || !replacements.some(word => word && isBuried(word, lexicons)))
    .slice(0, MOST_CORRECTIONS)
    .map(({ replacements, score }) => ({ replacements, odds: Math.exp(score - best) }))
}

/** Finding `ong` by itself means reading every row with `long` or `among`, which a long shot is not worth. */
function isBuried(word: string, lexicons: Lexicon[]): boolean {
  if (word.length > BURIED.letters) return false
  const inside = lexicons.reduce((sum, lexicon) => sum + lexicon.countInside(word), 0)
  return (
    inside > BURIED.times && inside > BURIED.ratio * lexicons.reduce((sum, lexicon) => sum + lexicon.count(word), 0)
  )
}

/** What may have been meant by one word, with each one's score. `undefined` is the word as it is. */
function choicesFor(typed: string, lexicons: Lexicon[]): Map<string | undefined, number> {
  const count = (word: string): number => lexicons.reduce((sum, lexicon) => sum + lexicon.count(word), 0)
  const completions = (start: string): string[] => lexicons.flatMap(lexicon => lexicon.completion(start)?.word ?? [])
  const total = lexicons.reduce((sum, lexicon) => sum + lexicon.total, 0)
  const choices = new Map<string | undefined, number>()
  const mostCost = Math.min(0.3 + 0.3 * typed.length, 3.3)
  const offer = (word: string | undefined, times: number, cost: number): void => {
    const score = PER_LOG_COUNT * Math.log(times) - PER_EDIT * cost
    if (cost <= mostCost && score > (choices.get(word) ?? LEAST_SCORE)) choices.set(word, score)
  }

  for (const [word, times] of nearWords(typed, lexicons)) offer(word, times, typoCost(typed, word))

  for (let at = 1; at < typed.length; at++) {
    const [head, tail] = [typed.slice(0, at), typed.slice(at)]
    // A space left out.
    if (tail.length > 1) offer(`${head} ${tail}`, (count(head) * count(tail)) / total, MISSING_SPACE_COST)
    // Two letters swapped in a word that is still being typed.
    const swapped = head.slice(0, -1) + tail[0] + head.at(-1) + tail.slice(1)
    if (typed.length > 4 && swapped !== typed && count(swapped) === 0) {
      for (const word of new Set(completions(swapped))) offer(word, count(word), COMPLETION_COST)
    }
  }
  // A word that starts so makes it no typo. With nothing else to offer it stays too: it may be in a new row.
  offer(undefined, Math.max(0, ...completions(typed).map(count)), 0)
  return choices.size > 0 ? choices : choices.set(undefined, 0)
}

function nearWords(typed: string, lexicons: Lexicon[]): Map<string, number> {
  const near = new Map<string, number>()
  // A swap counts as two edits here.
  const edits = typed.length < 5 ? 2 : typed.length < 9 ? 3 : 4
  for (const lexicon of lexicons) {
    // The first letter is seldom wrong, and then little else is.
    const others = lexicon.near(typed, '', 2, 1).filter(({ word }) => word[0] !== typed[0])
    for (const { word, count } of [...lexicon.near(typed, typed.charAt(0), edits, 2), ...others]) {
      if (word !== typed && word.length > 1) near.set(word, (near.get(word) ?? 0) + count)
    }
  }
  return near
}
