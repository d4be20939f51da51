import { initialState, Task, TaskStatus } from '@lit/task'
import type { ReactiveControllerHost } from 'lit'
import { type Answer, type Client, pause } from '../client.ts'
import { isMissingRoute, Refusal } from '../http.ts'
import { maxLimit, type Page, pageOf, Paging } from '../paging.ts'
import { maxQueryLength, type Request } from '../request.ts'
import { NoToken } from '../token.ts'

type Host = ReactiveControllerHost & { endpoint?: string; limit?: number }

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
  /** What the latest search is for, if there is one. */
  request?: Request
  /** The last answer. It stays while the next one loads, so the list does not blink. */
  answer?: Answer
  /** Its rows, by category. */
  pages = new Map<string, Paging>()

  readonly #host: Host
  readonly #client: Client
  readonly #task: Task<[delay: number], Answer | undefined>
  /** How many rows the user has asked for with "Show more". It holds until the search is another one. */
  readonly #expanded = new Map<string, number>()
  #key?: string
  #waiting = false
  /** Cancels the requests for further pages. */
  #laterPages = new AbortController()

  constructor(host: Host, client: Client, onAnswer: () => void) {
    this.#host = host
    this.#client = client
    this.#task = new Task(host, {
      autoRun: false,
      task: ([delay], { signal }) => (this.#canAsk ? this.#fetchFirstPage(delay, signal) : initialState),
      onComplete: answer => {
        this.#show(answer)
        if (answer) onAnswer()
      },
      onError: () => this.#show(undefined),
    })
  }

  /** True from the keystroke to the answer. */
  get loading(): boolean {
    return this.#canAsk && this.#task.status === TaskStatus.PENDING
  }

  get isTooLong(): boolean {
    return [...(this.request?.q ?? '')].length > maxQueryLength
  }

  /** Whether the list is one category's, whose pages load by themselves. It then has a limit that is not the host's. */
  get isEndless(): boolean {
    return Boolean(this.request?.limit && !this.#host.limit)
  }

  /** That category, while it is ready for another page. One that failed or came short waits for the user. */
  get endlessCategory(): string | undefined {
    if (!this.isEndless || this.loading) return undefined
    return [...this.pages].find(([, { hasMore, rows, wanted }]) => hasMore && rows.length >= wanted)?.[0]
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
    return this.request?.match === 'smart' && this.answer?.best?.matchedBy === 'ranked'
  }

  /** Set when the search, or a further page of it, failed. */
  get failure(): Failure | undefined {
    const { status, error } = this.#task
    if (status === TaskStatus.ERROR) {
      return error instanceof Refusal ? error : { canRetry: true, lacksToken: error instanceof NoToken }
    }
    return this.#failedCategories.length ? { canRetry: true } : undefined
  }

  /** Searches after `delay` milliseconds, unless it is the search that is already there. No request only cancels. */
  follow(request: Request | undefined, delay: number): void {
    const key = JSON.stringify([this.#host.endpoint, request])
    if (key === this.#key) return
    this.#key = key
    this.request = request
    this.#expanded.clear()
    if (!this.#canAsk) this.#show(undefined)
    this.#run(delay)
  }

  /** Drops the answer, and asks again. */
  restart(): void {
    this.#show(undefined)
    this.#run(0)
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

  get #canAsk(): boolean {
    return Boolean(this.request) && !this.isTooLong
  }

  get #pageSize(): number {
    return this.request?.limit || defaultLimit
  }

  get #failedCategories(): string[] {
    return [...this.pages].flatMap(([category, { failed }]) => (failed ? category : []))
  }

  #run(delay: number): void {
    this.#laterPages.abort()
    this.#laterPages = new AbortController()
    void this.#task.run([delay])
  }

  async #fetchFirstPage(delay: number, signal: AbortSignal): Promise<Answer | undefined> {
    const request = this.request!
    this.#waiting = delay > 0
    if (delay > 0) await pause(delay, signal)
    this.#waiting = false
    const limit = this.#expanded.size ? Math.min(Math.max(...this.#expanded.values()), maxLimit) : request.limit
    return this.#client.answer({ ...request, limit }, signal).catch((error: unknown) => {
      // A server that cannot list has no answer until there is text.
      if (request.q || !isMissingRoute(error)) throw error
      return undefined
    })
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
    const { signal } = this.#laterPages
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
    const request = this.request!
    const { corrected, degraded } = this.answer!
    // Corrections and telling words are drawn from all the categories that are searched.
    const categories = corrected || this.partial ? request.categories : category
    const answer = await this.#client.answer({ ...request, categories, offset, limit }, signal)
    const page = pageOf(answer, category, Boolean(corrected))
    // Without a source that the first page had, or without its later steps, the rows are not in their places.
    const lacking = (list: Answer['degraded']): number => list.filter(source => source.category === category).length
    const isPartial =
      lacking(answer.degraded) > lacking(degraded) || (answer.incomplete && !this.unfinished && !page.hasMore)
    if (isPartial) throw new Error()
    return page
  }
}
