import type { Call } from '../../core/call.ts'
import { checkedValues } from '../../core/checked-values.ts'
import { hidingConditionsOf, hasRules } from '../../core/description.ts'
import { SourceError } from '../../core/errors.ts'
import { filterTester, type TableFilter, testsFor } from '../../core/filters.ts'
import type { Filters } from '../../core/narrowing.ts'
import { sortIdsFor } from '../../core/order.ts'
import { nameOf, type Row } from '../../core/row.ts'
import type { Conversations, ReadOptions, Table } from '../../core/source.ts'
import { missingIn } from '../../core/stored-tables.ts'
import type { Tracking } from '../../core/tracking.ts'
import { namesIn, type User } from '../../core/visible-rule.ts'
import { containingSql } from './containing-sql.ts'
import { conversationsOf } from './conversations.ts'
import { checksSql } from './filter-sql.ts'
import type { Statement } from './sql.ts'
import { AS_A_GUEST } from './sync.ts'
import type { TableReader } from './table-reader.ts'
import { type Builder, PostgresTracking } from './tracking.ts'

/** What PostgreSQL says to a character that its encoding lacks, and to an id that is no value of its column's type. */
const UNTRANSLATABLE = '22P05'
const NOT_OF_ITS_TYPE = [UNTRANSLATABLE, '22P02', '22003', '22007', '22008', '22009', '23502', '23514']

/** One described table, for as long as the catalog stays as it is. */
export class PostgresTable implements Table {
  readonly proseTitle: string | undefined
  readonly hasDates: boolean
  readonly hasNumbers: boolean
  readonly isFoundById: boolean | undefined
  readonly filters: TableFilter[]
  readonly conversations: Conversations | undefined
  readonly tracking: Tracking
  readonly missing: SourceError | undefined
  readonly sortIdOf: Table['sortIdOf']

  constructor(
    readonly name: string,
    readonly language: string,
    private readonly reader: TableReader,
    builder: Builder,
  ) {
    const { sql } = reader
    const { description, relation } = sql
    const { id, time, conversation } = description
    this.filters = sql.filters.map(({ filter }) => filter)
    this.proseTitle = description.titleIsProse ? nameOf(description.title) : undefined
    this.hasNumbers = description.number !== undefined
    this.isFoundById = description.isFoundById
    this.hasDates = time !== undefined && relation.describe(time).type === 'date'
    this.sortIdOf = sortIdsFor([id].flat().map(column => relation.describe(column).type === 'integer'))
    this.conversations =
      conversation && conversationsOf(sql, conversation, (statement, call) => this.#read(statement, call))
    this.missing = missingIn(description)
    this.tracking = new PostgresTracking(reader, builder, language)
  }

  async read(ids: string[], options: ReadOptions, call: Call): Promise<Row[]> {
    const { reader } = this
    try {
      const rows = await reader.toRows(
        await this.#read(reader.statementFor(ids, options, call.identity?.user), call),
        call,
      )
      const isCallers = filterTester(testsFor(this.filters, call.identity?.tests))
      return rows.filter(({ filterKeys }) => isCallers(filterKeys))
    } catch (error) {
      if (options.mayBeMalformed && error instanceof SourceError && NOT_OF_ITS_TYPE.includes(error.code ?? ''))
        return []
      throw error
    }
  }

  async containing(text: string, filters: Filters, limit: number, call: Call): Promise<string[]> {
    const { sql, server, explain } = this.reader
    const tests = [...(filters.tests ?? []), ...testsFor(this.filters, call.identity?.tests)]
    try {
      const rows = await server.database.read<{ id: string }>(
        containingSql(sql, text, { ...filters, tests }, limit, call.identity?.user),
        call,
      )
      return rows.map(({ id }) => id)
    } catch (error) {
      if (error instanceof SourceError && error.code === UNTRANSLATABLE) return []
      throw explain(error)
    }
  }

  /** Runs its real statements for no rows, which tries its names and conditions, and the role's rights. */
  async check(call: Call): Promise<void> {
    await this.read([], { withRecord: true }, call)
    await this.containing('check', {}, 0, call)
    if (this.conversations?.row === 'message') await this.conversations.summariesOf([], call)
    const names = hidingConditionsOf(this.reader.sql.description).flatMap(own => ('sql' in own ? namesIn(own.sql) : []))
    // Null is a value of every type.
    const user = Object.fromEntries(names.map(name => [name, null])) as unknown as User
    if (hasRules(this.reader.sql.description)) await this.read([], {}, { ...call, identity: { user } })
    if (this.missing) throw this.missing
  }

  async checkedValues(call: Call): Promise<Map<string, string[] | undefined>> {
    const { sql, server } = this.reader
    const ofText = sql.filters.filter(({ filter }) => ['text', 'padded', 'caseless'].includes(filter.type))
    const rows =
      ofText.length > 0
        ? await server.database.read<{ checks: string | null }>(checksSql(ofText), call, AS_A_GUEST)
        : []
    return new Map(
      ofText.map(({ filter, holder }, at) => [filter.name, checkedValues(rows[at]?.checks ?? '', holder.column)]),
    )
  }

  #read<Found>(statement: Statement, call: Call): Promise<Found[]> {
    const { server, explain } = this.reader
    return server.batcher.read<Found>(statement, call).catch((error: unknown) => Promise.reject(explain(error)))
  }
}
