// From a `[[sources]]` entry to the description of its table.
import { isDeepStrictEqual } from 'node:util'
import type { DeclaredReference } from '../config/reference-settings.ts'
import type { ChildSettings, SourceSettings } from '../config/source-settings.ts'
import { writtenSql } from '../core/dependence.ts'
import type {
  Catalog,
  ChildDescription,
  Layout,
  Reference,
  TableDescription,
  TableName,
  Value,
  WrittenSql,
} from '../core/description.ts'
import { StaleTable } from '../core/errors.ts'
import { linkColumns, linkFilterName } from '../core/link.ts'
import { Paths } from './paths.ts'
import { nameOf } from '../core/row.ts'

/** What holds for a source, by its own settings or by others. */
interface Defaults {
  language: string
  link: string | undefined
  /** For a table whose name has none. */
  usualSchema: string
  references: DeclaredReference[]
}

export function layoutOf(source: SourceSettings, defaults: Defaults): Layout {
  const { title, subtitle, fields, meta, number = [], filters, children, path_where: pathWhere } = source
  const { link, usualSchema, references } = defaults
  const ownPaths = [title, subtitle, fields, meta, number, Object.values(filters), linkColumns(link)].flat(2)
  const conditions = [source, ...children].flatMap(({ where, visible }) => [where, visible])
  return {
    tables: [
      ...[source, ...children, ...Object.keys(pathWhere).map(table => ({ table }))].map(own =>
        tableName(own, usualSchema),
      ),
      ...[...conditions, source.inactive, ...Object.values(pathWhere)].flatMap(
        sql => writtenSql(sql ?? '', usualSchema).reads ?? [],
      ),
    ],
    referredTables(catalog) {
      const paths = new Paths(catalog, references, usualSchema)
      const tablesOn = (holder: SourceSettings | ChildSettings, own: string[]): TableName[] =>
        own.flatMap(path => paths.tablesOn(path, tableName(holder, usualSchema)))
      const ofChildren = children.flatMap(child => tablesOn(child, [...child.fields, ...Object.values(child.filters)]))
      return [...tablesOn(source, ownPaths), ...ofChildren]
    },
    describe: catalog => [new Describer(source, defaults, catalog).describe()],
  }
}

export function tableName({ schema, table }: { schema?: string; table: string }, usualSchema: string): TableName {
  const dot = table.indexOf('.')
  if (schema !== undefined || dot < 0) return { schema: schema ?? usualSchema, name: table }
  return { schema: table.slice(0, dot), name: table.slice(dot + 1) }
}

/** A migration costs only the text that it has removed. What decides who sees a row has to be there. */
class Describer {
  readonly #paths: Paths
  readonly #table: TableName
  readonly #missing: NonNullable<TableDescription['missing']> = []

  constructor(
    private readonly source: SourceSettings,
    private readonly defaults: Defaults,
    private readonly catalog: Catalog,
  ) {
    this.#paths = new Paths(catalog, defaults.references, defaults.usualSchema)
    this.#table = tableName(source, defaults.usualSchema)
  }

