// Slips that only the query's other words give away: `paris im may`, `nob jones`, `bobj ones`.
import { distance } from 'fastest-levenshtein'
import type { Correction } from '../text/corrections.ts'
import type { QueryWord } from '../text/query-words.ts'
import type { ParsedQuery } from '../text/query.ts'
import type { Vocabulary } from '../text/vocabulary.ts'
import { wordsOfRowsWith } from './neighbours.ts'
import type { Run } from './run.ts'

const MOST_WORDS = 5
/** A word of up to so many letters is one slip from many others. */
const SHORT = 3
const LETTERS = /^\p{L}+$/u

/** For a query that no row has. Each correction stands just so in a row, with its words side by side. */
export async function shortSlipsOf(run: Run, query: ParsedQuery, vocabulary: Vocabulary): Promise<Correction[]> {
  const { words } = query
  if (words.length < 2 || words.length > MOST_WORDS || words.some(({ place }) => place === 'phrase')) return []
  const typed = words.map(({ text }) => text)
  const meant = new Set<string>()
  const keepIfIn = (rows: string[][], texts: string[]): void => {
    // The last word may still be being typed.
    const phrase = ` ${texts.join(' ')}${texts.at(-1) === typed.at(-1) ? '' : ' '}`
    if (rows.some(row => ` ${row.join(' ')} `.includes(phrase))) meant.add(texts.join(' '))
  }
  for (const [at, word] of words.entries()) {
    const others = words.filter(other => other !== word)
    if (LETTERS.test(word.text) && word.text.length <= SHORT && others.some(({ text }) => text.length > SHORT)) {
      const rows = await wordsOfRowsWith(run, query, others)
      for (const own of new Set(rows.flat())) if (isOneSlip(word.text, own)) keepIfIn(rows, typed.with(at, own))
    }
    for (const pair of withSpaceMoved(word, words[at + 1])) {
      if (!pair.every(own => vocabulary.count(own) > 0)) continue
      const texts = typed.toSpliced(at, 2, ...pair)
      keepIfIn(
        await wordsOfRowsWith(
          run,
          query,
          texts.map(text => ({ text, place: 'start' })),
        ),
        texts,
      )
    }
  }
  return [...meant].sort().map(text => {
    const replacements = text.split(' ').map((own, at) => (own === typed[at] ? undefined : own))
    const corrected = replacements.map((own, at) => ({
      text: own ?? (typed[at] as string),
      place: own ? ('whole' as const) : ('start' as const),
    }))
    return { replacements, words: corrected, odds: 1 }
  })
}

/** A single letter says too little, as in `vitamin c` and `plan b`. */
function isOneSlip(typed: string, meant: string): boolean {
  if (typed.length < 2 || meant.length < 2 || typed === meant || !LETTERS.test(meant)) return false
  const swaps = Array.from(
    typed.slice(1),
    (letter, at) => typed.slice(0, at) + letter + typed[at] + typed.slice(at + 2),
  )
  return distance(typed, meant) === 1 || swaps.includes(meant)
}

/** The space was typed one letter too soon, or too late. */
function withSpaceMoved(first: QueryWord, second: QueryWord | undefined): string[][] {
  const both = first.text + second?.text
  if (!second || !LETTERS.test(both)) return []
  return [-1, 1].map(step => [both.slice(0, first.text.length + step), both.slice(first.text.length + step)])
}
