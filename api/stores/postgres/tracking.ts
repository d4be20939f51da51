// Who reads a table for its index, and what each caller may see of that.
import type { Call } from '../../core/call.ts'
import { dependenceOf, splitConditions } from '../../core/dependence.ts'
import {
  asIndexed,
  type ChildDescription,
  hasRules,
  hidingConditionsOf,
  referencesOf,
  type TableDescription,
  type TableName,
  tablesIn,
  tablesOf,
  textConditionsOf,
  textTablesOf,
} from '../../core/description.ts'
import type { Moment, Sync, TrackedStore, Tracking, Visible } from '../../core/tracking.ts'
import type { CatalogTable, PostgresCatalog } from './catalog.ts'
import type { Server } from './server.ts'
import { continues, type Snapshot } from './snapshot.ts'
import { allOf, Parameters, type Statement } from './sql.ts'
import { AS_A_GUEST, type Position, PostgresSync } from './sync.ts'
import type { ChildSql } from './table-sql.ts'
import type { TableReader } from './table-reader.ts'
import { VersionSql } from './version-sql.ts'

/** The connection that builds indexes, which is the searching one unless there is an `index_url`. */
export interface Builder {
  server: Server
  /** Or why there is none. */
  catalog: PostgresCatalog | string
}

/** So many ids come in one row of a statement. */
const IDS_PER_ROW = 5000

export class PostgresTracking implements Tracking {
  readonly store: TrackedStore
  readonly identity: string
  readonly estimatedRows: number
  readonly obstacle: string | undefined
  readonly restriction: string | undefined
  readonly changesByCommit: Tracking['changesByCommit']
  readonly #own: CatalogTable
  readonly #children: CatalogTable[]
  readonly #referred: CatalogTable[]
  /** What is read depends on who reads it, so the shared index is only that of the role that searches. */
  readonly #dependsOnReader: boolean
  /** A condition on its text looks beyond the row, whose own `xmin` therefore does not tell every change. */
  readonly #hasWideText: boolean
  readonly #builderCatalog: PostgresCatalog
  readonly #versions = new Map<boolean, VersionSql>()

