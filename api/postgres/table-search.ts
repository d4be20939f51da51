import { createHash } from 'node:crypto'
import type { Lexicon } from '../text/lexicon.ts'
import type { Catalog } from './catalog.ts'
import type { Versioned } from './database.ts'
import type { OpenDatabase } from './databases.ts'
import { type TableDescription, tablesOf } from './description.ts'
import { whyUnindexed } from './indexes/plan.ts'
import { stepValues, termValues } from './indexes/steps.ts'
import { NO_WINDOWS, type Window, Windows } from './indexes/windows.ts'
import { literalPlan } from './matching/literal.ts'
import type { Plan } from './matching/plan.ts'
import { rankedPlan } from './matching/ranked.ts'
import { wordsPlan } from './matching/words.ts'
import type { FoundRow, Match, Query } from './query.ts'
import { type PreviewRow, readPreview } from './row-preview.ts'
import { TableSql } from './table-sql.ts'
import { WordListSql } from './word-lists/statements.ts'

interface Compiled {
  name: string
  text: string
  parameters: string[]
}

/** A plan serves all the tables that have the same needle. */
const plans = new WeakMap<object, Plan>()

/** Searches one described table, for as long as the catalog stays as it is. */
export class TableSearch {
  readonly #compiled = new Map<string, Compiled>()
  readonly #steps = new WeakMap<Window[], Map<string, object>>()
  readonly #hasTerms: boolean
  readonly #hasStems: boolean
  readonly #cacheable: boolean
  readonly #windows: Windows | undefined
  #wordList: WordListSql | undefined

  constructor(
    readonly description: TableDescription,
    private readonly catalog: Catalog,
    private readonly open: OpenDatabase,
  ) {
    const { table, time, volatile } = description
    catalog.column(table, description.id)
    this.#hasTerms = whyUnindexed(description, catalog, open.text, 'stems') === undefined
    this.#hasStems = whyUnindexed(description, catalog, open.text) === undefined
    // A view, a foreign table or a policy can change its rows with no commit here.
    this.#cacheable = !volatile && tablesOf(description).every(name => catalog.find(name)?.local && !catalog.find(name)?.guarded)
    this.#windows = this.#hasTerms && time ? new Windows(open.database, table, time) : undefined
  }

  async find(query: Query, signal: AbortSignal): Promise<FoundRow[]> {
    const { database, cache } = this.open
    const { count, after, before, tally } = query
    const plan = await this.#plan(query.match, signal)
    const indexed = plan.steps ? this.#hasTerms : this.#hasStems
    const compiled = this.#compile(plan, { indexed, after: after !== undefined, before: before !== undefined })

    const values = { count, after, before, ...plan.values }
    const key = `${this.open.key} ${compiled.name} ${JSON.stringify(values)}`
    const cached = this.#cacheable ? await cache.get(key, database, signal) : undefined
    if (tally) {
      tally.tables++
      if (cached) tally.cached++
    }
    if (cached) return cached

    const found = await this.#read(compiled, values, indexed ? plan.steps : undefined, signal)
    if (this.#cacheable) cache.set(key, found)
    return found.rows
  }

  preview(id: string, needles: string[], signal: AbortSignal): Promise<PreviewRow | undefined> {
    const options = { ...this.open.text, indexed: false, after: false, before: false }
    return readPreview(this.open.database, new TableSql(this.description, this.catalog, options), { id, needles }, signal)
  }

  lexicon(signal: AbortSignal): Promise<Lexicon> {
    this.#wordList ??= new WordListSql(this.description, this.catalog, this.open.text)
    return this.open.lexicons.of(this.#wordList, this.catalog, signal)
  }

  async #plan(match: Match, signal: AbortSignal): Promise<Plan> {
    const remembered = (key: object, make: () => Plan): Plan => plans.get(key) ?? plans.set(key, make()).get(key) as Plan
    if (match.by === 'ranked') return rankedPlan(match.text)
    if (match.by === 'words') return remembered(match, () => wordsPlan(match))
    const needle = await this.open.needles.of(match, signal)
    return remembered(needle, () => literalPlan(needle))
  }

  #compile(plan: Plan, options: { indexed: boolean; after: boolean; before: boolean }): Compiled {
    const key = [plan.shape, options.after, options.before].join()
    let compiled = this.#compiled.get(key)
    if (!compiled) {
      const table = new TableSql(this.description, this.catalog, { ...this.open.text, ...options })
      const text = plan.statement(table)
      const name = createHash('sha256').update(text).digest('base64url').slice(0, 22)
      compiled = { name, text, parameters: table.parameters.names }
      this.#compiled.set(key, compiled)
    }
    return compiled
  }

  async #read(
    { name, text, parameters }: Compiled,
    own: Record<string, unknown>,
    steps: Plan['steps'],
    signal: AbortSignal,
  ): Promise<Versioned<FoundRow>> {
    const all = steps ? { ...own, ...await this.#stepValues(steps) } : own
    const values = parameters.map(name => all[name])
    return steps
      ? this.open.lanes.read({ name, text, values, mustUseIndexes: true }, signal)
      : this.open.database.readVersioned({ text, values }, signal)
  }

  async #stepValues({ terms, oneTitleRank, rare }: NonNullable<Plan['steps']>): Promise<object> {
    const sets = await (rare ? undefined : this.#windows?.get()) ?? NO_WINDOWS
    const windows = terms.isPrefix ? sets.forPrefix : sets.forGrams
    const known = this.#steps.get(windows) ?? new Map<string, object>()
    const oneRank = oneTitleRank || (this.description.titleIsProse ?? false)
    const steps = known.get(String(oneRank)) ?? stepValues(oneRank, terms.isPrefix, windows)
    this.#steps.set(windows, known.set(String(oneRank), steps))
    return { ...termValues(terms, windows), ...steps }
  }
}
