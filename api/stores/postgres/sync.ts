// The reads of one sync.
import type { Call } from '../../core/call.ts'
import type { Row } from '../../core/row.ts'
import { BUCKETS, type RowVersion, type Sync } from '../../core/tracking.ts'
import type { Database, Settings } from './database.ts'
import type { StoredRow } from './row-sql.ts'
import { type History, type Snapshot, SNAPSHOT, type SnapshotRow, xminOf } from './snapshot.ts'
import { preparedNameOf, type Statement } from './sql.ts'
import { isTooMany, type VersionSql } from './version-sql.ts'

/** From where a sync goes on. */
export interface Position {
  /** Every transaction before this one had ended, and all that it wrote has been read. */
  xmin: string
  history: History
  /** Changes when a table is rewritten or truncated, and when a partition comes or goes. */
  storage: string
  /** For each table that a path leads through, a sum of its keys' hashes. */
  keySums?: number[]
}

export interface SyncJob {
  database: Database
  versions: VersionSql
  /** Selects the rows whose ids are in `$1`. */
  rowsSql: string
  toRows(stored: StoredRow[], call: Call): Promise<Row[]>
  explain(error: unknown): unknown
  storage: string
  /** Which rows it reads can change though no row is written, as under a policy. */
  isComparedAlways: boolean
  /** A policy that came since the catalog was read is then an error, and does not thin the index out in silence. */
  seesAllRows: boolean
}

/** Transaction ids are compared in 32 bits, which works up to half way round. */
const MOST_TRANSACTIONS_BEHIND = 2_000_000_000n
/** The application needs the cores more, and a locked table must not hold a connection. */
export const AS_A_GUEST = { max_parallel_workers_per_gather: '0', lock_timeout: '100' }

export class PostgresSync implements Sync {
  #xmin: bigint
  #isCurrent = true
  #keySums: number[] | undefined

  constructor(
    private readonly job: SyncJob,
    private readonly since: Position | undefined,
    private readonly snapshot: Snapshot,
    private readonly call: Call,
  ) {
    this.#xmin = BigInt(snapshot.xmin)
  }

  async changes(): Promise<{ versions: RowVersion[]; count: number } | undefined> {
    const { job, since, snapshot } = this
    const { parts, referred } = job.versions.probes
    const isNear = since && BigInt(snapshot.xmax) - BigInt(since.xmin) < MOST_TRANSACTIONS_BEHIND
    if (!isNear || since.storage !== job.storage || job.isComparedAlways || !job.versions.hasXmins) return undefined

    type Probed = { count: number; sum: number; recentSum: number; ids: string[] | null }
    const probed = (
      await this.#read<Probed>(probesOf([...parts, ...referred.map(({ probe }) => probe)], since.xmin))
    ).flat()
    const [ofParts, ofReferred] = [probed.slice(0, parts.length), probed.slice(parts.length)]
    this.#keySums = ofReferred.map(({ sum }) => sum)
    // With no foreign key, a row can go while others refer to it. That cannot be, if all changes were updates, or all inserts.
    const mayHaveLost = ofReferred.some(
      ({ sum, recentSum }, at) => ![sum, sum - recentSum].includes(since.keySums?.[at] as number),
    )
    if (mayHaveLost || probed.some(({ ids }) => ids && isTooMany(ids))) return undefined

    const ofPaths = referred.flatMap(({ dependents: text }, at) =>
      ofReferred[at]?.ids ? { text, values: [ofReferred[at].ids] } : [],
    )
    const dependents = ofPaths.length > 0 ? await this.#read<{ id: string }>(ofPaths) : []
    if (dependents.some(isTooMany)) return undefined
    const ids = [...new Set([...ofParts.flatMap(own => own.ids ?? []), ...dependents.flat().map(({ id }) => id)])]
    const [versions = []] = ids.length > 0 ? await this.#read<RowVersion>([this.#versionsOf(ids)]) : []
    const present = new Set(versions.map(([id]) => id))
    const gone = ids.filter(id => !present.has(id)).map((id): RowVersion => [id, 0, 0, 0])
    return { versions: [...versions, ...gone], count: ofParts.reduce((sum, { count }) => sum + count, 0) }
  }

