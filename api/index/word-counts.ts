// How often each term occurs in what one caller may see of a segment.
import { LRUCache } from 'lru-cache'
import type { Call } from '../core/call.ts'
import { inSlices } from '../core/slices.ts'
import { FIELDS } from '../text/fields.ts'
import { Bitset } from './bitset.ts'
import type { Segment } from './segment.ts'
import type { VisibleSegment } from './view.ts'

export interface WordCounts extends Omit<VisibleSegment, 'segment'> {
  counts: Uint32Array
  /** Of all words, without the separators. */
  total: number
}

/** To count takes a pass over the rows, so each caller's last counts are kept, and only what has changed is counted. */
const lastCounts = new LRUCache<string, WordCounts>({
  maxSize: 32_000_000,
  sizeCalculation: own => own.counts.byteLength,
})
const wholeCounts = new WeakMap<Segment, WordCounts>()

export async function wordCountsOf(visible: VisibleSegment, caller: string, call: Call): Promise<WordCounts> {
  const { segment, rows, hiddenChildren } = visible
  const key = `${segment.number} ${caller}`
  const none = { rows: Bitset.empty(segment.size), counts: undefined, total: 0 }
  const [nearest] = [lastCounts.get(key) ?? none, countsOfAll(segment)]
    .map(start => ({ start, changed: rowsThatDiffer(visible, start) }))
    .sort((a, b) => a.changed.count() - b.changed.count())
  const { start, changed } = nearest as NonNullable<typeof nearest>
  if (start.counts && changed.count() === 0) return start as WordCounts

  const result = {
    rows,
    hiddenChildren,
    counts: start.counts?.slice() ?? new Uint32Array(segment.dictionary.size),
    total: start.total,
  }
  const count = async (state: Omit<VisibleSegment, 'segment'>, step: number): Promise<void> => {
    const own = changed.clone().and(state.rows).toArray()
    const reader = segment.rowTerms(state.hiddenChildren)
    const { counts } = result
    const countRow = (at: number): void => {
      for (reader.open(own[at] as number); reader.next(FIELDS.shown);) {
        for (let place = reader.decode() - 1; place >= 0; place--) {
          const term = reader.terms[place] as number
          if (!segment.dictionary.isWord(term)) continue
          counts[term] = (counts[term] as number) + step
          result.total += step
        }
      }
    }
    await inSlices(own.length, countRow, call)
  }
  await count(start, -1)
  await count(visible, 1)
  lastCounts.set(key, result)
  return result
}

function countsOfAll(segment: Segment): WordCounts {
  const known = wholeCounts.get(segment)
  if (known) return known
  const { termCounts, rows } = segment.data
  const total = [rows.titleLengths, rows.otherLengths].reduce((sum, own) => own.reduce((a, b) => a + b, sum), 0)
  const counts = { rows: segment.present, counts: termCounts, total }
  wholeCounts.set(segment, counts)
  return counts
}

function rowsThatDiffer(now: VisibleSegment, then: Omit<VisibleSegment, 'segment'>): Bitset {
  const rows = differenceOf(now.rows, then.rows)
  const none = Bitset.empty(now.segment.childKeys.size)
  for (const child of differenceOf(now.hiddenChildren ?? none, then.hiddenChildren ?? none).toArray())
    rows.add(now.segment.data.children.rows[child] as number)
  return rows
}

function differenceOf(a: Bitset, b: Bitset): Bitset {
  return a.clone().andNot(b).or(b.clone().andNot(a))
}
