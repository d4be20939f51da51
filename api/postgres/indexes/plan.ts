// Which indexes a description wants.
import { createHash } from 'node:crypto'
import type { Catalog } from '../catalog.ts'
import { bodyOf, leavesOf, type TableDescription, type TableName } from '../description.ts'
import { identifier } from '../sql.ts'
import { stemGroups, stemsOf, termsOf, type TextSettings } from './expressions.ts'
import { SCHEMA } from './functions.ts'

export interface WantedIndex {
  table: TableName
  name: string
  purpose: 'text' | 'stems' | 'time' | 'filter' | 'parent'
  /** All that follows `ON table`. */
  definition: string
  /** It is the index of terms, whose statistics ANALYZE need not gather. */
  hasTerms: boolean
  exists: boolean
}

export const INDEX_PREFIX = 'butler_search_'

/** Why a description cannot be indexed, if it cannot. */
export function obstacleTo(description: TableDescription, catalog: Catalog): string | undefined {
  for (const part of [description, ...(description.children ?? [])]) {
    const name = `${part.table.schema}.${part.table.name}`
    if (!catalog.find(part.table)?.local) return `${name} is a view, or has foreign or inherited tables`
    const titles = 'title' in part ? leavesOf(part.title) : []
    for (const leaf of [...titles, ...('title' in part ? bodyOf(part) : part.fields).flatMap(leavesOf)]) {
      const { type, printsAlike } = catalog.column(part.table, leaf.column)
      const isPlain =
        leaf.kind === 'member' || leaf.kind === 'message'
          ? type === 'jsonb'
          : !['json', 'jsonb', 'array'].includes(type)
      if (leaf.kind === 'lookup') continue
      if (!printsAlike) return `${name}.${leaf.column} has a type, such as an enum or a time, whose text can change`
      if (titles.includes(leaf) && !isPlain) return `the title of ${name} is JSON or an array`
    }
  }
  return undefined
}

export function wantedIndexes(description: TableDescription, catalog: Catalog, settings: TextSettings): WantedIndex[] {
  const want = (
    purpose: WantedIndex['purpose'],
    table: TableName,
    definition: string,
    column?: string,
  ): WantedIndex => {
    const name = indexName(table, definition)
    // One that the application has already does as well.
    const exists = catalog
      .find(table)
      ?.indexes.some(
        index =>
          index.name === name || (index.column === column && (index.ordered || definition.startsWith('USING hash'))),
      )
    return { table, name, purpose, definition, hasTerms: definition.includes(`${SCHEMA}.`), exists: exists ?? false }
  }
  // Every search reads the list of pending entries whole, so it is kept short.
  const gin = (expression: string): string => `USING gin (${expression}) WITH (gin_pending_list_limit = 128)`
  const { table, time, rare, conversation, children = [] } = description
  const byColumn = (table: TableName, column: string): WantedIndex =>
    want('parent', table, `USING hash (${identifier(column)})`, column)
  return [
    ...[description, ...children].flatMap(part => [
      want('text', part.table, gin(termsOf(part, catalog))),
      ...stemGroups(part).map(texts => want('stems', part.table, gin(stemsOf(part, texts, catalog, settings)))),
    ]),
    ...(time ? [want('time', table, `(${identifier(time)})`, time)] : []),
    ...(rare ? [want('filter', table, `((true)) WHERE ${rare}`)] : []),
    // A hash index takes a key of any size; a B-tree would refuse a long one.
    ...children.map(child => byColumn(child.table, child.parent)),
    ...(conversation?.row === 'message' ? [byColumn(table, conversation.session)] : []),
  ]
}

export const NOT_BUILT = 'not indexed'

/** Why a search cannot go by the indexes, if it cannot. `without` is a kind that the search has no use for. */
export function whyUnindexed(
  description: TableDescription,
  catalog: Catalog,
  settings: TextSettings,
  without?: WantedIndex['purpose'],
): string | undefined {
  const obstacle = obstacleTo(description, catalog)
  if (obstacle) return `cannot be indexed: ${obstacle}`
  const wanted = wantedIndexes(description, catalog, settings).filter(({ purpose }) => purpose !== without)
  if (wanted.some(({ table }) => catalog.find(table)?.guarded))
    return 'row-level security keeps indexes from being used'
  return wanted.every(({ exists }) => exists) ? undefined : NOT_BUILT
}

/** The same for the same index wherever it is made, so that its name alone says what it holds. */
export function indexName(table: TableName, definition: string): string {
  const digest = createHash('sha256')
    .update(JSON.stringify([table.schema, table.name, definition]))
    .digest('hex')
  return `${INDEX_PREFIX}${table.name.replace(/\W/g, '').slice(0, 30)}_${digest.slice(0, 12)}`
}
