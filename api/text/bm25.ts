/** BM25's usual constants: how soon repeats stop counting, and how much a long text is marked down. */
export const K1 = 1.2
export const B = 0.75

/** The score of each text, given as its words, for a query's. postgres/matching/ranked.ts has the same in SQL. */
export function bm25(texts: string[][], query: string[]): number[] {
  const usual = texts.reduce((sum, words) => sum + words.length, 0) / texts.length || 1
  const terms = [...new Set(query)].map((term) => {
    const repeats = texts.map(words => words.filter(word => word === term).length)
    const rows = repeats.filter(Boolean).length
    return { repeats, weight: Math.log(1 + (texts.length - rows + 0.5) / (rows + 0.5)) }
  })
  return texts.map((words, place) => terms.reduce((sum, { repeats: { [place]: repeats = 0 }, weight }) =>
    sum + weight * repeats * (K1 + 1) / (repeats + K1 * (1 - B + B * words.length / usual)), 0))
}