  async checksums(of: 'counts' | 'stamps'): Promise<number[]> {
    await this.#noteKeySums()
    const [rows = []] = await this.#read<{ bucket: number; sum: number }>([{ text: this.job.versions.checksums(of) }])
    const sums = Array.from({ length: BUCKETS }, () => 0)
    for (const { bucket, sum } of rows) sums[bucket] = sum
    return sums
  }

  async versions(
    buckets: number[] | undefined,
    limit: number,
  ): Promise<{ size: number; batches: Iterable<RowVersion[]> }> {
    await this.#noteKeySums()
    const statement = {
      text: this.job.versions.inBuckets(limit),
      values: [buckets ?? null],
      rowMode: 'array',
      isLarge: true,
    } as const
    const [rows = []] = await this.#read<[count: number, json: string]>([statement])
    function* batches(): Generator<RowVersion[]> {
      for (let row; (row = rows.shift());) yield JSON.parse(row[1])
    }
    return { size: rows.reduce((sum, [count]) => sum + count, 0), batches: batches() }
  }

  async read(ids: string[]): Promise<{ rows: Row[]; versions: RowVersion[] }> {
    const ofRows: Statement = { text: this.job.rowsSql, values: [ids], rowMode: 'array', isLarge: true }
    const [versions = [], stored = []] = await this.#read<unknown>([
      { ...this.#versionsOf(ids), isLarge: true },
      ofRows,
    ])
    return { rows: await this.job.toRows(stored as StoredRow[], this.call), versions: versions as RowVersion[] }
  }

  position(): { text: string; isCurrent: boolean } {
    const { job, snapshot } = this
    const position: Position = {
      xmin: String(this.#xmin),
      history: snapshot.history,
      storage: job.storage,
      keySums: this.#keySums,
    }
    return { text: JSON.stringify(position), isCurrent: this.#isCurrent }
  }

  #versionsOf(ids: string[]): Statement {
    const { ofIds: text, partCount } = this.job.versions
    return { text, values: Array.from({ length: partCount }, () => ids), rowMode: 'array' }
  }

  /** Before anything is compared, so that the next sync notices a row that goes meanwhile. */
  async #noteKeySums(): Promise<void> {
    const { probes, hasXmins } = this.job.versions
    if (this.#keySums || probes.referred.length === 0 || !hasXmins) return
    const statements = probesOf(
      probes.referred.map(({ probe }) => probe),
      this.snapshot.xmin,
    )
    this.#keySums = (await this.#read<{ sum: number }>(statements)).flat().map(({ sum }) => sum)
  }

  /** All at one instant. Behind one address, each transaction may go to another standby, which may lag. */
  async #read<Found>(statements: Statement[]): Promise<Found[][]> {
    const { database, seesAllRows, explain } = this.job
    const settings: Settings = { ...AS_A_GUEST, ...(seesAllRows && { row_security: 'off' }) }
    const { results, failure } = await database.transaction<unknown>(
      [SNAPSHOT, ...statements],
      this.call,
      settings,
      'at one instant',
    )
    if (failure) throw explain(failure)
    const [[own], ...others] = results as [[SnapshotRow], ...Found[][]]
    this.#isCurrent &&= own.start === this.snapshot.serverStart
    if (BigInt(xminOf(own)) < this.#xmin) this.#xmin = BigInt(xminOf(own))
    return others
  }
}

/** Prepared, since to plan one takes as long as to scan some thousand rows. */
function probesOf(texts: string[], xmin: string): Statement[] {
  const values = [String(BigInt(xmin) % 2n ** 32n)]
  return texts.map(text => ({ text, values, name: preparedNameOf(text), givesWay: true }))
}
