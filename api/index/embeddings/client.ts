// Asks a server with OpenAI's embeddings API for vectors.
import { setTimeout } from 'node:timers/promises'
import { LRUCache } from 'lru-cache'
import pRetry from 'p-retry'
import * as v from 'valibot'
import { within } from '../../core/call.ts'
import { messageOf } from '../../core/errors.ts'
import { type Embedder, EmbeddingError } from '../../core/meaning.ts'

export interface EmbeddingServer {
  url: string
  model: string
  api_key?: string
  min_similarity?: number
  query_prefix?: string
  passage_prefix?: string
}

/** Some servers take no more in one request. */
export const BATCH_SIZE = 32
/** A model on a small machine takes its time to load, and over a batch. */
const REQUEST_TIMEOUT_MS = 120_000
/** So many queries at a time may go on after their searches have stopped waiting. */
const MOST_LINGERING = 4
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
    // Gemini leaves out an index of 0.
    v.object({
      index: v.optional(v.number(), 0),
      embedding: v.pipe(v.array(v.pipe(v.number(), v.finite())), v.nonEmpty()),
    }),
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
  /** What the passages' vectors are made by. Those of any other are of no use, so it includes their prefix. */
  readonly model: string
  readonly minSimilarity: number
  readonly #endpoint: URL
  readonly #server: EmbeddingServer
  readonly #key: string | undefined
  /** So that the pages of one search cost one request, and share one order. */
  readonly #queries = new LRUCache<string, number[]>({ max: 200, ttl: 60_000 })
  readonly #closing = new AbortController()
  #lingering = 0

  constructor(server: EmbeddingServer) {
    const { url, model, api_key: key, min_similarity: minSimilarity = 0, passage_prefix: prefix } = server
    this.#server = server
    this.model = prefix ? `${model} with the prefix ${JSON.stringify(prefix)}` : model
    this.minSimilarity = minSimilarity
    this.#key = key
    this.#endpoint = new URL(url)
    this.#endpoint.pathname = this.#endpoint.pathname.replace(/\/*$/, '/embeddings')
  }

  async embedQuery(text: string, timeoutMs: number, signal?: AbortSignal): Promise<number[]> {
    signal?.throwIfAborted()
    const known = this.#queries.get(text)
    if (known) return known
    if (this.#lingering >= MOST_LINGERING) return this.#askForQuery(text, timeoutMs, signal)

    // Ollama stops loading its model when the request is cancelled, so a model that loads slowly would never answer.
    this.#lingering++
    const request = this.#askForQuery(text, Math.max(timeoutMs, REQUEST_TIMEOUT_MS), this.#closing.signal).finally(
      () => this.#lingering--,
    )
    const vector = await within(wholeMs(timeoutMs), unlessAborted(request, signal))
    if (!vector) throw noAnswerWithin(timeoutMs)
    return vector
  }

  /** Ends the requests that nobody waits for, which would keep the process alive. */
  close(): void {
    this.#closing.abort(new ServerFailure('was not waited for: the search has been closed'))
  }

  forgetQuery(text: string): void {
    this.#queries.delete(text)
  }

  /** One try, for queries that are not kept. */
  embedQueries(texts: string[], timeoutMs: number, signal?: AbortSignal): Promise<number[][]> {
    const { query_prefix: prefix = '' } = this.#server
    return this.#request(
      texts.map(text => prefix + text),
      timeoutMs,
      signal,
    )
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
      if (!start) return [null]
      const [ofStart = null] = await this.embedBatch([start], signal, report)
      // The server may have recovered meanwhile, and then the rest of the text need not be lost.
      return ofStart ? this.#embedPassages(texts, signal).catch(() => [ofStart]) : [null]
    }
    const half = Math.ceil(texts.length / 2)
    const first = await this.embedBatch(texts.slice(0, half), signal, report)
    return first.concat(await this.embedBatch(texts.slice(half), signal, report))
  }

  async #askForQuery(text: string, timeoutMs: number, signal?: AbortSignal): Promise<number[]> {
    const [vector = []] = await this.embedQueries([text], timeoutMs, signal)
    if (!vector.some(Boolean)) throw new ServerFailure('gave a vector of zeros')
    this.#queries.set(text, vector)
    return vector
  }

  /** Gives the failure if the server fails on these texts twice, and works in between. */
  async #unlessRefused(texts: string[], signal: AbortSignal): Promise<number[][] | ServerFailure> {
    const attempt = (): Promise<number[][] | ServerFailure> =>
      this.#embedPassages(texts, signal).catch((error: unknown) => {
        if (error instanceof ServerFailure && MAY_BE_THE_INPUT.includes(error.status ?? 0)) return error
        throw error
      })
    const first = await attempt()
    if (Array.isArray(first)) return first
    // It may be the server's own passing fault.
    if (first.mayPass) await setTimeout(BACKOFF.minTimeout, undefined, { signal })
    await this.probe(REQUEST_TIMEOUT_MS, signal)
    return attempt()
  }

  #embedPassages(texts: string[], signal: AbortSignal): Promise<number[][]> {
    const { passage_prefix: prefix = '' } = this.#server
    return this.#request(
      texts.map(text => prefix + text),
      REQUEST_TIMEOUT_MS,
      signal,
    )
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
    const timeout = AbortSignal.timeout(wholeMs(timeoutMs))
    try {
      const response = await fetch(this.#endpoint, {
        method: 'POST',
        headers: { 'content-type': 'application/json', ...(this.#key && { authorization: `Bearer ${this.#key}` }) },
        body: JSON.stringify({ model: this.#server.model, input }),
        // The text goes to the address in the settings, and to no other.
        redirect: 'manual',
        signal: AbortSignal.any(signal ? [signal, timeout] : [timeout]),
      })
      return { response, body: await response.text() }
    } catch (error) {
      signal?.throwIfAborted()
      if (timeout.aborted) throw noAnswerWithin(timeoutMs)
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

function wholeMs(ms: number): number {
  return Math.max(Math.ceil(ms), 0)
}

function noAnswerWithin(ms: number): ServerFailure {
  return new ServerFailure(`gave no answer within ${wholeMs(ms)} ms`)
}

/** Stops waiting when the signal fires. The work goes on. */
function unlessAborted<Value>(work: Promise<Value>, signal?: AbortSignal): Promise<Value> {
  return new Promise((resolve, reject) => {
    const stop = (): void => reject(signal?.reason)
    signal?.addEventListener('abort', stop)
    void work.then(resolve, reject).finally(() => signal?.removeEventListener('abort', stop))
  })
}
