/** BM25's usual constants: how soon repeats stop counting, and how much a long text is marked down. */
const K1 = 1.2
const B = 0.75
/** More occurrences than these add next to nothing. */
const MOST_REPEATS = 8
/** In a share of the query, what having a stem counts for, beside one for each time that it occurs. */
const STEM_WORTH = 80

/** How telling a stem is that `having` of `all` texts have. */
export function stemWeight(having: number, all: number): number {
  return Math.log(1 + (all - having + 0.5) / (having + 0.5))
}

/** One stem's part of a text's BM25, before its weight. `relativeLength` is the text's length over the usual one. */
export function stemScore(occurrences: number, relativeLength: number): number {
  const repeats = Math.min(occurrences, MOST_REPEATS)
  return (repeats * (K1 + 1)) / (repeats + K1 * (1 - B + B * relativeLength))
}

/** One stem's part in how much of a query a text has. Unlike BM25, other texts cannot move it. */
export function stemShare(occurrences: number): number {
  return STEM_WORTH + Math.min(occurrences, MOST_REPEATS)
}

/** What the shares of a text that has all of a query's stems come to at most. */
export function wholeShare(stemCount: number): number {
  return (STEM_WORTH + MOST_REPEATS) * stemCount
}
