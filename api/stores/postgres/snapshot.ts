import type { Call } from '../../core/call.ts'
import type { Moment } from '../../core/changes.ts'
import type { Link } from './connect.ts'
import type { Database } from './database.ts'

export interface Snapshot extends Moment {
  /** Every transaction before `xmin` has ended, and none from `xmax` on. */
  xmin: string
  xmax: string
  serverStart: string
  isStandby: boolean
}

/** A standby's snapshot does not show every commit, so its place in the log counts too. Some providers refuse to tell it. */
const REPLAY = { text: 'SELECT pg_last_wal_replay_lsn()::text AS position' }
const SNAPSHOT = {
  text: `SELECT pg_current_snapshot()::text AS snapshot, pg_is_in_recovery() AS standby,
    date_part('epoch', pg_postmaster_start_time())::text AS start`,
}
/** A restore keeps the cluster's identity and reuses transaction ids, but starts another timeline. */
const LINEAGE = `SELECT system_identifier || ' ' || CASE WHEN pg_is_in_recovery()
  THEN upper(lpad(to_hex((pg_control_checkpoint()).timeline_id), 8, '0')) ELSE left(pg_walfile_name(pg_current_wal_lsn()), 8) END
  AS lineage FROM pg_control_system()`

/** Tells whether anything has been committed to a database's server. */
export class Snapshots {
  readonly #ofCalls = new WeakMap<Call, Promise<Snapshot>>()
  #next: Promise<Snapshot> | undefined
  #lineage: { serverStart: string; text: string | undefined } | undefined
  #refusesReplayPosition = false

  constructor(private readonly database: Database) {}

  /** One for all that a search asks at this stage. */
  of(call: Call): Promise<Snapshot> {
    const snapshot = this.#ofCalls.get(call) ?? this.take()
    this.#ofCalls.set(call, snapshot)
    return snapshot
  }

  /** Those who ask in the same tick share one, which is taken after all of them have asked. */
  take(): Promise<Snapshot> {
    this.#next ??= new Promise(resolve => process.nextTick(resolve)).then(() => {
      this.#next = undefined
      return this.#read()
    })
    return this.#next
  }

  /** The cluster and its timeline, or undefined where the server does not tell. */
  async lineage({ serverStart }: Snapshot): Promise<string | undefined> {
    if (this.#lineage?.serverStart !== serverStart) {
      const { results, failure } = await this.database.transaction<{ lineage: string }>(
        [{ text: LINEAGE }],
        this.database.ownCall(),
      )
      if (failure && isPassing(failure.reason)) throw failure
      this.#lineage = { serverStart, text: results[0]?.[0]?.lineage }
    }
    return this.#lineage.text
  }

  async #read(): Promise<Snapshot> {
    const time = Date.now()
    let used: Link | undefined
    const { results, failure } = await this.database.exchange<{
      snapshot: string
      standby: boolean
      start: string
      position: string
    }>(link => {
      used = link
      return link.isStandby && !this.#refusesReplayPosition ? [SNAPSHOT, REPLAY] : [SNAPSHOT]
    }, this.database.ownCall())
    const [[row] = [], [replay] = []] = results
    if (!row || (failure && isPassing(failure.reason))) throw failure
    if (failure) this.#refusesReplayPosition = true
    // A standby can be promoted, and a pooler can hand out another server.
    if (used) used.isStandby = row.standby

    const [xmin = '', xmax = ''] = row.snapshot.split(':')
    const version = !row.standby || replay?.position ? [row.snapshot, row.start, replay?.position].join(' ') : undefined
    return { version, time, xmin, xmax, serverStart: row.start, isStandby: row.standby }
  }
}

function isPassing(reason: string): boolean {
  return reason === 'unreachable' || reason === 'timeout'
}
