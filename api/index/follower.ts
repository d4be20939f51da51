import type { Moment } from '../core/tracking.ts'

interface Pass {
  moment: Moment
  done: Promise<void>
}

/** Keeps something as new as its store, with one pass at a time, which all who wait for it share. */
export class Follower {
  /** It has every change up to this. Undefined until the first pass has ended. */
  reached: Moment | undefined
  /** About what a pass takes. */
  passMs = 0
  #running: Pass | undefined
  #next: Pass | undefined

  /** `pass` resolves to false if it may have read an older state of the store than the moment's. */
  constructor(private readonly pass: (moment: Moment) => Promise<boolean>) {}

  get isBusy(): boolean {
    return this.#running !== undefined || this.#next !== undefined
  }

  /** Resolves when it has all that was committed at that moment. */
  catchUp(moment: Moment): Promise<void> {
    const isAt = (other: Moment | undefined): boolean =>
      moment.version !== undefined && other?.version === moment.version
    if (this.reached && isAt(this.reached)) {
      this.reached = { ...moment, time: Math.max(moment.time, this.reached.time) }
      return Promise.resolve()
    }
    if (this.#running && isAt(this.#running.moment)) return this.#running.done
    // A pass that is running may have read the table before the moment. The next one serves all who come until it starts.
    if (this.#next) return Object.assign(this.#next, { moment }).done
    const next: Pass = { moment, done: Promise.allSettled([this.#running?.done]).then(() => this.#run(next)) }
    this.#next = next
    return next.done
  }

  async idle(): Promise<void> {
    await Promise.allSettled([this.#running?.done, this.#next?.done])
  }

  async #run(pass: Pass): Promise<void> {
    this.#running = pass
    this.#next = undefined
    const { moment } = pass
    const started = performance.now()
    try {
      const isFirst = this.reached === undefined
      const isCurrent = await this.pass(moment)
      this.reached = isCurrent ? moment : { ...moment, version: undefined }
      // One that had much to do says little about the next.
      this.passMs = isFirst ? 0 : Math.min(performance.now() - started, 2 * this.passMs || Infinity)
    } finally {
      this.#running = undefined
    }
  }
}
