import type { ReactiveControllerHost } from 'lit'
import { type Answer, fetchAnswer, pause, type Request } from '../client.ts'
import { type Connection, Refusal } from '../http.ts'
import { maxLimit, type Page, pageOf, Paging } from '../paging.ts'
import { NoToken } from '../token.ts'
import { Latest } from './latest.ts'

/** What the API gives of each category when it is not told. */
const defaultLimit = 5

export interface Failure {
  /** The API's own words, if it refused the request. */
  message?: string
  canRetry: boolean
  lacksToken?: boolean
}

/** The life of a search: wait, ask, answer, and further pages. Each new one cancels the last. */
export class SearchController {
  /** What the latest search is for. */
  request: Request = { q: '' }
  /** The last answer. It stays while the next one loads, so the list does not blink. */
  answer?: Answer
  /** Its rows, by category. */
  pages = new Map<string, Paging>()

  readonly #host: ReactiveControllerHost & Connection
  readonly #onAnswer: () => void
  readonly #latest: Latest
  /** How many rows the user has asked for with "Show more". It holds until the search is another one. */
  readonly #expanded = new Map<string, number>()
  #key?: string
  #waiting = false

  constructor(host: ReactiveControllerHost & Connection, onAnswer: () => void) {
    this.#host = host
    this.#onAnswer = onAnswer
    this.#latest = new Latest(host)
  }

  /** True from the keystroke to the answer. */
  get loading(): boolean {
    return this.#latest.pending
  }

  get paging(): boolean {
    return [...this.pages.values()].some(({ loading }) => loading)
  }

  get hasResults(): boolean {
    return [...this.pages.values()].some(({ rows }) => rows.length)
  }

  /** Whether the answer may lack results. */
  get unfinished(): boolean {
    return Boolean(this.answer?.degraded.length || this.answer?.incomplete)
  }

  /** Whether no row had every word, so that the answer has those with some. */
  get partial(): boolean {
    return this.request.match === 'smart' && this.answer?.best?.matchedBy === 'ranked'
  }

  /** Set when the search, or a further page of it, failed. */
  get failure(): Failure | undefined {
    const { error } = this.#latest
    if (error) return error instanceof Refusal ? error : { canRetry: true, lacksToken: error instanceof NoToken }
    return this.#failedCategories.length ? { canRetry: true } : undefined
  }

  /** Searches after `delay` milliseconds, unless it is the search that is already there. An empty `q` only cancels. */
  follow(request: Request, delay: number): void {
    const key = JSON.stringify([this.#host.endpoint, request])
    if (key === this.#key) return
    this.#key = key
    this.request = request
    this.#expanded.clear()
    if (!request.q) this.#show(undefined)
    this.#run(delay)
  }

  /** Asks now for what is missing, unless the request is already on its way. */
  runNow(): void {
    const failed = this.loading ? [] : this.#failedCategories
    if (failed.length) for (const category of failed) void this.#fill(category)
    else if (this.#waiting || !this.loading) this.#run(0)
  }

  /** Adds the next page to one category of the answer. */
  async showMore(category: string): Promise<void> {
    const paging = this.pages.get(category)
    if (!paging || paging.loading) return
    paging.wanted = paging.rows.length + this.#pageSize
    this.#expanded.set(category, paging.wanted)
    await this.#fill(category)
  }

  get #pageSize(): number {
    return this.request.limit || defaultLimit
  }

  get #failedCategories(): string[] {
    return [...this.pages].flatMap(([category, { failed }]) => (failed ? category : []))
  }

  #run(delay: number): void {
    if (!this.request.q) return this.#latest.cancel()
    this.#waiting = delay > 0
    void this.#latest.run(
      async signal => {
        if (delay > 0) await pause(delay, signal)
        this.#waiting = false
        const limit = this.#expanded.size
          ? Math.min(Math.max(...this.#expanded.values()), maxLimit)
          : this.request.limit
        return fetchAnswer(this.#host, { ...this.request, limit }, signal)
      },
      answer => {
        this.#show(answer)
        if (answer) this.#onAnswer()
      },
    )
  }

  #show(answer: Answer | undefined): void {
    this.answer = answer
    this.pages = new Map()
    for (const [category, found] of Object.entries(answer?.results ?? {})) {
      const wanted = this.#expanded.get(category) ?? (this.#expanded.size ? this.#pageSize : found.length)
      this.pages.set(category, new Paging(found, answer!.more.includes(category), wanted))
      // Copies of a skill leave room on the page.
      void this.#fill(category)
    }
  }

  async #fill(category: string): Promise<void> {
    const paging = this.pages.get(category)!
    const { signal } = this.#latest
    Object.assign(paging, { loading: true, failed: false })
    this.#host.requestUpdate()
    try {
      await paging.fill((offset, limit) => this.#fetchPage(category, offset, limit, signal))
    } catch {
      paging.failed = !signal.aborted
    }
    paging.loading = false
    this.#host.requestUpdate()
  }

  async #fetchPage(category: string, offset: number, limit: number, signal: AbortSignal): Promise<Page> {
    const { corrected, degraded } = this.answer!
    // Corrections and telling words are drawn from all the categories that are searched.
    const categories = corrected || this.partial ? this.request.categories : category
    const answer = await fetchAnswer(this.#host, { ...this.request, categories, offset, limit }, signal)
    const page = pageOf(answer, category, Boolean(corrected))
    // Without a source that the first page had, or without its later steps, the rows are not in their places.
    const lacking = (list: Answer['degraded']): number => list.filter(source => source.category === category).length
    const isPartial =
      lacking(answer.degraded) > lacking(degraded) || (answer.incomplete && !this.unfinished && !page.hasMore)
    if (isPartial) throw new Error()
    return page
  }
}
