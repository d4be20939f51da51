import { type Call, yieldIfDue } from '../../core/call.ts'
import type { Tracking } from '../../core/changes.ts'
import { dependenceOf } from '../../core/dependence.ts'
import { type TableDescription, tablesOf, textConditionsOf } from '../../core/description.ts'
import { SourceError, StaleTable } from '../../core/errors.ts'
import { type FilterTest, filterTester, type TableFilter, testsFor } from '../../core/filters.ts'
import type { Filters, Query } from '../../core/query.ts'
import { nameOf, type Row } from '../../core/row.ts'
import { LEXICON_ROWS, lexiconOf, postingsByScan } from '../../core/scanning.ts'
import type { Candidate, Conversations, Cursor, Postings, ReadOptions, Table } from '../../core/source.ts'
import type { Lexicon } from '../../text/lexicon.ts'
import type { Match } from '../../text/match.ts'
import type { PostgresCatalog } from './catalog.ts'
import { requiredSetting } from './condition-sql.ts'
import { PostgresConversations } from './conversations.ts'
import { NarrowingSql } from './narrowing-sql.ts'
import { RowSql, type StoredRow } from './row-sql.ts'
import type { Server } from './server.ts'
import { anyOf, Parameters, preparedNameOf, type Statement } from './sql.ts'
import { TableSql } from './table-sql.ts'

export interface TableOptions {
  name: string
  source: { butler: string; category: string }
  linkColumns: string[]
  language: string
}

/** A scan reads the whole table whatever its limit, so it brings some spare candidates, and many more when those run out. */
const SPARE_CANDIDATES = 20
const CANDIDATES_GROWTH = 20
/** A table with more words is read for them again only after a hundred times as long as that took. */
const FEW_WORDS = 20_000
/** What PostgreSQL says to an id that is no value of its column's type. */
const NOT_OF_ITS_TYPE = ['22P02', '22P05', '22003', '22007', '22008', '22009', '23502', '23514']
/** An unset setting is an error, and on a connection that has had it before, an empty string. */
const UNSET_SETTING = ['42704', '22P02']

/** One described table, searched by reading it, for as long as the catalog stays as it is. */
export class PostgresTable implements Table {
  readonly name: string
  readonly language: string
  readonly proseTitle: string | undefined
  readonly hasDates: boolean
  readonly isFoundById: boolean | undefined
  readonly filters: TableFilter[]
  readonly conversations: Conversations | undefined
  tracking: Tracking | { obstacle: string } | undefined
  readonly sql: TableSql
  readonly rows: RowSql
  /** Its rows, and who sees them, change only by a commit. A view, or a policy or a `where` with `now()`, can do without. */
  readonly #changesByCommit: boolean
  readonly #reads = new Map<boolean, Statement>()

  constructor(
    readonly description: TableDescription,
    private readonly catalog: PostgresCatalog,
    private readonly server: Server,
    private readonly options: TableOptions,
  ) {
    const { table, time, conversation } = description
    this.name = options.name
    this.language = options.language
    this.sql = new TableSql(description, catalog)
    this.rows = new RowSql(this.sql, server.secrets, options.linkColumns)
    this.filters = this.sql.filters.map(({ filter }) => filter)
    this.proseTitle = description.titleIsProse ? nameOf(description.title) : undefined
    this.isFoundById = description.isFoundById
    this.hasDates = time !== undefined && catalog.column(table, time).type === 'date'
    this.conversations =
      conversation &&
      new PostgresConversations(this.sql, conversation, (statement, call) => this.#cachedRead(statement, call), this)
    this.#changesByCommit =
      dependenceOf([...(description.where ?? []), ...textConditionsOf(description)]) !== 'anything' &&
      tablesOf(description).every(name => catalog.find(name)?.isLocal && !catalog.find(name)?.hasVolatilePolicy)
  }

  candidates(query: Query): Cursor {
    const offered = new Set<string>()
    let limit = 0
    return {
      next: async (count, call) => {
        limit = Math.max(limit * CANDIDATES_GROWTH, offered.size + count + SPARE_CANDIDATES)
        const statement = new NarrowingSql(this.sql, this.server.secrets, new Parameters(), query.coverage).candidates(
          this.#forCaller(query, call),
          limit,
        )
        const found = await this.#cachedRead<[string, string, number | null, number, boolean]>(
          { ...statement, rowMode: 'array' },
          call,
          true,
        )
        // The match may lie in a secret, which only the row itself tells.
        const all = found.map(([id, sortId, time, rank]): Candidate => ({ id, sortId, time, rank, isCertain: false }))
        const candidates = all.filter(({ id }) => !offered.has(id))
        for (const { id } of candidates) offered.add(id)
        return { candidates, rest: all.length < limit ? undefined : all.at(-1) }
      },
    }
  }

