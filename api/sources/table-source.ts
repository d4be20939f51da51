import { SourceError } from '../errors.ts'
import type { Catalog } from '../postgres/catalog.ts'
import type { OpenDatabase } from '../postgres/databases.ts'
import type { TableDescription, TableName } from '../postgres/description.ts'
import { forDisplay } from '../postgres/json-sql.ts'
import type { FoundRow } from '../postgres/query.ts'
import type { PreviewRow } from '../postgres/row-preview.ts'
import { TableSearch } from '../postgres/table-search.ts'
import type { Lexicon } from '../text/lexicon.ts'
import { fillLink, linkColumns } from './link.ts'
import { type Hit, type LinkTemplate, PROSE_TITLE_LENGTH, type Query, type Source, TITLE_LENGTH } from './source.ts'

/** Where a category's rows may be, and how to read those tables that turn out to exist. */
export interface Layout {
  tables: TableName[]
  describe(catalog: Catalog): TableDescription[]
  /** Where in the config this was written, for messages. */
  origin?: string
}

interface Prepared {
  catalog: Catalog
  link: string | undefined
  searches: TableSearch[]
}

export class TableSource implements Source {
  #prepared: Prepared | undefined

  constructor(
    readonly category: string,
    readonly butler: string,
    readonly open: OpenDatabase,
    readonly layout: Layout,
    private readonly link: LinkTemplate,
  ) {}

  async find(query: Query, signal: AbortSignal): Promise<Hit[]> {
    try {
      return await this.#find(query, signal).catch((error: unknown) => {
        if (!(error instanceof SourceError)) throw error
        // The catalog may have promised a table or an index that has just been dropped.
        if (error.reason === 'missing' || error.reason === 'timeout') this.open.catalogs.forget()
        if (error.reason !== 'missing') throw error
        return this.#find(query, signal)
      })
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

  async preview(id: string, needles: string[], signal: AbortSignal): Promise<PreviewRow | undefined> {
    const { searches } = await this.#prepare()
    const row = (await Promise.all(searches.map(search => search.preview(id, needles, signal)))).find(Boolean)
    const parts = row?.parts.map(part => ({ ...part, text: forDisplay(part.text) })) ?? []
    return row && { title: forDisplay(row.title || id), time: row.time, parts }
  }

  async lexicons(signal: AbortSignal): Promise<Lexicon[]> {
    const { searches } = await this.#prepare()
    return Promise.all(searches.map(search => search.lexicon(signal)))
  }

  async #find(query: Query, signal: AbortSignal): Promise<Hit[]> {
    const { searches, link } = await this.#prepare()
    const found = await Promise.all(searches.map(async search =>
      (await search.find(query, signal)).map(row => this.#toHit(row, search.description, link))))
    return found.flat()
  }

  async #prepare(): Promise<Prepared> {
    const [catalog, link] = await Promise.all([this.open.catalogs.get(this.layout.tables), this.link()])
    if (this.#prepared?.catalog !== catalog || this.#prepared.link !== link) {
      const returning = linkColumns(link)
      const searches = this.layout.describe(catalog).map(table => new TableSearch({ ...table, returning }, catalog, this.open))
      this.#prepared = { catalog, link, searches }
    }
    return this.#prepared
  }

  #toHit(row: FoundRow, { titleIsProse, returning = [] }: TableDescription, link: string | undefined): Hit {
    const columns = Object.fromEntries(returning.map((name, index) => [name, row.returned[index]]))
    return {
      id: row.id,
      sortId: row.sort_id,
      rank: row.rank,
      time: row.time,
      title: forDisplay(row.title || row.id),
      titleLength: titleIsProse ? PROSE_TITLE_LENGTH : TITLE_LENGTH,
      passage: forDisplay(row.passage ?? ''),
      words: row.words,
      url: fillLink(link, { ...columns, id: row.id, butler: this.butler }),
    }
  }
}
