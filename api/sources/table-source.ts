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
import { parseRecord } from '../text/record.ts'
import { fillLink, linkColumns } from './link.ts'
import { type Hit, type Kind, type Link, PROSE_TITLE_LENGTH, type Query, type Source, TITLE_LENGTH } from './source.ts'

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
  /** Goes after the table's name in a result's `source`, where another source reads a table of that name. */
  nameSuffix?: string
  isUnconfirmed?(): boolean
}

interface Prepared {
  catalog: Catalog
  searches: TableSearch[]
}

export class TableSource implements Source {
  #prepared: Prepared | undefined

  constructor(
    readonly category: string,
    readonly butler: string,
    readonly open: OpenDatabase,
    readonly layout: Layout,
    private readonly link: Link,
  ) {}

  get kind(): Kind | undefined {
    return this.layout.kind
  }

  get shared(): boolean | undefined {
    return this.layout.shared
  }

  isUnconfirmed(): boolean {
    return this.layout.isUnconfirmed?.() ?? false
  }

  async find(query: Query, call: Call): Promise<Hit[]> {
    const [found] = await Promise.all([
      this.#eachTable(async search => ({ search, rows: await search.find(query, call) })),
      this.link.refresh?.(),
    ])
    return found.flatMap(({ search: { description, hasDates }, rows }) => {
      const link = this.link.configured ?? this.link.builtIn?.(description.table.name)
      const source = this.#nameOf(description)
      return rows.map(row => Object.assign(this.#toHit(row, description, link, source), { isDate: hasDates }))
    })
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
    const rows = await this.#eachTable(async search => {
      const isWanted = wanted.source === undefined || wanted.source === this.#nameOf(search.description)
      const row = isWanted ? await readPreview(search, wanted, call) : undefined
      return row && { ...row, isDate: search.hasDates }
    })
    const row = rows.find(Boolean)
    const parts = row?.parts.map(part => ({ ...part, text: forDisplay(part.text) })) ?? []
    return row && { ...row, title: forDisplay(row.title || wanted.id), parts }
  }

  async lexicons(call: Call, filters?: Filters): Promise<Lexicon[]> {
    // One list has the words of every butler's rows.
    return this.shared && filters?.butlers ? [] : this.#eachTable(search => search.lexicon(call))
  }

  #nameOf({ table }: TableDescription): string {
    return `${table.schema}.${table.name}${this.layout.nameSuffix ?? ''}`
  }

  async #eachTable<Value>(ask: (search: TableSearch) => Promise<Value>): Promise<Value[]> {
    const askAll = async (): Promise<Value[]> => Promise.all((await this.#prepare()).searches.map(ask))
    try {
      return await askAll().catch((error: unknown) => {
        if (!(error instanceof SourceError) || error.reason !== 'missing') throw error
        // The catalog may have promised a table or an index that has just been dropped.
        this.open.catalogs.forget()
        return askAll()
      })
    } catch (error) {
      if (!(error instanceof SourceError) || !this.layout.origin) throw error
      throw this.#explain(error)
    }
  }

  #explain(error: SourceError): SourceError {
    const message = `${this.layout.origin}: ${error.message}`
    const setting = this.#prepared?.searches.map(({ description }) => requiredSetting(description)).find(Boolean)
    // An unset setting is an error, and on a connection that has had it before, an empty string.
    if (!setting || !['42704', '22P02'].includes(error.code ?? '')) return new SourceError(error.reason, message, error)
    return new SourceError(
      error.reason,
      `${message} (its where reads the setting ${setting}, and no caller has set it)`,
      {
        mend: `write current_setting(${setting}, true), which is null when it is not set, and nullif(…, '') before a cast.`,
      },
    )
  }

  async #prepare(): Promise<Prepared> {
    const catalog = await this.open.catalogs.get(this.layout.tables)
    if (this.#prepared?.catalog !== catalog) {
      const searches = this.layout.describe(catalog).map(table => {
        const { conversation } = table
        const returning = linkColumns(this.link.configured).map(name =>
          name === 'conversation' && conversation?.row === 'message' ? conversation.session : name,
        )
        return new TableSearch({ ...table, returning }, catalog, this.open)
      })
      this.#prepared = { catalog, searches }
    }
    return this.#prepared
  }

  #toHit(
    row: FoundRow,
    { titleIsProse, conversation }: TableDescription,
    link: string | undefined,
    source: string,
  ): Hit {
    const { record } = row
    return {
      id: row.id,
      source,
      sortId: row.sort_id,
      rank: row.rank,
      time: row.time,
      title: row.title || row.id,
      titleLength: titleIsProse ? PROSE_TITLE_LENGTH : TITLE_LENGTH,
      passage: row.passage ?? '',
      words: row.words,
      url: () => {
        const columns = Object.fromEntries(linkColumns(link).map((name, index) => [name, row.returned[index]]))
        if (conversation?.row === 'message')
          columns.conversation &&= columns.conversation.slice(conversation.prefix?.length)
        return fillLink(link, { ...columns, id: row.id, butler: row.butler ?? this.butler })
      },
      owner: row.butler ?? undefined,
      record:
        typeof record === 'string'
          ? () => ({
              uuid: (this.layout.uuidPrefix ?? '') + row.id,
              type: row.title ?? '',
              data: parseRecord(record, this.open.text.secrets.names),
            })
          : undefined,
    }
  }
}

/** A setting that a `where` reads with the one-argument `current_setting`, in its quotes. */
function requiredSetting(description: TableDescription): string | undefined {
  const conditions = [description, ...(description.children ?? [])].map(({ where }) => where).join(' ')
  return /current_setting\s*\(\s*('[^']+')\s*\)/i.exec(conditions)?.[1]
}
