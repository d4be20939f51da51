/** A place in the order of one table's results: by rank, then newest first, then by id. */
export interface Position {
  /** Lower is better: one of `RANK`, or a score negated. */
  rank: number
  /** Seconds since 1970, to the microsecond. */
  time: number | null
  /** The id, padded if it is a whole number. Compared by code point. */
  sortId: string
}

export function comparePositions(a: Position, b: Position): number {
  return a.rank - b.rank || compareTimes(a.time, b.time) || compareCodePoints(a.sortId, b.sortId)
}

/** Before every row of this rank. */
export function startOfRank(rank: number): Position {
  return { rank, time: Infinity, sortId: '' }
}

/** Newest first, and those with no time last. */
export function compareTimes(a: number | null, b: number | null): number {
  if (a === b) return 0
  if (a === null || b === null) return a === null ? 1 : -1
  return b - a
}

const SURROGATE = /[\uD800-\uDFFF]/

/** As `COLLATE "C"`; `<` goes by UTF-16 unit, which differs for emoji. */
export function compareCodePoints(a: string, b: string): number {
  if (a === b) return 0
  if (SURROGATE.test(a) || SURROGATE.test(b)) return Buffer.compare(Buffer.from(a), Buffer.from(b))
  return a < b ? -1 : 1
}
