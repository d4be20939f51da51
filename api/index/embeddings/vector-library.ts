// usearch is an optional dependency, and is loaded only where search by meaning is set up.
import type * as USearch from 'usearch'
import { messageOf } from '../../core/errors.ts'
import { requireOptional } from '../../optional-package.ts'

let usearch: typeof USearch

/** Gives why it could not, if so. */
export function loadVectorLibrary(): string | undefined {
  try {
    usearch = requireOptional('usearch')
    return undefined
  } catch (error) {
    const isMissing = (error as { code?: string }).code === 'MODULE_NOT_FOUND'
    const state = isMissing ? 'is not installed; run "npm install usearch@2.25.3"' : `did not load: ${messageOf(error)}`
    return `Search by meaning needs the optional package usearch, which ${state}`
  }
}

/** From the query to each of the vectors, which stand one after the other. */
export function squaredDistances(vectors: Int8Array, query: Int8Array): Float32Array {
  const count = vectors.length / query.length
  // usearch reads from the start of an array's buffer, wherever in it the array begins.
  const own = vectors.byteOffset === 0 ? vectors : vectors.slice()
  const { keys, distances } = usearch.exactSearch(own, query, query.length, count, usearch.MetricKind.L2sq, 1)
  const places = new Uint32Array(keys.buffer, keys.byteOffset, 2 * count)
  const inOrder = new Float32Array(count)
  for (let at = 0; at < count; at++) inOrder[places[2 * at] as number] = distances[at] as number
  return inOrder
}
