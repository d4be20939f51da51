import type { Category } from '../../contract/answers.ts'
import type { Catalog, Condition, Layout, TableName } from '../../core/description.ts'
import type { Source } from '../../core/source.ts'

export interface LayoutOptions {
  /** In lower case. */
  butler: string
  schema: string
  includeConfidential: boolean
  moreCategories: boolean
}

/** A category that lives in butlers' tables. */
export interface ButlerCategory extends Category, Pick<Source, 'kind' | 'hasMessages'> {
  /** The one butler that has it; without this, every butler does. */
  owner?: string
  layout(options: LayoutOptions): Layout
}

/** The table by which the current layout is known; `schema` is the relationship butler's. */
export function currentLayoutMarker(schema: string): TableName {
  return { schema, name: 'contact_entity_map' }
}

export function timeOf(catalog: Catalog, table: TableName): string | undefined {
  return catalog.existing(table, ['updated_at', 'created_at'])[0]
}

/** What a fact must meet to be found. */
export function liveFacts(catalog: Catalog, table: TableName, options: LayoutOptions): Condition[] {
  return [{ column: 'validity', isOneOf: ['active', 'fading'] }, ...notConfidential(catalog, table, options)]
}

export function notConfidential(catalog: Catalog, table: TableName, options: LayoutOptions): Condition[] {
  const hidesConfidential = !options.includeConfidential && catalog.has(table, 'sensitivity')
  return hidesConfidential ? [{ not: { column: 'sensitivity', isOneOf: ['confidential', 'pii'] } }] : []
}
