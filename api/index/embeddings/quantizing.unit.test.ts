import { expect, test } from 'vitest'
import { seededRandom } from '../../bench/random.ts'
import { cosineOf, quantized } from './quantizing.ts'
import { loadVectorLibrary, squaredDistances } from './vector-library.ts'

const dot = (a, b) => a.reduce((sum, number, at) => sum + number * b[at], 0)

test.each([1, 3, 64, 384, 1024, 3072])(
  'the cosine of two vectors of %d numbers is kept, whatever their shape',
  async length => {
    await loadVectorLibrary()
    const { next } = seededRandom()
    const shapes = [() => next() - 0.5, at => next() + (at < 2 ? 50 : 0), at => Number(at === length - 1), () => -1e-3]
    const vectors = [...shapes, ...shapes].map(shape => Array.from({ length }, (_, at) => shape(at)))
    const all = Int8Array.from(vectors.flatMap(vector => [...quantized(vector)]))
    for (const query of vectors) {
      const distances = squaredDistances(all, quantized(query))
      for (const [place, own] of vectors.entries()) {
        const cosine = dot(query, own) / Math.sqrt(dot(query, query) * dot(own, own))
        // Rounding counts for more where there are few numbers.
        expect(Math.abs(cosineOf(distances[place], length) - cosine)).toBeLessThan(length < 384 ? 0.03 : 0.005)
      }
    }
  },
)
