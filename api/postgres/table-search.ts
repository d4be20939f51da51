import { createHash } from 'node:crypto'
import type { Catalog } from './catalog.ts'
import type { OpenDatabase } from './databases.ts'
import { type TableDescription, tablesOf } from './description.ts'
import { isIndexed } from './indexes/plan.ts'
import { indexedStatement, indexedValues } from './indexes/statement.ts'
import { Windows } from './indexes/windows.ts'
import { hasEscapes } from './json-sql.ts'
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

  constructor(
    readonly description: TableDescription,
    private readonly catalog: Catalog,
    private readonly open: OpenDatabase,
  ) {
    const { table, time, volatile } = description
    catalog.column(table, description.id)
    this.#indexed = isIndexed(description, catalog)
    // A view, a foreign table or a policy can change its rows with no commit here.
    this.#cacheable = !volatile && tablesOf(description).every(name => catalog.find(name)?.local && !catalog.find(name)?.guarded)
    this.#windows = this.#indexed && time ? new Windows(open.database, table, time) : undefined
  }

  async find(query: Query, signal: AbortSignal): Promise<FoundRow[]> {
    const { database, moments, cache } = this.open
    const { count, after, before, tally } = query
    const { version, needle, plainAscii } = await moments.of(query, signal)
    const { name, text, parameters } = this.#compile({
      escapes: hasEscapes(needle),
      ascii: plainAscii && Buffer.byteLength(needle) === needle.length,
      after: after !== undefined,
      before: before !== undefined,
    })

    // The version is read first, so the rows are at least as new as it is.
    const key = [this.open.key, version, name, count, after, before, needle].join('\0')
    const cached = this.#cacheable ? cache.get(key) : undefined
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
      ...this.#indexed && indexedValues(needle, this.description.titleIsProse ?? false, await this.#windows?.get() ?? []),
    }
    const statement = { text, values: parameters.map(name => values[name]) }
    const rows = await database.read<FoundRow>(this.#indexed ? { ...statement, name, mustUseIndexes: true } : statement, signal)
    if (this.#cacheable) cache.set(key, rows)
    return rows
  }

  #compile(shape: QueryShape): Compiled {
    const key = Object.values(shape).join()
    let compiled = this.#compiled.get(key)
    if (!compiled) {
      const table = new TableSql(this.description, this.catalog, this.open.secrets, shape)
      const text = this.#indexed ? indexedStatement(table, this.catalog) : scanStatement(table)
      const name = createHash('sha256').update(text).digest('base64url').slice(0, 22)
      compiled = { name, text, parameters: table.parameters.names }
      this.#compiled.set(key, compiled)
    }
    return compiled
  }
}
