// A table in the terms of `[[sources]]`. Versions of Butlers differ, so it is read with the columns that it has.
import { writtenSql } from '../../core/dependence.ts'
import type { Catalog, Condition, Layout, TableDescription, TableName, Value } from '../../core/description.ts'
import { type LayoutOptions, notConfidential } from './category.ts'

/** SQL for each column, which counts if the table has that column. */
type SqlByColumn = Record<string, string>

export interface PlainTable {
  table: string
  /** Without this column, it is some other table of that name. */
  title: string
  titleIsProse?: boolean
  subtitle?: (string | string[])[]
  fields?: string[]
  meta?: string[]
  time: string
  where?: SqlByColumn
  /** What a row must meet unless `include_confidential` is set, beside its `sensitivity`. */
  isOpen?: SqlByColumn
  inactive?: [column: string, sql: string]
  children?: { table: string; parent: string; fields: string[] }[]
}

export function plainLayout(plain: PlainTable, options: LayoutOptions): Layout {
  const named = (name: string): TableName => ({ schema: options.schema, name })
  const table = named(plain.table)
  const { children = [], inactive } = plain

  function describe(catalog: Catalog): TableDescription {
    const values = (names: string[] = [], of = table): Value[] =>
      catalog.existing(of, names).map(column => ({ kind: 'column', column }))
    const conditions = (byColumn: SqlByColumn = {}): Condition[] =>
      Object.entries(byColumn)
        .filter(([column]) => catalog.has(table, column))
        .map(([, sql]) => writtenSql(sql, options.schema))
    return {
      table,
      id: 'id',
      title: { kind: 'column', column: plain.title },
      titleIsProse: plain.titleIsProse,
      subtitle: plain.subtitle?.map(part => values([part].flat())).filter(part => part.length > 0),
      fields: values(plain.fields),
      meta: values(plain.meta),
      time: catalog.existing(table, [plain.time])[0],
      where: [
        ...conditions(plain.where),
        ...(options.includeConfidential ? [] : conditions(plain.isOpen)),
        ...notConfidential(catalog, table, options),
      ],
      inactive: inactive && catalog.has(table, inactive[0]) ? writtenSql(inactive[1], options.schema) : undefined,
      children: children
        .filter(child => catalog.has(named(child.table), child.parent))
        .map(child => ({ ...child, table: named(child.table), fields: values(child.fields, named(child.table)) }))
        .filter(({ fields }) => fields.length > 0),
    }
  }

  return {
    tables: [table, ...children.map(child => named(child.table))],
    describe: catalog => (catalog.has(table, 'id', plain.title) ? [describe(catalog)] : []),
  }
}

/** One category's rows in several tables. */
export function allLayouts(layouts: Layout[]): Layout {
  return {
    tables: layouts.flatMap(({ tables }) => tables),
    describe: catalog => layouts.flatMap(layout => layout.describe(catalog)),
  }
}
