import type { Word } from './words.ts'

/** The folded words of the rows that a caller may see, with how often each occurs. Corrections are drawn from these. */
export interface Vocabulary {
  /** How many words those rows have, repeats included. */
  total: number
  count(word: string): number
  /** The commonest word that starts so. */
  completion(start: string): { word: string; count: number } | undefined
  /** The words that start with `start` and are within so many edits of `typed`, with all but `strays` of its letters. */
  near(typed: string, start: string, edits: number, strays: number): Map<string, number>
  /** The words of any kind that are one edit or swap away. */
  nearIdentifiers(typed: string): Map<string, number>
  /** How often its commonest form can occur at most: as often as that form's rarest piece does. */
  timesOf(word: Word): number
  /** How often these letters occur, inside longer words too. */
  countInside(text: string): number
}
