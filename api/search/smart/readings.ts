// The ways in which `smart` reads a query, for every door that offers it.
import type { PlainMatch } from '../../postgres/query.ts'
import type { Hit, Source } from '../../sources/source.ts'
import type { Lexicon } from '../../text/lexicon.ts'
import { FoldedText, type Word } from '../../text/words.ts'
import type { Run } from '../run.ts'
import { type Correction, correctionsOf } from './corrections.ts'
import type { QueryWord } from './query-words.ts'

/** What starts with so many letters is another form of the same word. */
const LONG_WORD = 7
/** Past so many hits, asking the sources is quicker than reading on. */
const HITS_AT_HAND = 100

/** Every word, anywhere. A query that is all one quotation is a literal search for what is inside it. */
export function byWords(words: QueryWord[]): PlainMatch {
  const [first] = words
  if (words.length === 1 && first?.place === 'phrase')
    return { by: 'literal', text: first.typed.replace(/^.|["“”]$/g, '').trim() }
  // The literal step has just failed to fill the page with this very word.
  const rare = words.length === 1 && first?.text === first?.typed.toLowerCase()
  return { by: 'words', words: words.map(({ text, place }) => ({ text, place })), rare }
}

/** A query that matches so is not corrected. */
export function atWordStarts(words: QueryWord[]): Word[] {
  return words.map(({ text, place }) => ({ text, place: place === 'phrase' ? place : 'start' }))
}

export function showsWordStarts(hits: Hit[], words: QueryWord[]): boolean {
  return hits
    .slice(0, HITS_AT_HAND)
    .some(hit => new FoldedText(`${hit.title} ${hit.passage}`).hasAll(atWordStarts(words)))
}

export async function hasWordStarts(run: Run, words: QueryWord[]): Promise<boolean> {
  const [found] = await run.find([{ match: { by: 'words', words: atWordStarts(words) }, matchedBy: 'words', count: 1 }])
  return [...(found?.values() ?? [])].some(hits => hits.length > 0)
}

export async function correct(
  run: Run,
  words: QueryWord[],
): Promise<{ lexicons: Map<Source, Lexicon[]>; corrections: Correction[] }> {
  const lexicons = await run.ask((source, call) => source.lexicons(call, run.query))
  return { lexicons, corrections: correctionsOf(words, [...lexicons.values()].flat()) }
}

/** A replacement has to stand whole, unless it is long and of the likeliest correction. */
export function correctedWords(words: QueryWord[], { replacements }: Correction, isLikeliest: boolean): Word[] {
  return atWordStarts(words).map((kept, at) => {
    const word = replacements[at]
    return word ? { text: word, place: isLikeliest && word.length >= LONG_WORD ? 'start' : 'whole' } : kept
  })
}

/** The corrected query, with the accents that its words have in `text`. */
export function spell(words: QueryWord[], { replacements }: Correction, text: string): string {
  const folded = new FoldedText(text)
  return words
    .map(({ typed }, at) => {
      const word = replacements[at]
      const [place] = word ? folded.find({ text: word, place: 'start' }) : []
      return place ? text.slice(...place).toLowerCase() : (word ?? typed)
    })
    .join(' ')
}
