import type { LitElement, ReactiveController } from 'lit'
import type { PreviewResponse, SearchResult } from '../../api/contract/answers.ts'
import { fetchPreview, pause } from '../client.ts'
import type { Connection } from '../http.ts'
import type { Row } from '../paging.ts'
import { Latest } from './latest.ts'

/** An arrow key that is held down passes a row in less. */
const restMilliseconds = 80

/** Fetches the preview of the result on which the highlight rests, once. */
export class PreviewController implements ReactiveController {
  /** The result that the pane is for. */
  result?: Row

  readonly #host: LitElement & Connection
  readonly #latest: Latest
  readonly #fetched = new WeakMap<SearchResult, Partial<PreviewResponse> | undefined>()
  #scrolledFor?: object

  constructor(host: LitElement & Connection) {
    this.#host = host
    host.addController(this)
    this.#latest = new Latest(host)
  }

  get details(): Partial<PreviewResponse> | undefined {
    return this.result && this.#fetched.get(this.result)
  }

  follow(result: SearchResult | undefined, q: string): void {
    if (result === this.result) return
    this.result = result
    if (!result || this.details) return this.#latest.cancel()
    void this.#latest.run(
      async signal => {
        await pause(restMilliseconds, signal)
        return fetchPreview(this.#host, result, q, signal)
      },
      // A failure is not shown: the pane keeps the result's excerpt.
      details => this.#fetched.set(result, details),
    )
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
