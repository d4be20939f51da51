// Finds a table's changes by reading. A row's `xmin` is the transaction that wrote it, so a scan of those unpacks no text.
import type { Call } from '../../core/call.ts'
import { BUCKETS, type LedgerEntry, type Moment, type TrackedStore, type Tracking } from '../../core/changes.ts'
import { dependenceOf } from '../../core/dependence.ts'
import { type Condition, type TableDescription, textConditionsOf, textTablesOf } from '../../core/description.ts'
import type { Searchable } from '../../core/row.ts'
import type { CatalogTable, PostgresCatalog } from './catalog.ts'
import type { Settings } from './database.ts'
import { bucketOf, counted, entryColumns, type Part, partsOf, stampOf } from './ledger-sql.ts'
import { recentSql } from './recent-sql.ts'
import type { StoredRow } from './row-sql.ts'
import type { Server } from './server.ts'
import type { Snapshot } from './snapshot.ts'
import { allOf, Parameters, preparedNameOf, type Statement } from './sql.ts'
import type { PostgresTable } from './table.ts'

interface Mark extends Pick<Snapshot, 'xmin' | 'xmax' | 'serverStart'> {
  lineage?: string
  storage: string
}

/** Transaction ids are compared in 32 bits, which works up to half way round. */
const MOST_TRANSACTIONS_BEHIND = 2_000_000_000n
const SETTINGS = {
  // A policy that came since the catalog was read is then an error, and does not thin the index out in silence.
  row_security: 'off',
  // The application needs the cores more, and a locked table must not hold a connection.
  max_parallel_workers_per_gather: '0',
  lock_timeout: '100',
}

/** Why an index could not follow the table, if it could not. `tracked` is the catalog as the role that builds sees it. */
export function obstacleTo(
  description: TableDescription,
  searched: PostgresCatalog,
  tracked: PostgresCatalog,
): string | undefined {
  if (dependenceOf(textConditionsOf(description)) !== 'its row')
    return "a child's where or a path_where depends on more than its own row"
  if (searched.contents.serverStart !== tracked.contents.serverStart) return 'index_url leads to another server'
  if (searched.contents.database !== tracked.contents.database) return 'index_url leads to another database'
  for (const name of textTablesOf(description)) {
    const [own, table] = [searched.table(name), tracked.find(name)]
    const label = `${name.schema}.${name.name}`
    if (own.oid !== table?.oid) return 'index_url leads to another database'
    if (!table.isLocal) return `${label} is a view, or has foreign or inherited tables`
    if (table.access !== 'all' || own.access !== 'all') return `the role may not read all of ${label}`
    if (table.isRestricted)
      return `row-level security on ${label} restricts the role; set index_url to one that it does not`
  }
  return undefined
}

export class PostgresTracking implements Tracking {
  readonly store: TrackedStore
  readonly key: string
  readonly identity: string
  readonly partCount: number
  readonly roughSize: number
  readonly #parts: Part[]
  #recent: Statement[] | undefined
  readonly #tables: CatalogTable[]
  /** The conditions that depend on the row alone. The index holds the rows that meet them; the rest is asked on reading. */
  readonly #indexed: string
  readonly #hasOtherConditions: boolean

