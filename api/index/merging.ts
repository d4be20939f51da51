// Which segments to merge, and how. A merge copies term ids, so it reads no text and asks the store nothing.
import type { Call } from '../core/call.ts'
import { inSlices } from '../core/slices.ts'
import type { Bitset } from './bitset.ts'
import type { Segment } from './segment.ts'
import { FULL_SEGMENT, type IndexedRow, type SegmentBuilder } from './segment-builder.ts'

/** A segment, and those of its rows that have not been changed or deleted since. */
export interface LiveSegment {
  segment: Segment
  live: Bitset
}

/** So many segments of about one size become one. */
const MERGED_AT_ONCE = 4
/** Segments of up to so many rows count as one size. */
const SMALL_ROWS = 256
const MOST_DELETED_SHARE = 0.3
const ALL_FIELDS = -1

/** The segments that are worth merging now, if any are. */
export function chooseMerge(all: LiveSegment[]): LiveSegment[] | undefined {
  const wasteful = all.find(({ segment, live }) => live.count() < (1 - MOST_DELETED_SHARE) * segment.size)
  if (wasteful) return [wasteful]
  const levels = new Map<number, LiveSegment[]>()
  for (const own of all.filter(({ segment }) => isSmall(segment, MERGED_AT_ONCE))) {
    const level = Math.max(Math.ceil(Math.log(own.segment.size / SMALL_ROWS) / Math.log(MERGED_AT_ONCE)), 0)
    const peers = [...(levels.get(level) ?? []), own]
    if (peers.length === MERGED_AT_ONCE) return peers
    levels.set(level, peers)
  }
  return undefined
}

/** So many of its size would fit into one segment. */
export function isSmall({ size, terms }: Segment, times: number): boolean {
  return times * size <= FULL_SEGMENT.rows && times * terms.length <= FULL_SEGMENT.termBytes
}

export async function copyLiveRows({ segment, live }: LiveSegment, builder: SegmentBuilder, call: Call): Promise<void> {
  const { dictionary, data } = segment
  const newNumbers = new Int32Array(dictionary.size).fill(-1)
  const reader = segment.rowTerms()
  const namesOf = placesIn(data.names.rows)
  const childrenOf = placesIn(data.children.rows)
  const passagesOf = placesIn(data.passages.rows)

  const copy = (row: number): void => {
    const [names, children, passages] = [namesOf(row), childrenOf(row), passagesOf(row)]
    if (!live.has(row)) return
    for (reader.open(row); reader.next(ALL_FIELDS); builder.endField(reader.kind, reader.child)) {
      const count = reader.decode()
      for (let at = 0; at < count; at++) {
        const term = reader.terms[at] as number
        if (newNumbers[term] === -1) newNumbers[term] = builder.numberOf(dictionary.termAt(term))
        builder.addTerm(newNumbers[term] as number, dictionary.isWord(term))
      }
    }
    builder.endRow({
      version: segment.versionOf(row),
      isPresent: segment.present.has(row),
      time: segment.timeOf(row),
      digest: data.rows.digests[row] as number,
      names: names.map(at => data.names.hashes[at] as number),
      columns: Object.keys(data.columns).flatMap((name): IndexedRow['columns'] => {
        const value = segment.valueOf(name, row)
        return value === undefined ? [] : [[name, value]]
      }),
      childKeys: children.map(at => segment.childKeys.get(at)),
      passages: passages.map(at => ({
        digest: segment.passageDigests.get(at),
        part: data.passages.parts[at] as number,
        child: Math.max((data.passages.children[at] as number) - (children[0] ?? 0), 0),
      })),
    })
  }
  await inSlices(segment.size, copy, call)
}

/** For a sorted list of rows: gives the places of one row after another. */
function placesIn(rows: Uint32Array): (row: number) => number[] {
  let next = 0
  return row => {
    const places: number[] = []
    while (rows[next] === row) places.push(next++)
    return places
  }
}
