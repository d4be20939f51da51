import { initialState, Task } from '@lit/task'
import type { LitElement, ReactiveController } from 'lit'
import { type Client, type Details, pause } from '../client.ts'
import type { Row } from '../paging.ts'

/** An arrow key that is held down passes a row in less. */
const restMilliseconds = 80

/** Fetches the preview of the result on which the highlight rests, once. */
export class PreviewController implements ReactiveController {
  /** The result that the pane is for. */
  result?: Row

  readonly #host: LitElement
  readonly #task: Task<[result: Row | undefined, q: string], void>
  readonly #fetched = new WeakMap<Row, Details>()
  #scrolledFor?: object

  constructor(host: LitElement, client: Client) {
    this.#host = host
    host.addController(this)
    // A failure is not shown: the pane keeps the result's excerpt.
    this.#task = new Task(host, {
      autoRun: false,
      task: async ([result, q], { signal }) => {
        if (!result || this.#fetched.has(result)) return initialState
        await pause(restMilliseconds, signal)
        this.#fetched.set(result, await client.preview(result, q, signal))
      },
    })
  }

  get details(): Details | undefined {
    return this.result && this.#fetched.get(this.result)
  }

  follow(result: Row | undefined, q: string): void {
    if (result === this.result) return
    this.result = result
    void this.#task.run([result, q])
  }

  /** Each new preview starts with its first match in view. */
  hostUpdated(): void {
    const shown = this.details ?? this.result
    if (shown === this.#scrolledFor) return
    this.#scrolledFor = shown
    const pane = this.#host.renderRoot.querySelector('.preview')
    const top = pane?.querySelector<HTMLElement>('dd mark')?.offsetTop ?? 0
    pane?.scrollTo(0, top && top > pane.clientHeight * 0.8 ? top - pane.clientHeight / 2 : 0)
  }
}
