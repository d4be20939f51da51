// For a query of which no row has every word: the rows that have its most telling ones.
import { type FieldRole, ROLES } from './fields.ts'
import { ruleOf, type Tier } from './match.ts'
import { allWords, narrowedTo, type ParsedQuery } from './query.ts'
import type { Vocabulary } from './vocabulary.ts'
import type { Word } from './words.ts'

/** Each further word doubles the combinations that are looked for. */
const MOST_WORDS = 4
const SHORTEST_LONE_WORD = 3
const RARE_TIMES = 30

/** Undefined if too few of the words are anywhere, as with nonsense. */
export function sentenceTiers({ words, telling, without }: ParsedQuery, vocabulary: Vocabulary): Tier[] | undefined {
  // Whoever quotes means every word.
  if (words.length < 2 || telling.length === 0 || words.some(({ place }) => place === 'phrase')) return undefined
  const distinct = [...new Map(narrowedTo('start', telling).map(word => [word.text, word])).values()]
  const least = Math.min(distinct.length <= 2 ? 1 : Math.max(Math.ceil(distinct.length / 3), 2), MOST_WORDS - 1)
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
  return combinations
    .flatMap((some, place) => {
      const tier = (rank: number, own: Word[], roles: FieldRole[]): Tier => ({
        rank,
        ...ruleOf(allWords({ words: own, without }), roles, ROLES),
      })
      const [only] = some
      if (!only || some.length > 1 || distinct.length === 1)
        return [tier(2 * place + 1, some, ['title']), tier(2 * place + 2, some, ROLES)]
      // One word of two says little, unless it stands whole and is a record's name or is rare.
      const whole = narrowedTo('whole', some)
      if (only.text.length < SHORTEST_LONE_WORD) return []
      const inName = { ...tier(2 * place + 1, whole, ['title']), isForNames: true }
      return [
        inName,
        ...(vocabulary.timesOf(only) <= RARE_TIMES ? [tier(2 * (place + combinations.length), whole, ROLES)] : []),
      ]
    })
    .sort((a, b) => a.rank - b.rank)
}

/** The rarer the higher, and 0 for a word that no row has. */
function weightOf(word: Word, vocabulary: Vocabulary): number {
  const count = vocabulary.timesOf(word)
  return count > 0 ? Math.log(1 + vocabulary.total / count) : 0
}

function combinationsOf([first, ...rest]: Word[]): Word[][] {
  const others = first ? combinationsOf(rest) : []
  return first ? [...others.map(own => [first, ...own]), ...others] : [[]]
}
