// The only code that writes to a user's database.
import { setTimeout as sleep } from 'node:timers/promises'
import pg from 'pg'
import type { Connection } from '../../config/connection.ts'
import { connect } from '../connect.ts'
import { toSourceError } from '../failure.ts'
import type { Change } from './changes.ts'

const CONNECT_TIMEOUT_MS = 10_000
const LOCK_TIMEOUT_MS = 100
const LOCK_TRIES = 120
const RETRY_MS = 500
const TAKE_TURN = `SELECT pg_try_advisory_lock(hashtext('butler-search index')) AS ours`
const LOCK_NOT_AVAILABLE = '55P03'

/** A session for building. It takes a direct connection: a pooler would hand its settings on. */
export class Builder {
  private constructor(private readonly client: pg.Client) {}

  static async connect(connection: Connection): Promise<Builder> {
    const { client } = await connect(connection, CONNECT_TIMEOUT_MS)
    try {
      // With more memory a GIN index is built no sooner, and comes out with half-empty pages.
      await client.query(`SET statement_timeout = 0; SET lock_timeout = 0; SET maintenance_work_mem = '32MB'`)
      await client.query(`SET work_mem = '64MB'; SET jit = off`)
      // So that the server stops building when this process is stopped. Not every server has the setting.
      await client.query('SET client_connection_check_interval = 1000').catch(() => {})
    } catch (error) {
      await client.end()
      throw toSourceError(error)
    }
    return new Builder(client)
  }

  /** Keeps other runs out of this database until `close`. */
  async takeTurn(onWait: () => void): Promise<void> {
    // Tried, not waited for: a waiting statement has a snapshot, which the other run's build would wait for in turn.
    for (let tries = 0; !(await this.client.query<{ ours: boolean }>(TAKE_TURN)).rows[0]?.ours; tries++) {
      if (tries === 0) onWait()
      await sleep(RETRY_MS)
    }
  }

  async apply({ sql, locks }: Change): Promise<void> {
    for (let tries = 1; ; tries++) {
      try {
        // Several statements in one message are one transaction.
        await this.client.query(locks ? `SET LOCAL lock_timeout = ${LOCK_TIMEOUT_MS}; ${sql}` : sql)
        return
      } catch (error) {
        const busy = error instanceof pg.DatabaseError && error.code === LOCK_NOT_AVAILABLE
        if (!busy || tries === LOCK_TRIES) throw toSourceError(error)
        await sleep(RETRY_MS)
      }
    }
  }

  close(): Promise<void> {
    return this.client.end()
  }
}
