// Which indexes a description wants.
import { createHash } from 'node:crypto'
import type { Catalog } from '../catalog.ts'
import {
  bodyOf, type ChildDescription, leavesOf, type TableDescription, type TableName, type Text,
} from '../description.ts'
import { identifier, literal } from '../sql.ts'
import { MAX_BYTES, TERMS, TEXT_OF } from './functions.ts'

export interface WantedIndex {
  table: TableName
  name: string
  purpose: string
  /** All that follows `ON table`. */
  definition: string
  /** It is the index of terms, whose statistics ANALYZE need not gather. */
  hasTerms: boolean
  exists: boolean
}

export const INDEX_PREFIX = 'butler_search_'

/** Why a description cannot be indexed, if it cannot. */
export function obstacleTo(description: TableDescription, catalog: Catalog): string | undefined {
  for (const part of [description, ...description.children ?? []]) {
    const name = `${part.table.schema}.${part.table.name}`
    if (!catalog.find(part.table)?.local) return `${name} is a view, or has foreign or inherited tables`
    const titles = 'title' in part ? leavesOf(part.title) : []
    for (const leaf of [...titles, ...('title' in part ? bodyOf(part) : part.fields).flatMap(leavesOf)]) {
      const { type, printsAlike } = catalog.column(part.table, leaf.column)
      const isPlain = leaf.kind === 'member' ? type === 'jsonb' : !['json', 'jsonb', 'array'].includes(type)
      if (leaf.kind === 'lookup') continue
      if (!printsAlike) return `${name}.${leaf.column} has a type, such as an enum or a time, whose text can change`
      if (titles.includes(leaf) && !isPlain) return `the title of ${name} is JSON or an array`
    }
  }
  return undefined
}

export function wantedIndexes(description: TableDescription, catalog: Catalog): WantedIndex[] {
  const want = (purpose: string, table: TableName, definition: string, column?: string): WantedIndex => {
    const name = indexName(table, definition)
    // One that the application has already does as well.
    const exists = catalog.find(table)?.indexes
      .some(index => index.name === name || (index.column === column && (index.ordered || definition.startsWith('USING hash'))))
    return { table, name, purpose, definition, hasTerms: definition.includes(TERMS), exists: exists ?? false }
  }
  // Every search reads the list of pending entries whole, so it is kept short.
  const gin = (part: TableDescription | ChildDescription): WantedIndex =>
    want('text', part.table, `USING gin (${termsOf(part, catalog)}) WITH (gin_pending_list_limit = 128)`)
  const { table, time, rare, children = [] } = description
  return [
    gin(description),
    ...time ? [want('time', table, `(${identifier(time)})`, time)] : [],
    ...rare ? [want('filter', table, `((true)) WHERE ${rare}`)] : [],
    // A hash index takes a key of any size; a B-tree would refuse a long one.
    ...children.flatMap(child => [
      gin(child),
      want('parent', child.table, `USING hash (${identifier(child.parent)})`, child.parent),
    ]),
  ]
}

export const NOT_BUILT = 'not indexed'

/** Why a search cannot go by the indexes, if it cannot. */
export function whyUnindexed(description: TableDescription, catalog: Catalog): string | undefined {
  const obstacle = obstacleTo(description, catalog)
  if (obstacle) return `cannot be indexed: ${obstacle}`
  const wanted = wantedIndexes(description, catalog)
  if (wanted.some(({ table }) => catalog.find(table)?.guarded)) return 'row-level security keeps indexes from being used'
  return wanted.every(({ exists }) => exists) ? undefined : NOT_BUILT
}

/** The same for the same index wherever it is made, so that its name alone says what it holds. */
export function indexName(table: TableName, definition: string): string {
  const digest = createHash('sha256').update(JSON.stringify([table.schema, table.name, definition])).digest('hex')
  return `${INDEX_PREFIX}${table.name.replace(/\W/g, '').slice(0, 30)}_${digest.slice(0, 12)}`
}

/** The indexed expression. It holds all that can match, and more: the statement checks each row that it offers. */
export function termsOf(part: TableDescription | ChildDescription, catalog: Catalog): string {
  const textOf = (text: Text): string => indexedText(text, part.table, catalog)
  const body = ('title' in part ? bodyOf(part) : part.fields).map(text => `coalesce(${textOf(text)}, '')`)
  const bodyText = body.join(` || ' ' || `) || 'NULL'
  if (!('title' in part)) return `${TERMS}(NULL, false, ${bodyText}, NULL)`

  const zone = part.time && catalog.column(part.table, part.time).type === 'timestamptz' ? ` AT TIME ZONE 'UTC'` : ''
  const epoch = part.time ? `date_part('epoch', ${identifier(part.time)}${zone})` : 'NULL'
  return `${TERMS}(${textOf(part.title)}, ${!part.titleIsProse}, ${bodyText}, ${epoch})`
}

/** Each piece is cut just past what can be listed, so that joining them cannot pass PostgreSQL's limit for a value. */
function indexedText(text: Text, table: TableName, catalog: Catalog): string {
  const cut = (value: string): string => `left(${value} COLLATE "default", ${MAX_BYTES + 1})`
  if ('parts' in text) {
    const parts = text.parts.map(part => `nullif(${indexedText(part, table, catalog)}, '')`)
    return text.kind === 'first'
      ? `coalesce(${parts.join(', ')})`
      : `substr(${parts.map(part => `coalesce(' ' || ${part}, '')`).join(' || ')}, 2)`
  }
  const { type } = catalog.column(table, text.column)
  const column = identifier(text.column)
  // A json column is listed whole, since following a path into it can fail. The cast is for a domain over it.
  const json = type === 'json' ? `${column}::json` : [column, ...'path' in text ? text.path?.map(literal) ?? [] : []].join(' -> ')
  switch (text.kind) {
    case 'lookup':
      return 'NULL'
    case 'unless':
      return `nullif(${cut(`${column}::text`)}, ${literal(text.placeholder)})`
    case 'member':
      return `CASE WHEN jsonb_typeof(${json}) IN ('string', 'number') THEN ${cut(`(${json} #>> '{}')`)} END`
    default:
      return text.kind !== 'column' || ['json', 'jsonb', 'array'].includes(type)
        ? `(${TEXT_OF}(${json}) COLLATE "default")`
        : cut(`${column}::text`)
  }
}
