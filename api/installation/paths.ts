// In the settings, `customer_id.name` is the column `name` of the row that the foreign key `customer_id` points to.
import type { Catalog, Reference, TableName, Value } from '../core/description.ts'
import { StaleTable } from '../core/errors.ts'

/** A column of the table, or a path from it. */
export function resolvePath(path: string, table: TableName, catalog: Catalog): Value {
  const { via, rest, end } = walk(path, table, catalog)
  const [start = ''] = rest.split('.')
  if (!catalog.has(end, rest) && catalog.has(end, start)) {
    const problem = `${end.schema}.${end.name} has no foreign key of its own on "${start}", so "${path}" leads nowhere`
    throw new StaleTable('missing', problem, { mend: 'add the foreign key, or search a view that joins the tables.' })
  }
  return via.length > 0 ? { kind: 'lookup', name: path, via, column: rest } : { kind: 'column', column: path }
}

/** The tables that a path leads through, as far as the catalog shows. */
export function tablesOnPath(path: string, table: TableName, catalog: Catalog): TableName[] {
  return walk(path, table, catalog).via.map(reference => reference.table)
}

function walk(path: string, table: TableName, catalog: Catalog): { via: Reference[]; rest: string; end: TableName } {
  // A column whose own name has the dot wins.
  const dots = catalog.has(table) && !catalog.has(table, path) ? [...path.matchAll(/\./g)] : []
  for (const { index } of dots.toReversed()) {
    const reference = referenceOn(path.slice(0, index), catalog.references(table))
    if (!reference) continue
    const further = walk(path.slice(index + 1), reference.table, catalog)
    return { ...further, via: [reference, ...further.via] }
  }
  return { via: [], rest: path, end: table }
}

/** A column that is part of several keys, as a tenant's often is, stands only for one that it makes up alone. */
function referenceOn(column: string, references: Reference[]): Reference | undefined {
  const having = references.filter(({ columns }) => columns.includes(column))
  return having.find(({ columns }) => columns.length === 1) ?? (having.length === 1 ? having[0] : undefined)
}
