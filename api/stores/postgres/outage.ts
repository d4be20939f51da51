import { setTimeout as sleep } from 'node:timers/promises'
import { SourceError } from '../../core/errors.ts'

/** A server that is back answers a probe within this. */
const PROBE_WAIT_MS = 200

/**
 * Remembers that a server has gone silent, so that searches fail at once instead of each waiting out its deadline.
 * One probe at a time finds out when it is back. A server that refuses connections needs none of this: that is quick.
 */
export class Outage {
  #isSilent = false
  #answeredAt = 0
  #probing: Promise<unknown> | undefined
  readonly #waiting = new Set<(error: SourceError) => void>()

  constructor(private readonly probe: () => Promise<unknown>) {}

  answered(): void {
    this.#answeredAt = performance.now()
    this.#isSilent = false
  }

  /** An attempt that began at `since` got no answer. It counts only if no other has had one meanwhile. */
  unanswered(since: number): void {
    if (this.#answeredAt > since) return
    this.#isSilent = true
    for (const reject of this.#waiting) reject(silence())
    this.#waiting.clear()
  }

  /** `discard` gets the value of work that ends only after it has been given up on. */
  async unlessSilent<Value>(work: () => Promise<Value>, discard: (value: Value) => void): Promise<Value> {
    if (this.#isSilent) {
      this.#probing ??= this.#probeBriefly()
      await this.#probing
      if (this.#isSilent) throw silence()
    }
    return new Promise((resolve, reject) => {
      this.#waiting.add(reject)
      void work()
        .then(value => (this.#waiting.has(reject) ? resolve(value) : discard(value)), reject)
        .finally(() => this.#waiting.delete(reject))
    })
  }

  /** The probe itself goes on, and no other starts until it has ended. */
  #probeBriefly(): Promise<unknown> {
    const probe = Promise.allSettled([this.probe()]).then(() => (this.#probing = undefined))
    return Promise.race([probe, sleep(PROBE_WAIT_MS)])
  }
}

function silence(): SourceError {
  return new SourceError('unreachable', 'the server has stopped answering')
}
