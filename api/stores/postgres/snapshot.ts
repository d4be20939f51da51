// Tells whether anything has been committed to a database's server, and whether that still has the same past.
import { LRUCache } from 'lru-cache'
import type { Moment } from '../../core/tracking.ts'
import type { Link } from './connect.ts'
import type { Database } from './database.ts'

export interface Snapshot extends Moment {
  /** Every transaction before `xmin` has ended, and none from `xmax` on. */
  xmin: string
  xmax: string
  serverStart: string
  history: History
}

/** After a restore, a failover or a crash, a transaction id can come again, and stand for other text. */
export interface History {
  /** These two are missing where the server does not tell. */
  cluster?: string
  timeline?: number
  /** These two are known only of a primary. Recovery from a crash resets the statistics, and leaves no other sign. */
  statisticsReset?: string
  xmax?: string
}

export interface SnapshotRow {
  snapshot: string
  standby: boolean
  start: string
  backend: number
}

export const SNAPSHOT = {
  text: `SELECT pg_current_snapshot()::text AS snapshot, pg_is_in_recovery() AS standby,
    date_part('epoch', pg_postmaster_start_time())::text AS start, pg_backend_pid() AS backend`,
}
/** A standby's snapshot does not show every commit, so its place in the log counts too. Some providers refuse to tell it. */
const REPLAY = { text: 'SELECT pg_last_wal_replay_lsn()::text AS position' }
const STATISTICS_RESET = { text: `SELECT date_part('epoch', pg_stat_get_bgwriter_stat_reset_time())::text AS reset` }
const LINEAGE = {
  text: `SELECT system_identifier::text AS cluster, CASE WHEN pg_is_in_recovery() THEN (pg_control_checkpoint()).timeline_id
    ELSE ('x' || left(pg_walfile_name(pg_current_wal_lsn()), 8))::bit(32)::int END AS timeline FROM pg_control_system()`,
}

export class Snapshots {
  #next: Promise<Snapshot> | undefined
  /** By backend, since a crash ends every one of them. To ask again for each snapshot would take several times as long. */
  readonly #histories = new LRUCache<string, History>({ max: 500 })
  #refusesReplayPosition = false

  constructor(private readonly database: Database) {}

  /** Those who ask in the same tick share one, which is taken after all of them have asked. */
  take(): Promise<Snapshot> {
    this.#next ??= new Promise(resolve => process.nextTick(resolve)).then(() => {
      this.#next = undefined
      return this.#read()
    })
    return this.#next
  }

  async #read(): Promise<Snapshot> {
    const time = Date.now()
    let used: Link | undefined
    const { results, failure } = await this.database.exchange<SnapshotRow & { position: string }>(link => {
      used = link
      return link.isStandby && !this.#refusesReplayPosition ? [SNAPSHOT, REPLAY] : [SNAPSHOT]
    }, this.database.ownCall())
    const [[row] = [], [replay] = []] = results
    if (!row || (failure && isPassing(failure.reason))) throw failure
    if (failure) this.#refusesReplayPosition = true
    // A standby can be promoted, and a pooler can hand out another server.
    if (used) used.isStandby = row.standby

    const [xmin = '', xmax = ''] = row.snapshot.split(':')
    const known = this.#histories.get(backendOf(row)) ?? (await this.#readHistory())
    const history = row.standby ? { ...known, statisticsReset: undefined } : { ...known, xmax }
    const parts = [row.snapshot, row.start, replay?.position, history.statisticsReset]
    return {
      version: !row.standby || replay?.position ? parts.join(' ') : undefined,
      time,
      xmin,
      xmax,
      serverStart: row.start,
      history,
    }
  }

  async #readHistory(): Promise<History> {
    const { database } = this
    type Found = SnapshotRow & { reset: string; cluster: string; timeline: number }
    const { results, failure } = await database.transaction<Found>(
      [SNAPSHOT, STATISTICS_RESET, LINEAGE],
      database.ownCall(),
    )
    const [[row] = [], [statistics] = [], [lineage] = []] = results
    if (!row || (failure && isPassing(failure.reason))) throw failure
    const history = { ...lineage, statisticsReset: row.standby ? undefined : statistics?.reset }
    this.#histories.set(backendOf(row), history)
    return history
  }
}

export function xminOf({ snapshot }: SnapshotRow): string {
  return snapshot.slice(0, snapshot.indexOf(':'))
}

/** A standby that lags is no restore, also if it has not reached the new timeline yet. */
export function continues(then: History, now: History): boolean {
  const differ = <Value>(a: Value | undefined, b: Value | undefined): boolean =>
    a !== undefined && b !== undefined && a !== b
  if (differ(then.cluster, now.cluster) || differ(then.statisticsReset, now.statisticsReset)) return false
  if (now.xmax === undefined) return (now.timeline ?? 0) <= (then.timeline ?? Infinity)
  return !differ(then.timeline, now.timeline) && BigInt(then.xmax ?? 0) <= BigInt(now.xmax)
}

function backendOf({ start, backend, standby }: SnapshotRow): string {
  return `${start} ${backend} ${standby}`
}

function isPassing(reason: string): boolean {
  return reason === 'unreachable' || reason === 'timeout'
}
