// usearch is an optional dependency, and is loaded only where search by meaning is set up.
import type * as USearch from 'usearch'
import { messageOf } from '../../core/errors.ts'

let usearch: typeof USearch

/** Gives why it could not, if so. */
export async function loadVectorLibrary(): Promise<string | undefined> {
  try {
    usearch = await import('usearch')
    return undefined
  } catch (error) {
    const isMissing = (error as { code?: string }).code === 'ERR_MODULE_NOT_FOUND'
    const state = isMissing ? 'is not installed; run "npm install usearch@2.25.3"' : `did not load: ${messageOf(error)}`
    return `Search by meaning needs the optional package usearch, which ${state}`
  }
}

/** The places of the `count` vectors that are nearest to the query, nearest first, and their squared distances. */
export function exactSearch(
  vectors: Int8Array,
  query: Int8Array,
  count: number,
): { keys: BigUint64Array; distances: Float32Array } {
  return usearch.exactSearch(vectors, query, query.length, count, usearch.MetricKind.L2sq, 1)
}
