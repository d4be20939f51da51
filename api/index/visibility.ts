// What one caller may see of a table, as its store says.
import type { Call } from '../core/call.ts'
import { inSlices } from '../core/slices.ts'
import type { Table } from '../core/source.ts'
import type { Visible } from '../core/tracking.ts'
import { Bitset } from './bitset.ts'
import { Follower } from './follower.ts'
import type { LiveSegment } from './merging.ts'
import type { Segment } from './segment.ts'
import type { VisibleSegment } from './view.ts'

/** About what a key takes as a string of its own. */
const KEY_BYTES = 70

/** The rows of a segment, or its children. */
type Keyed = 'ids' | 'childKeys'

export class Visibility {
  readonly follower = new Follower(async () => {
    const { ids, children }: Visible = await this.table.tracking.visible(this.call)
    this.#listed = { ids: new Listed('ids', ids), children: new Listed('childKeys', children) }
    this.onResize()
    return true
  })
  #listed = { ids: new Listed('ids', []), children: new Listed('childKeys', []) }

  /** `table` is replaced by each newer description. */
  constructor(
    public table: Table,
    private readonly call: Call,
    private readonly onResize: () => void,
  ) {}

  get bytes(): number {
    return this.#listed.ids.bytes + this.#listed.children.bytes
  }

  /** `asOf` is the time up to which the segments have every row. */
  async of(segments: LiveSegment[], asOf: number): Promise<VisibleSegment[]> {
    const { ids, children } = this.#listed
    const hasListedRows = !this.follower.isBusy && asOf >= (this.follower.reached?.time ?? Infinity)
    const visible = await Promise.all(
      segments.map(async ({ segment, live }) => {
        const hidden = Bitset.range(segment.childKeys.size).andNot(await children.in(segment))
        const rows = live
          .clone()
          .and(segment.present)
          .and(await ids.in(segment))
        return { segment, rows, hiddenChildren: hidden.next(0) < 0 ? undefined : hidden }
      }),
    )
    if (hasListedRows) {
      for (const own of [ids, children]) own.keepOnlyBits(segments.map(({ segment }) => segment))
      this.onResize()
    }
    return visible
  }
}

/** A list of keys. What it lacks is hidden, also if it is only newer than the list. */
class Listed {
  readonly #bits = new WeakMap<Segment, Promise<Bitset>>()
  /** Once the keys have been dropped, the segments whose bits stand for them. */
  #holders: Segment[] | undefined

  /** With no keys, it stands for all. */
  constructor(
    private readonly keyed: Keyed,
    private keys: string[] | undefined,
  ) {}

  get bytes(): number {
    const bits = this.#holders?.reduce((sum, segment) => sum + segment[this.keyed].size, 0) ?? 0
    return KEY_BYTES * (10 + (this.keys?.length ?? 0)) + Math.ceil(bits / 8)
  }

  in(segment: Segment): Promise<Bitset> {
    const bits = this.#bits.get(segment) ?? this.#find(segment)
    this.#bits.set(segment, bits)
    return bits
  }

  /** For when these segments, which it has been asked about, have every listed row. Many callers then fit into memory. */
  keepOnlyBits(segments: Segment[]): void {
    if (this.keys) [this.#holders, this.keys] = [segments, undefined]
  }

  async #find(segment: Segment): Promise<Bitset> {
    const { keys, keyed } = this
    const all = segment[keyed]
    if (!keys && !this.#holders) return Bitset.range(all.size)
    const found = Bitset.empty(all.size)
    if (keys && all.size > 0) {
      await inSlices(keys.length, at => all.findAll(keys[at] as string).forEach(number => found.add(number)))
      return found
    }
    for (const holder of this.#holders ?? []) {
      const bits = await this.in(holder)
      await inSlices(all.size, number => {
        if (holder[keyed].findAll(all.get(number)).some(own => bits.has(own))) found.add(number)
      })
    }
    return found
  }
}
