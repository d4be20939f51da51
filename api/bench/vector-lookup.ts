// A lookup in vectors of one byte a number, beside a plain scan in JavaScript. The vectors are generated, and no model's.
import { quantized } from '../index/embeddings/quantizing.ts'
import { loadVectorLibrary, squaredDistances } from '../index/embeddings/vector-library.ts'
import { percentile, timed } from './measure.ts'
import { type Random, seededRandom } from './random.ts'
import { figure, table } from './report.ts'

const PASSAGES = 100_000
const DIMENSIONS = 384
const QUERIES = 100
const TOP = 10

/** Each gives a function that draws a vector. Queries are drawn like passages. */
const DISTRIBUTIONS: Record<string, (random: Random) => () => number[]> = {
  '1,000 clusters': clustered,
  // The nearest are hardly nearer than the rest, which is the worst case for graphs and for one-bit codes.
  'uniform': random => () => gaussian(random),
  // As with models whose similarities all lie between 0.7 and 1. It is hard on one byte a number.
  'clusters, with 3 large numbers in common': random => {
    const draw = clustered(random)
    return () => draw().map((number, at) => (at < 3 ? number + 20 : number))
  },
}

export async function vectorLookups(): Promise<string> {
  const problem = loadVectorLibrary()
  if (problem) throw new Error(problem)
  const rows: string[][] = []
  for (const [name, distribution] of Object.entries(DISTRIBUTIONS))
    rows.push([name, ...(await measure(distribution(seededRandom())))])
  return table([`${PASSAGES} vectors of ${DIMENSIONS}`, 'Scan', 'Lookup', 'Ratio', "Of the scan's top ten"], rows)
}

async function measure(draw: () => number[]): Promise<string[]> {
  const [floats, bytes] = [new Float32Array(PASSAGES * DIMENSIONS), new Int8Array(PASSAGES * DIMENSIONS)]
  for (let start = 0; start < floats.length; start += DIMENSIONS) {
    const vector = unit(draw())
    floats.set(vector, start)
    bytes.set(quantized(vector), start)
  }
  const times = { scan: [] as number[], lookup: [] as number[] }
  let shared = 0
  for (let round = 0; round < QUERIES; round++) {
    const query = unit(draw())
    let [exact, distances]: [number[], Float32Array] = [[], new Float32Array()]
    times.scan.push(await timed(async () => (exact = scan(floats, Float32Array.from(query)))))
    times.lookup.push(await timed(async () => (distances = squaredDistances(bytes, quantized(query)))))
    const furthest = distances.toSorted()[TOP - 1] as number
    shared += exact.filter(place => (distances[place] as number) <= furthest).length
  }
  const [scanMs = 0, lookupMs = 0] = Object.values(times).map(own => percentile(own, 0.5))
  return [
    figure(scanMs, ' ms'),
    figure(lookupMs, ' ms'),
    (lookupMs / scanMs).toFixed(3),
    figure((100 * shared) / (TOP * QUERIES), '%'),
  ]
}

/** Dot products over one flat array, keeping only the best. */
function scan(all: Float32Array, query: Float32Array): number[] {
  const best: { place: number; similarity: number }[] = []
  let least = -Infinity
  for (let place = 0; place < PASSAGES; place++) {
    let similarity = 0
    for (let at = 0, start = place * DIMENSIONS; at < DIMENSIONS; at++)
      similarity += (query[at] as number) * (all[start + at] as number)
    if (similarity <= least) continue
    best.push({ place, similarity })
    best.sort((a, b) => b.similarity - a.similarity).splice(TOP)
    least = best[TOP - 1]?.similarity ?? -Infinity
  }
  return best.map(({ place }) => place)
}

/** Two vectors of one cluster have a cosine of about 0.7. */
function clustered(random: Random): () => number[] {
  const centres = Array.from({ length: 1000 }, () => gaussian(random))
  return () => {
    const centre = random.pick(centres)
    return gaussian(random).map((noise, at) => (centre[at] ?? 0) + 0.65 * noise)
  }
}

function gaussian({ next }: Random): number[] {
  return Array.from({ length: DIMENSIONS }, () => Math.sqrt(-2 * Math.log(next())) * Math.cos(2 * Math.PI * next()))
}

function unit(vector: number[]): number[] {
  const length = Math.hypot(...vector)
  return vector.map(number => number / length)
}
