// A query's words.
import type { Fragment } from './tokens.ts'

/** One way to write a word. */
export interface Spelling {
  /** Folded; for a phrase, only in lower case. */
  text: string
  place:
    | 'anywhere'
    | 'start'
    | 'whole'
    /** At the start of a word that ends soon after. */
    | 'stem'
    /** What the stemmer makes of a word. */
    | 'stemmed'
    /** Anywhere, where the spec has a word start, or as whole words. */
    | 'phrase'
    | 'phrase start'
    | 'whole phrase'
}

/** What does as well as the word that was typed, or nearly. */
export interface Form extends Spelling {
  kind: 'spelling' | 'phone' | 'inflection' | 'synonym'
  /** It holds only for sources in this language. */
  language?: string
}

export interface Word extends Spelling {
  forms?: Form[]
}

/** After a `stem`. */
export const LONGEST_ENDING = 3

export function spellingsOf(word: Word): Spelling[] {
  return [word, ...(word.forms ?? [])]
}

export function asFragment({ text, place }: Spelling): Fragment {
  const isEnd = place === 'whole' || place === 'whole phrase'
  return { text, isStart: isEnd || place === 'start' || place === 'stem', isEnd }
}
