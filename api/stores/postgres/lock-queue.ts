import { setTimeout as sleep } from 'node:timers/promises'
import { SourceError } from '../../core/errors.ts'

export const NO_WAIT_FOR_LOCKS = { lock_timeout: '10' }
const LOCK_NOT_AVAILABLE = '55P03'
const TRY_AGAIN_MS = 100

type Read<Value> = (settings?: Record<string, string>) => Promise<Value>

/**
 * Keeps locked tables from taking the whole pool. One statement for each may wait in the server, as long as there are
 * connections to spare; the others wait here.
 */
export class LockQueue {
  /** For each locked table, the end of the statement that is waiting in the server. */
  readonly #waiting = new Map<string, Promise<unknown>>()

  constructor(private readonly mostWaiting: number) {}

  async run<Value>(table: string, read: Read<Value>): Promise<Value> {
    for (;;) {
      await this.#waiting.get(table)
      try {
        return await read(NO_WAIT_FOR_LOCKS)
      } catch (error) {
        if (!(error instanceof SourceError) || error.code !== LOCK_NOT_AVAILABLE) throw error
      }
      if (this.#waiting.has(table)) continue
      if (this.#waiting.size < this.mostWaiting) return this.#waitInServer(table, read)
      await sleep(TRY_AGAIN_MS)
    }
  }

  #waitInServer<Value>(table: string, read: Read<Value>): Promise<Value> {
    const value = read().finally(() => this.#waiting.delete(table))
    this.#waiting.set(table, Promise.allSettled([value]))
    return value
  }
}
