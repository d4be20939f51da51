import type { LRUCache } from 'lru-cache'
import { type Call, yieldIfDue } from '../../core/call.ts'
import type { Tracking } from '../../core/changes.ts'
import { dependenceOf } from '../../core/dependence.ts'
import { tablesOf, textConditionsOf } from '../../core/description.ts'
import { filterTester, type TableFilter, testsFor } from '../../core/filters.ts'
import { comparePositions } from '../../core/order.ts'
import { type Filters, filterer, type Query } from '../../core/query.ts'
import { entryOf, nameOf, type Row, type Searchable } from '../../core/row.ts'
import { candidatesByScan, LEXICON_ROWS, lexiconOf, postingsByScan } from '../../core/scanning.ts'
import type { Conversations, Cursor, Postings, ReadOptions, Table } from '../../core/source.ts'
import type { Lexicon } from '../../text/lexicon.ts'
import type { Match } from '../../text/match.ts'
import type { SecretNames } from '../../text/secrets.ts'
import { SqliteConversations } from './conversations.ts'
import type { SqliteFile } from './file.ts'
import { stretchesOf } from './stretches.ts'
import type { Extent, StoredRow, TableSql } from './table-sql.ts'

export type RowCache = LRUCache<string, { version: string; value: unknown; bytes: number }>

export interface TableOptions {
  name: string
  source: { butler: string; category: string }
  language: string
  secrets: SecretNames
  cache: RowCache
}

/** About what a row takes beside its text. */
const ROW_BYTES = 400

let tableCount = 0

/** One described table, for as long as its columns stay as they are. A scan matches every row in Node. */
export class SqliteTable implements Table {
  readonly name: string
  readonly language: string
  readonly proseTitle: string | undefined
  readonly hasDates: boolean
  readonly isFoundById: boolean | undefined
  readonly filters: TableFilter[]
  readonly conversations: Conversations | undefined
  tracking: Tracking | { obstacle: string } | undefined
  /** A view, or a `where` that asks for the time, can change with no commit. */
  readonly changesByCommit: boolean
  readonly #cacheKey = tableCount++

  constructor(
    readonly sql: TableSql,
    readonly file: SqliteFile,
    private readonly options: TableOptions,
  ) {
    const { description, catalog } = sql
    const { table, time, conversation } = description
    this.name = options.name
    this.language = options.language
    this.proseTitle = description.titleIsProse ? nameOf(description.title) : undefined
    this.isFoundById = description.isFoundById
    this.hasDates = time !== undefined && catalog.column(table, time).kind === 'date'
    this.filters = sql.filters
    this.conversations = conversation?.row === 'message' ? new SqliteConversations(this, conversation) : undefined
    this.changesByCommit =
      dependenceOf([...(description.where ?? []), ...textConditionsOf(description)]) !== 'anything' &&
      tablesOf(description).every(name => !catalog.find(name)?.isView)
  }

  candidates(query: Query): Cursor {
    return candidatesByScan(this, query)
  }

  async *scan(_matches: Match[] | undefined, filters: Filters, call: Call): AsyncGenerator<Searchable[]> {
    const { file, sql } = this
    const tests = [...(filters.tests ?? []), ...testsFor(this.filters, call.identity?.tests)]
    const passes = filterer({ ...filters, tests })
    call.onTable?.(this.options.source, false)
    for (const stretch of await this.cached(
      'stretches',
      call,
      () => stretchesOf(file, sql, call),
      () => ROW_BYTES,
    )) {
      const rows = await this.cached(stretch, call, () => this.#searchable(stretch, call), bytesOf)
      yield rows.filter(passes)
    }
  }

  async read(ids: string[], { withRecord }: ReadOptions, call: Call): Promise<Row[]> {
    const rows = await this.#rows(this.sql.isWanted, [JSON.stringify(ids)], withRecord ? 'whole' : 'shown', call)
    const [wanted, isCallers] = [new Set(ids), filterTester(testsFor(this.filters, call.identity?.tests))]
    return rows.filter(({ id, filterKeys }) => wanted.has(id) && isCallers(filterKeys))
  }

  postings(stems: string[], call: Call): Promise<Postings> {
    return postingsByScan(this, stems, call)
  }

  async lexicons(call: Call): Promise<Lexicon[]> {
    const read = async (): Promise<Lexicon> => {
      let newest: Searchable[] = []
      const trim = (): Searchable[] =>
        newest.sort((a, b) => comparePositions({ ...a, rank: 0 }, { ...b, rank: 0 })).slice(0, LEXICON_ROWS)
      for await (const rows of this.scan(undefined, {}, call)) {
        newest = newest.concat(rows)
        if (newest.length > 2 * LEXICON_ROWS) newest = trim()
      }
      return lexiconOf([newest.length > LEXICON_ROWS ? trim() : newest], call)
    }
    return [await this.cached(JSON.stringify(['words', call.identity?.tests]), call, read, ({ bytes }) => bytes)]
  }

  /** What `read` gave before, if nothing has been committed since. */
  async cached<Value>(
    what: string,
    call: Call,
    read: () => Promise<Value>,
    sizeOf: (value: Value) => number,
  ): Promise<Value> {
    const { cache } = this.options
    const key = `${this.#cacheKey} ${what}`
    // The version comes first, so that the value is at least as new as it is.
    const version = await this.file.versionFor(call)
    const known = cache.get(key)
    if (known?.version === version) return known.value as Value
    const value = await read()
    if (this.changesByCommit) cache.set(key, { version, value, bytes: sizeOf(value) + ROW_BYTES })
    return value
  }

  async toRows(stored: StoredRow[], extent: Extent, call: Call): Promise<Row[]> {
    const rows: Row[] = []
    for (const row of stored) {
      rows.push(this.sql.toRow(row, extent, this.options.secrets))
      if (stored.length > 20) await yieldIfDue(call)
    }
    return rows
  }

  async #searchable(stretch: string, call: Call): Promise<Searchable[]> {
    return (await this.#rows(stretch, [], 'searched', call)).map(row => ({ ...entryOf(row), document: row.document }))
  }

  async #rows(condition: string, values: string[], extent: Extent, call: Call): Promise<Row[]> {
    const { sql } = this
    const text = `SELECT ${sql.columns(extent)} FROM ${sql.relation.from} WHERE ${condition} AND ${sql.visible}`
    return this.toRows(await this.file.read<StoredRow>(text, values, call), extent, call)
  }
}

function bytesOf(rows: Searchable[]): number {
  return rows.reduce(
    (sum, { document }) => sum + ROW_BYTES + 2 * Object.values(document).reduce((own, text) => own + text.length, 0),
    0,
  )
}
