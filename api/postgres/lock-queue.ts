import { SourceError } from '../errors.ts'

export const LOCK_PATIENCE = { lock_timeout: '10' }
const LOCK_NOT_AVAILABLE = '55P03'

/** Lets one statement wait for a table's lock, and has the others wait here, or a locked table would take the whole pool. */
export class LockQueue {
  /** For each table, whether the statement that may wait has succeeded. */
  readonly #first = new Map<string, Promise<boolean>>()

  async run<Value>(table: string, read: (settings?: Record<string, string>) => Promise<Value>): Promise<Value> {
    for (let isFree = true, first; (first = this.#first.get(table)); isFree = await first) {
      if (!isFree) continue
      try {
        return await read(LOCK_PATIENCE)
      } catch (error) {
        if (!(error instanceof SourceError) || error.sqlState !== LOCK_NOT_AVAILABLE) throw error
      }
    }
    const value = read()
    this.#first.set(
      table,
      value
        .then(
          () => true,
          () => false,
        )
        .finally(() => this.#first.delete(table)),
    )
    return value
  }
}
