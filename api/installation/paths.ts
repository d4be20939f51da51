// In the settings, `customer_id.name` is the column `name` of the row that the foreign key `customer_id` points to.
import type { DeclaredReference } from '../config/reference-settings.ts'
import type { Catalog, Reference, TableName, Value } from '../core/description.ts'
import { StaleTable } from '../core/errors.ts'

export class Paths {
  /** `usualSchema` is for a declared reference that names none. */
  constructor(
    private readonly catalog: Catalog,
    private readonly declared: DeclaredReference[],
    private readonly usualSchema: string,
  ) {}

  /** A column of the table, or a path from it. It fails if any column on the way is missing. */
  resolve(path: string, table: TableName): Value {
    const { catalog } = this
    const { via, rest, end } = this.#walk(path, table)
    const [start = ''] = rest.split('.')
    if (!catalog.has(end, rest) && catalog.has(end, start)) {
      const problem = `${end.schema}.${end.name} has no foreign key of its own on "${start}", so "${path}" leads nowhere`
      const fix = `say where it leads, under [references]: "${end.name}.${start}" = "its_table.id".`
      throw new StaleTable('missing', problem, { fix })
    }
    for (const [step, { columns, table: referred, key }] of via.entries()) {
      for (const column of columns) catalog.column(via[step - 1]?.table ?? table, column)
      for (const column of key) catalog.column(referred, column)
    }
    catalog.column(end, rest)
    return via.length > 0 ? { kind: 'lookup', name: path, via, column: rest } : { kind: 'column', column: path }
  }

  /** The tables that a path leads through, as far as the catalog shows. */
  tablesOn(path: string, table: TableName): TableName[] {
    return this.#walk(path, table).via.map(reference => reference.table)
  }

  #walk(path: string, table: TableName): { via: Reference[]; rest: string; end: TableName } {
    const { catalog } = this
    // A column whose own name has the dot wins.
    const dots = catalog.has(table) && !catalog.has(table, path) ? [...path.matchAll(/\./g)] : []
    for (const { index } of dots.toReversed()) {
      const reference = this.#referenceOn(path.slice(0, index), table)
      if (!reference) continue
      const further = this.#walk(path.slice(index + 1), reference.table)
      return { ...further, via: [reference, ...further.via] }
    }
    return { via: [], rest: path, end: table }
  }

  #referenceOn(column: string, table: TableName): Reference | undefined {
    const { usualSchema } = this
    const to = this.declared.find(
      ({ from }) =>
        from.column === column && from.table === table.name && (from.schema ?? usualSchema) === table.schema,
    )?.to
    if (to) return { columns: [column], table: { schema: to.schema ?? usualSchema, name: to.table }, key: [to.column] }
    // A column that is part of several keys, as a tenant's often is, stands only for one that it makes up alone.
    const having = this.catalog.references(table).filter(({ columns }) => columns.includes(column))
    return having.find(({ columns }) => columns.length === 1) ?? (having.length === 1 ? having[0] : undefined)
  }
}
