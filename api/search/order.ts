import type { MatchedBy } from '../contract.ts'
import type { Hit, Kind, Match } from '../sources/source.ts'

export interface FoundHit extends Hit {
  category: string
  butler: string
  kind?: Kind
  matchedBy: MatchedBy
  /** What found it. */
  match: Match
}

/** Each category's hits, best first. */
export type Found = Map<string, FoundHit[]>

/** By rank, then newest first, then by butler and id: the order in which each source picks its own best. */
export function compareHits(a: FoundHit, b: FoundHit): number {
  return (
    a.rank - b.rank ||
    compareTimes(a.time, b.time) ||
    compareCodePoints(a.butler, b.butler) ||
    compareCodePoints(a.sortId, b.sortId) ||
    compareCodePoints(a.source, b.source)
  )
}

export function compareTimes(a: number | null, b: number | null): number {
  if (a === b) return 0
  if (a === null || b === null) return a === null ? 1 : -1
  return b - a
}

/** As `COLLATE "C"`; `<` goes by UTF-16 unit, which differs for emoji. */
export function compareCodePoints(a: string, b: string): number {
  return a === b ? 0 : Buffer.compare(Buffer.from(a), Buffer.from(b))
}
