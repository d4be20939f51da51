import type { ReactiveControllerHost } from 'lit'

/** Work of which only the latest run counts. Lit's `Task` would do, but adds 550 bytes to the gzipped script. */
export class Latest {
  pending = false
  /** Why the run failed, if it did. */
  error?: unknown

  readonly #host: ReactiveControllerHost
  #controller = new AbortController()

  constructor(host: ReactiveControllerHost) {
    this.#host = host
  }

  /** Aborts when this run is cancelled or another starts, also after it has ended. */
  get signal(): AbortSignal {
    return this.#controller.signal
  }

  /** Cancels the run before. `onEnd` gets nothing after a failure, and is not called for a cancelled run. */
  async run<Value>(work: (signal: AbortSignal) => Promise<Value>, onEnd: (value?: Value) => void): Promise<void> {
    this.cancel()
    const { signal } = this
    this.pending = true
    let failure: unknown
    const value = await work(signal).catch((error: unknown) => void (failure = error ?? true))
    if (signal.aborted) return
    this.pending = false
    this.error = failure
    onEnd(value)
    this.#host.requestUpdate()
  }

  cancel(): void {
    this.#controller.abort()
    this.#controller = new AbortController()
    this.pending = false
    this.error = undefined
    this.#host.requestUpdate()
  }
}
