import { createHash } from 'node:crypto'
import { isDeepStrictEqual } from 'node:util'
import { SHARED_DATABASE } from '../config/butlers.ts'
import { connectionTo } from '../config/connection.ts'
import type { Config } from '../config/load.ts'
import type { Settings } from '../config/settings.ts'
import type { PresetName, PresetSettings, SourceSettings } from '../config/source-settings.ts'
import type { Category } from '../contract/answers.ts'
import { fixedLayout, type Layout, type TableName } from '../core/description.ts'
import type { Source } from '../core/source.ts'
import { memogarden } from '../presets/memogarden.ts'
import type { Preset } from '../presets/preset.ts'
import { saiki } from '../presets/saiki.ts'
import type { Servers } from '../stores/postgres/servers.ts'
import { type InstalledSource, postgresSource } from './installed-source.ts'
import { layoutOf, tableName } from './source-layout.ts'

/** One source that an entry of the settings stands for. */
interface Part extends Pick<Source, 'kind' | 'hasMessages' | 'uuidPrefix' | 'filters'> {
  category: Category
  table: TableName
  layout: Layout
  /** What tells it from another that reads the same table. */
  content: unknown
}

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
    partsOf(source, settings).map(part => ({ source, index, part, butler: source.butler ?? part.table.schema })),
  )
  return parts.map(own => {
    const { source, index, butler } = own
    const { category, table, layout, content, ...rest } = own.part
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
          isDeepStrictEqual(other.part.table, table),
      )
    const installed = postgresSource(
      servers,
      { connection, indexConnection },
      {
        category: category.name,
        butler,
        layout,
        link: settings.categories[category.name]?.link ?? source.link,
        language: source.language ?? settings.language,
        // It goes by what the source is, so that it survives a change in the order of the settings.
        nameSuffix: hasNamesake ? `~${shortDigest([servers.get(connection).key, content])}` : undefined,
      },
    )
    return { ...installed, ...rest, isUnfiltered: source.unfiltered, origin: `${settingsPath}: sources[${index}]` }
  })
}

function shortDigest(value: unknown): string {
  return createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 6)
}

export function configuredCategories({ settings }: Config): Category[] {
  return settings.sources.flatMap(source => partsOf(source, settings)).map(({ category }) => category)
}

function partsOf(source: SourceSettings | PresetSettings, { language, categories }: Settings): Part[] {
  if ('preset' in source) {
    return PRESETS[source.preset](source.schema).map(({ description, ...rest }) => ({
      ...rest,
      table: description.table,
      layout: fixedLayout(description),
      content: description,
    }))
  }
  const { kind, id, title, fields, meta, children, time, where, filters } = source
  return [
    {
      category: categoryOf(source),
      kind,
      filters: Object.keys(filters).map(name => ({ name })),
      table: tableName(source),
      layout: layoutOf(source, source.language ?? language, categories[source.category]?.link ?? source.link),
      content: { id, title, fields, meta, children, time, where, filters },
    },
  ]
}

function categoryOf({ category: name, label, icon }: SourceSettings): Category {
  return {
    name,
    label: label ?? name.charAt(0).toUpperCase() + name.slice(1).replace(/[-_]/g, ' '),
    icon: icon ?? ICONS.find(([, words]) => words.test(name.toLowerCase()))?.[0] ?? 'table',
  }
}
