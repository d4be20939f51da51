// The seam for search by meaning: who makes vectors, and how a table is asked for its nearest rows.
import type { Call } from './call.ts'
import type { Passage } from './passages.ts'
import type { Filters } from './query.ts'
import type { Entry } from './row.ts'

/** The embeddings server is slow, down or wrong, or its vectors cannot be used. The message is fit for a caller. */
export class EmbeddingError extends Error {
  override name = 'EmbeddingError'
}

export interface Embedder {
  /** One try, since somebody waits. It rejects with an `EmbeddingError`. */
  embedQuery(text: string, timeoutMs: number, signal?: AbortSignal): Promise<number[]>
  /** Its vector has turned out to be wrong, and must not be used again. */
  forgetQuery(text: string): void
  /** A row must be more similar than this to be a result. */
  minSimilarity: number
}

export interface NearQuery extends Filters {
  vector: number[]
  minSimilarity: number
  /** Only these rows. */
  ids?: string[]
  /** Only these parts, and each of them is a result of its own. */
  parts?: number[]
  /** For rows that are messages. */
  role?: string
}

/** A row with its nearest passage. */
export interface Near extends Pick<Passage, 'part' | 'digest'> {
  entry: Entry
  /** The cosine of the two vectors. */
  similarity: number
}

/** The vectors of a table's passages. */
export interface Vectors {
  /** Waits so long for new rows to be embedded, if they are few. True if no row lacks its vectors. */
  catchUp(waitMs: number): Promise<boolean>
  /** The nearest rows that the caller may see, nearest first: `count` or more, or else all that there are. */
  nearest(query: NearQuery, count: number, call: Call): Promise<Near[]>
}
