import { expect, test } from 'vitest'
import { highestSimilarity } from './nearest.ts'
import { quantized } from './quantizing.ts'
import { loadVectorLibrary } from './vector-library.ts'

test.each([0, 8191, 8192, 19_999])('the vector at place %d of 20,000 is compared as itself', async place => {
  loadVectorLibrary()
  const axis = own => Array.from({ length: 16 }, (_, at) => Number(at === own))
  const [usual, wanted] = [quantized(axis(0)), quantized(axis(1))]
  const store = { numbers: new Int8Array(20_000 * 16), places: new Map() }
  for (let at = 0; at < 20_000; at++) {
    store.numbers.set(at === place ? wanted : usual, at * 16)
    store.places.set(String(at), at)
  }
  expect(await highestSimilarity(store, axis(1), { signal: new AbortController().signal })).toBe(1)
})
