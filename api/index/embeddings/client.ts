// Asks a server with OpenAI's embeddings API for vectors.
import { setTimeout } from 'node:timers/promises'
import { LRUCache } from 'lru-cache'
import pRetry from 'p-retry'
import * as v from 'valibot'
import { messageOf } from '../../core/errors.ts'
import { type Embedder, EmbeddingError } from '../../core/meaning.ts'

export interface EmbeddingServer {
  url: string
  model: string
  api_key?: string
  min_similarity?: number
}

/** Some servers take no more in one request. */
export const BATCH_SIZE = 32
/** A model on a small machine takes its time over a batch. */
const BATCH_TIMEOUT_MS = 120_000
/** About half a minute in all, beside what `Retry-After` asks for. */
const BACKOFF = { retries: 7, minTimeout: 200, randomize: true }
const LONGEST_RETRY_AFTER_MS = 60_000
/** Statuses that can be the fault of one text, or of the batch's size. llama.cpp's for a long text is 500. */
const MAY_BE_THE_INPUT = [400, 413, 422, 500]
/** Any server that works can embed this. */
const PROBE = 'hello'
/** A shorter text is not refused for its length. */
const SHORT_TEXT = 100

const answer = v.object({
  data: v.array(
    v.object({ index: v.number(), embedding: v.pipe(v.array(v.pipe(v.number(), v.finite())), v.nonEmpty()) }),
  ),
})
const complaint = v.object({ error: v.union([v.string(), v.object({ message: v.string() })]) })

/** Without a `status`, there was no answer. */
class ServerFailure extends EmbeddingError {
  constructor(
    what: string,
    readonly status?: number,
    readonly retryAfterMs = 0,
  ) {
    super(`The embeddings server ${what}`)
  }

  get mayPass(): boolean {
    return this.status === undefined || this.status === 408 || this.status === 429 || this.status >= 500
  }
}

export class EmbeddingsClient implements Embedder {
  readonly model: string
  readonly minSimilarity: number
  readonly #endpoint: URL
  readonly #key: string | undefined
  /** So that the pages of one search cost one request, and share one order. */
  readonly #queries = new LRUCache<string, number[]>({ max: 200, ttl: 60_000 })

  constructor({ url, model, api_key: key, min_similarity: minSimilarity = 0 }: EmbeddingServer) {
    this.model = model
    this.minSimilarity = minSimilarity
    this.#key = key
    this.#endpoint = new URL(url)
    this.#endpoint.pathname = this.#endpoint.pathname.replace(/\/*$/, '/embeddings')
  }

  async embedQuery(text: string, timeoutMs: number, signal?: AbortSignal): Promise<number[]> {
    const known = this.#queries.get(text)
    if (known) return known
    const [vector = []] = await this.#request([text], timeoutMs, signal)
    if (!vector.some(Boolean)) throw new ServerFailure('gave a vector of zeros')
    this.#queries.set(text, vector)
    return vector
  }

  forgetQuery(text: string): void {
    this.#queries.delete(text)
  }

  /** How many numbers its vectors have. */
  async probe(timeoutMs: number, signal?: AbortSignal): Promise<number> {
    return (await this.#request([PROBE], timeoutMs, signal))[0]?.length ?? 0
  }

  /** With retries. A text that the server will not take, not even the start of it, has null, so that it holds up no other. */
  async embedBatch(
    texts: string[],
    signal: AbortSignal,
    report?: (trouble: string) => void,
  ): Promise<(number[] | null)[]> {
    const vectors = await pRetry(() => this.#unlessRefused(texts, signal), {
      ...BACKOFF,
      signal,
      async shouldRetry({ error }) {
        if (!(error instanceof ServerFailure && error.mayPass)) return false
        report?.(`${error.message}; trying again`)
        await setTimeout(Math.min(error.retryAfterMs, LONGEST_RETRY_AFTER_MS), undefined, { signal })
        return true
      },
    })
    if (Array.isArray(vectors)) return vectors
    if (texts.length === 1) {
      const characters = Array.from(texts.join(''))
      const start = characters.length > SHORT_TEXT && characters.slice(0, characters.length / 2).join('')
      report?.(`${vectors.message}; ${start ? 'trying the first half of that passage' : 'leaving that passage out'}`)
      return start ? this.embedBatch([start], signal, report) : [null]
    }
    const half = Math.ceil(texts.length / 2)
    const first = await this.embedBatch(texts.slice(0, half), signal, report)
    return first.concat(await this.embedBatch(texts.slice(half), signal, report))
  }

