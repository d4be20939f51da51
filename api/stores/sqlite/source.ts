import { isDeepStrictEqual } from 'node:util'
import type { Call } from '../../core/call.ts'
import type { TableDescription, TableName } from '../../core/description.ts'
import { linkColumnsOf, type SourceOptions, type StoredTables } from '../../core/stored-tables.ts'
import type { SecretNames } from '../../text/secrets.ts'
import { type CatalogTable, readTable, SqliteCatalog } from './catalog.ts'
import type { SqliteFile } from './file.ts'
import { SqliteTable } from './table.ts'
import { TableSql } from './table-sql.ts'

/** A source's tables, as the file has them now. */
export class SqliteTables implements StoredTables {
  readonly storeName: string
  #opened: { version: string; catalog: SqliteCatalog; tables: SqliteTable[] } | undefined

  constructor(
    readonly store: SqliteFile,
    private readonly options: SourceOptions,
    private readonly secrets: SecretNames,
  ) {
    this.storeName = `File ${store.path}`
  }

  async describe(): Promise<{ catalog: SqliteCatalog; descriptions: TableDescription[] }> {
    const catalog = await this.#readCatalog(this.store.ownCall())
    return { catalog, descriptions: this.options.layout.describe(catalog) }
  }

  async open(call = this.store.ownCall()): Promise<SqliteTable[]> {
    const version = await this.store.version(call)
    if (this.#opened?.version === version) return this.#opened.tables
    const catalog = await this.#readCatalog(call)
    // A table that is as it was keeps its checksums.
    const tables = isDeepStrictEqual(catalog.tables, this.#opened?.catalog.tables)
      ? (this.#opened?.tables ?? [])
      : this.options.layout.describe(catalog).map(description => this.#table(description, catalog))
    this.#opened = { version, catalog, tables }
    return tables
  }

  async check(): Promise<void> {
    for (const table of await this.open()) {
      const call = this.store.ownCall()
      await table.read([], { withRecord: true }, call)
      if (table.conversations?.row === 'message') await table.conversations.summariesOf([], call)
      if (table.missing) throw table.missing
    }
  }

  async refresh(): Promise<void> {
    await this.open()
  }

  async #readCatalog(call: Call): Promise<SqliteCatalog> {
    const { layout } = this.options
    const found = new Map<string, CatalogTable | undefined>()
    const catalog = (): SqliteCatalog => new SqliteCatalog([...found.values()].filter(table => table !== undefined))
    const unread = (): TableName | undefined =>
      [...layout.tables, ...(layout.referredTables?.(catalog()) ?? [])].find(({ name }) => !found.has(name))
    for (let next = unread(); next; next = unread()) found.set(next.name, await readTable(this.store, next.name, call))
    return catalog()
  }

  #table(description: TableDescription, catalog: SqliteCatalog): SqliteTable {
    const { link, nameSuffix = '', language } = this.options
    const name = `${description.table.schema}.${description.table.name}${nameSuffix}`
    return new SqliteTable(
      name,
      language,
      new TableSql(description, catalog, this.secrets, linkColumnsOf(description, link)),
      this.store,
    )
  }
}
