// What one caller may see of a table, as its store says.
import type { Call } from '../core/call.ts'
import { inSlices } from '../core/slices.ts'
import type { Table } from '../core/source.ts'
import type { Visible } from '../core/tracking.ts'
import { Bitset } from './bitset.ts'
import { Follower } from './follower.ts'
import type { LiveSegment } from './merging.ts'
import type { Segment } from './segment.ts'
import { hashOf, type StringTable } from './string-table.ts'
import type { VisibleSegment } from './view.ts'

/** About what an id takes as a string of its own. */
const ID_BYTES = 70

export class Visibility {
  readonly follower = new Follower(async () => {
    this.#listed = new Listed(await this.table.tracking.visible(this.call))
    this.onListed()
    return true
  })
  #listed = new Listed({ ids: [], children: [] })

  /** `table` is replaced by each newer description. */
  constructor(
    public table: Table,
    private readonly call: Call,
    private readonly onListed: () => void,
  ) {}

  get bytes(): number {
    const { ids = [], children = [] } = this.#listed.visible
    return ID_BYTES * (ids.length + children.length + 10)
  }

  async of({ segment, live }: LiveSegment): Promise<VisibleSegment> {
    const { rows, hiddenChildren } = await this.#listed.in(segment)
    return { segment, rows: rows.clone().and(live), hiddenChildren }
  }
}

/** A row or a child that is not listed is hidden, also if it is only newer than the list. */
class Listed {
  readonly #bySegment = new WeakMap<Segment, Promise<Omit<VisibleSegment, 'segment'>>>()
  readonly #hashes = new Map<string[], Uint32Array>()

  constructor(readonly visible: Visible) {}

  in(segment: Segment): Promise<Omit<VisibleSegment, 'segment'>> {
    const found = this.#bySegment.get(segment) ?? this.#find(segment)
    this.#bySegment.set(segment, found)
    return found
  }

  async #find({ ids, childKeys, present }: Segment): Promise<Omit<VisibleSegment, 'segment'>> {
    const rows = (await this.#among(ids, this.visible.ids)).and(present)
    const hidden = Bitset.range(childKeys.size).andNot(await this.#among(childKeys, this.visible.children))
    return { rows, hiddenChildren: hidden.next(0) < 0 ? undefined : hidden }
  }

  async #among(all: StringTable, listed: string[] | undefined): Promise<Bitset> {
    if (!listed || all.size === 0) return Bitset.range(all.size)
    const hashes = this.#hashes.get(listed) ?? new Uint32Array(listed.length)
    this.#hashes.set(listed, hashes)
    const found = Bitset.empty(all.size)
    await inSlices(listed.length, at => {
      const id = listed[at] as string
      for (const number of all.findAll(id, (hashes[at] ||= hashOf(id)))) found.add(number)
    })
    return found
  }
}
