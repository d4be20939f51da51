import { randomUUID } from 'node:crypto'
import type pg from 'pg'
import type { Connection } from '../config/connection.ts'
import type { Settings } from '../config/settings.ts'
import { SourceError } from '../errors.ts'
import { Batch, type Prepared } from './batch.ts'
import type { Call } from './call.ts'
import { cancelStatement } from './cancel.ts'
import { type Address, addressOf, type Link, NoAnswer } from './connect.ts'
import { Encoding } from './encoding.ts'
import { toSourceError } from './failure.ts'
import { LockQueue } from './lock-queue.ts'
import { Outage } from './outage.ts'
import { Pool } from './pool.ts'
import { qualified, type Statement } from './sql.ts'

/** A replica cancels a statement that is in the way of its replay. */
const REPLAY_CONFLICT = '40001'
/** Planning would cost more than running. */
const INDEXED = { plan_cache_mode: 'force_generic_plan', enable_seqscan: 'off' }

const BEGIN = { name: 'begin', text: 'BEGIN READ ONLY' }
/** A standby's snapshot does not show every commit, so its place in the log counts too. Some providers refuse to tell it. */
const REPLAY = { name: 'replay', text: 'SELECT pg_last_wal_replay_lsn()::text AS position' }
const OPENING = `
  SELECT concat_ws(' ', pg_current_snapshot(), date_part('epoch', pg_postmaster_start_time())) AS snapshot,
    pg_is_in_recovery() AS standby, count(set_config(key, value, true)) FROM json_each_text($1)`
const ROLLBACK = { name: 'rollback', text: 'ROLLBACK' }

/** The same for as long as nothing is committed; undefined where that cannot be told. */
export type Version = string | undefined

export interface Versioned<Row> {
  version: Version
  rows: Row[]
}

interface Transaction<Row> {
  version: Version
  /** It ends where a statement fails. */
  results: Row[][]
  failure?: SourceError
}

/** One database. It only reads, and keeps nothing in a session that a transaction pooler may hand on. */
export class Database {
  readonly address: Address
  /** Known once it has answered. */
  encoding = new Encoding('UTF8')
  readonly #timeoutMs: number
  readonly #pool: Pool
  readonly #locks: LockQueue
  readonly #prepared = new WeakMap<Link, Prepared>()
  readonly #outage = new Outage(() => this.#transaction([], this.ownCall()))
  #refusesReplayPosition = false

  constructor(connection: Connection, limits: Pick<Settings, 'timeout_ms' | 'max_connections'>) {
    this.address = addressOf(connection)
    this.#timeoutMs = limits.timeout_ms
    this.#pool = new Pool(connection, limits.max_connections, limits.timeout_ms)
    this.#locks = new LockQueue(Math.floor(limits.max_connections / 2))
  }

  /** For a statement that belongs to no one request. */
  ownCall(): Call {
    return { signal: AbortSignal.timeout(this.#timeoutMs) }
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

  async version(call: Call): Promise<Version> {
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
    return this.#pool.close()
  }

  async #transaction<Row extends pg.QueryResultRow>(
    statements: Statement[],
    { signal, identity, timeoutMs = this.#timeoutMs }: Call,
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
    for (;;) {
      const started = performance.now()
      const outcome = await this.#pool
        .use(signal, (link, wasIdle) => this.#attempt<Row>(link, wasIdle, [opening, ...statements], signal))
        .catch((error: unknown) => {
          if (error instanceof NoAnswer) this.#outage.unanswered(started)
          else if (!signal.aborted) this.#outage.answered()
          if (!signal.aborted) throw error
        })
      if (signal.aborted) throw new SourceError('timeout', `no answer within ${timeoutMs} ms`)
      if (outcome) return outcome
    }
  }

  /** Undefined if it is worth trying again. The version comes first, so the rows are at least as new as it is. */
  async #attempt<Row>(
    link: Link,
    wasIdle: boolean,
    statements: Statement[],
    signal: AbortSignal,
  ): Promise<Transaction<Row> | undefined> {
    const asksReplay = link.isStandby && !this.#refusesReplayPosition
    if (link.encoding !== this.encoding.name) this.encoding = new Encoding(link.encoding)
    const storable = statements.map(own => ({
      ...own,
      values: own.values?.map(value => this.encoding.storable(value)),
    }))
    const batch = new Batch([BEGIN, ...(asksReplay ? [REPLAY] : []), ...storable, ROLLBACK], this.#preparedOn(link))
    const failure = await this.#run(link, batch, signal).then(() => undefined, toSourceError)
    // An idle connection may have died unnoticed; only a new one shows that the server is down.
    if ((wasIdle && failure?.reason === 'unreachable') || failure?.code === REPLAY_CONFLICT) return undefined

    const [, ...answers] = batch.results
    if (asksReplay && answers.length === 0 && failure && !['unreachable', 'timeout'].includes(failure.reason)) {
      this.#refusesReplayPosition = true
      return undefined
    }
    const position: unknown = asksReplay ? answers.shift()?.[0]?.position : undefined
    const [[opened] = [], ...results] = answers
    // A standby can be promoted, and a pooler can hand out another server.
    if (opened) link.isStandby = opened.standby
    const version = opened && (!opened.standby || position) ? `${opened.snapshot} ${position}` : undefined
    return { version, results: results.slice(0, statements.length - 1) as Row[][], failure }
  }

  #preparedOn(link: Link): Prepared | undefined {
    if (link.isDirect && !this.#prepared.has(link)) {
      this.#prepared.set(link, { prefix: `${randomUUID().slice(0, 8)} `, names: new Set() })
    }
    return this.#prepared.get(link)
  }

  async #run({ client, socket }: Link, batch: Batch, signal: AbortSignal): Promise<void> {
    if (signal.aborted) return
    const started = performance.now()
    // After a failure the batch's own ROLLBACK is skipped.
    const finished = client
      .query(batch)
      .done.catch(() => client.query('ROLLBACK'))
      .then(
        () => true,
        () => false,
      )
    let cancelled: Promise<void> | undefined
    const cancel = (): void => {
      cancelled = cancelStatement(client, finished).then(stopped => {
        if (stopped) return
        // A server that answers nothing would otherwise hold the connection for ever.
        socket.destroy()
        this.#outage.unanswered(started)
      })
    }
    signal.addEventListener('abort', cancel)
    if (await finished) this.#outage.answered()
    else socket.destroy()
    signal.removeEventListener('abort', cancel)
    await cancelled
    return batch.done
  }
}
