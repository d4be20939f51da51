import { randomUUID } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import pg from 'pg'
import { toClientConfig } from 'pg-connection-string'
import { type Connection, parseUrl } from '../config/connection.ts'
import { messageOf, SourceError } from '../errors.ts'
import { Batch, type Prepared } from './batch.ts'
import type { Call } from './call.ts'
import { cancelStatement, type KeyedClient } from './cancel.ts'
import { toSourceError } from './failure.ts'
import { LockQueue } from './lock-queue.ts'
import { Outage } from './outage.ts'
import { qualified, type Statement } from './sql.ts'

const POOL_SIZE = 10
const TOO_MANY_CONNECTIONS = '53300'
const CONNECT_AGAIN_MS = 20
/** A replica cancels a statement that is in the way of its replay. */
const REPLAY_CONFLICT = '40001'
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

interface Transaction<Row> {
  version: string
  /** It ends where a statement fails. */
  results: Row[][]
  failure?: SourceError
}

/** One database's pool. It only reads, and keeps nothing in a session that a transaction pooler may hand on. */
export class Database {
  readonly #pool: pg.Pool
  readonly #tlsIsOptional: boolean
  /** For each connection that has been used, what it has prepared; undefined where nothing may be kept. */
  readonly #sessions = new WeakMap<pg.PoolClient, Prepared | undefined>()
  readonly #locks = new LockQueue()
  readonly #outage = new Outage(() => this.#transaction([], this.ownCall()))
  /** How many connections are made, not counting those on their way. */
  #connected = 0
  /** Who connects, and to what; never the password. */
  readonly address: { user: string; host: string; port: number; name: string }

  constructor(
    connection: Connection,
    private readonly timeoutMs: number,
  ) {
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
      keepAlive: true,
    })
    // Unheard, a broken connection ends the process. The pool drops it, and a statement on it fails by itself.
    this.#pool.on('error', () => {})
    this.#pool.on('connect', client => {
      this.#connected++
      client.on('error', () => {}).once('end', () => this.#connected--)
    })
  }

  /** For a statement that belongs to no one request. */
  ownCall(): Call {
    return { signal: AbortSignal.timeout(this.timeoutMs) }
  }

  /** Runs one statement in a read-only transaction. */
  async read<Row extends pg.QueryResultRow>(statement: Statement, call = this.ownCall()): Promise<Row[]> {
    return (await this.readVersioned<Row>(statement, call)).rows
  }

  readVersioned<Row extends pg.QueryResultRow>(statement: Statement, call: Call): Promise<Versioned<Row>> {
    const read = async (settings?: Record<string, string>): Promise<Versioned<Row>> => {
      const {
        version,
        results: [rows],
        failure,
      } = await this.transaction<Row>([statement], call, settings)
      if (!rows) throw failure
      return { version, rows }
    }
    return statement.table ? this.#locks.run(qualified(statement.table), read) : read()
  }

  async version(call: Call): Promise<string> {
    const { version, failure } = await this.transaction([], call)
    if (failure) throw failure
    return version
  }

  /** Runs statements in turn, in one round trip. */
  transaction<Row extends pg.QueryResultRow>(
    statements: Statement[],
    call: Call,
    settings?: Record<string, string>,
  ): Promise<Transaction<Row>> {
    return this.#outage.unlessSilent(() => this.#transaction(statements, call, settings))
  }

  close(): Promise<void> {
    return this.#pool.end()
  }

  async #transaction<Row extends pg.QueryResultRow>(
    statements: Statement[],
    { signal, identity, timeoutMs = this.timeoutMs }: Call,
    settings?: Record<string, string>,
  ): Promise<Transaction<Row>> {
    const all = {
      ...identity?.settings,
      // For when this process dies before it can cancel.
      statement_timeout: timeoutMs,
      // JIT costs these statements more than it saves, and a bitmap that outgrows work_mem has its terms worked out again.
      jit: 'off',
      work_mem: '32MB',
      // A server that prints fewer digits would round the times that pages are cut by.
      extra_float_digits: 1,
      ...(statements.some(statement => statement.mustUseIndexes) && INDEXED),
      ...settings,
      ...(identity?.role && { role: identity.role }),
    }
    const opening = { name: 'opening', text: OPENING, values: [JSON.stringify(all)] }
    const late = (): SourceError => new SourceError('timeout', `no answer within ${timeoutMs} ms`)
    for (;;) {
      if (signal.aborted) throw late()
      const client = await this.#connect()
      if (!client) continue
      const wasIdle = this.#sessions.has(client)
      // The version comes first, so the rows are at least as new as it is.
      const batch = new Batch([BEGIN, opening, ...statements, ROLLBACK], this.#sessions.get(client))
      const failure = await this.#run(client, batch, signal).then(() => undefined, toSourceError)
      if (signal.aborted) throw late()
      // An idle connection may have died unnoticed; only a new one shows that the server is down.
      if ((wasIdle && failure?.reason === 'unreachable') || failure?.sqlState === REPLAY_CONFLICT) continue

      const [, [opened] = [], ...results] = batch.results
      if (!wasIdle && opened) {
        // A pooler makes up the process id that it announces.
        const direct = opened.pid === (client as KeyedClient).processID
        this.#sessions.set(client, direct ? { prefix: `${randomUUID().slice(0, 8)} `, names: new Set() } : undefined)
      }
      return { version: String(opened?.version), results: results.slice(0, statements.length) as Row[][], failure }
    }
  }

  /** Undefined if it is worth trying again. */
  async #connect(): Promise<pg.PoolClient | undefined> {
    const started = performance.now()
    try {
      return await this.#pool.connect()
    } catch (error) {
      const message = messageOf(error)
      if (this.#tlsIsOptional && message.includes('does not support SSL')) {
        // libpq goes on without TLS in these modes; pg does not.
        this.#pool.options.ssl = false
        return undefined
      }
      // The pool's words for having had no connection to spare, and for a server that did not answer.
      if (message.startsWith('timeout exceeded')) return undefined
      if (message.endsWith('connection timeout')) this.#outage.unanswered(started)
      else this.#outage.answered()
      const failure = toSourceError(error)
      // The connections that it has already will do.
      if (failure.sqlState === TOO_MANY_CONNECTIONS && this.#connected > 0) return sleep(CONNECT_AGAIN_MS, undefined)
      throw failure
    }
  }

  async #run(client: pg.PoolClient, batch: Batch, signal: AbortSignal): Promise<void> {
    if (signal.aborted) return client.release()
    const started = performance.now()
    // After a failure the batch's own ROLLBACK is skipped.
    const finished = client
      .query(batch)
      .done.catch(() => client.query('ROLLBACK'))
      .then(
        () => true,
        () => false,
      )
    let cancelled: Promise<boolean> | undefined
    const cancel = (): void => {
      cancelled = cancelStatement(client, finished)
      void cancelled.then(stopped => {
        if (stopped) return
        // A server that answers nothing would otherwise hold the connection for ever.
        client.connection.stream.destroy()
        this.#outage.unanswered(started)
      })
    }
    signal.addEventListener('abort', cancel)
    const isIdle = await finished
    if (isIdle) this.#outage.answered()
    signal.removeEventListener('abort', cancel)
    client.release(!isIdle || (cancelled !== undefined && !(await cancelled)))
    return batch.done
  }
}

export function clientConfig({ url, database }: Connection): pg.ClientConfig {
  const config = toClientConfig(parseUrl(url))
  return { fallback_application_name: 'butler-search', ...config, database: database ?? config.database }
}
