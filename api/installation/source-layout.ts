// From a `[[sources]]` entry to the description of its table.
import type { SourceSettings } from '../config/source-settings.ts'
import type { Catalog, Condition, Layout, TableDescription, TableName, Value } from '../core/description.ts'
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
    tables: [source, ...children].map(own => tableName(own, usualSchema)),
    referredTables: catalog => [
      ...paths.flatMap(path => tablesOnPath(path, tableName(source, usualSchema), catalog)),
      ...children.flatMap(child =>
        child.fields.flatMap(path => tablesOnPath(path, tableName(child, usualSchema), catalog)),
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
  const withMarkup = (value: Value, name: string, { formats }: Pick<SourceSettings, 'formats'>): Value => {
    const format = Object.hasOwn(formats, name) ? formats[name] : undefined
    return format ? { ...value, markup: { format, language } } : value
  }
  const values = (paths: string[]): Value[] => paths.map(path => withMarkup(resolve(path), path, source))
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
      fields: child.fields.map(path =>
        withMarkup(resolvePath(path, tableName(child, usualSchema), catalog), path, child),
      ),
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
