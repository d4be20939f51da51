import type { Call } from '../../core/call.ts'
import { SourceError } from '../../core/errors.ts'
import { type Address, addressOf, type Connection, type Link, NoAnswer } from './connect.ts'
import { LockQueue } from './lock-queue.ts'
import { Outage } from './outage.ts'
import { type Loan, Pool } from './pool.ts'
import { type Outcome, send } from './session.ts'
import { qualified, type Statement } from './sql.ts'

export interface Limits {
  timeoutMs: number
  maxConnections: number
}

/** For one transaction. */
export type Settings = Record<string, string>

/** A replica cancels a statement that is in the way of its replay. */
const REPLAY_CONFLICT = '40001'
const IDLE_TRANSACTION_MS = 2000
const ROWS_PER_FETCH = 1000

// Outside a transaction nothing is prepared: PGlite would mix its several messages with another connection's.
const BEGIN = { text: 'BEGIN READ ONLY' }
const ROLLBACK = { text: 'ROLLBACK' }
const FETCH = { text: `FETCH ${ROWS_PER_FETCH} FROM found`, rowMode: 'array' } as const
const SET = 'SELECT count(set_config(key, value, true)) FROM json_each_text($1)'

/** One database. It only reads, and keeps nothing in a session that a transaction pooler may hand on. */
export class Database {
  readonly address: Address
  readonly timeoutMs: number
  readonly #pool: Pool
  readonly #locks: LockQueue
  readonly #outage = new Outage(async () => this.#rollBack((await this.#open(() => [BEGIN], this.ownCall())).loan))

  constructor(connection: Connection, { timeoutMs, maxConnections }: Limits) {
    this.address = addressOf(connection)
    this.timeoutMs = timeoutMs
    this.#pool = new Pool(connection, maxConnections, timeoutMs)
    this.#locks = new LockQueue(Math.floor(maxConnections / 2))
  }

  /** For a statement that belongs to no one request. */
  ownCall(): Call {
    return { signal: AbortSignal.timeout(this.timeoutMs) }
  }

