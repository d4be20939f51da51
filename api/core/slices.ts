// Long work is done in slices, since hosts mount search in their own process.
import { setImmediate } from 'node:timers/promises'

const SLICE_MS = 5
const SORTED_AT_ONCE = 2048
let sliceStart = 0
/** Work waits in one line, so that a turn of the event loop has one slice however much work there is. */
let lastInLine = Promise.resolve()

export function isSliceOver(): boolean {
  // A clock that tests fake can go back.
  return Math.abs(performance.now() - sliceStart) > SLICE_MS
}

/** For each round of a long loop: lets other requests have their turn now and then, and stops if the work has. */
export async function yieldIfDue(call?: { signal: AbortSignal }): Promise<void> {
  if (isSliceOver()) {
    lastInLine = lastInLine.then(startSliceIfOver)
    await lastInLine
  }
  call?.signal.throwIfAborted()
}

async function startSliceIfOver(): Promise<void> {
  // The work before it in line runs first. What is left of the slice may then do for this work too.
  await new Promise(resolve => process.nextTick(resolve))
  if (!isSliceOver()) return
  await setImmediate()
  sliceStart = performance.now()
}

/** Calls `visit` for each number below `count`. */
export async function inSlices(
  count: number,
  visit: (at: number) => void,
  call?: { signal: AbortSignal },
): Promise<void> {
  for (let at = 0; at < count; at++) {
    visit(at)
    if (at % 32 === 31 && isSliceOver()) await yieldIfDue(call)
  }
}

/** A merge sort, for lists that `sort` would take too long over. */
export async function sortedInSlices<Item>(items: Item[], compare: (a: Item, b: Item) => number): Promise<Item[]> {
  if (items.length <= SORTED_AT_ONCE) return items.toSorted(compare)
  await yieldIfDue()
  const left = await sortedInSlices(items.slice(0, items.length >> 1), compare)
  const right = await sortedInSlices(items.slice(items.length >> 1), compare)
  const merged: Item[] = []
  let [fromLeft, fromRight] = [0, 0]
  await inSlices(items.length, () => {
    const takesLeft =
      fromRight === right.length ||
      (fromLeft < left.length && compare(left[fromLeft] as Item, right[fromRight] as Item) <= 0)
    merged.push((takesLeft ? left[fromLeft++] : right[fromRight++]) as Item)
  })
  return merged
}
