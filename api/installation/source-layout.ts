// From a `[[sources]]` entry to the description of its table.
import type { ChildSettings, SourceSettings } from '../config/source-settings.ts'
import type { Catalog, Condition, Layout, Reference, TableDescription, TableName, Value } from '../core/description.ts'
import { StaleTable } from '../core/errors.ts'
import { linkColumns } from '../core/link.ts'
import { resolvePath, tablesOnPath } from './paths.ts'

/** What holds for a source, by its own settings or by others. */
interface Defaults {
  language: string
  link: string | undefined
  /** For a table whose name has none. */
  usualSchema: string
}

export function layoutOf(source: SourceSettings, defaults: Defaults): Layout {
  const { title, subtitle, fields, meta, filters, children } = source
  const { link, usualSchema } = defaults
  const paths = [...title, ...subtitle, ...fields, ...meta, ...Object.values(filters), ...linkColumns(link)]
  return {
    tables: [source, ...children, ...Object.keys(source.path_where).map(table => ({ table }))].map(own =>
      tableName(own, usualSchema),
    ),
    referredTables: catalog => [
      ...paths.flatMap(path => tablesOnPath(path, tableName(source, usualSchema), catalog)),
      ...children.flatMap(child =>
        [...child.fields, ...Object.values(child.filters)].flatMap(path =>
          tablesOnPath(path, tableName(child, usualSchema), catalog),
        ),
      ),
    ],
    describe: catalog => [describe(source, defaults, catalog)],
  }
}

export function tableName({ schema, table }: { schema?: string; table: string }, usualSchema: string): TableName {
  const dot = table.indexOf('.')
  if (schema !== undefined || dot < 0) return { schema: schema ?? usualSchema, name: table }
  return { schema: table.slice(0, dot), name: table.slice(dot + 1) }
}

function describe(
  source: SourceSettings,
  { language, link, usualSchema }: Defaults,
  catalog: Catalog,
): TableDescription {
  const table = tableName(source, usualSchema)
  const resolve = (path: string): Value => resolvePath(path, table, catalog)
  const pathConditions = Object.entries(source.path_where).map(([name, sql]) => ({
    table: tableName({ table: name }, usualSchema),
    sql,
  }))
  const withConditions = (reference: Reference): Reference => {
    const where = pathConditions
      .filter(own => own.table.schema === reference.table.schema && own.table.name === reference.table.name)
      .map(({ sql }) => ({ sql }))
    return where.length > 0 ? { ...reference, where } : reference
  }
  const textOf = (path: string, holder: SourceSettings | ChildSettings): Value => {
    const value = resolvePath(path, tableName(holder, usualSchema), catalog)
    const format = Object.hasOwn(holder.formats, path) ? holder.formats[path] : undefined
    return {
      ...value,
      ...(value.kind === 'lookup' && { via: value.via.map(withConditions) }),
      ...(format && { markup: { format, language } }),
    }
  }
  const values = (paths: string[]): Value[] => paths.map(path => textOf(path, source))
  // A misspelt table would otherwise hide nothing, in silence.
  const unknown = pathConditions.find(own => !catalog.has(own.table))?.table
  if (unknown)
    throw new StaleTable('missing', `path_where names ${unknown.schema}.${unknown.name}, and there is no such table`)
  return {
    table,
    id: oneOrList(source.id),
    isFoundById: true,
    title: { kind: 'joined', parts: values(source.title) },
    subtitle: values(source.subtitle),
    fields: values(source.fields),
    meta: values(source.meta),
    linked: linkColumns(link)
      .map(resolve)
      .filter(value => value.kind === 'lookup'),
    filters: Object.entries(source.filters).map(([name, path]) => ({ name, value: resolve(path) })),
    children: source.children.map(child => ({
      table: tableName(child, usualSchema),
      parent: oneOrList(child.parent),
      fields: child.fields.map(path => textOf(path, child)),
      shares: Object.entries(child.filters).map(([name, path]) => ({
        own: resolvePath(path, tableName(child, usualSchema), catalog),
        parents: resolve(source.filters[name] as string),
      })),
      time: child.time,
      where: conditionsOf(child),
    })),
    time: source.time,
    where: conditionsOf(source),
  }
}

function oneOrList(columns: string[]): string | string[] {
  const [only, ...others] = columns
  return only !== undefined && others.length === 0 ? only : columns
}

function conditionsOf({ where }: { where?: string }): Condition[] {
  return where === undefined ? [] : [{ sql: where }]
}
