import { createHash } from 'node:crypto'
import { dirname } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { SHARED_DATABASE } from '../config/butlers.ts'
import { connectionTo, sqlitePath } from '../config/connection.ts'
import type { Config } from '../config/load.ts'
import type { PresetName, PresetSettings, SourceSettings } from '../config/source-settings.ts'
import type { Category } from '../contract/answers.ts'
import type { Layout, TableName } from '../core/description.ts'
import type { Source } from '../core/source.ts'
import type { SourceOptions } from '../core/stored-tables.ts'
import { memogarden } from '../presets/memogarden.ts'
import type { Preset } from '../presets/preset.ts'
import { saiki } from '../presets/saiki.ts'
import type { Servers } from '../stores/postgres/servers.ts'
import type { SqliteFiles } from '../stores/sqlite/files.ts'
import type { SecretNames } from '../text/secrets.ts'
import { type InstalledSource, postgresSource, sqliteSource } from './installed-source.ts'
import { withMeaning } from './semantic-sources.ts'
import { layoutOf, tableName } from './source-layout.ts'

type Entry = SourceSettings | PresetSettings

export interface Stores {
  servers: Servers
  files: SqliteFiles
  secrets: SecretNames
}

/** One source that an entry of the settings stands for. */
interface Part extends Pick<Source, 'kind' | 'hasMessages' | 'uuidPrefix' | 'filters' | 'visible' | 'childRules'> {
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
export function configuredSources(config: Config, stores: Stores, builtIn: Source[]): InstalledSource[] {
  const { settings, settingsPath } = config
  const parts = settings.sources.flatMap((source, index) =>
    partsOf(source, config).map(part => ({ source, index, part, butler: source.butler ?? part.table.schema })),
  )
  return parts.map(own => {
    const { source, index, butler } = own
    const { category, table, layout, content, ...rest } = own.part
    const hasNamesake =
      builtIn.some(other => other.category === category.name && other.butler === butler) ||
      parts.some(
        other =>
          other !== own &&
          other.butler === butler &&
          other.part.category.name === category.name &&
          isDeepStrictEqual(other.part.table, table),
      )
    const installed = install(source, config, stores, storeKey => ({
      category: category.name,
      butler,
      layout,
      link: settings.categories[category.name]?.link ?? source.link,
      language: source.language ?? settings.language,
      // It goes by what the source is, so that it survives a change in the order of the settings.
      nameSuffix: hasNamesake ? `~${shortDigest([storeKey, content])}` : undefined,
    }))
    const origin = `${settingsPath}: sources[${index}]`
    return withMeaning({ ...installed, ...rest, isUnfiltered: source.unfiltered, origin }, config, source)
  })
}

function install(
  source: Entry,
  config: Config,
  { servers, files, secrets }: Stores,
  optionsFor: (storeKey: string) => SourceOptions,
): InstalledSource {
  const { settings, serverUrl, env } = config
  const path = fileOf(source, config)
  if (path) return sqliteSource(files, path, secrets, optionsFor(files.get(path).key))

  const database = env.POSTGRES_DB || (config.configDir === undefined ? undefined : SHARED_DATABASE)
  const connection = connectionTo(source.url ?? serverUrl, database, env)
  const indexUrl = source.index_url ?? (source.url === undefined ? settings.index_url : undefined)
  const indexConnection = indexUrl === undefined ? undefined : connectionTo(indexUrl, connection.database, env)
  return postgresSource(servers, { connection, indexConnection }, optionsFor(servers.get(connection).key))
}

/** The path of its SQLite file, if it is in one. */
function fileOf({ url }: Entry, { settingsPath = '', serverUrl }: Config): string | undefined {
  return url === undefined ? sqlitePath(serverUrl, '.') : sqlitePath(url, dirname(settingsPath))
}

function shortDigest(value: unknown): string {
  return createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 6)
}

export function configuredCategories(config: Config): Category[] {
  return config.settings.sources.flatMap(source => partsOf(source, config)).map(({ category }) => category)
}

function partsOf(source: Entry, config: Config): Part[] {
  const { language, categories, references } = config.settings
  const store = fileOf(source, config) ? 'sqlite' : 'postgres'
  const usualSchema = store === 'sqlite' ? 'main' : 'public'
  if ('preset' in source) {
    const options = { store, schema: source.schema ?? usualSchema, includesAudit: source.include_audit } as const
    return PRESETS[source.preset](options).map(part => ({ ...part, content: options }))
  }
  const { kind, id, title, fields, meta, children, time, where, filters } = source
  return [
    {
      category: categoryOf(source),
      kind,
      filters: Object.keys(filters).map(name => ({ name, choices: source.choices.get(name) })),
      visible: source.visible,
      childRules: children.flatMap(({ table, visible }) => (visible === undefined ? [] : { table, visible })),
      table: tableName(source, usualSchema),
      layout: layoutOf(source, {
        language: source.language ?? language,
        link: categories[source.category]?.link ?? source.link,
        usualSchema,
        references,
      }),
      // Continuation tokens hold a digest of this, so it must stay the same for the same settings.
      content: {
        id,
        title,
        fields,
        meta,
        children: children.map(child => ({ ...child, filters: undefined })),
        time,
        where,
        filters,
        visible: source.visible,
      },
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
