import { randomUUID } from 'node:crypto'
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
const SUSPENDED_MS = 5000

// Outside a transaction nothing is prepared: PGlite would mix its several messages with another connection's.
const BEGIN = { text: 'BEGIN READ ONLY' }
const BEGIN_AT_ONE_INSTANT = { text: 'BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY' }
const ROLLBACK = { text: 'ROLLBACK' }
const COMMIT = { text: 'COMMIT' }
/** A cursor is otherwise planned for its first rows, and one of a few megabytes would go to the disk. */
const WHOLE_CURSORS = {
  text: `SELECT set_config('cursor_tuple_fraction', '1', true), set_config('work_mem', '16MB', true)`,
}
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
  async transaction<Row>(
    statements: Statement[],
    call: Call,
    settings?: Settings,
    isolation?: 'at one instant',
  ): Promise<Outcome<Row>> {
    let sent: Statement[] = []
    let answering: Statement[] = statements
    const { results, failure } = await this.exchange<Row>(link => {
      const opening = [isolation ? BEGIN_AT_ONE_INSTANT : BEGIN, this.#setting(link, call, settings)]
      // A pooler would not give a cursor's connection to the next transaction.
      const held = link.isDirect && statements.some(({ isLarge }) => isLarge) && holding(statements, opening)
      answering = held ? held.answering : statements
      return (sent = held ? held.all : [...opening, ...statements, ROLLBACK])
    }, call)
    const answers = answering.map(statement => results[sent.indexOf(statement)])
    const missing = answers.indexOf(undefined)
    return { results: answers.slice(0, missing < 0 ? undefined : missing) as Row[][], failure }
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

  close(): Promise<void> {
    return this.#pool.close()
  }

  #withLocks<Value>({ table }: Statement, read: (settings?: Settings) => Promise<Value>): Promise<Value> {
    return table ? this.#locks.run(qualified(table), read) : read()
  }

  #setting({ encoding }: Link, { identity, timeoutMs = this.timeoutMs }: Call, settings?: Settings): Statement {
    const all = {
      ...identity?.settings,
      // For when this process dies before it can cancel.
      statement_timeout: timeoutMs,
      // For when it is suspended, since an open transaction holds locks that a migration would wait for.
      idle_in_transaction_session_timeout: SUSPENDED_MS,
      tcp_user_timeout: SUSPENDED_MS,
      // It costs these statements more than it saves.
      jit: 'off',
      // A server that prints fewer digits would round the times that pages are cut by.
      extra_float_digits: 1,
      // Such a database holds any bytes, and one row that is not UTF-8 would fail the statement.
      ...(encoding === 'SQL_ASCII' && { client_encoding: encoding }),
      ...settings,
      ...(identity?.role && { role: identity.role }),
    }
    return { name: 'set', text: SET, values: [JSON.stringify(all)] }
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

/**
 * A statement keeps its locks until its last row is sent, which would be for good if this process were suspended. So
 * large results go into cursors that outlive their transaction, and are fetched from those.
 */
function holding(statements: Statement[], opening: Statement[]): { all: Statement[]; answering: Statement[] } {
  // The name is unique for PGlite, where connections share a session.
  const cursors = statements.map(({ isLarge }) => isLarge && `"found ${randomUUID()}"`)
  const asked = statements.map((own, at) =>
    cursors[at]
      ? { text: `DECLARE ${cursors[at]} NO SCROLL CURSOR WITH HOLD FOR ${own.text}`, values: own.values }
      : own,
  )
  const answering = statements.map((own, at) =>
    cursors[at] ? { text: `FETCH ALL FROM ${cursors[at]}`, rowMode: own.rowMode } : own,
  )
  const fetches = answering.filter((_, at) => cursors[at])
  const closes = cursors.flatMap(name => (name ? { text: `CLOSE ${name}` } : []))
  return { all: [...opening, WHOLE_CURSORS, ...asked, COMMIT, ...opening, ...fetches, ROLLBACK, ...closes], answering }
}
