import { SourceError } from '../errors.ts'
import type { Catalog } from '../postgres/catalog.ts'
import type { OpenDatabase } from '../postgres/databases.ts'
import type { TableDescription, TableName } from '../postgres/description.ts'
import { forDisplay } from '../postgres/json-sql.ts'
import { compileSearch, type FoundRow } from '../postgres/search-statement.ts'
import type { Statement } from '../postgres/sql.ts'
import { fillLink, linkColumns } from './link.ts'
import { type Hit, type LinkTemplate, PROSE_TITLE_LENGTH, type Query, type Source, TITLE_LENGTH } from './source.ts'

/** Where a category's rows may be, and how to read those tables that turn out to exist. */
export interface Layout {
  tables: TableName[]
  describe(catalog: Catalog): TableDescription[]
  /** Where in the config this was written, for messages. */
  origin?: string
}

export class TableSource implements Source {
  constructor(
    readonly category: string,
    readonly butler: string,
    readonly open: OpenDatabase,
    readonly layout: Layout,
    private readonly link: LinkTemplate,
  ) {}

  async find(query: Query, signal: AbortSignal): Promise<Hit[]> {
    try {
      const [{ catalog, descriptions }, link] = await Promise.all([this.describe(), this.link()])
      const returning = linkColumns(link)
      const found = await Promise.all(descriptions.map(async (description) => {
        const rows = await this.#search(compileSearch({ ...description, returning }, catalog, query), signal)
        return rows.map(row => this.#toHit(row, description, link, returning))
      }))
      return found.flat()
    } catch (error) {
      if (!(error instanceof SourceError) || !this.layout.origin) throw error
      throw new SourceError(error.reason, `${this.layout.origin}: ${error.message}`)
    }
  }

  /** This source's tables, as the database has them now. */
  async describe(): Promise<{ catalog: Catalog; descriptions: TableDescription[] }> {
    const catalog = await this.open.catalogs.get(this.layout.tables)
    return { catalog, descriptions: this.layout.describe(catalog) }
  }

  async #search(statement: Statement, signal: AbortSignal): Promise<FoundRow[]> {
    try {
      return await this.open.database.read<FoundRow>(statement, signal)
    } catch (error) {
      // The catalog promised what is no longer there.
      if (error instanceof SourceError && error.reason === 'missing') this.open.catalogs.forget()
      throw error
    }
  }

  #toHit(row: FoundRow, { titleIsProse }: TableDescription, link: string | undefined, returning: string[]): Hit {
    const columns = Object.fromEntries(returning.map((name, index) => [name, row.returned[index]]))
    return {
      id: row.id,
      sortId: row.sort_id,
      rank: row.rank,
      time: row.time,
      title: forDisplay(row.title || row.id),
      titleLength: titleIsProse ? PROSE_TITLE_LENGTH : TITLE_LENGTH,
      passage: forDisplay(row.passage ?? ''),
      url: fillLink(link, { ...columns, id: row.id, butler: this.butler }),
    }
  }
}
