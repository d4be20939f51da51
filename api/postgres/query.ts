/** One search, as every source gets it. */
export interface Query {
  text: string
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
  rank: number
  /** Seconds since 1970, to the microsecond. */
  time: number | null
  passage: string | null
  returned: (string | null)[]
}

export const EQUAL_RANK = 0
export const WORD_RANK = 1
export const TITLE_RANK = 2
/** The rank of a row that matches outside its title. */
export const BODY_RANK = 3
