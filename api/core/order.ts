import { firstIndexWhere } from '../text/binary-search.ts'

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

/** Gives an id as text that sorts as it should, given which of its key's columns are whole numbers. */
export function sortIdsFor(isInteger: boolean[]): (id: string) => string {
  const padded = (part: string, at: number): string => (isInteger[at] ? part.padStart(20, '0') : part)
  return isInteger.length === 1 ? id => padded(id, 0) : id => (JSON.parse(id) as string[]).map(padded).join('\x01')
}

/** Keeps the list in order, and no longer than `count`. False if the item has no place in it. */
export function insertInOrder<Item>(
  list: Item[],
  item: Item,
  compare: (a: Item, b: Item) => number,
  count: number,
): boolean {
  if (list.length === count && compare(list[count - 1] as Item, item) <= 0) return false
  list.splice(
    firstIndexWhere(list.length, at => compare(list[at] as Item, item) > 0),
    0,
    item,
  )
  if (list.length > count) list.pop()
  return true
}
