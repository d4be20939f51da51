import { setTimeout as sleep } from 'node:timers/promises'
import type { BirpcReturn } from 'birpc'
import type { Call } from '../../core/call.ts'
import type { Moment, TrackedStore } from '../../core/tracking.ts'
import { SourceError, StaleTable } from '../../core/errors.ts'
import type { Cell } from './connection.ts'
import type { Reader } from './reader.ts'
import type { ReaderFunctions, Reply } from './reader-process.ts'

const RETRY_MS = 20
/** SQLite's primary result codes. */
const CODES = { busy: [5, 6, 15], refused: [3, 8, 14], damaged: [11, 26] }

/** An application's SQLite file, however many sources it has. */
export class SqliteFile implements TrackedStore {
  readonly key: string

  constructor(
    readonly path: string,
    private readonly reader: Reader,
    private readonly timeoutMs: number,
  ) {
    this.key = JSON.stringify(['sqlite', path])
  }

  /** For a statement that belongs to no one request. */
  ownCall(): Call {
    return { signal: AbortSignal.timeout(this.timeoutMs) }
  }

  /** Each statement is a transaction of its own, so that the application's writers wait for one at most. */
  async read<Row extends Cell[]>(sql: string, values: Cell[], call: Call): Promise<Row[]> {
    return (await this.#ask(remote => remote.all(this.path, sql, values), call)) as Row[]
  }

  /** The same for as long as nothing is committed. */
  version(call: Call): Promise<string> {
    return this.#ask(remote => remote.version(this.path), call)
  }

  async now(): Promise<Moment> {
    const time = Date.now()
    return { version: await this.version(this.ownCall()), time }
  }

  async #ask<Value>(ask: (remote: BirpcReturn<ReaderFunctions>) => Promise<Reply<Value>>, call: Call): Promise<Value> {
    const { signal, timeoutMs = this.timeoutMs } = call
    const ends = performance.now() + timeoutMs
    for (;;) {
      const reply = await this.reader.ask(this.path, ask, signal, timeoutMs).catch((error: unknown) => {
        throw signal.aborted ? new SourceError('timeout', `no answer from ${this.path} within ${timeoutMs} ms`) : error
      })
      if ('value' in reply) return reply.value
      if (!CODES.busy.includes(Number(reply.code) % 256)) throw this.#explain(reply.failure, reply.code)
      await sleep(RETRY_MS)
      if (signal.aborted || performance.now() > ends)
        throw new SourceError('timeout', `${this.path} is locked`, { fix: 'end the transaction that holds it.' })
    }
  }

  #explain(failure: string, code: number | string | undefined): SourceError {
    const message = `${this.path}: ${failure}`
    if (code === 'ENOENT' || code === 'ENOTDIR') {
      const fix = 'correct the url. sqlite:app.db is relative to the settings file, and sqlite:///app.db is /app.db.'
      return new SourceError('missing', `there is no file ${this.path}`, { fix })
    }
    if (code === 'NO_DRIVER')
      return new SourceError('error', failure, { fix: 'install it where butler-search is installed, and start again.' })
    if (code === 'LOG_OWNERSHIP') {
      const fix = 'run as the user and the group that own the file, or as a user who may not write its folder.'
      return new SourceError('denied', message, { fix })
    }
    if (code === 'EACCES' || CODES.refused.includes(Number(code) % 256)) {
      const fix = "run as the application's user, or let this one read the file and its -wal and -shm files."
      return new SourceError('denied', message, { fix })
    }
    if (CODES.damaged.includes(Number(code) % 256))
      return new SourceError('error', message, { fix: 'check that this is the right file, or restore it.' })
    // SQLite has one code for every fault in a statement, and a migration may be the cause.
    return new StaleTable('error', message)
  }
}
