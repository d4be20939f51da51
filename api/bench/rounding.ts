// What it costs to keep one byte for each number of a vector, on SciFact and with a real model.
import type { EmbeddingSettings } from '../config/embedding-settings.ts'
import { passagesOf } from '../core/passages.ts'
import { BATCH_SIZE, EmbeddingsClient } from '../index/embeddings/client.ts'
import { cosineOf, quantized } from '../index/embeddings/quantizing.ts'
import { loadVectorLibrary, squaredDistances } from '../index/embeddings/vector-library.ts'
import { percentile, timed } from './measure.ts'
import { DEPTH, ndcgOf, type SciFact } from './ranking.ts'
import { figure } from './report.ts'

const TIMEOUT_MS = 60_000

/** It has every passage embedded again, since the product keeps only the rounded vectors. */
export async function rounding({ papers, queries }: SciFact, embeddings: EmbeddingSettings): Promise<string[][]> {
  const problem = loadVectorLibrary()
  if (problem) throw new Error(problem)
  const client = new EmbeddingsClient(embeddings)
  const passages = papers.flatMap(({ id, title, text }) =>
    passagesOf({ title, fields: [{ name: 'text', role: 'body', text }] }, {}).map(({ input }) => ({ id, input })),
  )
  const vectors: number[][] = []
  for (let at = 0; at < passages.length; at += BATCH_SIZE) {
    const inputs = passages.slice(at, at + BATCH_SIZE).map(({ input }) => input)
    for (const vector of await client.embedBatch(inputs, new AbortController().signal)) {
      if (!vector) throw new Error('The embeddings server refused a passage')
      vectors.push(unit(vector))
    }
  }
  const bytes = new Int8Array(Buffer.concat(vectors.map(vector => new Uint8Array(quantized(vector).buffer))))
  const nearestPapers = (cosines: number[]): string[] => {
    const places = [...cosines.keys()].sort((a, b) => (cosines[b] as number) - (cosines[a] as number))
    return [...new Set(places.map(place => passages[place]?.id as string))].slice(0, DEPTH)
  }

  const sums = { exact: 0, rounded: 0, shared: 0 }
  const lookupMs: number[] = []
  let largestError = 0
  for (const { text, relevant } of queries) {
    const query = unit((await client.embedQueries([text], TIMEOUT_MS))[0] as number[])
    let distances: Float32Array = new Float32Array()
    lookupMs.push(await timed(async () => (distances = squaredDistances(bytes, quantized(query)))))
    const exact = vectors.map(vector => dot(vector, query))
    const rounded = Array.from(distances, distance => cosineOf(distance, query.length))
    for (const [place, cosine] of exact.entries())
      largestError = Math.max(largestError, Math.abs(cosine - (rounded[place] as number)))
    const [ofExact, ofRounded] = [nearestPapers(exact), nearestPapers(rounded)]
    sums.exact += ndcgOf(ofExact, relevant)
    sums.rounded += ndcgOf(ofRounded, relevant)
    sums.shared += ofExact.filter(id => ofRounded.includes(id)).length / DEPTH
  }
  return [
    ['nDCG@10 with the numbers as the model gives them', (sums.exact / queries.length).toFixed(4)],
    ['nDCG@10 with one byte for each', (sums.rounded / queries.length).toFixed(4)],
    ['Of the first ten papers, those that stay there', figure((100 * sums.shared) / queries.length, '%')],
    ['Largest change of a similarity', largestError.toFixed(4)],
    [`Comparing a query with ${passages.length} passages, median`, figure(percentile(lookupMs, 0.5), ' ms')],
  ]
}

function dot(a: number[], b: number[]): number {
  let sum = 0
  for (let at = 0; at < a.length; at++) sum += (a[at] as number) * (b[at] as number)
  return sum
}

function unit(vector: number[]): number[] {
  const length = Math.hypot(...vector)
  return vector.map(number => number / length)
}