  /** `builder` is the connection that builds and checks: the searching one, unless there is an `index_url`. */
  constructor(
    private readonly table: PostgresTable,
    searcher: Server,
    private readonly builder: Server,
    source: { butler: string; category: string },
  ) {
    const { description, sql } = table
    const conditions = description.where ?? []
    const ofOwnRow = conditions.filter((condition: Condition) => dependenceOf([condition]) === 'its row')
    this.store = builder === searcher ? searcher : bothOf(searcher, builder)
    this.key = JSON.stringify([source.category, source.butler, table.name])
    this.#indexed = sql.visible(ofOwnRow)
    this.#hasOtherConditions = ofOwnRow.length < conditions.length
    this.#tables = textTablesOf(description).map(own => sql.catalog.table(own))
    this.#parts = partsOf(sql, ofOwnRow)
    this.partCount = this.#parts.length
    this.roughSize = this.#tables.reduce((sum, { roughPages }) => sum + roughPages, 0)

    const indexed = { ...description, subtitle: undefined, linked: undefined }
    const described = JSON.stringify([indexed, table.language, searcher.secrets.pattern('_')])
    const isUsed = ({ name }: { name: string }): boolean =>
      described.toLowerCase().includes(JSON.stringify(name).slice(1, -1).toLowerCase())
    const columns = this.#tables.map(({ oid, columns }) => [
      oid,
      columns.filter(isUsed).map(({ name, signature }) => [name, signature]),
    ])
    this.identity = JSON.stringify([described, sql.catalog.contents.database, columns])
  }

  async mark(moment: Moment): Promise<string> {
    const { xmin, xmax, serverStart } = moment as Snapshot
    const lineage = await this.builder.snapshots.lineage(moment as Snapshot)
    const mark: Mark = { xmin, xmax, serverStart, lineage, storage: this.#tables.map(({ storage }) => storage).join() }
    return JSON.stringify(mark)
  }

  continuity(earlier: string, later: string): ReturnType<Tracking['continuity']> {
    const [then, now]: [Mark, Mark] = [JSON.parse(earlier), JSON.parse(later)]
    if (then.serverStart !== now.serverStart) {
      // After a restore, the same key and transaction id can stand for other text.
      return then.lineage !== now.lineage || BigInt(then.xmax) > BigInt(now.xmax) ? 'another history' : 'broken'
    }
    const isFarBehind = BigInt(now.xmax) - BigInt(then.xmin) > MOST_TRANSACTIONS_BEHIND
    return isFarBehind || then.storage !== now.storage ? 'broken' : 'unbroken'
  }

  async recent(mark: string, call: Call): Promise<{ count: number; entries?: LedgerEntry[] }[]> {
    // The mark's xmin, since a transaction that was running then can have committed since.
    const since = String(BigInt((JSON.parse(mark) as Mark).xmin) % 2n ** 32n)
    // Prepared, since to plan one takes as long as to scan some thousand rows.
    this.#recent ??= this.#parts.map(recentSql).map(text => ({ text, name: preparedNameOf(text), givesWay: true }))
    const results = await this.#read<{ count: number; entries: LedgerEntry[] | null }>(
      this.#recent.map(statement => ({ values: [since], ...statement })),
      call,
      { plan_cache_mode: 'force_generic_plan', ...SETTINGS },
    )
    return results.flat().map(({ count, entries }) => ({ count, entries: entries ?? undefined }))
  }

  async sums(index: number, call: Call): Promise<number[]> {
    const part = this.#part(index)
    const text = `SELECT ${bucketOf(part)} AS bucket, sum(${stampOf(part)})::float8 AS sum FROM ${part.from} WHERE ${counted(part)} GROUP BY 1`
    const sums = Array.from({ length: BUCKETS }, () => 0)
    for (const { bucket, sum } of (await this.#read<{ bucket: number; sum: number }>([{ text }], call)).flat())
      sums[bucket] = sum
    return sums
  }

  ledger(index: number, buckets: number[] | undefined, call: Call): AsyncIterable<LedgerEntry[]> {
    const part = this.#part(index)
    const where = allOf([counted(part), ...(buckets ? [`${bucketOf(part)} = ANY($1::int[])`] : [])])
    const text = `SELECT ${entryColumns(part)}, ${part.time ?? 'NULL'} FROM ${part.from} WHERE ${where} GROUP BY ${part.key} ${part.order ?? ''}`
    return this.builder.database.stream<LedgerEntry>({ text, values: buckets && [buckets] }, call, SETTINGS)
  }

  async affected(index: number, keys: string[], call: Call): Promise<string[]> {
    const text = this.#part(index).affected
    if (!text) return keys
    return (await this.#read<{ id: string }>([{ text, values: [keys] }], call)).flat().map(row => row.id)
  }

  async readAll(ids: string[], call: Call): Promise<Searchable[]> {
    const { sql, rows } = this.table
    const parameters = new Parameters()
    const isWanted = sql.key.isOneOf(parameters.add(ids))
    const text = `${rows.select({ ids: `SELECT ${sql.key.columns} FROM ${sql.relation.name} WHERE ${isWanted}` })} WHERE ${isWanted} AND ${this.#indexed}`
    const [stored = []] = await this.#read<StoredRow>([{ text, values: parameters.values, rowMode: 'array' }], call)
    return this.table.toRows(stored, call)
  }

  view({ identity }: Call): ReturnType<Tracking['view']> {
    const restricts = ({ isRestricted, hasPolicies }: CatalogTable): boolean =>
      identity?.role ? hasPolicies : isRestricted
    const [own, ...others] = this.#tables
    if (others.some(restricts)) return 'some text'
    // Another role may lack the right to read the table at all, which only a statement shows.
    return this.#hasOtherConditions || identity?.role || (own && restricts(own)) ? 'some rows' : 'all'
  }

  visibleIds(call: Call): Promise<string[]> {
    return this.table.visibleIds(call)
  }

  knowsVisibleIds(call: Call): Promise<boolean> {
    return this.table.knowsVisibleIds(call)
  }

  #part(index: number): Part {
    return this.#parts[index] as Part
  }

  async #read<Row>(statements: Statement[], call: Call, settings: Settings = SETTINGS): Promise<Row[][]> {
    const { results, failure } = await this.builder.database.transaction<Row>(statements, call, settings)
    if (failure) throw this.table.explain(failure)
    return results
  }
}

/** Each of the two connections has a catalog of its own to bring up to date. */
function bothOf(searcher: Server, builder: Server): TrackedStore {
  return {
    key: searcher.key,
    now: async () => (await Promise.all([builder.now(), searcher.now()]))[0],
    wantsIndex: () => searcher.wantsIndex(),
  }
}
