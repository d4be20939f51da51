import { initialState, Task, TaskStatus } from '@lit/task'
import type { ReactiveControllerHost } from 'lit'
import { type Answer, type Connection, fetchAnswer, pause, Refusal, type Request } from '../client.ts'

/** The API's last page starts here. */
const maxOffset = 1000

/** The life of a search: wait, ask, answer, and further pages. Each new one cancels the last. */
export class SearchController {
  /** What the latest search is for. */
  request: Request = { q: '' }
  /** The last answer. It stays while the next one loads, so the list does not blink. */
  answer?: Answer

  readonly #host: Connection
  readonly #task: Task<[delay: number], Answer>
  readonly #pageTask: Task<[category?: string], void>
  /** How far each category has been paged. Repeats are dropped, so this can pass the number of its results. */
  #offsets = new Map<string, number>()
  #key?: string
  #waiting = false

  constructor(host: ReactiveControllerHost & Connection, onAnswer: () => void) {
    this.#host = host
    this.#task = new Task(host, {
      autoRun: false,
      task: async ([delay], { signal }) => {
        this.#waiting = delay > 0
        if (!this.request.q) return initialState
        if (delay > 0) await pause(delay, signal)
        this.#waiting = false
        return fetchAnswer(host, this.request, signal)
      },
      onComplete: answer => {
        this.answer = answer
        this.#offsets.clear()
        onAnswer()
      },
      onError: () => {
        this.answer = undefined
      },
    })
    this.#pageTask = new Task(host, {
      autoRun: false,
      task: ([category], { signal }) => (category ? this.#addPage(category, signal) : initialState),
    })
  }

  /** True from the keystroke to the answer. */
  get loading(): boolean {
    return this.request.q !== '' && this.#task.status === TaskStatus.PENDING
  }

  get paging(): boolean {
    return this.#pageTask.status === TaskStatus.PENDING
  }

  /** Set when a request failed: the API's message if it refused it, else empty. */
  get failure(): string | undefined {
    const failed = [this.#task, this.#pageTask].find(({ status }) => status === TaskStatus.ERROR)
    return failed && (failed.error instanceof Refusal ? failed.error.message : '')
  }

  /** Searches after `delay` milliseconds, unless it is the search that is already there. An empty `q` only cancels. */
  follow(request: Request, delay: number): void {
    const key = JSON.stringify([this.#host.endpoint, request])
    if (key === this.#key) return
    this.#key = key
    this.request = request
    if (!request.q) this.answer = undefined
    this.#run(delay)
  }

  /** Asks now, unless the request is already on its way. */
  runNow(): void {
    if (this.#waiting || !this.loading) this.#run(0)
  }

  /** Adds the next page to one category of the answer. */
  showMore(category: string): Promise<void> {
    return this.#pageTask.run([category])
  }

  #run(delay: number): void {
    void this.#pageTask.run([])
    void this.#task.run([delay])
  }

  async #addPage(category: string, signal: AbortSignal): Promise<void> {
    const answer = this.answer!
    const shown = answer.results[category] ?? []
    const offset = this.#offsets.get(category) ?? shown.length
    // Corrections are drawn from all the categories that are searched.
    const categories = answer.corrected ? this.request.categories : category
    const page = await fetchAnswer(this.#host, { ...this.request, categories, offset }, signal)
    if (signal.aborted) return
    if (page.degraded.some(source => source.category === category)) answer.degraded.push(...page.degraded)

    const found = page.results[category] ?? []
    // A row that was committed meanwhile pushes one that is already shown onto this page.
    const added = found.filter(({ id, butler }) => !shown.some(other => other.id === id && other.butler === butler))
    answer.results[category] = [...shown, ...added]
    this.#offsets.set(category, offset + found.length)
    if (!page.more.includes(category) || offset + found.length > maxOffset) {
      answer.more = answer.more.filter(name => name !== category)
    }
  }
}
