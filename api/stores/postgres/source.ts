import { within } from '../../core/call.ts'
import type { TableDescription, TableName } from '../../core/description.ts'
import { messageOf, SourceError } from '../../core/errors.ts'
import { linkColumnsOf, type SourceOptions, type StoredTables } from '../../core/stored-tables.ts'
import type { PostgresCatalog } from './catalog.ts'
import type { Server } from './server.ts'
import { PostgresTable } from './table.ts'
import { TableReader } from './table-reader.ts'
import { TableSql } from './table-sql.ts'

/** A source's tables, as the database has them now. */
export class PostgresTables implements StoredTables {
  #opened: { catalogs: unknown[]; tables: PostgresTable[] } | undefined

  /** `builder` is the connection that builds and checks indexes, which may be `server` itself. */
  constructor(
    readonly server: Server,
    readonly builder: Server,
    readonly options: SourceOptions,
  ) {}

  get store(): Server {
    return this.server
  }

  get storeName(): string {
    const { name, host, port } = this.server.database.address
    return `Database ${name} at ${host}:${port}`
  }

  async check(): Promise<void> {
    await Promise.all((await this.open()).map(table => table.check(this.server.database.ownCall())))
  }

  async refresh(): Promise<void> {
    await Promise.all([this.server.now(), this.builder.now()])
  }

  async describe(): Promise<{ catalog: PostgresCatalog; descriptions: TableDescription[] }> {
    const catalog = await this.#catalogOf(this.server)
    return { catalog, descriptions: this.options.layout.describe(catalog) }
  }

  async open(): Promise<PostgresTable[]> {
    const { server, builder, options } = this
    const second = builder === server ? undefined : this.#builderCatalog()
    const catalog = await this.#catalogOf(server)
    const other = second && (await second)
    if (this.#opened?.catalogs[0] === catalog && this.#opened.catalogs[1] === other) return this.#opened.tables

    try {
      const tables = options.layout
        .describe(catalog)
        .map(description => this.#table(description, catalog, other ?? catalog))
      this.#opened = { catalogs: [catalog, other], tables }
      return tables
    } catch (error) {
      // A migration may have brought what is missing.
      if (error instanceof SourceError) server.catalogs.forget()
      throw error
    }
  }

  /** Each catalog can show foreign keys that lead on to further tables. */
  async #catalogOf({ catalogs }: Server): Promise<PostgresCatalog> {
    const { layout } = this.options
    let catalog = await catalogs.get(layout.tables)
    if (this.#opened?.catalogs.includes(catalog)) return catalog
    for (let referred: TableName[] = []; ;) {
      const next = layout.referredTables?.(catalog) ?? []
      if (next.length <= referred.length) return catalog
      referred = next
      catalog = await catalogs.get(referred)
    }
  }

  /** Or why there is none: search goes on without its index if the second connection is down. */
  async #builderCatalog(): Promise<PostgresCatalog | string> {
    const catalog = this.#catalogOf(this.builder).catch(messageOf)
    return (await within(this.builder.database.timeoutMs / 4, catalog)) ?? 'no answer yet'
  }

  #table(description: TableDescription, catalog: PostgresCatalog, tracked: PostgresCatalog | string): PostgresTable {
    const { link, nameSuffix = '', language } = this.options
    const name = `${description.table.schema}.${description.table.name}${nameSuffix}`
    const reader = new TableReader(new TableSql(description, catalog), this.server, linkColumnsOf(description, link))
    return new PostgresTable(name, language, reader, { server: this.builder, catalog: tracked })
  }
}
