import { createHash } from 'node:crypto'
import { isDeepStrictEqual } from 'node:util'
import { SHARED_DATABASE } from '../config/butlers.ts'
import { connectionTo } from '../config/connection.ts'
import type { Config } from '../config/load.ts'
import type { Settings } from '../config/settings.ts'
import type { PresetName, PresetSettings, SourceSettings } from '../config/source-settings.ts'
import type { Category } from '../contract/answers.ts'
import {
  column,
  type Condition,
  fixedLayout,
  type Leaf,
  type TableDescription,
  type TableName,
} from '../core/description.ts'
import type { Source } from '../core/source.ts'
import { memogarden } from '../presets/memogarden.ts'
import type { Preset, PresetTable } from '../presets/preset.ts'
import { saiki } from '../presets/saiki.ts'
import type { Servers } from '../stores/postgres/servers.ts'
import { type InstalledSource, postgresSource } from './installed-source.ts'

const PRESETS: Record<PresetName, Preset> = { saiki, memogarden }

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
export function configuredSources(config: Config, servers: Servers, builtIn: Source[]): InstalledSource[] {
  const { settings, settingsPath, serverUrl, env } = config
  const database = env.POSTGRES_DB || (config.configDir === undefined ? undefined : SHARED_DATABASE)
  const parts = settings.sources.flatMap((source, index) =>
    partsOf(source, settings).map(part => ({
      source,
      index,
      part,
      butler: source.butler ?? part.description.table.schema,
    })),
  )
  return parts.map(own => {
    const { source, index, butler } = own
    const { category, description, ...rest } = own.part
    const connection = connectionTo(source.url ?? serverUrl, database, env)
    const indexUrl = source.index_url ?? (source.url === undefined ? settings.index_url : undefined)
    const indexConnection = indexUrl === undefined ? undefined : connectionTo(indexUrl, connection.database, env)
    const hasNamesake =
      builtIn.some(other => other.category === category.name && other.butler === butler) ||
      parts.some(
        other =>
          other !== own &&
          other.butler === butler &&
          other.part.category.name === category.name &&
          isDeepStrictEqual(other.part.description.table, description.table),
      )
    const installed = postgresSource(
      servers,
      { connection, indexConnection },
      {
        category: category.name,
        butler,
        layout: fixedLayout(description),
        link: settings.categories[category.name]?.link ?? source.link,
        language: source.language ?? settings.language,
        // It goes by what the source is, so that it survives a change in the order of the settings.
        nameSuffix: hasNamesake ? `~${shortDigest([servers.get(connection).key, description])}` : undefined,
      },
    )
    return { ...installed, ...rest, origin: `${settingsPath}: sources[${index}]` }
  })
}

function shortDigest(value: unknown): string {
  return createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 6)
}

export function configuredCategories({ settings }: Config): Category[] {
  return settings.sources.flatMap(source => partsOf(source, settings)).map(({ category }) => category)
}

function partsOf(source: SourceSettings | PresetSettings, { language }: Settings): PresetTable[] {
  if ('preset' in source) return PRESETS[source.preset](source.schema)
  return [
    { category: categoryOf(source), kind: source.kind, description: describe(source, source.language ?? language) },
  ]
}

function categoryOf({ category: name, label, icon }: SourceSettings): Category {
  return {
    name,
    label: label ?? name.charAt(0).toUpperCase() + name.slice(1).replace(/[-_]/g, ' '),
    icon: icon ?? ICONS.find(([, words]) => words.test(name.toLowerCase()))?.[0] ?? 'table',
  }
}

function describe(source: SourceSettings, language: string): TableDescription {
  const leaves = (names: string[], { formats }: Pick<SourceSettings, 'formats'> = source): Leaf[] =>
    names.map(name => {
      const format = Object.hasOwn(formats, name) ? formats[name] : undefined
      return format ? { kind: 'column', column: name, markup: { format, language } } : column(name)
    })
  return {
    table: tableName(source),
    id: source.id,
    isFoundById: true,
    title: { kind: 'joined', parts: leaves(source.title) },
    fields: leaves(source.fields),
    meta: leaves(source.meta),
    children: source.children.map(child => ({
      table: tableName(child),
      parent: child.parent,
      fields: leaves(child.fields, child),
      time: child.time,
      where: conditionsOf(child),
    })),
    time: source.time,
    where: conditionsOf(source),
  }
}

function conditionsOf({ where }: { where?: string }): Condition[] {
  return where === undefined ? [] : [{ sql: where }]
}

function tableName({ schema, table }: { schema?: string; table: string }): TableName {
  const dot = table.indexOf('.')
  if (schema !== undefined || dot < 0) return { schema: schema ?? 'public', name: table }
  return { schema: table.slice(0, dot), name: table.slice(dot + 1) }
}
