import { distance } from 'fastest-levenshtein'
import type { QueryWord } from './query-words.ts'
import { FoldedText } from './folded-text.ts'
import { narrowedTo, type ParsedQuery } from './query.ts'
import { solidOf } from './respellings.ts'
import { typoCost } from './typo-cost.ts'
import type { Vocabulary } from './vocabulary.ts'
import type { Word } from './words.ts'

/** What may have been meant by a query. */
export interface Correction {
  /** For each word of the query, what stands in for it; undefined where it stays. */
  replacements: (string | undefined)[]
  /** What to search for. */
  words: Word[]
  /** How likely it is beside the likeliest, from 0 to 1. */
  odds: number
}

/** Scores are logarithms of likelihood. */
interface Guess {
  replacements: Correction['replacements']
  score: number
}

/** A score gains this much for each factor of e in a word's count, and loses this much for each edit. */
const PER_LOG_COUNT = 0.8
const PER_EDIT = 5
/** A word that occurs no more often may well be a typo itself. */
const RARE = { times: 3, loss: 1 }
/** For a word in a row that has the query's other words. */
const NEIGHBOUR_GAIN = 5
/** For a word with just the letters that were typed. */
const SAME_LETTERS_GAIN = 1
/** A correction stands beside rows that match only if its word occurs so many times as often as the typed one. */
const FAR_COMMONER = 15
/** Guesses that score this much below the best are not tried. */
const SPREAD = 4.8
/** Below this, nonsense would be taken for a rare word. */
const LEAST_SCORE = -11.5
/** That is one slip of the likeliest kinds. */
const MOST_COST_OF_REAL_WORD = 0.95
/** It grows with the typed word's length, and with how common the other is. */
const MOST_COST_OF_SEVERAL_SLIPS = { base: 0.4, perLetter: 0.15, perLogCount: 0.15 }
const MISSING_SPACE_COST = 0.8
const COMPLETION_COST = 1
export const MOST_CORRECTIONS = 5
const MOST_WORDS = 8
/** What starts with so many letters is another form of the same word. */
const LONG_WORD = 7
/** A word of up to so many letters is mostly a part of others if its letters occur this often, and so many times as often as it does. */
const MOSTLY_A_PART = { letters: 5, times: 2000, ratio: 100 }

/** The likeliest first. None, if the query as it is typed is far likelier than any. `neighbours` are the words of rows that have the query's other words. */
export function correctionsOf(
  words: QueryWord[],
  vocabulary: Vocabulary,
  neighbours = new Set<string>(),
): Correction[] {
  if (words.filter(word => word.correctable).length > MOST_WORDS) return []
  const timesOf = ({ text }: QueryWord): number => vocabulary.completion(solidOf(text))?.count ?? 0
  // One slip is likelier than two: in `peaple chat`, nobody meant `that`.
  const hasUnknown = words.length > 1 && words.some(word => word.correctable === 'word' && timesOf(word) === 0)
  let guesses: Guess[] = [{ replacements: [], score: 0 }]
  for (const word of words) {
    const { text, correctable } = word
    const stays = !correctable || (hasUnknown && timesOf(word) > RARE.times)
    const choose: typeof choicesFor = correctable === 'address' ? addressChoices : choicesFor
    const choices = stays ? new Map([[undefined, 0]]) : choose(solidOf(text), vocabulary, neighbours, word.isRealWord)
    guesses = guesses
      .flatMap(({ replacements, score }) =>
        [...choices].map(([choice, own]) => ({ replacements: [...replacements, choice], score: score + own })),
      )
      .sort((a, b) => b.score - a.score || (a.replacements.join() < b.replacements.join() ? -1 : 1))
      // One more, since the query as it is typed may be among them.
      .slice(0, MOST_CORRECTIONS + 1)
  }
  const best = guesses[0]?.score ?? 0
  const isWorthTrying = ({ replacements }: Guess, place: number): boolean =>
    place === 0 || !replacements.some(word => word && isMostlyAPart(word, vocabulary))
  return guesses
    .filter(({ replacements, score }) => replacements.some(Boolean) && score > best - SPREAD)
    .filter(isWorthTrying)
    .slice(0, MOST_CORRECTIONS)
    .map(({ replacements, score }, place) => ({
      replacements,
      words: correctedWords(words, replacements, place === 0),
      odds: Math.exp(score - best),
    }))
}

/** Whether a correction is worth showing though a few rows match: `recomend` starts `recomendable`, and yet is a typo. */
export function isFarCommoner({ replacements }: Correction, words: QueryWord[], vocabulary: Vocabulary): boolean {
  return narrowedTo('start', words).every((typed, at) => {
    const meant = replacements[at]
    return meant === undefined || vocabulary.count(meant) > FAR_COMMONER * Math.max(vocabulary.timesOf(typed), 1)
  })
}

/** The corrected query, with the accents that its words have in `text`. */
export function spell({ words, without }: ParsedQuery, { replacements }: Correction, text: string): string {
  const folded = new FoldedText(text)
  return words
    .map(({ typed }, at) => {
      const word = replacements[at]
      const [place] = word ? folded.find({ text: word, place: 'start' }) : []
      return place ? text.slice(...place).toLowerCase() : (word ?? typed)
    })
    .concat(without.map(({ typed }) => `-${typed}`))
    .join(' ')
}

