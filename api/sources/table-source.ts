import { SourceError } from '../errors.ts'
import type { Catalog } from '../postgres/catalog.ts'
import type { OpenDatabase } from '../postgres/databases.ts'
import type { TableDescription, TableName } from '../postgres/description.ts'
import { forDisplay } from '../postgres/json-sql.ts'
import { compileSearch, type FoundRow } from '../postgres/search-statement.ts'
import { fillLink, linkColumns } from './link.ts'
import { type Hit, PROSE_TITLE_LENGTH, type Query, type Source, TITLE_LENGTH } from './source.ts'

export interface SourceDescription extends TableDescription {
  link?: string
}

/** Where a category's rows may be, and how to read those tables that turn out to exist. */
export interface Layout {
  tables: TableName[]
  describe(catalog: Catalog): SourceDescription[]
}

export class TableSource implements Source {
  constructor(
    readonly category: string,
    readonly butler: string,
    private readonly open: OpenDatabase,
    private readonly layout: Layout,
    private readonly linkOverride: string | undefined,
  ) {}

  async find(query: Query, signal: AbortSignal): Promise<Hit[]> {
    const catalog = await this.open.catalogs.get(this.layout.tables)
    const statements = this.#describe(catalog).map(description => this.#search(description, catalog, query, signal))
    return (await Promise.all(statements)).flat()
  }

  #describe(catalog: Catalog): SourceDescription[] {
    return this.layout.describe(catalog).map((description) => {
      const link = this.linkOverride ?? description.link
      return { ...description, link, returning: linkColumns(link) }
    })
  }

  async #search(description: SourceDescription, catalog: Catalog, query: Query, signal: AbortSignal): Promise<Hit[]> {
    const statement = compileSearch(description, catalog, query)
    try {
      const rows = await this.open.database.read<FoundRow>(statement, signal)
      return rows.map(row => this.#toHit(row, description))
    } catch (error) {
      // The catalog promised what is no longer there.
      if (error instanceof SourceError && error.reason === 'missing') this.open.catalogs.forget()
      throw error
    }
  }

  #toHit(row: FoundRow, { link, returning = [], titleIsProse }: SourceDescription): Hit {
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
