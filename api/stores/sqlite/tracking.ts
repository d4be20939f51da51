// Finds a table's changes by reading. SQLite keeps no trace of when a row was written, so a row's stamp is a checksum
// of all that is searched in it. One digest for each stretch of rows spares taking most of those again.
import { crc32 } from 'node:zlib'
import { type Call, yieldIfDue } from '../../core/call.ts'
import { BUCKETS, type LedgerEntry, type TrackedStore, type Tracking } from '../../core/changes.ts'
import { comparePositions } from '../../core/order.ts'
import type { Searchable } from '../../core/row.ts'
import type { SecretNames } from '../../text/secrets.ts'
import { stretchesOf } from './stretches.ts'
import type { SqliteTable } from './table.ts'
import type { StoredRow } from './table-sql.ts'
import { secondsOf } from './times.ts'

interface Stamped {
  id: string
  time: number | null
  bucket: number
  stamp: number
}

const ENTRIES_PER_BATCH = 1000

export class SqliteTracking implements Tracking {
  readonly store: TrackedStore
  readonly key: string
  readonly identity: string
  /** Children and the rows that it refers to are in a row's own stamp. */
  readonly partCount = 1
  #stretches = new Map<string, { digest: string; rows: Stamped[] }>()
  /** The stamps that the ledger last gave, until their rows are read. */
  readonly #listed = new Map<string, number>()
  /** Added to the stamp of a row that changed between those two, which would otherwise go unseen if it changed back. */
  readonly #salts = new Map<string, number>()

  constructor(
    private readonly table: SqliteTable,
    source: { butler: string; category: string },
    secrets: SecretNames,
  ) {
    const { sql, filters, language } = table
    const indexed = { ...sql.description, subtitle: undefined, linked: undefined }
    this.store = table.file
    this.key = JSON.stringify([source.category, source.butler, table.name])
    this.identity = JSON.stringify([
      indexed,
      sql.columns('searched'),
      sql.isInteger,
      filters,
      language,
      secrets.pattern('_'),
    ])
  }

  async mark(): Promise<string> {
    return 'none'
  }

  continuity(): 'broken' {
    return 'broken'
  }

  async recent(): Promise<{ count: number }[]> {
    return []
  }

  async sums(_part: number, call: Call): Promise<number[]> {
    const sums = Array.from({ length: BUCKETS }, () => 0)
    for (const rows of await this.#stamped(call))
      for (const row of rows) sums[row.bucket] = (sums[row.bucket] ?? 0) + row.stamp + (this.#salts.get(row.id) ?? 0)
    return sums
  }

  async *ledger(_part: number, buckets: number[] | undefined, call: Call): AsyncGenerator<LedgerEntry[]> {
    // Buckets are asked for just after the sums, for which the table was read.
    const stretches = buckets ? [...this.#stretches.values()].map(({ rows }) => rows) : await this.#stamped(call)
    const wanted = buckets && new Set(buckets)
    const byId = new Map<string, Stamped & { count: number; rank: number; sortId: string }>()
    for (const rows of stretches) {
      for (const row of rows.filter(({ bucket }) => wanted?.has(bucket) ?? true)) {
        const { count = 0, stamp = 0 } = byId.get(row.id) ?? {}
        byId.set(row.id, {
          ...row,
          count: count + 1,
          stamp: stamp + row.stamp,
          rank: 0,
          sortId: this.table.sql.sortIdOf(row.id),
        })
      }
      await yieldIfDue(call)
    }
    this.#listed.clear()
    const oldestFirst = [...byId.values()].sort((a, b) => comparePositions(b, a))
    for (let at = 0; at < oldestFirst.length; at += ENTRIES_PER_BATCH) {
      const batch = oldestFirst.slice(at, at + ENTRIES_PER_BATCH)
      for (const { id, count, stamp } of batch) if (count === 1) this.#listed.set(id, stamp)
      yield batch.map(({ id, bucket, count, stamp, time }) => [
        id,
        bucket,
        count,
        stamp + count * (this.#salts.get(id) ?? 0),
        time,
      ])
    }
  }

  async affected(_part: number, keys: string[]): Promise<string[]> {
    return keys
  }

  async readAll(ids: string[], call: Call): Promise<Searchable[]> {
    const { sql, file } = this.table
    const text = `SELECT crc32(${sql.version}), ${sql.columns('searched')} FROM ${sql.relation.from} WHERE ${sql.isWanted} AND ${sql.visible}`
    const wanted = new Set(ids)
    const found = (await file.read<[number, ...StoredRow]>(text, [JSON.stringify(ids)], call)).filter(row =>
      wanted.has(row[1]),
    )
    const stamps = new Map(found.map(([stamp, id]) => [id, stamp]))
    for (const id of ids) {
      if (this.#listed.has(id) && this.#listed.get(id) !== stamps.get(id))
        this.#salts.set(id, (this.#salts.get(id) ?? 0) + 1)
      this.#listed.delete(id)
    }
    return this.table.toRows(
      found.map(([, ...row]) => row),
      'searched',
      call,
    )
  }

  /** A file has no roles. */
  view(): 'all' {
    return 'all'
  }

  async visibleIds(call: Call): Promise<string[]> {
    return (await this.#stamped(call)).flatMap(rows => rows.map(({ id }) => id))
  }

  /** Every row as it is now, by stretch. */
  async #stamped(call: Call): Promise<Stamped[][]> {
    const { sql, file } = this.table
    const stretches = new Map<string, { digest: string; rows: Stamped[] }>()
    for (const stretch of await stretchesOf(file, sql, call)) {
      const from = `FROM ${sql.relation.from} WHERE ${stretch} AND ${sql.visible}`
      const digest = `sha1(CAST(group_concat(${sql.version}, char(30)) AS BLOB))`
      const known = this.#stretches.get(stretch)
      const isSame = known && (await file.read<[string]>(`SELECT ${digest} ${from}`, [], call))[0]?.[0] === known.digest
      // In one statement, so that the digest is that of these very rows.
      const both = `SELECT ${digest}, json_group_array(json_array(${sql.id} || '', ${sql.time}, crc32(${sql.version}))) ${from}`
      stretches.set(stretch, isSame ? known : toStretch(await file.read<[string, string]>(both, [], call)))
    }
    this.#stretches = stretches
    return [...stretches.values()].map(({ rows }) => rows)
  }
}

function toStretch([found]: [digest: string, rows: string][]): { digest: string; rows: Stamped[] } {
  const rows: [id: string, time: string | null, stamp: number][] = JSON.parse(found?.[1] ?? '[]')
  return {
    digest: found?.[0] ?? '',
    rows: rows.map(([id, time, stamp]) => ({ id, time: secondsOf(time), bucket: crc32(id) % BUCKETS, stamp })),
  }
}
