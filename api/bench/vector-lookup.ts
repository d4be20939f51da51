// A lookup in an index file's vectors, beside a plain scan in JavaScript. The vectors are generated, and no model's.
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { SCHEMA } from '../index/file/format.ts'
import { Sqlite } from '../index/file/sqlite.ts'
import { addVectors, useModel } from '../index/file/vectors.ts'
import { Thread } from '../index/thread.ts'
import { percentile, timed } from './measure.ts'
import { type Random, seededRandom } from './random.ts'
import { figure, table } from './report.ts'

const PASSAGES = 100_000
const DIMENSIONS = 384
const QUERIES = 100
const TOP = 10
const MODEL = 'generated'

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
  const rows: string[][] = []
  for (const [name, distribution] of Object.entries(DISTRIBUTIONS)) {
    const folder = mkdtempSync(join(tmpdir(), 'butler-search-vectors-'))
    const thread = new Thread()
    try {
      rows.push([name, ...(await measure(join(folder, 'index.sqlite'), thread, distribution(seededRandom())))])
    } finally {
      await thread.stop()
      rmSync(folder, { recursive: true })
    }
  }
  const title = `${PASSAGES} vectors of ${DIMENSIONS}`
  return table([title, 'Scan', 'Lookup', 'Ratio', "Of the scan's top ten", 'Lookup of 1 row in 1,000', 'Loading'], rows)
}

async function measure(path: string, thread: Thread, draw: () => number[]): Promise<string[]> {
  const all = fill(path, draw)
  const problem = await thread.run(path, 'loadVectorLibrary')
  if (problem) throw new Error(problem)
  const loadMs = await timed(() => thread.run(path, 'loadVectors'))
  const lookUp = async (vector: number[], owners?: string[]): Promise<number[]> => {
    const found = await thread.run(path, 'nearest', MODEL, { vector, minSimilarity: 0, owners }, TOP)
    if (typeof found === 'string') throw new Error(found)
    return found.slice(0, TOP).map(({ entry }) => Number(entry.id))
  }

  const times = { scan: [] as number[], lookup: [] as number[], filtered: [] as number[] }
  let shared = 0
  for (let round = 0; round < QUERIES; round++) {
    const query = unit(draw())
    let [exact, found]: [number[], number[]] = [[], []]
    times.scan.push(await timed(async () => (exact = scan(all, Float32Array.from(query)))))
    times.lookup.push(await timed(async () => (found = await lookUp(query))))
    times.filtered.push(await timed(() => lookUp(query, [String(round)])))
    shared += exact.filter(place => found.includes(place)).length
  }
  const [scanMs = 0, lookupMs = 0, filteredMs] = Object.values(times).map(own => percentile(own, 0.5))
  return [
    figure(scanMs, ' ms'),
    figure(lookupMs, ' ms'),
    (lookupMs / scanMs).toFixed(3),
    figure((100 * shared) / (TOP * QUERIES), '%'),
    figure(filteredMs, ' ms'),
    figure(loadMs, ' ms'),
  ]
}

/** Writes a file with one passage a row, and gives the same vectors for the scan. */
function fill(path: string, draw: () => number[]): Float32Array {
  const all = new Float32Array(PASSAGES * DIMENSIONS)
  const file = new Sqlite(path)
  file.exec(`PRAGMA synchronous = OFF; ${SCHEMA}`)
  useModel(file, MODEL)
  for (let first = 0; first < PASSAGES; first += 1000) {
    const vectors = Array.from({ length: 1000 }, (_, at): [string, number[]] => [String(first + at), unit(draw())])
    for (const [place, vector] of vectors) all.set(vector, Number(place) * DIMENSIONS)
    addVectors(file, MODEL, vectors)
  }
  file.exec(`INSERT INTO docs (doc, id, owner) SELECT digest, digest, (digest % 1000) || '' FROM vectors;
    INSERT INTO passages (doc, part, digest) SELECT digest, 0, digest FROM vectors`)
  file.close()
  return all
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
