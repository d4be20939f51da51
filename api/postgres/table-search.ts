import { createHash } from 'node:crypto'
import type { Catalog } from './catalog.ts'
import type { OpenDatabase } from './databases.ts'
import { type TableDescription, tablesOf } from './description.ts'
import { WITHOUT_SECRETS } from './indexes/functions.ts'
import { whyUnindexed } from './indexes/plan.ts'
import { indexedStatement, stepValues, termValues } from './indexes/statement.ts'
import { needleTerms } from './indexes/terms.ts'
import { NO_WINDOWS, type Window, Windows, type WindowSets } from './indexes/windows.ts'
import { hasEscapes, Secrets } from './json-sql.ts'
import { literalValues } from './literal-sql.ts'
import type { FoundRow, Query } from './query.ts'
import { scanStatement } from './scan-statement.ts'
import { type QueryShape, TableSql } from './table-sql.ts'

interface Compiled {
  name: string
  text: string
  parameters: string[]
}

/** Searches one described table, for as long as the catalog stays as it is. */
export class TableSearch {
  readonly #compiled = new Map<string, Compiled>()
  readonly #indexed: boolean
  readonly #cacheable: boolean
  readonly #windows: Windows | undefined
  readonly #steps = new WeakMap<Window[], object>()

  constructor(
    readonly description: TableDescription,
    private readonly catalog: Catalog,
    private readonly open: OpenDatabase,
  ) {
    const { table, time, volatile } = description
    catalog.column(table, description.id)
    this.#indexed = whyUnindexed(description, catalog) === undefined
    // A view, a foreign table or a policy can change its rows with no commit here.
    this.#cacheable = !volatile && tablesOf(description).every(name => catalog.find(name)?.local && !catalog.find(name)?.guarded)
    this.#windows = this.#indexed && time ? new Windows(open.database, table, time) : undefined
  }

  async find(query: Query, signal: AbortSignal): Promise<FoundRow[]> {
    const { database, lanes, needles, cache } = this.open
    const { count, after, before, tally } = query
    const { text: needle, ascii } = await needles.of(query, signal)
    const { name, text, parameters } = this.#compile({
      escapes: hasEscapes(needle),
      ascii,
      after: after !== undefined,
      before: before !== undefined,
    })

    const key = [this.open.key, name, count, after, before, needle].join('\0')
    const cached = this.#cacheable ? await cache.get(key, database, signal) : undefined
    if (tally) {
      tally.tables++
      if (cached) tally.cached++
    }
    if (cached) return cached

    const values: Record<string, unknown> = {
      count,
      after,
      before,
      ...literalValues(needle),
      ...this.#indexed && this.#indexValues(needle, await this.#windows?.get() ?? NO_WINDOWS),
    }
    const statement = { text, values: parameters.map(name => values[name]) }
    const found = this.#indexed
      ? await lanes.read<FoundRow>({ ...statement, name, mustUseIndexes: true }, signal)
      : await database.readVersioned<FoundRow>(statement, signal)
    if (this.#cacheable) cache.set(key, found)
    return found.rows
  }

  #indexValues(needle: string, sets: WindowSets): Record<string, unknown> {
    const terms = needleTerms(needle)
    const windows = terms.isPrefix ? sets.forPrefix : sets.forGrams
    const steps = this.#steps.get(windows) ?? stepValues(this.description.titleIsProse ?? false, terms.isPrefix, windows)
    this.#steps.set(windows, steps)
    return { ...termValues(terms, windows), ...steps }
  }

  #compile(shape: QueryShape): Compiled {
    const key = Object.values(shape).join()
    let compiled = this.#compiled.get(key)
    if (!compiled) {
      const secrets = new Secrets(this.open.secretNames, this.#indexed ? WITHOUT_SECRETS : undefined)
      const table = new TableSql(this.description, this.catalog, secrets, shape)
      const text = this.#indexed ? indexedStatement(table, this.catalog) : scanStatement(table)
      const name = createHash('sha256').update(text).digest('base64url').slice(0, 22)
      compiled = { name, text, parameters: table.parameters.names }
      this.#compiled.set(key, compiled)
    }
    return compiled
  }
}
