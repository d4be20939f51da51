/** BM25's usual constants: how soon repeats stop counting, and how much a long text is marked down. */
export const K1 = 1.2
export const B = 0.75

/** The score of each text, given as its words, for a query's. postgres/matching/query-stems.ts has the same in SQL. */
export function bm25(texts: string[][], query: string[]): number[] {
  const usual = texts.reduce((sum, words) => sum + words.length, 0) / texts.length || 1
  const terms = [...new Set(query)].map(term => {
    const repeats = texts.map(words => words.filter(word => word === term).length)
    const rows = repeats.filter(Boolean).length
    return { repeats, weight: Math.log(1 + (texts.length - rows + 0.5) / (rows + 0.5)) }
  })
  return texts.map((words, place) =>
    terms.reduce(
      (sum, { repeats: { [place]: repeats = 0 }, weight }) =>
        sum + (weight * repeats * (K1 + 1)) / (repeats + K1 * (1 - B + (B * words.length) / usual)),
      0,
    ),
  )
}

/** In a score that other rows cannot move, what having a stem counts for, beside one for each time that it occurs. */
export const STEADY_BASE = 80

/** From 0 to 1, for how much of the query a document has. */
export function steadyScore(document: string[], query: string[], mostRepeats: number): number {
  const stems = [...new Set(query)]
  const repeats = stems.map(stem => Math.min(document.filter(own => own === stem).length, mostRepeats))
  return (
    repeats.reduce((sum, count) => sum + (count && STEADY_BASE + count), 0) /
    ((STEADY_BASE + mostRepeats) * stems.length)
  )
}
