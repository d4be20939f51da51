// The search loop: a table's best docs, tier by tier. Rows are newest first, so it stops when the page is full.
import type { Call } from '../core/call.ts'
import { comparePositions, insertInOrder, type Position } from '../core/order.ts'
import { isSliceOver, yieldIfDue } from '../core/slices.ts'
import { firstIndexWhere } from '../text/binary-search.ts'
import type { Rule, Tier } from '../text/match.ts'
import { INACTIVE_HANDICAP } from '../text/tiers.ts'
import { Bitset } from './bitset.ts'
import type { IndexView, Leaf } from './view.ts'

export interface Found extends Position {
  doc: number
  id: string
  /** What it was found by. */
  rule: Rule
}

export interface Wanted {
  /** The docs to choose from. */
  among: Bitset
  count: number
  /** Those before this are not wanted. `accepts` has the last word on those that tie with it. */
  from?: Pick<Position, 'rank' | 'time'>
  accepts?(found: Found): boolean
}

/** Of its score, which leaves an inactive doc just below an active one that has the same. */
const INACTIVE_SHARE = 0.999

/** In each tier, the inactive docs come after the others. */
export async function activeFirst(view: IndexView, tiers: Tier[], wanted: Wanted, call: Call): Promise<Found[]> {
  const { among, count } = wanted
  const inactive = view.inactive()
  if (!inactive) return bestByTiers(view, tiers, wanted, call)
  const active = await bestByTiers(view, tiers, { ...wanted, among: among.clone().andNot(inactive) }, call)
  const lowered = tiers
    .map(tier => ({ ...tier, rank: tier.rank + INACTIVE_HANDICAP }))
    .filter(({ rank }) => rank < (active[count - 1]?.rank ?? Infinity))
  const others = await bestByTiers(view, lowered, { ...wanted, among: among.clone().and(inactive) }, call)
  return [...active, ...others].sort(comparePositions).slice(0, count)
}

export async function bestByTiers(view: IndexView, tiers: Tier[], wanted: Wanted, call: Call): Promise<Found[]> {
  const { count, from } = wanted
  const among = wanted.among.clone()
  const parts = view.leaves.map(leaf => ({ leaf, remaining: view.rowsIn(among, leaf) }))
  const best: Found[] = []
  const isTooLate = (rank: number, leaf: Leaf, row: number): boolean =>
    best.length === count && isAfter(rank, leaf, row, best.at(-1))
  /** Tiers that were not gone through to their ends, whose docs are therefore still among the others. */
  const skipped: Rule[] = []
  for (const tier of tiers) {
    const rule = skipped.length > 0 ? { ...tier, unless: [...(tier.unless ?? []), ...skipped] } : tier
    if (from && tier.rank <= from.rank) skipped.push(tier)
    if (from && tier.rank < from.rank) continue

    for (const { leaf, remaining } of parts) {
      if (isSliceOver()) await yieldIfDue(call)
      const start = from?.rank === tier.rank ? firstRowFrom(leaf, from.time) : 0
      const first = remaining.next(start)
      const candidates =
        first < 0 || isTooLate(tier.rank, leaf, first) ? undefined : leaf.matcher.candidates(rule, remaining)
      if (!candidates) continue

      const { rows, meets } = candidates
      for (
        let row = rows.next(start), looked = 0;
        row >= 0 && !isTooLate(tier.rank, leaf, row);
        row = rows.next(row + 1)
      ) {
        if (++looked % 64 === 0 && isSliceOver()) await yieldIfDue(call)
        if (!meets(row)) continue
        remaining.delete(row)
        const found = foundAt(view, leaf, row, tier.rank, rule)
        // Any later row of this segment would come after this one.
        if (wanted.accepts?.(found) !== false && !insertInOrder(best, found, comparePositions, count)) break
      }
    }
    if (best.length === count) break
  }
  return best
}

/** Of the docs that have a score and meet the rule. A doc's rank is its score, negated. */
export async function bestByScore(
  view: IndexView,
  scores: Scores,
  rule: Rule,
  { among, count, from, accepts }: Wanted,
  call: Call,
): Promise<Found[]> {
  const best: Found[] = []
  const docs = scores.docs.clone().and(among)
  const inactive = view.inactive()
  for (let doc = docs.next(0), looked = 0; doc >= 0; doc = docs.next(doc + 1)) {
    if (++looked % 256 === 0 && isSliceOver()) await yieldIfDue(call)
    const rank = -(scores.values[doc] as number) * (inactive?.has(doc) ? INACTIVE_SHARE : 1)
    const leaf = view.leafOf(doc)
    if ((from && rank < from.rank) || (best.length === count && isAfter(rank, leaf, doc - leaf.base, best.at(-1))))
      continue
    const found = foundAt(view, leaf, doc - leaf.base, rank, rule)
    if (accepts?.(found) !== false && view.meets(rule, doc)) insertInOrder(best, found, comparePositions, count)
  }
  return best
}

/** A score for some of a view's docs. Higher is better. */
export class Scores {
  readonly docs: Bitset
  readonly values: Float64Array

  constructor({ size }: IndexView) {
    this.docs = Bitset.empty(size)
    this.values = new Float64Array(size)
  }

  add(doc: number, score: number): void {
    this.docs.add(doc)
    this.values[doc] = (this.values[doc] as number) + score
  }
}

function foundAt({ table }: IndexView, { segment, base }: Leaf, row: number, rank: number, rule: Rule): Found {
  const id = segment.ids.get(row)
  return { doc: base + row, id, sortId: table.sortIdOf(id), time: segment.timeOf(row), rank, rule }
}

/** By rank and time alone, which is quick to tell. */
function isAfter(rank: number, { segment }: Leaf, row: number, other: Found | undefined): boolean {
  if (!other || rank !== other.rank) return rank > (other?.rank ?? rank)
  const time = segment.timeOf(row)
  return other.time !== null && (time === null || time < other.time)
}

function firstRowFrom({ segment }: Leaf, time: number | null): number {
  return firstIndexWhere(segment.size, row => (segment.timeOf(row) ?? -Infinity) <= (time ?? -Infinity))
}
