import { existsSync } from 'node:fs'
import { DatabaseSync, type DatabaseSyncInstance, type StatementSyncInstance } from '@photostructure/sqlite'

type Value = string | number | Uint8Array | null

/** How long a write waits for another process's. */
const BUSY_TIMEOUT_MS = 5000

/** One connection to an index file. Rows come as arrays. */
export class Sqlite {
  readonly #database: DatabaseSyncInstance
  readonly #prepared = new Map<string, StatementSyncInstance>()

  constructor(
    private readonly path: string,
    { readOnly = false } = {},
  ) {
    this.#database = new DatabaseSync(path, {
      readOnly,
      returnArrays: true,
      timeout: BUSY_TIMEOUT_MS,
      defensive: false,
    })
  }

  exec(sql: string): void {
    this.#database.exec(sql)
  }

  run(sql: string, ...values: Value[]): void {
    this.#statement(sql).run(...values)
  }

  get<Row extends unknown[]>(sql: string, ...values: Value[]): Row | undefined {
    return this.#statement(sql).get(...values)
  }

  all<Row extends unknown[]>(sql: string, ...values: Value[]): Row[] {
    return this.#statement(sql).all(...values)
  }

  iterate<Row extends unknown[]>(sql: string, ...values: Value[]): IterableIterator<Row> {
    return this.#statement(sql).iterate(...values)
  }

  /** The value of a statement that gathers its rows as JSON, which is several times quicker than taking them one by one. */
  json<Parsed>(sql: string, ...values: Value[]): Parsed {
    return JSON.parse(this.get<[string]>(sql, ...values)?.[0] ?? 'null')
  }

  transaction<Result>(mode: 'DEFERRED' | 'IMMEDIATE', work: () => Result): Result {
    this.run(`BEGIN ${mode}`)
    try {
      const result = work()
      this.run('COMMIT')
      return result
    } finally {
      if (this.#database.isTransaction) this.run('ROLLBACK')
    }
  }

  /** Moves the write-ahead log into the file, and empties it of the earlier versions of pages. */
  emptyLog(): void {
    this.exec('PRAGMA wal_checkpoint(TRUNCATE)')
  }

  close(): void {
    try {
      // The driver ends the connection only when its statements are collected, and then may leave the log behind.
      if (existsSync(`${this.path}-wal`)) this.emptyLog()
    } catch {
      // A damaged file is closed all the same.
    }
    this.#database.close()
  }

  #statement(sql: string): StatementSyncInstance {
    const statement = this.#prepared.get(sql) ?? this.#database.prepare(sql)
    this.#prepared.set(sql, statement)
    return statement
  }
}
