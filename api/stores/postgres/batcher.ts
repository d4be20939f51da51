import type { Call } from '../../core/call.ts'
import type { Database, Settings } from './database.ts'
import { NO_WAIT_FOR_LOCKS } from './lock-queue.ts'
import type { Statement } from './sql.ts'

/** More would keep one connection busy while others are idle. */
const STATEMENTS_PER_BATCH = 25
const MOST_STATEMENT_MS = 250

interface Waiting {
  statement: Statement
  resolve(rows: unknown[] | Promise<unknown[]>): void
  reject(error: unknown): void
}

/**
 * Sends one search's quick statements in one transaction, since a transaction each would cost more than they do.
 * One that fails, meets a lock or proves slow holds nobody up: it and those behind it run again, each by itself.
 */
export class Batcher {
  readonly #waiting = new Map<Call, Waiting[]>()
  readonly #settings: Settings

  constructor(private readonly database: Database) {
    const limit = Math.min(Math.ceil(database.timeoutMs / 8), MOST_STATEMENT_MS)
    this.#settings = {
      ...NO_WAIT_FOR_LOCKS,
      statement_timeout: String(limit),
      // Planning a read by key anew for each list of keys takes longer than the read.
      plan_cache_mode: 'force_generic_plan',
    }
  }

  read<Row>(statement: Statement, call: Call): Promise<Row[]> {
    if (!this.#waiting.has(call)) {
      this.#waiting.set(call, [])
      setImmediate(() => this.#sendAll(call))
    }
    return new Promise<unknown[]>((resolve, reject) =>
      this.#waiting.get(call)?.push({ statement, resolve, reject }),
    ) as Promise<Row[]>
  }

  #sendAll(call: Call): void {
    const waiting = this.#waiting.get(call) ?? []
    this.#waiting.delete(call)
    while (waiting.length > 0) {
      const batch = waiting.splice(0, STATEMENTS_PER_BATCH)
      const outcome = this.database.transaction(
        batch.map(({ statement, resolve }) => ({ onRows: resolve, ...statement })),
        call,
        this.#settings,
      )
      outcome.then(
        ({ results }) => {
          for (const { statement, resolve } of batch.slice(results.length)) resolve(this.database.read(statement, call))
        },
        (error: unknown) => batch.forEach(({ reject }) => reject(error)),
      )
    }
  }
}
