// Reciprocal rank fusion: one order from several, by places alone, since their scores have no common scale.

/** Places beyond this do not add up, so that a later page, which knows more of each list, keeps the order of the first. */
export const FUSED_PLACES = 30
/** With the usual 60, a row in the middle of two lists beats the first of either, which scores worse on SciFact. */
const DAMPING = 5

/** Best first. Of items with one key, and of equal scores, that of the earlier list is taken. */
export function fuse<Item>(lists: Item[][], keyOf: (item: Item) => string): { item: Item; score: number }[] {
  const found = new Map<string, { item: Item; places: number[] }>()
  for (const list of lists) {
    for (const [place, item] of list.entries()) {
      const known = found.get(keyOf(item)) ?? { item, places: [] }
      known.places.push(place)
      found.set(keyOf(item), known)
    }
  }
  const scoreOf = (places: number[]): number => {
    const early = places.filter(place => place < FUSED_PLACES)
    const counted = early.length > 0 ? early : [Math.min(...places)]
    return counted.reduce((sum, place) => sum + 1 / (DAMPING + 1 + place), 0)
  }
  return [...found.values()]
    .map(({ item, places }) => ({ item, score: scoreOf(places) }))
    .sort((a, b) => b.score - a.score)
}