  describe(): TableDescription {
    const { source, catalog } = this
    const table = this.#table
    for (const column of source.id) catalog.column(table, column)
    // A misspelt table would otherwise hide nothing, in silence.
    const unknown = Object.keys(source.path_where).find(name => !catalog.has(this.#tableNamed(name)))
    if (unknown) throw new StaleTable('missing', `path_where names ${unknown}, and there is no such table`)

    const [title = [], fields = [], meta = []] = [source.title, source.fields, source.meta].map(own =>
      this.#texts(own, source),
    )
    const subtitle = source.subtitle.map(own => this.#texts(own, source)).filter(part => part.length > 0)
    const [number] = this.#texts(source.number === undefined ? [] : [source.number], source)
    const searched = [...title, ...fields, ...meta].find(own => isDeepStrictEqual(own, number))
    const linked = linkColumns(this.defaults.link).flatMap(path =>
      this.#ifThere(path, () => this.#paths.resolve(path, table)),
    )
    return {
      table,
      id: oneOrList(source.id),
      isFoundById: true,
      number: searched ?? number,
      title: { kind: 'joined', parts: title },
      subtitle,
      fields,
      meta: number && !searched ? [...meta, number] : meta,
      linked: linked.filter(value => value.kind === 'lookup'),
      filters: [
        ...this.#linkFilters(linked),
        ...Object.entries(source.filters).map(([name, path]) => ({ name, value: this.#paths.resolve(path, table) })),
      ],
      children: source.children.flatMap(child => this.#child(child)),
      inactive: this.#sql(source.inactive),
      ...this.#timeAndConditions(source),
      missing: this.#missing.length > 0 ? this.#missing : undefined,
    }
  }

  /** They let a pasted link find its row. */
  #linkFilters(linked: Value[]): NonNullable<TableDescription['filters']> {
    if (/\{id[|}]/.test(this.defaults.link ?? '')) return []
    return linked.map(value => ({ name: linkFilterName(nameOf(value)), value }))
  }

  #child(child: ChildSettings): ChildDescription[] {
    const table = tableName(child, this.defaults.usualSchema)
    const isThere =
      this.#ifThere(child.table, () => child.parent.map(column => this.catalog.column(table, column))).length > 0
    const fields = isThere ? this.#texts(child.fields, child) : []
    if (fields.length === 0) return []
    const shares = Object.entries(child.filters).map(([name, path]) => ({
      own: this.#paths.resolve(path, table),
      parents: this.#paths.resolve(this.source.filters[name] as string, this.#table),
    }))
    return [{ table, parent: oneOrList(child.parent), fields, shares, ...this.#timeAndConditions(child) }]
  }

  #timeAndConditions(holder: SourceSettings | ChildSettings): Pick<TableDescription, 'time' | 'where' | 'visible'> {
    const { time, where, visible } = holder
    const table = tableName(holder, this.defaults.usualSchema)
    const hasTime =
      time !== undefined && this.#ifThere(`time ${time}`, () => this.catalog.column(table, time)).length > 0
    return { time: hasTime ? time : undefined, where: [this.#sql(where) ?? []].flat(), visible: this.#sql(visible) }
  }

  #texts(paths: string[], holder: SourceSettings | ChildSettings): Value[] {
    const { language, usualSchema } = this.defaults
    return paths.flatMap(path =>
      this.#ifThere(path, () => {
        const value = this.#paths.resolve(path, tableName(holder, usualSchema))
        const format = Object.hasOwn(holder.formats, path) ? holder.formats[path] : undefined
        const choices = holder === this.source ? this.#choicesOf(path) : undefined
        return {
          ...value,
          ...(value.kind === 'lookup' && { via: value.via.map(reference => this.#withConditions(reference)) }),
          ...(format && { markup: { format, language } }),
          ...(choices && { choices }),
        }
      }),
    )
  }

  /** They stand under the name of its filter, or under its own. */
  #choicesOf(path: string): Record<string, string> | undefined {
    const { choices, filters } = this.source
    return [...choices].find(([name]) => (Object.hasOwn(filters, name) ? filters[name] : name) === path)?.[1]
  }

  #withConditions(reference: Reference): Reference {
    const where = Object.entries(this.source.path_where)
      .filter(([name]) => isDeepStrictEqual(this.#tableNamed(name), { ...reference.table }))
      .flatMap(([, sql]) => this.#sql(sql) ?? [])
    return where.length > 0 ? { ...reference, where } : reference
  }

  #ifThere<Found>(name: string, find: () => Found): Found[] {
    try {
      return [find()]
    } catch (error) {
      if (!(error instanceof StaleTable)) throw error
      this.#missing.push({ name, problem: error.message, fix: error.fix })
      return []
    }
  }

  #sql(sql: string | undefined): WrittenSql | undefined {
    return sql === undefined ? undefined : writtenSql(sql, this.defaults.usualSchema)
  }

  #tableNamed(table: string): TableName {
    return tableName({ table }, this.defaults.usualSchema)
  }
}

function oneOrList(columns: string[]): string | string[] {
  const [only, ...others] = columns
  return only !== undefined && others.length === 0 ? only : columns
}
