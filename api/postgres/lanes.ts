import type pg from 'pg'
import type { Call } from './call.ts'
import type { Database, Versioned } from './database.ts'
import { NO_WAIT_FOR_LOCKS } from './lock-queue.ts'
import type { Statement } from './sql.ts'

const LANES = 3
const MOST_PATIENCE_MS = 250

type Found = Versioned<pg.QueryResultRow>

interface Waiting {
  statement: Statement
  resolve(found: Found | Promise<Found>): void
  reject(error: unknown): void
}

/**
 * Sends one search's quick statements down a few connections, since a transaction each would cost more than they do.
 * One that fails, meets a lock or proves slow holds nobody up: it and those behind it run again, each by itself.
 */
export class Lanes {
  readonly #waiting = new Map<Call, Waiting[]>()
  readonly #impatient: Record<string, string>

  constructor(
    private readonly database: Database,
    timeoutMs: number,
  ) {
    const patience = Math.min(Math.ceil(timeoutMs / 8), MOST_PATIENCE_MS)
    this.#impatient = { ...NO_WAIT_FOR_LOCKS, statement_timeout: String(patience) }
  }

  read<Row extends pg.QueryResultRow>(statement: Statement, call: Call): Promise<Versioned<Row>> {
    return new Promise<Found>((resolve, reject) => {
      if (!this.#waiting.has(call)) {
        this.#waiting.set(call, [])
        setImmediate(() => this.#send(call))
      }
      this.#waiting.get(call)?.push({ statement, resolve, reject })
    }) as Promise<Versioned<Row>>
  }

  #send(call: Call): void {
    const waiting = this.#waiting.get(call) ?? []
    this.#waiting.delete(call)
    for (let lane = 0; lane < Math.min(LANES, waiting.length); lane++) {
      const own = waiting.filter((_, place) => place % LANES === lane)
      void this.#run(own, call).catch((error: unknown) => own.forEach(({ reject }) => reject(error)))
    }
  }

  async #run(lane: Waiting[], call: Call): Promise<void> {
    const statements = lane.map(({ statement }) => statement)
    const together = lane.length > 1 ? await this.database.transaction(statements, call, this.#impatient) : undefined
    for (const [place, { statement, resolve }] of lane.entries()) {
      const rows = together?.results[place]
      resolve(together && rows ? { version: together.version, rows } : this.database.readVersioned(statement, call))
    }
  }
}
