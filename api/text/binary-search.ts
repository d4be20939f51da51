/** The first index below `length` that passes, or else `length`. All indexes after one that passes must pass too. */
export function firstIndexWhere(length: number, passes: (index: number) => boolean): number {
  let [low, high] = [0, length]
  while (low < high) {
    const middle = (low + high) >>> 1
    if (passes(middle)) high = middle
    else low = middle + 1
  }
  return low
}