  scan(matches: Match[] | undefined, filters: Filters, call: Call): AsyncIterable<Row[]> {
    const parameters = new Parameters()
    const conditions = [this.sql.filtered(this.#forCaller(filters, call), parameters)]
    if (matches) {
      const narrowing = new NarrowingSql(this.sql, this.server.secrets, parameters)
      const mayMatch = anyOf(matches.map(match => narrowing.inRow(match)))
      conditions.push(
        narrowing.joins
          ? `(${this.sql.key.columns}) IN (SELECT ${this.sql.key.columns} FROM ${this.sql.relation.name} ${narrowing.joins} WHERE ${mayMatch})`
          : mayMatch,
      )
    }
    return this.#stream(`${this.rows.select({})} WHERE ${conditions.join(' AND ')}`, parameters, call)
  }

  async read(ids: string[], { withRecord = false, mayBeMalformed }: ReadOptions, call: Call): Promise<Row[]> {
    const statement = this.#reads.get(withRecord) ?? this.#readStatement(withRecord)
    this.#reads.set(withRecord, statement)
    const values = [ids]
    try {
      const rows = await this.toRows(await this.server.batcher.read({ ...statement, values }, call), call)
      const isCallers = filterTester(this.#testsOf(call))
      return rows.filter(({ filterKeys }) => isCallers(filterKeys))
    } catch (error) {
      if (mayBeMalformed && error instanceof SourceError && NOT_OF_ITS_TYPE.includes(error.code ?? '')) return []
      throw this.explain(error)
    }
  }

  postings(stems: string[], call: Call): Promise<Postings> {
    call.onTable?.(this.options.source, false)
    return postingsByScan(this, stems, call)
  }

  async lexicons(call: Call): Promise<Lexicon[]> {
    const parameters = new Parameters()
    const isCallers = this.sql.filtered(this.#forCaller({}, call), parameters)
    const text = `${this.rows.select({})} WHERE ${isCallers} ORDER BY ${this.sql.order} LIMIT ${LEXICON_ROWS}`
    const { value } = await this.server.cached(['words', text], call, {
      changesByCommit: this.#changesByCommit,
      mayLagMs: (tookMs, lexicon) => (lexicon.total > FEW_WORDS ? 100 * tookMs : 0),
      // A correction is only a guess, and is shown only if it finds a row.
      isKeptWithoutVersion: true,
      read: () => lexiconOf(this.#stream(text, parameters, call), call),
      bytesOf: lexicon => lexicon.bytes,
    })
    return [value]
  }

  /** The same array while they cannot have changed. */
  async visibleIds(call: Call): Promise<string[]> {
    return (await this.#cachedRead<{ ids: string[] | null }>(this.#visibleIdsStatement(call), call))[0]?.ids ?? []
  }

  knowsVisibleIds(call: Call): Promise<boolean> {
    const { text, values } = this.#visibleIdsStatement(call)
    return this.server.hasCached([text, values], call)
  }

  /** Runs its real statements for no rows, which tries its names and conditions, and the role's rights. */
  async check(call: Call): Promise<void> {
    const narrowing = new NarrowingSql(this.sql, this.server.secrets, new Parameters())
    await this.read([], { withRecord: true }, call)
    await this.#cachedRead(narrowing.candidates({ match: { by: 'literal', text: 'check' } }, 0), call)
    if (this.conversations?.row === 'message') await this.conversations.sessions([], call)
  }

  async toRows(stored: StoredRow[], call: Call): Promise<Row[]> {
    const rows: Row[] = []
    for (const row of stored) {
      rows.push(this.rows.toRow(row))
      if (stored.length > 20) await yieldIfDue(call)
    }
    return rows
  }

  /** Adds what an error does not say by itself. */
  explain(error: unknown): unknown {
    if (!(error instanceof SourceError)) return error
    if (error.reason === 'missing') {
      // The catalog may have promised a table or a column that has just been dropped.
      this.server.catalogs.forget()
      return new StaleTable(error.reason, error.message, error)
    }
    const setting = requiredSetting(
      [this.description, ...(this.description.children ?? [])].flatMap(({ where = [] }) => where),
    )
    if (!setting || !UNSET_SETTING.includes(error.code ?? '')) return error
    return new SourceError(
      error.reason,
      `${error.message} (its where reads the setting ${setting}, and no caller has set it)`,
      {
        mend: `write current_setting(${setting}, true), which is null when it is not set, and nullif(…, '') before a cast.`,
      },
    )
  }

  #testsOf({ identity }: Call): FilterTest[] {
    return testsFor(this.filters, identity?.tests)
  }

  #forCaller<Own extends Filters>(filters: Own, call: Call): Own {
    return { ...filters, tests: [...(filters.tests ?? []), ...this.#testsOf(call)] }
  }

  #visibleIdsStatement(call: Call): Statement {
    const { relation, key } = this.sql
    const parameters = new Parameters()
    const isCallers = this.sql.filtered(this.#forCaller({}, call), parameters)
    return {
      text: `SELECT json_agg(${key.text}) AS ids FROM ${relation.name} WHERE ${isCallers}`,
      values: parameters.values,
    }
  }

  #readStatement(withRecord: boolean): Statement {
    const { key, relation } = this.sql
    const parameters = new Parameters()
    const isWanted = key.isOneOf(parameters.add([]))
    const select = this.rows.select({
      ids: `SELECT ${key.columns} FROM ${relation.name} WHERE ${isWanted}`,
      withRecord,
      isShown: true,
    })
    const text = `${select} WHERE ${isWanted} AND ${this.sql.visible()}`
    // A prepared statement keeps the type of its ids, which a migration can change.
    const name = preparedNameOf(text + key.signature)
    return { name, text, values: parameters.values, table: this.description.table, rowMode: 'array' }
  }

  async *#stream(text: string, { values }: Parameters, call: Call): AsyncGenerator<Row[]> {
    try {
      for await (const batch of this.server.database.stream<StoredRow>(
        { text, values, table: this.description.table },
        call,
      )) {
        yield await this.toRows(batch, call)
      }
    } catch (error) {
      throw this.explain(error)
    }
  }

  async #cachedRead<Found>(own: Statement, call: Call, isSearch = false): Promise<Found[]> {
    const { server, catalog, description } = this
    const statement = { ...own, table: description.table }
    const isQuick = tablesOf(description).every(table => catalog.find(table)?.isSmall)
    try {
      const { value, wasCached } = await server.cached([own.text, own.values], call, {
        changesByCommit: this.#changesByCommit,
        mayLagMs: () => (isSearch && typeof call.lag === 'number' ? call.lag : 0),
        read: () => (isQuick ? server.batcher : server.database).read<Found>(statement, call),
        bytesOf: rows => 3 * JSON.stringify(rows).length,
      })
      if (isSearch) call.onTable?.(this.options.source, wasCached)
      return value
    } catch (error) {
      throw this.explain(error)
    }
  }
}
