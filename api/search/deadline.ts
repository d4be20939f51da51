import { setMaxListeners } from 'node:events'
import type { Call } from '../core/call.ts'
import { SourceError } from '../core/errors.ts'

/**
 * Shares of the time limit. Work is stopped at the first that leaves it half of the time that is left, so a source that
 * hangs still leaves some for reading the other sources' results.
 */
const CHECKPOINTS = [0.9, 0.97, 1]

interface Checkpoint {
  call: Call
  /** Each rejects a piece of work that is still running. */
  waiting: Set<(reason: unknown) => void>
  stop(): void
  timer: NodeJS.Timeout
}

/** The time limit of one search, and the one place where its work is stopped. */
export class Deadline {
  readonly #checkpoints = new Map<number, Checkpoint>()

  /** `caller` is the signal of whoever asked. */
  constructor(
    private readonly startedAt: number,
    private readonly call: Omit<Call, 'signal'> & { timeoutMs: number },
    private readonly caller: AbortSignal | undefined,
  ) {
    caller?.addEventListener('abort', this.#stopAll)
  }

  /** Whether it is worth starting anew. */
  get hasTime(): boolean {
    return this.#shareUsed < (CHECKPOINTS.at(-2) ?? 1)
  }

  /** Rejects when the time is up, whether or not the work heeds its signal. */
  async limit<Value>(work: (call: Call) => Promise<Value>): Promise<Value> {
    this.caller?.throwIfAborted()
    const halfway = (1 + this.#shareUsed) / 2
    const { call, waiting } = this.#checkpoint(CHECKPOINTS.find(share => share >= halfway) ?? 1)
    call.signal.throwIfAborted()
    // Not a race with one promise for all, which would keep every answer in memory for as long as the signal is.
    return new Promise((resolve, reject) => {
      waiting.add(reject)
      work(call).then(value => {
        waiting.delete(reject)
        resolve(value)
      }, reject)
    })
  }

  end(): void {
    this.caller?.removeEventListener('abort', this.#stopAll)
    for (const { timer } of this.#checkpoints.values()) clearTimeout(timer)
    // A source that failed in one of its statements may have another still running.
    for (const { waiting, stop } of this.#checkpoints.values()) if (waiting.size > 0) stop()
  }

  get #shareUsed(): number {
    return (performance.now() - this.startedAt) / this.call.timeoutMs
  }

  #checkpoint(share: number): Checkpoint {
    const known = this.#checkpoints.get(share)
    if (known) return known
    const { timeoutMs } = this.call
    const controller = new AbortController()
    const { signal } = controller
    setMaxListeners(0, signal)
    const waiting: Checkpoint['waiting'] = new Set()
    const stop = (): void => {
      controller.abort(new SourceError('timeout', `no answer within ${timeoutMs} ms`))
      for (const reject of waiting) reject(signal.reason)
    }
    const checkpoint = {
      call: { signal, ...this.call },
      waiting,
      stop,
      timer: setTimeout(stop, Math.max((share - this.#shareUsed) * timeoutMs, 0)),
    }
    this.#checkpoints.set(share, checkpoint)
    return checkpoint
  }

  readonly #stopAll = (): void => {
    for (const { stop } of this.#checkpoints.values()) stop()
  }
}