  constructor(
    private readonly reader: TableReader,
    private readonly builder: Builder,
    language: string,
  ) {
    const { sql, server } = reader
    const { description, catalog } = sql
    const inCatalog = (names: TableName[]): CatalogTable[] => names.map(name => catalog.table(name))
    const tables = inCatalog(textTablesOf(description))
    this.#own = catalog.table(description.table)
    this.#children = inCatalog(sql.children.flatMap(({ relations }) => relations.map(({ table }) => table)))
    this.#referred = inCatalog(referencesOf(description).map(({ table }) => table))
    this.store = builder.server === server ? server : bothOf(server, builder.server)
    this.obstacle = obstacleTo(tables, catalog, builder.catalog)
    this.#builderCatalog = this.obstacle ? catalog : (builder.catalog as PostgresCatalog)
    this.estimatedRows = description.where?.length ? 0 : this.#own.estimatedRows

    const restricted = tables.find(table => this.#builderCatalog.table(table).isRestricted)
    this.restriction =
      restricted &&
      `row-level security on ${restricted.schema}.${restricted.name} restricts the role; set index_url to one that it does not`
    const ofText = textConditionsOf(description)
    const hasWidePaths = dependenceOf(ofText.filter(own => own !== description.inactive)) !== 'its row'
    this.#hasWideText = dependenceOf(ofText) !== 'its row'
    this.#dependsOnReader = restricted !== undefined || hasWidePaths || tables.some(({ isPlain }) => !isPlain)
    const readsUnderPolicy = this.#dependsOnReader || this.#referred.some(({ hasPolicies }) => hasPolicies)
    const isSteady = (name: TableName): boolean =>
      Boolean(catalog.find(name)?.isPlain) && !catalog.find(name)?.hasVolatilePolicy
    this.changesByCommit = {
      rows:
        dependenceOf(ofText) !== 'anything' &&
        ofText.flatMap(tablesIn).every(isSteady) &&
        tables.every(table => table.isPlain && !(readsUnderPolicy && table.hasVolatilePolicy)),
      visibility: dependenceOf(hidingConditionsOf(description)) !== 'anything' && tablesOf(description).every(isSteady),
    }

    const described = JSON.stringify([asIndexed(description), language, server.secrets.endings])
    const isUsed = ({ name }: { name: string }): boolean =>
      described.toLowerCase().includes(JSON.stringify(name).slice(1, -1).toLowerCase())
    const columns = tables.map(({ oid, columns }) => [
      oid,
      columns.filter(isUsed).map(({ name, signature }) => [name, signature]),
    ])
    const readBy = this.#dependsOnReader && server.database.address.user
    this.identity = JSON.stringify([
      described,
      catalog.contents.database,
      columns,
      readBy,
      sql.children.map(({ key }) => key),
      this.#readsExtras(false),
    ])
  }

  accessOf(call: Call): ReturnType<Tracking['accessOf']> {
    const { role, settings, user } = call.identity ?? {}
    const { description, catalog } = this.reader.sql
    const restricts = (table: CatalogTable): boolean => this.#restricts(table, call)
    // An index tells a hidden child from its parent, but not the text of a hidden row that a path leads to.
    if (this.#dependsOnReader ? role || settings : this.#referred.some(restricts)) return 'own index'
    const conditions = [description, ...(description.children ?? [])].flatMap(({ where = [] }) => where)
    // Whether a role may read the tables at all, only a statement shows.
    const mayBeDenied =
      role ||
      (this.#builderCatalog !== catalog && [this.#own, ...this.#children].some(({ access }) => access !== 'all'))
    const isRestricted = !this.#dependsOnReader && [this.#own, ...this.#children].some(restricts)
    const isAsked = splitConditions(conditions).asked.length > 0 || (user && hasRules(description))
    return mayBeDenied || isRestricted || isAsked ? 'some' : 'all'
  }

  async visible(call: Call): Promise<Visible> {
    const { sql, server } = this.reader
    const hidesBy = (table: CatalogTable): boolean => this.accessOf(call) === 'some' && this.#restricts(table, call)
    const { user } = call.identity ?? {}
    const asksFor = ({ where, visible }: TableDescription | ChildDescription): boolean =>
      splitConditions(where).asked.length > 0 || Boolean(user && visible)
    const listsIds = hidesBy(this.#own) || asksFor(sql.description)
    const listsChildren = this.#children.some(hidesBy) || sql.children.some(({ description }) => asksFor(description))
    const list = (key: string, from: string, where: (parameters: Parameters) => string): Statement => {
      const parameters = new Parameters(user)
      const found = `SELECT array_agg(${key}) AS ids FROM ${from} WHERE ${where(parameters)} OFFSET 0`
      const text = `SELECT array_to_json(ids[start:start + ${IDS_PER_ROW - 1}]) FROM (${found}) AS found,
        generate_series(1, cardinality(ids), ${IDS_PER_ROW}) AS start`
      return { text, values: parameters.values, rowMode: 'array', isLarge: true }
    }
    const ofRows = listsIds ? [list(sql.key.text, sql.relation.name, own => sql.visible(own))] : []
    // Most children are often those of hidden rows, and need no place in the list.
    const isWanted = (child: ChildSql, parameters: Parameters): string =>
      allOf([sql.childVisible(child, parameters), ...(listsIds ? [sql.hasVisibleParent(child, parameters)] : [])])
    const ofChildren = (listsChildren ? sql.children : []).flatMap(child =>
      child.key ? list(child.key, child.from, own => isWanted(child, own)) : [],
    )
    const statements = [this.reader.statementFor([], {}), ...ofRows, ...ofChildren]
    const signal = AbortSignal.any([call.signal, server.database.ownCall().signal])
    const { results, failure } = await server.database.transaction<[string[]]>(
      statements,
      { ...call, signal },
      AS_A_GUEST,
    )
    if (failure) throw this.reader.explain(failure)
    const idsIn = (lists: [string[]][][]): string[] => ([] as string[]).concat(...lists.flat(2))
    return {
      ids: listsIds ? idsIn(results.slice(1, 2)) : undefined,
      children: listsChildren ? idsIn(results.slice(1 + ofRows.length)) : undefined,
    }
  }

  continues(position: string, moment: Moment): boolean {
    return continues((JSON.parse(position) as Position).history, (moment as Snapshot).history)
  }

  startSync(since: string | undefined, moment: Moment, call: Call): Sync {
    const { reader } = this
    const isAsSearcher = call.identity !== undefined || this.#dependsOnReader
    const tables = [this.#own, ...this.#children, ...this.#referred]
    const job = {
      database: (isAsSearcher ? reader.server : this.builder.server).database,
      versions: this.#versionSql(isAsSearcher),
      rowsSql: reader.rows.select({ forIndex: true, withExtras: this.#readsExtras(isAsSearcher) }),
      toRows: reader.toRows,
      explain: reader.explain,
      storage: tables.map(({ storage }) => storage).join(),
      isComparedAlways: this.#hasWideText || (isAsSearcher && tables.some(table => this.#restricts(table, call))),
      seesAllRows: !isAsSearcher,
    }
    return new PostgresSync(job, since === undefined ? undefined : JSON.parse(since), moment as Snapshot, call)
  }

  #restricts({ isRestricted, hasPolicies }: CatalogTable, { identity }: Call): boolean {
    return identity?.role ? hasPolicies : isRestricted
  }

  /** A role that may not read the column of tools still has the text. */
  #readsExtras(isAsSearcher: boolean): boolean {
    const { description, catalog } = this.reader.sql
    const column = description.conversation?.extras?.column
    return (
      column !== undefined &&
      (isAsSearcher ? catalog : this.#builderCatalog).column(description.table, column).isReadable
    )
  }

  #versionSql(isAsSearcher: boolean): VersionSql {
    const { sql, rows } = this.reader
    const catalog = isAsSearcher ? sql.catalog : this.#builderCatalog
    // A role with rights to single columns may not read `xmin`, and which rights a caller's role has is not known.
    const hasXmin = (table: CatalogTable): boolean =>
      table.isLocal && catalog.table(table).access === 'all' && !(isAsSearcher && table.hasColumnGrants)
    const versions =
      this.#versions.get(isAsSearcher) ?? new VersionSql(sql, rows.cellsOf(this.#readsExtras(isAsSearcher)), hasXmin)
    this.#versions.set(isAsSearcher, versions)
    return versions
  }
}

function obstacleTo(
  tables: CatalogTable[],
  searched: PostgresCatalog,
  built: PostgresCatalog | string,
): string | undefined {
  if (typeof built === 'string') return `index_url: ${built}`
  if (searched.contents.serverStart !== built.contents.serverStart) return 'index_url leads to another server'
  const isSame =
    searched.contents.database === built.contents.database &&
    tables.every(table => table.oid === built.find(table)?.oid)
  return isSame ? undefined : 'index_url leads to another database'
}

/** Each of the two connections has a catalog of its own to bring up to date. */
function bothOf(searcher: Server, builder: Server): TrackedStore {
  return { key: searcher.key, now: async () => (await Promise.all([builder.now(), searcher.now()]))[0] }
}
