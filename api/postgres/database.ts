import { randomUUID } from 'node:crypto'
import pg from 'pg'
import { toClientConfig } from 'pg-connection-string'
import { type Connection, parseUrl } from '../config/connection.ts'
import { messageOf, SourceError } from '../errors.ts'
import { Batch, type Prepared } from './batch.ts'
import { cancelStatement, type KeyedClient } from './cancel.ts'
import { toSourceError } from './failure.ts'
import type { Statement } from './sql.ts'

const POOL_SIZE = 10
/** Planning would cost more than running. */
const INDEXED = { plan_cache_mode: 'force_generic_plan', enable_seqscan: 'off' }

/** Opens every transaction. A replica's snapshot does not show every commit, so its place in the log counts too. */
const OPENING = `
  SELECT concat_ws(' ', pg_current_snapshot(), pg_last_wal_replay_lsn(), pg_postmaster_start_time()) AS version,
    pg_backend_pid() AS pid, count(set_config(key, value, true)) FROM json_each_text($1)`

const BEGIN = { name: 'begin', text: 'BEGIN READ ONLY' }
const ROLLBACK = { name: 'rollback', text: 'ROLLBACK' }

export interface Versioned<Row> {
  /** The same for as long as nothing is committed. */
  version: string
  rows: Row[]
}

/** One database's pool. It only reads, and keeps nothing in a session that a transaction pooler may hand on. */
export class Database {
  readonly #pool: pg.Pool
  readonly #tlsIsOptional: boolean
  /** For each connection that has been used, what it has prepared; undefined where nothing may be kept. */
  readonly #sessions = new WeakMap<pg.PoolClient, Prepared | undefined>()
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
      connectionTimeoutMillis: timeoutMs,
      idleTimeoutMillis: 60_000,
      allowExitOnIdle: true,
    })
    // Unheard, a broken connection ends the process. The pool drops it, and a statement on it fails by itself.
    this.#pool.on('error', () => {})
    this.#pool.on('connect', client => client.on('error', () => {}))
  }

  /** Runs one statement in a read-only transaction, and stops it on the server when `signal` aborts. */
  async read<Row extends pg.QueryResultRow>(
    statement: Statement,
    signal = AbortSignal.timeout(this.timeoutMs),
  ): Promise<Row[]> {
    return (await this.readVersioned<Row>(statement, signal)).rows
  }

  async readVersioned<Row extends pg.QueryResultRow>(statement: Statement, signal: AbortSignal): Promise<Versioned<Row>> {
    const { version, results: [rows], failure } = await this.transaction<Row>([statement], signal)
    if (!rows) throw failure
    return { version, rows }
  }

  async version(signal: AbortSignal): Promise<string> {
    const { version, failure } = await this.transaction([], signal)
    if (failure) throw failure
    return version
  }

  /** Runs statements in turn, in one round trip. `results` ends where one of them fails. */
  async transaction<Row extends pg.QueryResultRow>(
    statements: Statement[],
    signal: AbortSignal,
    settings?: Record<string, string>,
  ): Promise<{ version: string; results: Row[][]; failure?: SourceError }> {
    const indexed = statements.some(statement => statement.mustUseIndexes)
    // The time-out is for when this process dies before it can cancel. JIT costs these statements more than it saves,
    // and a bitmap that outgrows work_mem has its rows' terms worked out again.
    const all = { statement_timeout: this.timeoutMs, jit: 'off', work_mem: '32MB', ...indexed && INDEXED, ...settings }
    const opening = { name: 'opening', text: OPENING, values: [JSON.stringify(all)] }
    for (;;) {
      const client = await this.#connect()
      const wasIdle = this.#sessions.has(client)
      // The version comes first, so the rows are at least as new as it is.
      const batch = new Batch([BEGIN, opening, ...statements, ROLLBACK], this.#sessions.get(client))
      const failure = await this.#run(client, batch, signal).then(() => undefined, toSourceError)
      if (signal.aborted) throw new SourceError('timeout', `no answer within ${this.timeoutMs} ms`)
      // An idle connection may have died unnoticed; only a new one shows that the server is down.
      if (wasIdle && failure?.reason === 'unreachable') continue

      const [, [opened] = [], ...results] = batch.results
      if (!wasIdle && opened) {
        // A pooler makes up the process id that it announces.
        const direct = opened.pid === (client as KeyedClient).processID
        this.#sessions.set(client, direct ? { prefix: `${randomUUID().slice(0, 8)} `, names: new Set() } : undefined)
      }
      return { version: String(opened?.version), results: results.slice(0, statements.length) as Row[][], failure }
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

  async #run(client: pg.PoolClient, batch: Batch, signal: AbortSignal): Promise<void> {
    if (signal.aborted) return client.release()
    // After a failure the batch's own ROLLBACK is skipped.
    const finished = client.query(batch).done.catch(() => client.query('ROLLBACK')).then(() => true, () => false)
    let cancelled: Promise<boolean> | undefined
    const cancel = (): void => {
      cancelled = cancelStatement(client, finished)
      // A server that answers nothing would otherwise hold the connection for ever.
      void cancelled.then(stopped => stopped || client.connection.stream.destroy())
    }
    signal.addEventListener('abort', cancel)
    const isIdle = await finished
    signal.removeEventListener('abort', cancel)
    client.release(!isIdle || (cancelled !== undefined && !await cancelled))
    return batch.done
  }
}

export function clientConfig({ url, database }: Connection): pg.ClientConfig {
  const config = toClientConfig(parseUrl(url))
  return { fallback_application_name: 'butler-search', ...config, database: database ?? config.database }
}
