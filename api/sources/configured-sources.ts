import { createHash } from 'node:crypto'
import { isDeepStrictEqual } from 'node:util'
import { SHARED_DATABASE } from '../config/butlers.ts'
import { connectionTo } from '../config/connection.ts'
import type { Config } from '../config/load.ts'
import type { PresetSettings, SourceSettings } from '../config/source-settings.ts'
import type { Category } from '../contract.ts'
import type { Databases } from '../postgres/databases.ts'
import { column, type TableDescription, type TableName, tablesOf } from '../postgres/description.ts'
import { type Preset, PRESETS } from './presets.ts'
import type { Source } from './source.ts'
import { TableSource } from './table-source.ts'

/** By the last word of a category's name. */
const ICONS: [icon: string, words: RegExp][] = [
  ['user', /(user|customer|contact|client|member|author|employee|account|people|person|staff)s?$/],
  ['receipt', /(invoice|payment|bill|receipt|transaction|expense|subscription)s?$/],
  ['cart', /(order|cart|purchase)s?$/],
  ['box', /(product|item|asset|package|shipment)s?$/],
  ['message', /(message|comment|ticket|review|conversation|issue|question)s?$/],
  ['file', /(post|article|document|doc|page|note|file|report)s?$/],
  ['calendar', /(event|booking|appointment|meeting|reservation)s?$/],
  ['tag', /(tag|label|category|categories)s?$/],
  ['mail', /(mail|newsletter)s?$/],
  ['folder', /(project|folder|group|team|collection)s?$/],
  ['book', /books?$/],
]

/** The `[[sources]]` of the settings. `builtIn` are the other sources, whose names these must not take. */
export function configuredSources(config: Config, databases: Databases, builtIn: Source[]): TableSource[] {
  const { settings, settingsPath, serverUrl, env } = config
  const database = env.POSTGRES_DB || (config.configDir === undefined ? undefined : SHARED_DATABASE)
  const parts = settings.sources.flatMap((source, index) =>
    partsOf(source).map(part => ({ source, index, part, butler: source.butler ?? part.description.table.schema })),
  )
  return parts.map(own => {
    const { source, index, butler } = own
    const { category, description, ...rest } = own.part
    const open = databases.get(connectionTo(source.url ?? serverUrl, database, env))
    const hasNamesake =
      builtIn.some(other => other.category === category.name && other.butler === butler) ||
      parts.some(
        other =>
          other !== own &&
          other.butler === butler &&
          other.part.category.name === category.name &&
          isDeepStrictEqual(other.part.description.table, description.table),
      )
    const { host, port, name } = open.database.address
    const layout = {
      ...rest,
      tables: tablesOf(description),
      describe: () => [description],
      origin: `${settingsPath}: sources[${index}]`,
      // It goes by what the source is, so that it survives a change in the order of the settings.
      nameSuffix: hasNamesake ? `~${shortDigest([host, port, name, description])}` : undefined,
    }
    const link = { configured: settings.categories[category.name]?.link ?? source.link }
    return new TableSource(category.name, butler, open, layout, link)
  })
}

function shortDigest(value: unknown): string {
  return createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 6)
}

export function configuredCategories({ settings }: Config): Category[] {
  return settings.sources.flatMap(partsOf).map(({ category }) => category)
}

function partsOf(source: SourceSettings | PresetSettings): Preset[] {
  if ('preset' in source) return PRESETS[source.preset](source.schema)
  return [{ category: categoryOf(source), kind: source.kind, description: describe(source) }]
}

function categoryOf({ category: name, label, icon }: SourceSettings): Category {
  return {
    name,
    label: label ?? name.charAt(0).toUpperCase() + name.slice(1).replace(/[-_]/g, ' '),
    icon: icon ?? ICONS.find(([, words]) => words.test(name.toLowerCase()))?.[0] ?? 'table',
  }
}

function describe(source: SourceSettings): TableDescription {
  return {
    table: tableName(source),
    id: source.id,
    title: { kind: 'joined', parts: source.title.map(column) },
    fields: source.fields.map(column),
    meta: source.meta.map(column),
    children: source.children.map(child => ({ ...child, table: tableName(child), fields: child.fields.map(column) })),
    time: source.time,
    where: source.where,
    volatile: [source, ...source.children].some(({ where }) => where !== undefined),
  }
}

function tableName({ schema, table }: { schema?: string; table: string }): TableName {
  const dot = table.indexOf('.')
  if (schema !== undefined || dot < 0) return { schema: schema ?? 'public', name: table }
  return { schema: table.slice(0, dot), name: table.slice(dot + 1) }
}
