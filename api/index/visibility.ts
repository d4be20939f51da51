// What one caller may see of a table, as its store says.
import type { Call } from '../core/call.ts'
import { inSlices } from '../core/slices.ts'
import { Bitset } from './bitset.ts'
import { Follower } from './follower.ts'
import type { LiveSegment } from './merging.ts'
import type { Segment } from './segment.ts'
import type { TableIndex } from './table-index.ts'
import type { VisibleSegment } from './view.ts'

/** About what a key takes as a string of its own. */
const KEY_BYTES = 70
const LEAST_BYTES = 1500

/** The rows of a segment, or its children. */
type Keyed = 'ids' | 'childKeys'

/** One answer of the store. With no list of keys, all are visible. */
interface Listing {
  ids?: Listed
  children?: Listed
  bySegment: WeakMap<Segment, Promise<VisibleSegment>>
}

export class Visibility {
  readonly follower = new Follower(async () => {
    const { ids, children } = await this.index.table.tracking.visible(this.call)
    const segments = this.index.segments.map(({ segment }) => segment)
    this.#listing = {
      ids: ids && (await Listed.of('ids', ids, segments)),
      children: children && (await Listed.of('childKeys', children, segments)),
      bySegment: new WeakMap(),
    }
    this.onResize()
    return true
  })
  #listing: Listing = { ids: new Listed('ids'), bySegment: new WeakMap() }

  /** `index` is replaced if the table gets a new one. */
  constructor(
    public index: TableIndex,
    private readonly call: Call,
    private readonly onResize: () => void,
  ) {}

  get bytes(): number {
    return LEAST_BYTES + (this.#listing.ids?.bytes ?? 0) + (this.#listing.children?.bytes ?? 0)
  }

  of(segments: LiveSegment[]): Promise<VisibleSegment[]> {
    const listing = this.#listing
    return Promise.all(
      segments.map(async ({ segment, live }) => {
        const listed = listing.bySegment.get(segment) ?? visibleIn(segment, listing)
        listing.bySegment.set(segment, listed)
        const { rows, hiddenChildren } = await listed
        return { segment, rows: live.clone().and(segment.present).and(rows), hiddenChildren }
      }),
    )
  }
}

/** The children of a hidden row are hidden with it, and need no mark of their own. */
async function visibleIn(segment: Segment, { ids, children }: Listing): Promise<VisibleSegment> {
  const rows = (await ids?.in(segment)) ?? Bitset.range(segment.size)
  if (!children) return { segment, rows }
  const listed = await children.in(segment)
  const parents = segment.data.children.rows
  const hidden = Bitset.empty(parents.length)
  for (let child = 0; child < parents.length; child++)
    if (!listed.has(child) && rows.has(parents[child] as number)) hidden.add(child)
  return { segment, rows, hiddenChildren: hidden.next(0) < 0 ? undefined : hidden }
}

/**
 * A list of keys. What it lacks is hidden, also if it is only newer than the list. Most keys are kept as bits of the
 * large segments that have them, which lets many callers fit into memory.
 */
class Listed {
  readonly #holders = new Map<Segment, Bitset>()
  readonly #others = new Set<string>()

  constructor(private readonly keyed: Keyed) {}

  static async of(keyed: Keyed, keys: string[], segments: Segment[]): Promise<Listed> {
    const listed = new Listed(keyed)
    // It is quicker to look up a small segment's own keys in the list.
    const holders = segments
      .filter(segment => segment[keyed].size * segments.length >= keys.length)
      .map(segment => ({ segment, bits: Bitset.empty(segment[keyed].size) }))
    await inSlices(keys.length, at => {
      const key = keys[at] as string
      let isHeld = false
      for (const { segment, bits } of holders) {
        for (const number of segment[keyed].findAll(key)) {
          bits.add(number)
          isHeld = true
        }
      }
      if (!isHeld) listed.#others.add(key)
    })
    for (const { segment, bits } of holders) listed.#holders.set(segment, bits)
    return listed
  }

  get bytes(): number {
    // With those of its hidden children, a segment's bits are there twice.
    return [...this.#holders.values()].reduce(
      (sum, { words }) => sum + 2 * words.byteLength,
      KEY_BYTES * this.#others.size,
    )
  }

  async in(segment: Segment): Promise<Bitset> {
    const known = this.#holders.get(segment)
    if (known) return known
    const { keyed } = this
    const holders = [...this.#holders]
    const isListed = (key: string): boolean =>
      this.#others.has(key) || holders.some(([holder, bits]) => holder[keyed].findAll(key).some(own => bits.has(own)))
    const keys = segment[keyed]
    const found = Bitset.empty(keys.size)
    await inSlices(keys.size, number => isListed(keys.get(number)) && found.add(number))
    return found
  }
}
