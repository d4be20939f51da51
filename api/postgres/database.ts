import { randomUUID } from 'node:crypto'
import pg from 'pg'
import { toClientConfig } from 'pg-connection-string'
import { type Connection, parseUrl } from '../config/connection.ts'
import { messageOf, SourceError } from '../errors.ts'
import { cancelStatement, type KeyedClient } from './cancel.ts'
import { toSourceError } from './failure.ts'
import type { Statement } from './sql.ts'

const POOL_SIZE = 10
/** Planning would cost more than running, and a bitmap that outgrows work_mem has its rows' terms worked out again. */
const INDEXED = 'SET LOCAL plan_cache_mode = force_generic_plan; SET LOCAL enable_seqscan = off; SET LOCAL work_mem = 32768'

/** One database's pool. It only reads, and keeps nothing in a session that a transaction pooler may hand on. */
export class Database {
  readonly #pool: pg.Pool
  readonly #begin: string
  readonly #tlsIsOptional: boolean
  /** For each connection that has been used, the prefix of its prepared statements; null where none may be kept. */
  readonly #prefixes = new WeakMap<pg.PoolClient, string | null>()
  /** Who connects, and to what; never the password. */
  readonly address: { user: string; host: string; port: number; name: string }

  constructor(connection: Connection, private readonly timeoutMs: number) {
    const config = clientConfig(connection)
    // A client that never connects fills in the driver's defaults.
    const { user = '', host, port, database: name = '' } = new pg.Client(config)
    this.address = { user, host, port, name }
    this.#tlsIsOptional = /[?&]sslmode=(allow|prefer)\b/.test(connection.url)
    this.#pool = new pg.Pool({
      ...config,
      max: POOL_SIZE,
      pipeline: true,
      connectionTimeoutMillis: timeoutMs,
      idleTimeoutMillis: 60_000,
      allowExitOnIdle: true,
    })
    // Unheard, a broken connection ends the process. The pool drops it, and a statement on it fails by itself.
    this.#pool.on('error', () => {})
    this.#pool.on('connect', client => client.on('error', () => {}))
    // The time-out is for when this process dies before it can cancel. JIT costs these statements more than it saves.
    this.#begin = `BEGIN READ ONLY; SET LOCAL statement_timeout = ${timeoutMs}; SET LOCAL jit = off`
  }

  /** Runs one statement in a read-only transaction, and stops it on the server when `signal` aborts. */
  async read<Row extends pg.QueryResultRow>(
    statement: Statement,
    signal = AbortSignal.timeout(this.timeoutMs),
  ): Promise<Row[]> {
    for (;;) {
      const client = await this.#connect()
      const wasIdle = this.#prefixes.has(client)
      try {
        return await this.#run<Row>(client, statement, signal)
      } catch (error) {
        if (signal.aborted) throw new SourceError('timeout', `no answer within ${this.timeoutMs} ms`)
        const failure = toSourceError(error)
        // An idle connection may have died unnoticed; only a new one shows that the server is down.
        if (!wasIdle || failure.reason !== 'unreachable') throw failure
      }
    }
  }

  close(): Promise<void> {
    return this.#pool.end()
  }

  async #connect(): Promise<pg.PoolClient> {
    try {
      return await this.#pool.connect()
    } catch (error) {
      const message = messageOf(error)
      if (this.#tlsIsOptional && message.includes('does not support SSL')) {
        // libpq goes on without TLS in these modes; pg does not.
        this.#pool.options.ssl = false
        return this.#connect()
      }
      // The pool's words for having had no connection to spare.
      if (message.startsWith('timeout exceeded')) throw new SourceError('timeout', 'every connection was busy')
      throw toSourceError(error)
    }
  }

  async #run<Row extends pg.QueryResultRow>(
    client: pg.PoolClient,
    statement: Statement,
    signal: AbortSignal,
  ): Promise<Row[]> {
    if (signal.aborted) {
      client.release()
      throw signal.reason
    }
    // Pipelined, the three cost one round trip.
    const { text, values, name, mustUseIndexes } = statement
    const prefix = this.#prefixes.get(client)
    client.connection.stream.cork()
    const finished = Promise.allSettled([
      client.query(mustUseIndexes ? `${this.#begin}; ${INDEXED}` : this.#begin),
      client.query<Row>({ text, values, name: prefix && name ? prefix + name : undefined }),
      client.query('ROLLBACK'),
      prefix === undefined && this.#introduce(client),
    ])
    client.connection.stream.uncork()
    let cancelled: Promise<boolean> | undefined
    const cancel = (): void => {
      cancelled = cancelStatement(client, finished)
      // A server that answers nothing would otherwise hold the connection for ever.
      void cancelled.then(stopped => stopped || client.connection.stream.destroy())
    }
    signal.addEventListener('abort', cancel)
    const [begin, result, rollback] = await finished
    signal.removeEventListener('abort', cancel)

    const reusable = rollback.status === 'fulfilled' && (cancelled === undefined || await cancelled)
    client.release(!reusable)
    if (begin.status === 'rejected') throw begin.reason
    if (result.status === 'rejected') throw result.reason
    return result.value.rows
  }

  /** A pooler makes up the process id that it announces. The prefix is for PGlite, where connections share a session. */
  async #introduce(client: pg.PoolClient): Promise<void> {
    const { rows } = await client.query<{ pid: number }>('SELECT pg_backend_pid() AS pid')
    this.#prefixes.set(client, rows[0]?.pid === (client as KeyedClient).processID ? `${randomUUID().slice(0, 8)} ` : null)
  }
}

export function clientConfig({ url, database }: Connection): pg.ClientConfig {
  const config = toClientConfig(parseUrl(url))
  return { fallback_application_name: 'butler-search', ...config, database: database ?? config.database }
}
