import { SourceError } from '../errors.ts'
import type { Call } from '../postgres/call.ts'
import type { Catalog } from '../postgres/catalog.ts'
import { MessageTable } from '../postgres/conversations/message-table.ts'
import type { OpenDatabase } from '../postgres/databases.ts'
import type { TableDescription, TableName } from '../postgres/description.ts'
import { forDisplay } from '../postgres/json-sql.ts'
import type { Filters, FoundRow } from '../postgres/query.ts'
import { type PreviewRow, readPreview, type Wanted } from '../postgres/row-preview.ts'
import { TableSearch } from '../postgres/table-search.ts'
import type { Lexicon } from '../text/lexicon.ts'
import { fillLink, linkColumns } from './link.ts'
import {
  type Hit,
  type Kind,
  type LinkTemplate,
  PROSE_TITLE_LENGTH,
  type Query,
  type Source,
  TITLE_LENGTH,
} from './source.ts'

/** Where a category's rows may be, and how to read those tables that turn out to exist. */
export interface Layout {
  tables: TableName[]
  describe(catalog: Catalog): TableDescription[]
  /** Where in the config this was written, for messages. */
  origin?: string
  kind?: Kind
  /** Its one table has a `conversation`. */
  hasMessages?: boolean
  /** It holds rows of every butler. */
  shared?: boolean
  /** What goes before a row's id in the verb's `uuid`, for a table whose rows are its own records. */
  uuidPrefix?: string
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

  get kind(): Kind | undefined {
    return this.layout.kind
  }

  get shared(): boolean | undefined {
    return this.layout.shared
  }

  async find(query: Query, call: Call): Promise<Hit[]> {
    const found = await this.#eachTable(async (search, link) =>
      (await search.find(query, call)).map(row => this.#toHit(row, search.description, link)),
    )
    return found.flat()
  }

  /** Undefined if it has no conversations. */
  async withMessages<Value>(ask: (table: MessageTable) => Promise<Value>): Promise<Value | undefined> {
    const [value] = await this.#eachTable(async search => {
      const { conversation } = search.description
      return conversation && ask(new MessageTable(search, conversation))
    })
    return value
  }

  /** This source's tables, as the database has them now. */
  async describe(): Promise<{ catalog: Catalog; descriptions: TableDescription[] }> {
    const catalog = await this.open.catalogs.get(this.layout.tables)
    return { catalog, descriptions: this.layout.describe(catalog) }
  }

  async preview(wanted: Wanted, call: Call): Promise<PreviewRow | undefined> {
    const row = (await this.#eachTable(search => readPreview(search, wanted, call))).find(Boolean)
    const parts = row?.parts.map(part => ({ ...part, text: forDisplay(part.text) })) ?? []
    return row && { title: forDisplay(row.title || wanted.id), time: row.time, parts }
  }

  async lexicons(call: Call, filters?: Filters): Promise<Lexicon[]> {
    // One list has the words of every butler's rows.
    return this.shared && filters?.butlers ? [] : this.#eachTable(search => search.lexicon(call))
  }

  async #eachTable<Value>(ask: (search: TableSearch, link: string | undefined) => Promise<Value>): Promise<Value[]> {
    const askAll = async (): Promise<Value[]> => {
      const { searches, link } = await this.#prepare()
      return Promise.all(searches.map(search => ask(search, link)))
    }
    try {
      return await askAll().catch((error: unknown) => {
        if (!(error instanceof SourceError)) throw error
        // The catalog may have promised a table or an index that has just been dropped.
        if (error.reason === 'missing' || error.reason === 'timeout') this.open.catalogs.forget()
        if (error.reason !== 'missing') throw error
        return askAll()
      })
    } catch (error) {
      if (!(error instanceof SourceError) || !this.layout.origin) throw error
      throw new SourceError(error.reason, `${this.layout.origin}: ${error.message}`)
    }
  }

  async #prepare(): Promise<Prepared> {
    const [catalog, link] = await Promise.all([this.open.catalogs.get(this.layout.tables), this.link()])
    if (this.#prepared?.catalog !== catalog || this.#prepared.link !== link) {
      const searches = this.layout.describe(catalog).map(table => {
        const { conversation } = table
        const returning = linkColumns(link).map(name =>
          name === 'conversation' && conversation?.row === 'message' ? conversation.session : name,
        )
        return new TableSearch({ ...table, returning }, catalog, this.open)
      })
      this.#prepared = { catalog, link, searches }
    }
    return this.#prepared
  }

  #toHit(row: FoundRow, { titleIsProse, conversation }: TableDescription, link: string | undefined): Hit {
    const columns = Object.fromEntries(linkColumns(link).map((name, index) => [name, row.returned[index]]))
    if (conversation?.row === 'message')
      columns.conversation &&= columns.conversation.slice(conversation.prefix?.length)
    const { uuidPrefix = '' } = this.layout
    return {
      id: row.id,
      sortId: row.sort_id,
      rank: row.rank,
      time: row.time,
      title: forDisplay(row.title || row.id),
      titleLength: titleIsProse ? PROSE_TITLE_LENGTH : TITLE_LENGTH,
      passage: forDisplay(row.passage ?? ''),
      words: row.words,
      url: fillLink(link, { ...columns, id: row.id, butler: row.butler ?? this.butler }),
      owner: row.butler ?? undefined,
      record:
        typeof row.record === 'string'
          ? { uuid: uuidPrefix + row.id, type: row.title ?? '', data: this.open.text.secrets.parse(row.record) }
          : undefined,
    }
  }
}
