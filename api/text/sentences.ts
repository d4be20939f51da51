// For a query of which no row has every word: the rows that have its most telling ones.
import { ROLES } from './fields.ts'
import { ruleOf, type Tier } from './match.ts'
import { allWords, narrowedTo, type ParsedQuery } from './query.ts'
import type { Vocabulary } from './vocabulary.ts'
import type { Word } from './words.ts'

/** Each further word doubles the combinations that are looked for. */
const MOST_WORDS = 4

/** Undefined if too few of the words are anywhere, as with nonsense. */
export function sentenceTiers({ words, telling, without }: ParsedQuery, vocabulary: Vocabulary): Tier[] | undefined {
  // Whoever quotes means every word.
  if (words.length < 2 || telling.length === 0 || words.some(({ place }) => place === 'phrase')) return undefined
  const distinct = [...new Map(narrowedTo('start', telling).map(word => [word.text, word])).values()]
  const least = Math.min(distinct.length === 1 ? 1 : Math.max(Math.ceil(distinct.length / 3), 2), MOST_WORDS - 1)
  const weights = new Map(distinct.map(word => [word, weightOf(word, vocabulary)]))
  const weight = (some: Word[]): number => some.reduce((sum, word) => sum + (weights.get(word) ?? 0), 0)
  const rarest = distinct
    .filter(word => weight([word]) > 0)
    .sort((a, b) => weight([b]) - weight([a]))
    .slice(0, MOST_WORDS)

  const combinations = combinationsOf(rarest)
    .filter(some => some.length >= least)
    .sort((a, b) => b.length - a.length || weight(b) - weight(a))
  if (combinations.length === 0) return undefined
  return combinations.flatMap((some, place) => [
    { rank: 2 * place + 1, ...ruleOf(allWords({ words: some, without }), ['title'], ROLES) },
    { rank: 2 * place + 2, ...ruleOf(allWords({ words: some, without }), ROLES) },
  ])
}

/** The rarer the higher, and 0 for a word that no row has. */
function weightOf(word: Word, vocabulary: Vocabulary): number {
  const count = vocabulary.timesOf(word)
  return count > 0 ? Math.log(1 + vocabulary.total / count) : 0
}

function combinationsOf([first, ...rest]: Word[]): Word[][] {
  return first ? combinationsOf(rest).flatMap(others => [[first, ...others], others]) : [[]]
}
