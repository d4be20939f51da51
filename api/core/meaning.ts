// What search by meaning needs of an embeddings server.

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
