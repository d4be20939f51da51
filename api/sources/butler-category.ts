import type { Category } from '../contract.ts'
import type { Catalog } from '../postgres/catalog.ts'
import type { TableName } from '../postgres/description.ts'
import type { Layout } from './table-source.ts'

export interface LayoutOptions {
  schema: string
  includeConfidential: boolean
}

/** A category that lives in butlers' tables. */
export interface ButlerCategory extends Category {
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

/** The filter for a table of facts: the live ones among those that meet the condition `which`. */
export function liveFacts(catalog: Catalog, table: TableName, which: string, options: LayoutOptions): string {
  const hideConfidential = !options.includeConfidential && catalog.has(table, 'sensitivity')
  return [
    which,
    `validity IN ('active', 'fading')`,
    ...(hideConfidential ? [`sensitivity IS DISTINCT FROM 'confidential'`] : []),
  ].join(' AND ')
}