  /** Runs one statement in a read-only transaction. */
  read<Row>(statement: Statement, call = this.ownCall(), settings?: Settings): Promise<Row[]> {
    return this.#withLocks(statement, async forLocks => {
      const { results, failure } = await this.transaction<Row>([statement], call, { ...forLocks, ...settings })
      if (failure) throw failure
      return results[0] ?? []
    })
  }

  /** Runs statements in turn in a read-only transaction, in one round trip. */
  async transaction<Row>(statements: Statement[], call: Call, settings?: Settings): Promise<Outcome<Row>> {
    const { results, failure } = await this.exchange<Row>(
      link => [...this.#opening(link, call, settings), ...statements, ROLLBACK],
      call,
    )
    return { results: results.slice(2, 2 + statements.length), failure }
  }

  /** Runs statements that need no transaction, and may depend on the connection. */
  async exchange<Row>(statementsFor: (link: Link) => Statement[], call: Call): Promise<Outcome<Row>> {
    const { loan, outcome } = await this.#outage.unlessSilent(
      () => this.#open<Row>(statementsFor, call),
      late => void this.#rollBack(late.loan),
    )
    await this.#rollBack(loan)
    return outcome
  }

  /** The rows of a statement as arrays, a batch at a time. It holds a connection until the last has been taken. */
  async *stream<Row extends unknown[]>(statement: Statement, call: Call, settings?: Settings): AsyncGenerator<Row[]> {
    const declare = { text: `DECLARE found NO SCROLL CURSOR FOR ${statement.text}`, values: statement.values }
    const { loan, rows: first } = await this.#withLocks(statement, async forLocks => {
      const all = { cursor_tuple_fraction: '1', ...forLocks, ...settings }
      const { loan, outcome } = await this.#outage.unlessSilent(
        () => this.#open<Row>(link => [...this.#opening(link, call, all), declare, FETCH], call),
        late => void this.#rollBack(late.loan),
      )
      if (outcome.failure) await this.#rollBack(loan)
      return { loan, rows: lastRows(outcome) }
    })
    try {
      let rows = first
      while (rows.length === ROWS_PER_FETCH) {
        yield rows
        if (call.signal.aborted) throw this.#late(call)
        rows = lastRows(await this.#send<Row>(loan.link, [FETCH], call.signal))
      }
      yield rows
    } finally {
      void this.#rollBack(loan)
    }
  }

  close(): Promise<void> {
    return this.#pool.close()
  }

  #withLocks<Value>({ table }: Statement, read: (settings?: Settings) => Promise<Value>): Promise<Value> {
    return table ? this.#locks.run(qualified(table), read) : read()
  }

  #opening({ encoding }: Link, { identity, timeoutMs = this.timeoutMs }: Call, settings?: Settings): Statement[] {
    const all = {
      ...identity?.settings,
      // For when this process dies before it can cancel.
      statement_timeout: timeoutMs,
      // For when it is suspended, since an open transaction holds locks that a migration would wait for.
      idle_in_transaction_session_timeout: IDLE_TRANSACTION_MS,
      // It costs these statements more than it saves.
      jit: 'off',
      // A server that prints fewer digits would round the times that pages are cut by.
      extra_float_digits: 1,
      // Such a database holds any bytes, and one row that is not UTF-8 would fail the statement.
      ...(encoding === 'SQL_ASCII' && { client_encoding: encoding }),
      ...settings,
      ...(identity?.role && { role: identity.role }),
    }
    return [BEGIN, { name: 'set', text: SET, values: [JSON.stringify(all)] }]
  }

  /** Takes a connection and runs the first statements on it. The caller ends the loan. */
  async #open<Row>(
    statementsFor: (link: Link) => Statement[],
    call: Call,
  ): Promise<{ loan: Loan; outcome: Outcome<Row> }> {
    const { signal } = call
    for (;;) {
      const started = performance.now()
      const loan = await this.#pool.borrow(signal).catch((error: unknown) => {
        if (error instanceof NoAnswer) this.#outage.unanswered(started)
        else if (!signal.aborted) this.#outage.answered()
        throw signal.aborted ? this.#late(call) : error
      })
      const outcome = signal.aborted ? undefined : await this.#send<Row>(loan.link, statementsFor(loan.link), signal)
      // An idle connection may have died unnoticed; only a new one shows that the server is down.
      const isWorthAnotherTry =
        (loan.wasIdle && outcome?.failure?.reason === 'unreachable') || outcome?.failure?.code === REPLAY_CONFLICT
      if (outcome && !signal.aborted && !isWorthAnotherTry) return { loan, outcome }
      await this.#rollBack(loan)
      if (signal.aborted) throw this.#late(call)
    }
  }

  async #send<Row>(link: Link, statements: Statement[], signal: AbortSignal): Promise<Outcome<Row>> {
    const started = performance.now()
    const outcome = await send<Row>(link, statements, signal, () => this.#outage.unanswered(started))
    if (outcome.failure?.reason !== 'unreachable') this.#outage.answered()
    return outcome
  }

  /** Ends a loan on which a transaction may be open. */
  async #rollBack({ link, end }: Loan): Promise<void> {
    if (!link.socket.destroyed && link.client.getTransactionStatus() !== 'I') {
      const { failure } = await this.#send(link, [ROLLBACK], this.ownCall().signal)
      if (failure) link.socket.destroy()
    }
    end()
  }

  #late({ timeoutMs = this.timeoutMs }: Call): SourceError {
    return new SourceError('timeout', `no answer within ${timeoutMs} ms`)
  }
}

function lastRows<Row>({ results, failure }: Outcome<Row>): Row[] {
  if (failure) throw failure
  return results.at(-1) ?? []
}
