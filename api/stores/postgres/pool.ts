import { setTimeout as sleep } from 'node:timers/promises'
import pLimit, { type LimitFunction } from 'p-limit'
import { within } from '../../core/call.ts'
import { SourceError } from '../../core/errors.ts'
import { connect, type Connection, type Link } from './connect.ts'

export interface Loan {
  link: Link
  wasIdle: boolean
  end(): void
}

const IDLE_MS = 60_000
const TOO_MANY_CONNECTIONS = '53300'
const CONNECT_AGAIN_MS = 20
/** A new connection costs the server more than most statements do, so each is opened only after this wait for a busy one. */
const WAIT_FOR_IDLE_MS = 15

/** Connections to one database. pg's own pool cannot make a second attempt with TLS switched, as psql does. */
export class Pool {
  readonly #inTurn: LimitFunction
  readonly #open = new Set<Link>()
  /** The most recently used is last. Each has the timer that closes it. */
  readonly #idle = new Map<Link, NodeJS.Timeout>()
  readonly #running = new Set<Promise<unknown>>()
  readonly #waitInTurn = pLimit(1)
  #onRelease: (() => void) | undefined
  /** How many connections are lent, or are being made. */
  #busy = 0
  #isClosed = false

  constructor(
    private readonly connection: Connection,
    size: number,
    private readonly connectTimeoutMs: number,
  ) {
    this.#inTurn = pLimit(size)
  }

  /** Lends a connection, first come first served. Destroying its socket keeps it from being used again. */
  borrow(signal: AbortSignal): Promise<Loan> {
    return new Promise((resolve, reject) => {
      const running = this.#inTurn(async () => {
        const taken = await this.#take(signal)
        await new Promise<void>(end => resolve({ end, ...taken }))
        this.#giveBack(taken.link)
      })
        .catch(reject)
        .finally(() => this.#running.delete(running))
      this.#running.add(running)
    })
  }

  async close(): Promise<void> {
    this.#isClosed = true
    await Promise.allSettled(this.#running)
    await Promise.all([...this.#open].map(link => this.#end(link)))
  }

  async #take(signal: AbortSignal): Promise<{ link: Link; wasIdle: boolean }> {
    for (;;) {
      const idle = this.#mustWait ? await this.#waitInTurn(() => this.#reserveSoon(signal)) : this.#reserve(signal)
      if (idle) return { link: idle, wasIdle: true }
      try {
        return { link: await this.#connect(), wasIdle: false }
      } catch (error) {
        this.#release()
        const isFull = error instanceof SourceError && error.code === TOO_MANY_CONNECTIONS
        if (!isFull || this.#open.size === 0) throw error
        // The connections that it has already will do.
        await sleep(CONNECT_AGAIN_MS)
      }
    }
  }

  get #mustWait(): boolean {
    return this.#idle.size === 0 && this.#busy > 0
  }

  async #reserveSoon(signal: AbortSignal): Promise<Link | undefined> {
    if (this.#mustWait && !signal.aborted)
      await within(WAIT_FOR_IDLE_MS, new Promise<void>(resolve => (this.#onRelease = resolve)))
    return this.#reserve(signal)
  }

  /** Gives an idle connection, if there is one. */
  #reserve(signal: AbortSignal): Link | undefined {
    signal.throwIfAborted()
    if (this.#isClosed) throw new SourceError('unreachable', 'the search has been closed')
    this.#busy++
    const idle = [...this.#idle.keys()].at(-1)
    if (idle) this.#wake(idle)
    return idle
  }

  #release(): void {
    this.#busy--
    this.#onRelease?.()
  }

  async #connect(): Promise<Link> {
    const [other] = this.#open
    const link = await connect(this.connection, this.connectTimeoutMs, other?.usesTls)
    this.#open.add(link)
    link.client.once('end', () => {
      this.#wake(link)
      this.#open.delete(link)
    })
    return link
  }

  #giveBack(link: Link): void {
    this.#release()
    if (link.socket.destroyed || !this.#open.has(link)) return
    // An idle connection does not keep the process alive.
    link.socket.unref()
    this.#idle.set(link, setTimeout(() => void this.#end(link), IDLE_MS).unref())
  }

  #wake(link: Link): void {
    clearTimeout(this.#idle.get(link))
    this.#idle.delete(link)
    link.socket.ref()
  }

  async #end(link: Link): Promise<void> {
    this.#wake(link)
    // A server that has gone silent never says goodbye.
    const timer = setTimeout(() => link.socket.destroy(), this.connectTimeoutMs)
    await link.client.end()
    clearTimeout(timer)
  }
}
