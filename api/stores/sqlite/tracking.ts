// Finds a table's changes by reading. SQLite keeps no trace of when a row was written, so a row's stamp is a checksum
// of all that is searched in it. One digest for each stretch of rows spares taking most of those again.
import { crc32 } from 'node:zlib'
import type { Call } from '../../core/call.ts'
import { dependenceOf, splitConditions } from '../../core/dependence.ts'
import { asIndexed, hasRules, hidingConditionsOf, tablesOf, textConditionsOf } from '../../core/description.ts'
import { yieldIfDue } from '../../core/slices.ts'
import {
  BUCKETS,
  checksumsOf,
  type Moment,
  type RowVersion,
  type Sync,
  type Tracking,
  type Visible,
} from '../../core/tracking.ts'
import type { SqliteFile } from './file.ts'
import { stretchesOf } from './stretches.ts'
import type { StoredRow, TableSql } from './table-sql.ts'

interface Stretch {
  digest: string
  /** As JSON, which takes the least memory. */
  stamps: string
  checksums: Float64Array
}

export class SqliteTracking implements Tracking {
  readonly identity: string
  readonly changesByCommit: Tracking['changesByCommit']
  #stretches = new Map<string, Stretch>()

  constructor(
    private readonly sql: TableSql,
    readonly store: SqliteFile,
    language: string,
  ) {
    const { description, catalog } = sql
    this.identity = JSON.stringify([
      asIndexed(description),
      sql.columns('searched'),
      sql.isInteger,
      sql.filters,
      language,
      sql.secrets.endings,
    ])
    // A file has no settings and no other servers, so only the clock and chance can change a row with no commit.
    const isSteady = tablesOf(description).every(name => !catalog.find(name)?.isVolatile)
    this.changesByCommit = {
      rows: isSteady && dependenceOf(textConditionsOf(description)) !== 'anything',
      visibility: isSteady && dependenceOf(hidingConditionsOf(description)) !== 'anything',
    }
  }

  accessOf({ identity }: Call): 'all' | 'some' {
    const { description } = this.sql
    const conditions = [description, ...(description.children ?? [])].flatMap(({ where = [] }) => where)
    return splitConditions(conditions).asked.length > 0 || (identity?.user && hasRules(description)) ? 'some' : 'all'
  }

  async visible(call: Call): Promise<Visible> {
    const { sql, store } = this
    const list = async (key: string, from: string, where: string): Promise<string[]> => {
      const text = `SELECT json_group_array(${key} || '') FROM ${from} WHERE ${where}`
      const [[keys = '[]'] = []] = await store.read<[string]>(text, sql.parameters(null, text, call), call)
      return JSON.parse(keys)
    }
    const children = await Promise.all(sql.guardedChildren.map(({ key, from, where }) => list(key, from, where)))
    const ids = sql.visible === sql.indexed ? undefined : await list(sql.id, sql.relation.from, sql.visible)
    return { ids, children: children.flat() }
  }

  /** A stamp stands for the same text in any file. */
  continues(): boolean {
    return true
  }

  startSync(_since: string | undefined, _moment: Moment, { signal }: Call): Sync {
    // With a search's time limit for each statement, which may keep the application from writing.
    const call = { signal }
    let listed: Promise<Stretch[]> | undefined
    const stretches = (): Promise<Stretch[]> => (listed ??= this.#readStretches(call))
    return {
      changes: async () => undefined,
      async checksums() {
        const all = await stretches()
        return Array.from({ length: BUCKETS }, (_, bucket) =>
          all.reduce((sum, own) => sum + (own.checksums[bucket] as number), 0),
        )
      },
      async versions(buckets) {
        const wanted = buckets && new Set(buckets)
        const stamps: [string, number][] = []
        for (const stretch of await stretches()) {
          await yieldIfDue(call)
          for (const own of JSON.parse(stretch.stamps)) if (wanted?.has(bucketOf(own[0])) ?? true) stamps.push(own)
        }
        const versions = versionsOf(stamps.reverse())
        return { size: versions.length, batches: [versions] }
      },
      read: ids => this.#read(ids, call),
      position: () => ({ text: '', isCurrent: true }),
    }
  }

  async #read(ids: string[], call: Call): ReturnType<Sync['read']> {
    const { sql, store } = this
    const text = `SELECT crc32(${sql.version}), ${sql.columns('searched')} FROM ${sql.relation.from} WHERE ${sql.isWanted} AND ${sql.indexed}`
    const wanted = new Set(ids)
    const found = (await store.read<[number, ...StoredRow]>(text, [JSON.stringify(ids)], call)).filter(row =>
      wanted.has(row[1]),
    )
    return {
      rows: await sql.toRows(
        found.map(([, ...row]) => row),
        'searched',
        call,
      ),
      versions: versionsOf(found.map(([stamp, id]) => [id, stamp])),
    }
  }

  /** Every row as it is now. */
  async #readStretches(call: Call): Promise<Stretch[]> {
    const { sql, store } = this
    const stretches = new Map<string, Stretch>()
    for (const stretch of await stretchesOf(store, sql, call)) {
      const from = `FROM ${sql.relation.from} WHERE ${stretch} AND ${sql.indexed}`
      const digest = `sha1(CAST(group_concat(${sql.version}, char(30)) AS BLOB))`
      const known = this.#stretches.get(stretch)
      const isSame =
        known && (await store.read<[string]>(`SELECT ${digest} ${from}`, [], call))[0]?.[0] === known.digest
      // In one statement, so that the digest is that of these very rows.
      const both = `SELECT ${digest}, json_group_array(json_array(${sql.id} || '', crc32(${sql.version}))) ${from}`
      stretches.set(stretch, isSame ? known : toStretch(await store.read<[string, string]>(both, [], call)))
    }
    this.#stretches = stretches
    return [...stretches.values()]
  }
}

function toStretch([[digest = '', stamps = '[]'] = []]: string[][]): Stretch {
  return { digest, stamps, checksums: Float64Array.from(checksumsOf(versionsOf(JSON.parse(stamps)))) }
}

function bucketOf(id: string): number {
  return crc32(id) % BUCKETS
}

/** Rows with one id have one version. */
function versionsOf(stamps: [id: string, stamp: number][]): RowVersion[] {
  const versions = new Map<string, RowVersion>()
  for (const [id, stamp] of stamps) {
    const [, , count = 0, sum = 0] = versions.get(id) ?? []
    versions.set(id, [id, bucketOf(id), count + 1, sum + stamp])
  }
  return [...versions.values()]
}
