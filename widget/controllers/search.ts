import { initialState, Task, TaskStatus } from '@lit/task'
import type { ReactiveControllerHost } from 'lit'
import { type Answer, Refusal } from '../client.ts'

interface SearchOptions {
  send(query: string, signal: AbortSignal): Promise<Answer>
  onAnswer(query: string): void
}

/** The life of a search: wait, ask, answer. Each new one cancels the last, whose answer is then never seen. */
export class SearchController {
  /** What the latest search is for, trimmed. */
  query = ''
  /** The last answer. It stays while the next one loads, so the list does not blink. */
  answer?: Answer & { query: string }

  readonly #task: Task<[query: string, delay: number], Answer>
  #waiting = false

  constructor(host: ReactiveControllerHost, { send, onAnswer }: SearchOptions) {
    this.#task = new Task(host, {
      autoRun: false,
      task: async ([query, delay], { signal }) => {
        this.#waiting = delay > 0
        if (!query) return initialState
        if (delay > 0) await pause(delay, signal)
        this.#waiting = false
        return send(query, signal)
      },
      onComplete: (answer) => {
        this.answer = { ...answer, query: this.query }
        onAnswer(this.query)
      },
      onError: () => {
        this.answer = undefined
      },
    })
  }

  /** True from the keystroke to the answer. */
  get loading(): boolean {
    return this.query !== '' && this.#task.status === TaskStatus.PENDING
  }

  /** Set when the search failed: the API's message if it refused the request, else empty. */
  get failure(): string | undefined {
    const { status, error } = this.#task
    if (status !== TaskStatus.ERROR) return undefined
    return error instanceof Refusal ? error.message : ''
  }

  /** Searches for `text` after `delay` milliseconds. Empty text only cancels. */
  run(text: string, delay = 0): void {
    this.query = text.trim()
    if (!this.query) this.answer = undefined
    void this.#task.run([this.query, delay])
  }

  /** Asks now, unless the request is already on its way. */
  runNow(): void {
    if (this.#waiting || !this.loading) this.run(this.query)
  }
}

function pause(milliseconds: number, signal: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(resolve, milliseconds)
    signal.addEventListener('abort', () => {
      clearTimeout(timer)
      reject(signal.reason)
    })
  })
}
