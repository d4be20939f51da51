// One read-only connection to an application's file, in the reader's process.
import { hash } from 'node:crypto'
import { statSync } from 'node:fs'
import { crc32 } from 'node:zlib'
import { DatabaseSync, type DatabaseSyncInstance } from '@photostructure/sqlite'

export type Cell = string | number | null

interface Open {
  database: DatabaseSyncInstance
  /** Tells the file as it was then from any other. */
  file: string
  dataVersion?: Cell
}

/** An open connection keeps the application from removing its log, or changing its journal mode, so it is soon closed. */
const IDLE_MS = 2000

let versionCount = 0

export class Connection {
  #open: Open | undefined
  #version = 0
  /** How the file and its log were when the connection was closed, if that tells whether they have changed since. */
  #leftAs: string | undefined
  #idle: NodeJS.Timeout | undefined

  constructor(private readonly path: string) {}

  all(sql: string, values: Cell[]): Cell[][] {
    const { database } = this.#connect()
    try {
      // The lock is taken first, since an error of the driver's `all` has no code to tell a busy file by.
      database.exec('BEGIN; PRAGMA schema_version')
      return database.prepare(sql).all(...values)
    } finally {
      if (database.isTransaction) database.exec('ROLLBACK')
    }
  }

  /** The same for as long as nothing is committed. */
  version(): number {
    const open = this.#connect()
    const [dataVersion]: Cell[] = open.database.prepare('PRAGMA data_version').get()
    // SQLite's own count starts afresh with each connection.
    const isSame =
      open.dataVersion === undefined ? this.#leftAs === this.#state().text : open.dataVersion === dataVersion
    if (!isSame) this.#version = ++versionCount
    open.dataVersion = dataVersion
    this.#leftAs = undefined
    return this.#version
  }

  close(): void {
    this.#open?.database.close()
    this.#open = undefined
    // The driver lets go of the file only when the statements are collected.
    globalThis.gc?.()
  }

  #connect(): Open {
    clearTimeout(this.#idle)
    this.#idle = setTimeout(() => this.#rest(), IDLE_MS)
    // SQLite would go on reading a file that has been replaced, and its cache would outlive one that is overwritten.
    const { ino, size, ctimeNs } = statSync(this.path, { bigint: true })
    const file = [ino, size, ctimeNs].join()
    if (this.#open?.file === file) return this.#open
    if (this.#open) this.close()

    // With no wait for a lock, since that would hold up the other files of this process.
    const database = new DatabaseSync(this.path, {
      readOnly: true,
      returnArrays: true,
      timeout: 0,
      enableDoubleQuotedStringLiterals: false,
    })
    database.function('crc32', { deterministic: true }, (value: unknown) => crc32(bytesOf(value)))
    database.function('sha1', { deterministic: true }, (value: unknown) => hash('sha1', bytesOf(value), 'base64'))
    return (this.#open = { database, file })
  }

  #rest(): void {
    if (!this.#open) return
    try {
      const { text, ageMs } = this.#state()
      this.version()
      // A write that has just been made may not be visible yet, and the next may get the same time.
      this.#leftAs = ageMs >= IDLE_MS ? text : undefined
    } catch {
      // The next read meets the same fault, and reports it.
    }
    clearTimeout(this.#idle)
    this.close()
  }

  #state(): { text: string; ageMs: number } {
    const written = [this.path, `${this.path}-wal`]
      .flatMap(path => statSync(path, { throwIfNoEntry: false }) ?? [])
      .filter(({ size }) => size > 0)
    return {
      text: written.map(({ ino, size, mtimeMs, ctimeMs }) => [ino, size, mtimeMs, ctimeMs]).join(' '),
      ageMs: Date.now() - Math.max(...written.map(({ mtimeMs }) => mtimeMs)),
    }
  }
}

function bytesOf(value: unknown): Uint8Array | string {
  return value instanceof Uint8Array ? value : String(value)
}
