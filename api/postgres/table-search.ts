import { createHash } from 'node:crypto'
import type { Lexicon } from '../text/lexicon.ts'
import { type Call, callerKey } from './call.ts'
import type { Catalog } from './catalog.ts'
import type { Versioned } from './database.ts'
import type { OpenDatabase } from './databases.ts'
import { type TableDescription, tablesOf } from './description.ts'
import type { TextSettings } from './indexes/expressions.ts'
import { whyUnindexed } from './indexes/plan.ts'
import { stepValues, termValues } from './indexes/steps.ts'
import { NO_WINDOWS, type Window, Windows } from './indexes/windows.ts'
import { type Condition, conditionsOf } from './matching/condition.ts'
import { literalPlan } from './matching/literal.ts'
import type { Plan } from './matching/plan.ts'
import { rankedPlan } from './matching/ranked.ts'
import { wordsPlan } from './matching/words.ts'
import type { FoundRow, Match, Query } from './query.ts'
import type { Parameters } from './sql.ts'
import { filterOptions, type TableOptions, TableSql } from './table-sql.ts'
import { WordListSql } from './word-lists/statements.ts'

interface Compiled {
  name: string
  text: string
  parameters: Parameters
  /** A connection keeps each plan, so only the few that most searches use are kept. */
  isCommon: boolean
}

/** A plan serves all the tables that have the same needle. */
const plans = new WeakMap<object, Plan>()

/** Searches one described table, for as long as the catalog stays as it is. */
export class TableSearch {
  readonly #compiled = new Map<string, Compiled>()
  readonly #steps = new WeakMap<Window[], Map<string, object>>()
  readonly #has: { terms: boolean; stems: boolean }
  readonly #secured: boolean
  readonly #cacheable: boolean
  readonly #windows: Windows | undefined
  #wordList: WordListSql | undefined

  constructor(
    readonly description: TableDescription,
    private readonly catalog: Catalog,
    readonly open: OpenDatabase,
  ) {
    const { table, time, volatile } = description
    catalog.column(table, description.id)
    const tables = tablesOf(description).map(name => catalog.find(name))
    this.#has = {
      terms: whyUnindexed(description, catalog, open.text, 'stems') === undefined,
      stems: whyUnindexed(description, catalog, open.text) === undefined,
    }
    this.#secured = tables.some(table => table?.secured)
    // A view, a foreign table or a policy can change its rows with no commit here.
    this.#cacheable = !volatile && !this.#secured && tables.every(table => table?.local)
    this.#windows = this.#has.terms && time ? new Windows(open.database, table, time) : undefined
  }

  get hasDates(): boolean {
    const { table, time } = this.description
    return time !== undefined && this.catalog.column(table, time).type === 'date'
  }

  async find(query: Query, call: Call): Promise<FoundRow[]> {
    const { database, cache, needles } = this.open
    const { count, after, before, butlers, coverage, whole, from } = query
    const plan = await this.#plan(query.match, call)
    const except = query.except?.length ? await conditionsOf(query.except, needles, call) : []
    const indexed = this.isIndexed(plan.steps ? 'terms' : 'stems', call)
    const options = { indexed, ...filterOptions(query), coverage, whole, from: from !== undefined }
    const compiled = this.#compile(plan, options, except)

    const position = from && { 'from rank': from.rank, 'from age': String(-from.time), 'from id': from.sortId }
    const values = Object.assign(
      { count, after, before, butlers, ...position },
      plan.values,
      ...except.map(({ values }) => values),
    )
    const key = `${this.open.key} ${callerKey(call)} ${compiled.name} ${JSON.stringify(values)}`
    const cached = this.#cacheable ? await cache.get(key, database, call, query.staleMs) : undefined
    query.onTable?.(cached !== undefined)
    if (cached) return cached

    const started = performance.now()
    const found = await this.#read(compiled, values, indexed ? plan.steps : undefined, call)
    if (this.#cacheable) cache.set(key, found, started)
    return found.rows
  }

  /** Under row-level security PostgreSQL does not use these indexes, and a statement that counts on them crawls. */
  isIndexed(kind: 'terms' | 'stems', { identity }: Call): boolean {
    return this.#has[kind] && !(identity?.role && this.#secured)
  }

  sql(options: Omit<TableOptions, keyof TextSettings>): TableSql {
    return new TableSql(this.description, this.catalog, { ...this.open.text, ...options })
  }

  lexicon(call: Call): Promise<Lexicon> {
    this.#wordList ??= new WordListSql(this.description, this.catalog, this.open.text)
    return this.open.lexicons.of(this.#wordList, this.catalog, call)
  }

  async #plan(match: Match, call: Call): Promise<Plan> {
    const remembered = (key: object, make: () => Plan): Plan =>
      plans.get(key) ?? (plans.set(key, make()).get(key) as Plan)
    if (match.by === 'ranked') return rankedPlan(match)
    if (match.by === 'words') return remembered(match, () => wordsPlan(match))
    const needle = await this.open.needles.of(match, call)
    return remembered(needle, () => literalPlan(needle))
  }

  #compile(plan: Plan, options: Omit<TableOptions, keyof TextSettings>, except: Condition[]): Compiled {
    const key = [plan.shape, ...Object.values(options), ...except.map(({ shape }) => shape)].join()
    let compiled = this.#compiled.get(key)
    if (!compiled) {
      const table = this.sql({ ...options, except: except.map(({ inRow }) => inRow) })
      const text = plan.statement(table)
      const name = createHash('sha256').update(text).digest('base64url').slice(0, 22)
      compiled = { name, text, parameters: table.parameters, isCommon: except.length === 0 && !options.from }
      if (compiled.isCommon) this.#compiled.set(key, compiled)
    }
    return compiled
  }

  async #read(
    { name, text, parameters, isCommon }: Compiled,
    own: Record<string, unknown>,
    steps: Plan['steps'],
    call: Call,
  ): Promise<Versioned<FoundRow>> {
    const { table } = this.description
    const values = parameters.pick(steps ? { ...own, ...(await this.#stepValues(steps)) } : own)
    return steps
      ? this.open.lanes.read({ name: isCommon ? name : undefined, text, values, table, mustUseIndexes: true }, call)
      : this.open.database.readVersioned({ text, values, table }, call)
  }

  async #stepValues({ terms, oneTitleRank, rare }: NonNullable<Plan['steps']>): Promise<object> {
    const sets = (await (rare ? undefined : this.#windows?.get())) ?? NO_WINDOWS
    const windows = terms.isPrefix ? sets.forPrefix : sets.forGrams
    const known = this.#steps.get(windows) ?? new Map<string, object>()
    const oneRank = oneTitleRank || (this.description.titleIsProse ?? false)
    const steps = known.get(String(oneRank)) ?? stepValues(oneRank, terms.isPrefix, windows)
    this.#steps.set(windows, known.set(String(oneRank), steps))
    return { ...termValues(terms, windows), ...steps }
  }
}
