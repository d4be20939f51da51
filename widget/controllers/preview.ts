import { Task } from '@lit/task'
import type { LitElement, ReactiveController } from 'lit'
import type { PreviewResponse, SearchResult } from '../../api/contract/answers.ts'
import { type Connection, fetchPreview, pause } from '../client.ts'
import type { Row } from '../paging.ts'

/** An arrow key that is held down passes a row in less. */
const restMilliseconds = 80

/** Fetches the preview of the result on which the highlight rests, once. */
export class PreviewController implements ReactiveController {
  /** The result that the pane is for. */
  result?: Row

  readonly #host: LitElement
  readonly #task: Task<[result: SearchResult | undefined, q: string], void>
  readonly #fetched = new WeakMap<SearchResult, Partial<PreviewResponse>>()
  #scrolledFor?: object

  constructor(host: LitElement & Connection) {
    this.#host = host
    host.addController(this)
    this.#task = new Task(host, {
      autoRun: false,
      // A failure is not shown: the pane keeps the result's excerpt.
      task: async ([result, q], { signal }) => {
        if (!result || this.#fetched.has(result)) return
        await pause(restMilliseconds, signal)
        this.#fetched.set(result, await fetchPreview(host, result, q, signal))
      },
    })
  }

  get details(): Partial<PreviewResponse> | undefined {
    return this.result && this.#fetched.get(this.result)
  }

  follow(result: SearchResult | undefined, q: string): void {
    if (result !== this.result) void this.#task.run([(this.result = result), q])
  }

  /** Each new preview starts with its first match in view. */
  hostUpdated(): void {
    const shown = this.details ?? this.result
    if (shown === this.#scrolledFor) return
    this.#scrolledFor = shown
    const text = this.#host.renderRoot.querySelector('.preview p')
    const top = text?.querySelector('mark')?.offsetTop ?? 0
    text?.parentElement?.scrollTo(0, top > 300 ? top - 160 : 0)
  }
}
