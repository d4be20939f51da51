import type { Word } from '../text/words.ts'

export type Match =
  | { by: 'literal'; text: string }
  /** Every word is in the row. `rare` says that few rows are expected, which changes only how they are looked for. */
  | { by: 'words'; words: Word[]; rare?: boolean }
  /** Any word's stem is in the row, and the best by BM25 come first. */
  | { by: 'ranked'; text: string }

/** One step of a search, as every source gets it. */
export interface Query {
  match: Match
  /** How many of the best rows are wanted. */
  count: number
  after?: string
  before?: string
  /** Counts the tables that were searched, and those that the cache answered for. */
  tally?: { tables: number; cached: number }
}

export interface FoundRow {
  id: string
  sort_id: string
  title: string | null
  /** Lower is better: one of the ranks below, or the score negated. */
  rank: number
  /** Seconds since 1970, to the microsecond. */
  time: number | null
  passage: string | null
  returned: (string | null)[]
  /** The row's own spellings of the query's stems. */
  words?: string[]
}

export const EQUAL_RANK = 0
export const WORD_RANK = 1
export const TITLE_RANK = 2
/** The rank of a row that matches outside its title. */
export const BODY_RANK = 3
