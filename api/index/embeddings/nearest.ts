// How near each doc is to a query. The query is compared with every vector, so the answer is exact for any filter, and
// there is no graph to keep in step.
import type { Call } from '../../core/call.ts'
import { inSlices, yieldIfDue } from '../../core/slices.ts'
import { Scores } from '../best-docs.ts'
import type { Segment } from '../segment.ts'
import type { IndexView } from '../view.ts'
import { cosineOf, quantized } from './quantizing.ts'
import { squaredDistances } from './vector-library.ts'
import type { VectorStore } from './vector-store.ts'

/** A doc's score is the cosine of its nearest passage. */
export interface Nearness {
  scores: Scores
  digestOf(doc: number): string
}

const VECTORS_AT_ONCE = 8192
const known = new WeakMap<Segment, { places: VectorStore['places']; size: number; found: Int32Array }>()

/** Gives the nearness of the docs by their passages in these parts. */
export async function compareWithAll(
  view: IndexView,
  store: VectorStore,
  vector: number[],
  minSimilarity: number,
  call: Call,
): Promise<(parts?: number[]) => Promise<Nearness>> {
  const { places } = store
  const dimensions = vector.length
  const distances = await distancesTo(vector, store, call)

  return async parts => {
    const scores = new Scores(view)
    const nearest = new Uint32Array(view.size)
    for (const { segment, base, rows, hiddenChildren } of view.leaves) {
      const { passages } = segment.data
      const own = await placesOf(segment, places)
      const consider = (passage: number): void => {
        const [row, child] = [passages.rows[passage] as number, passages.children[passage] as number]
        const distance = distances[own[passage] as number]
        if (distance === undefined || !rows.has(row) || (child > 0 && hiddenChildren?.has(child - 1))) return
        if (parts && !parts.includes(passages.parts[passage] as number)) return
        const [doc, similarity] = [base + row, cosineOf(distance, dimensions)]
        if (similarity <= (scores.docs.has(doc) ? (scores.values[doc] as number) : minSimilarity)) return
        scores.docs.add(doc)
        scores.values[doc] = similarity
        nearest[doc] = passage
      }
      await inSlices(own.length, consider, call)
    }
    return { scores, digestOf: doc => view.leafOf(doc).segment.passageDigests.get(nearest[doc] as number) }
  }
}

/** The cosine of the nearest vector of all. */
export async function highestSimilarity(store: VectorStore, vector: number[], call: Call): Promise<number> {
  const distances = await distancesTo(vector, store, call)
  return cosineOf(
    distances.reduce((least, own) => Math.min(least, own), Infinity),
    vector.length,
  )
}

async function distancesTo(vector: number[], { numbers, places }: VectorStore, call: Call): Promise<Float32Array> {
  const [query, dimensions] = [quantized(vector), vector.length]
  const distances = new Float32Array(places.size)
  for (let start = 0; start < distances.length; start += VECTORS_AT_ONCE) {
    await yieldIfDue(call)
    const end = Math.min(start + VECTORS_AT_ONCE, distances.length)
    distances.set(squaredDistances(numbers.subarray(start * dimensions, end * dimensions), query), start)
  }
  return distances
}

/** The place of each passage's vector, or -1. */
export async function placesOf(segment: Segment, places: VectorStore['places']): Promise<Int32Array> {
  const last = known.get(segment)
  if (last?.places === places && last.size === places.size) return last.found
  const { size } = places
  const found = last?.places === places ? last.found : new Int32Array(segment.passageDigests.size).fill(-1)
  await inSlices(found.length, passage => {
    if (found[passage] === -1) found[passage] = places.get(segment.passageDigests.get(passage)) ?? -1
  })
  known.set(segment, { places, size, found })
  return found
}