  /** Gives the failure if the server fails on these texts twice, and works in between. */
  async #unlessRefused(texts: string[], signal: AbortSignal): Promise<number[][] | ServerFailure> {
    const attempt = (): Promise<number[][] | ServerFailure> =>
      this.#request(texts, BATCH_TIMEOUT_MS, signal).catch((error: unknown) => {
        if (error instanceof ServerFailure && MAY_BE_THE_INPUT.includes(error.status ?? 0)) return error
        throw error
      })
    const first = await attempt()
    if (Array.isArray(first)) return first
    // It may be the server's own passing fault.
    if (first.mayPass) await setTimeout(BACKOFF.minTimeout, undefined, { signal })
    await this.probe(BATCH_TIMEOUT_MS, signal)
    return attempt()
  }

  async #request(input: string[], timeoutMs: number, signal?: AbortSignal): Promise<number[][]> {
    const { response, body } = await this.#post(input, timeoutMs, signal)
    if (!response.ok) throw this.#failureOf(response, body)
    const parsed = v.safeParse(v.pipe(v.string(), v.parseJson(), answer), body)
    const wrong = (what: string): ServerFailure => new ServerFailure(what, response.status)
    if (!parsed.success) throw wrong('did not answer with a list of vectors')
    // The API promises each entry's index, and no order.
    const entries = parsed.output.data.toSorted((a, b) => a.index - b.index)
    if (entries.length !== input.length || entries.some(({ index }, place) => index !== place))
      throw wrong('did not give one entry for each text, with its index')
    const vectors = entries.map(({ embedding }) => embedding)
    if (vectors.some(({ length }) => length !== vectors[0]?.length)) throw wrong('gave vectors of different lengths')
    return vectors
  }

  async #post(input: string[], timeoutMs: number, signal?: AbortSignal): Promise<{ response: Response; body: string }> {
    const limitMs = Math.max(Math.ceil(timeoutMs), 0)
    const timeout = AbortSignal.timeout(limitMs)
    try {
      const response = await fetch(this.#endpoint, {
        method: 'POST',
        headers: { 'content-type': 'application/json', ...(this.#key && { authorization: `Bearer ${this.#key}` }) },
        body: JSON.stringify({ model: this.model, input }),
        // The text goes to the address in the settings, and to no other.
        redirect: 'manual',
        signal: AbortSignal.any(signal ? [signal, timeout] : [timeout]),
      })
      return { response, body: await response.text() }
    } catch (error) {
      signal?.throwIfAborted()
      if (timeout.aborted) throw new ServerFailure(`gave no answer within ${limitMs} ms`)
      const { cause = error } = error as { cause?: { code?: string } }
      throw new ServerFailure(`could not be reached: ${(cause as { code?: string }).code ?? messageOf(cause)}`)
    }
  }

  #failureOf({ status, headers }: Response, body: string): ServerFailure {
    // Providers quote a part of a key that they refuse.
    if (status === 401 || status === 403) return new ServerFailure(`answered ${status}; check api_key`, status)
    const parsed = v.safeParse(v.pipe(v.string(), v.parseJson(), complaint), body)
    const error = parsed.success ? parsed.output.error : ''
    const said = typeof error === 'string' ? error : error.message
    const shown = (this.#key ? said.replaceAll(this.#key, '[api_key]') : said).slice(0, 200)
    const retryAfter = headers.get('retry-after') ?? ''
    const waitMs = 1000 * Number(retryAfter) || Date.parse(retryAfter) - Date.now() || 0
    return new ServerFailure(`answered ${status}${shown && `: ${shown}`}`, status, Math.max(waitMs, 0))
  }
}