/** A replacement has to stand whole, unless it is long and of the likeliest correction. */
function correctedWords(words: QueryWord[], replacements: Guess['replacements'], isLikeliest: boolean): Word[] {
  return words.map(({ text, place, correctable }, at) => {
    const word = replacements[at]
    if (!word) return { text, place: place === 'phrase' ? place : 'start' }
    return { text: word, place: isLikeliest && correctable === 'word' && word.length >= LONG_WORD ? 'start' : 'whole' }
  })
}

/** Such as `ong`, which is in `long` and `among`. By itself it is most likely a broken word, and no good second guess. */
function isMostlyAPart(word: string, vocabulary: Vocabulary): boolean {
  if (word.length > MOSTLY_A_PART.letters) return false
  const inside = vocabulary.countInside(word)
  return inside > MOSTLY_A_PART.times && inside > MOSTLY_A_PART.ratio * vocabulary.count(word)
}

/** What may have been meant by one word, with each one's score. `undefined` is the word as it is. */
function choicesFor(
  typed: string,
  vocabulary: Vocabulary,
  neighbours: Set<string>,
  isRealWord = false,
): Map<string | undefined, number> {
  const choices = new Map<string | undefined, number>()
  const mostCost = Math.min(0.3 + 0.35 * typed.length, 3.8)
  const lettersOf = (word: string): string => [...new Set(word)].sort().join('')
  const typedLetters = lettersOf(typed)
  const gainOf = (word: string, times: number): number =>
    (neighbours.has(word) ? NEIGHBOUR_GAIN : times <= RARE.times ? -RARE.loss : 0) +
    (lettersOf(word) === typedLetters ? SAME_LETTERS_GAIN : 0)
  const offer = (word: string | undefined, times: number, cost: number): void => {
    if (cost > mostCost || (word && !neighbours.has(word) && isFarFetched(typed, word, times, cost, isRealWord))) return
    // A word that is known is in all of the neighbours' rows.
    const gain = word === undefined ? (neighbours.size > 0 ? NEIGHBOUR_GAIN : 0) : gainOf(word, times)
    const score = PER_LOG_COUNT * Math.log(times) - PER_EDIT * cost + gain
    if (score > (choices.get(word) ?? LEAST_SCORE)) choices.set(word, score)
  }

  for (const [word, times] of nearWords(typed, vocabulary)) offer(word, times, typoCost(typed, word))

  for (let at = 1; at < typed.length; at++) {
    const [head, tail] = [typed.slice(0, at), typed.slice(at)]
    // A space left out.
    const heads = tail.length > 1 ? vocabulary.count(head) : 0
    if (heads > 0) offer(`${head} ${tail}`, (heads * vocabulary.count(tail)) / vocabulary.total, MISSING_SPACE_COST)
    // Two letters swapped in a word that is still being typed.
    const swapped = head.slice(0, -1) + tail[0] + head.at(-1) + tail.slice(1)
    const completion = typed.length > 4 && swapped !== typed ? vocabulary.completion(swapped) : undefined
    if (completion && vocabulary.count(swapped) === 0) offer(completion.word, completion.count, COMPLETION_COST)
  }
  // A word that starts so makes it no typo. With nothing else to offer it stays too: it may be in a new row.
  offer(undefined, vocabulary.completion(typed)?.count ?? 0, 0)
  return choices.size > 0 ? choices : choices.set(undefined, 0)
}

/** With no other word as evidence, `ladder` is not `later`, nor `Globex` `gloves`. */
function isFarFetched(typed: string, word: string, times: number, cost: number, isRealWord: boolean): boolean {
  if (isRealWord) return cost > MOST_COST_OF_REAL_WORD
  const { base, perLetter, perLogCount } = MOST_COST_OF_SEVERAL_SLIPS
  return (
    cost > base + perLetter * typed.length + perLogCount * Math.log(Math.max(times, 1)) && distance(typed, word) > 1
  )
}

/** An e-mail address may have one slip, and none in its digits. */
function addressChoices(typed: string, vocabulary: Vocabulary): Map<string | undefined, number> {
  const digitsOf = (text: string): string => text.replace(/\D/g, '')
  const swaps = Array.from(
    typed,
    (_, at) => typed.slice(0, at) + typed.charAt(at + 1) + typed[at] + typed.slice(at + 2),
  )
  const near = [...vocabulary.nearIdentifiers(typed).keys()].filter(
    other => digitsOf(other) === digitsOf(typed) && (distance(typed, other) <= 1 || swaps.includes(other)),
  )
  if (near.length === 0 || near.includes(typed)) return new Map([[undefined, 0]])
  return new Map(near.map(other => [other, -PER_EDIT * typoCost(typed, other)]))
}

function nearWords(typed: string, vocabulary: Vocabulary): [word: string, count: number][] {
  // A swap counts as two edits here.
  const edits = typed.length < 5 ? 2 : typed.length < 9 ? 3 : 4
  // The first letter is seldom wrong, and then little else is.
  const near = new Map([...vocabulary.near(typed, '', 2, 1), ...vocabulary.near(typed, typed.charAt(0), edits, 2)])
  return [...near].filter(([word]) => word !== typed && word.length > 1)
}
