import type { Word } from '../text/words.ts'

export type Match =
  | { by: 'literal'; text: string }
  /** Every word is in the row. `rare` says that few rows are expected, which changes only how they are looked for. */
  | { by: 'words'; words: Word[]; rare?: boolean }
  /**
   * Any word's stem is in the row, and the best by BM25 come first. BM25 moves whenever a row is added, so `steady`
   * goes by the share of the stems that a row has.
   */
  | { by: 'ranked'; text: string; steady?: boolean }

/** A match that a row passes or fails by itself. */
export type PlainMatch = Exclude<Match, { by: 'ranked' }>

/** Which of a row's texts are searched: the title, that and the body, or its tags and the like too. */
export type Coverage = 'names' | 'content' | 'full'

/** A place in the order of one step's results. A title that is prose has the rank `TITLE_RANK` here. */
export interface Position {
  rank: number
  /** Minus infinity for none. */
  time: number
  sortId: string
}

/** What narrows every step of a search. */
export interface Filters {
  after?: string
  before?: string
  /** For a table that holds rows of every butler. */
  butlers?: string[]
}

/** One step of a search, as every source gets it. */
export interface Query extends Filters {
  match: Match
  /** How many of the best rows are wanted. */
  count: number
  /** Default: full. */
  coverage?: Coverage
  /** Rows that match any of these are left out. */
  except?: PlainMatch[]
  /** Rows before this are left out, at least by tables. */
  from?: Position
  /** Rows come with their `record`. */
  whole?: boolean
  /** How old a cached answer may be, whatever has been committed since. */
  staleMs?: number
  /** Told of each table that is searched, and whether the cache answered for it. */
  onTable?: (cached: boolean) => void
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
  butler?: string | null
  record?: string | null
}

export const EQUAL_RANK = 0
export const WORD_RANK = 1
export const TITLE_RANK = 2
/** The rank of a row that matches outside its title. */
export const BODY_RANK = 3
