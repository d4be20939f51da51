import * as v from 'valibot'
import { CONVERSATION_LIMIT } from '../contract/requests.ts'
import { knownLanguage, languageOfCode, LANGUAGES } from '../text/stems.ts'
import { adviceFor } from './advice.ts'
import { isPostgresUrl, URL_EXPECTED } from './connection.ts'
import { embeddingSchema, type EmbeddingSettings } from './embedding-settings.ts'
import { linkSchema } from './link-setting.ts'
import { type PresetSettings, sourceSchema, type SourceSettings } from './source-settings.ts'
import { tokenSchema, type TokenSettings } from './token-settings.ts'
import { checkTable, type Environment, expandedString, readTomlFile, strictTable } from './toml-file.ts'
import { type DeclaredReference, referencesSchema } from './reference-settings.ts'

/** What `butler-search.toml` holds, with the defaults filled in. */
export interface Settings {
  timeout_ms: number
  max_in_flight: number
  max_connections: number
  sessions_limit: number
  index_dir?: string
  index_url?: string
  max_index_mb: number
  max_lag_ms?: number
  log_queries: boolean
  allow_origins: string[]
  allow_hosts: string[]
  /** Without them, the default rule holds. */
  secret_names?: string[]
  language: string
  /** Groups of words or phrases that each find the others. */
  synonyms: string[][]
  include_confidential: boolean
  more_categories: boolean
  tokens?: TokenSettings
  embeddings?: EmbeddingSettings
  butlers: Record<string, { url: string; index_url?: string }>
  categories: Record<string, { link?: string; label?: string; icon?: string; semantic?: boolean }>
  references: DeclaredReference[]
  sources: (SourceSettings | PresetSettings)[]
}

const SYNONYMS_EXPECTED = 'must be lists of two or more, such as [["sofa", "couch"], ["nyc", "new york"]]'
const MOST_SYNONYMS = 20

export function languagesOf({ language, sources }: Settings): string[] {
  return [...new Set([language, ...sources.flatMap(source => source.language ?? [])])]
}

/** A database may have text search configurations of any name, so an unknown one is no error. `simple` asks for no stems. */
export function languageWarnings(settings: Settings): string[] {
  return languagesOf(settings)
    .filter(language => !knownLanguage(language) && !/(^|\.)simple$/i.test(language))
    .map(
      language =>
        `there is no stemmer for the language ${language}, so its words are taken as they are. ` +
        `Write "simple" if that is meant, or else one of ${LANGUAGES.join(', ')}`,
    )
}

/** What messages call settings that came as an object: the option's name. */
export const OBJECT_NAME = 'config'

/** From the file at a path, or from an object. */
export function readSettings(settings: string | object, env: Environment): Settings {
  const isFile = typeof settings === 'string'
  const schema = settingsSchema(env, isFile ? 'must be written [[sources]], once for each' : 'must be a list')
  const advise = (issue: v.BaseIssue<unknown>): string | undefined => adviceFor(issue, Object.keys(schema.entries))
  return isFile ? readTomlFile(settings, schema, advise) : checkTable(OBJECT_NAME, settings, schema, advise)
}

function settingsSchema(
  env: Environment,
  sourcesExpected: string,
): v.GenericSchema<unknown, Settings> & { entries: object } {
  const text = expandedString(env)
  const list = (item: v.GenericSchema<string>): v.GenericSchema<unknown, string[]> =>
    v.array(item, 'must be a list of strings, such as ["a", "b"]')
  const url = v.pipe(text, v.check(isPostgresUrl, URL_EXPECTED))
  const origin = v.pipe(
    text,
    v.check(isOrigin, 'must be an origin with no path, such as "https://dash.example", or "*"'),
    v.transform(value => (value === '*' ? value : new URL(value).origin)),
  )
  const host = v.pipe(
    text,
    v.check(value => /^[^/*]+$/.test(value) && URL.canParse(`http://${value}`), 'must be a name like "dash.example"'),
  )
  const language = v.pipe(
    text,
    v.regex(/^[\w.-]+$/, 'must be a language\'s English name or its code, such as "german" or "de"'),
    v.transform(name => languageOfCode(name) ?? name),
  )
  const synonym = v.pipe(text, v.regex(/[\p{L}\p{N}]/u, 'must hold a letter or digit'))
  const synonymGroup = v.pipe(
    v.array(synonym, SYNONYMS_EXPECTED),
    v.minLength(2, SYNONYMS_EXPECTED),
    v.maxLength(MOST_SYNONYMS, `must have at most ${MOST_SYNONYMS} words or phrases`),
  )

  return strictTable({
    timeout_ms: v.optional(wholeNumber('a whole number of milliseconds', 600_000), 2000),
    max_in_flight: v.optional(wholeNumber('a whole number', 10_000), 64),
    max_connections: v.optional(wholeNumber('a whole number', 1000), 10),
    sessions_limit: v.optional(wholeNumber('a whole number', 10_000), CONVERSATION_LIMIT),
    index_dir: v.optional(text),
    index_url: v.optional(url),
    max_index_mb: v.optional(wholeNumber('a whole number of megabytes', 1_000_000, 0), 512),
    max_lag_ms: v.optional(wholeNumber('a whole number of milliseconds', 86_400_000, 0)),
    log_queries: v.optional(v.boolean('must be true or false'), false),
    allow_origins: v.optional(list(origin), []),
    allow_hosts: v.optional(list(host), []),
    secret_names: v.optional(list(v.pipe(text, v.regex(/[\p{L}\p{N}]/u, 'must hold a letter or digit')))),
    language: v.optional(language, 'english'),
    synonyms: v.optional(v.array(synonymGroup, SYNONYMS_EXPECTED), []),
    include_confidential: v.optional(v.boolean('must be true or false'), false),
    more_categories: v.optional(v.boolean('must be true or false'), false),
    tokens: v.optional(tokenSchema(text)),
    embeddings: v.optional(embeddingSchema(text)),
    butlers: v.optional(v.record(v.string(), strictTable({ url, index_url: v.optional(url) }), 'must be a table'), {}),
    categories: v.optional(
      v.record(
        v.string(),
        strictTable({
          link: v.optional(linkSchema(text)),
          label: v.optional(text),
          icon: v.optional(text),
          semantic: v.optional(v.boolean('must be true or false')),
        }),
        'must be a table',
      ),
      {},
    ),
    references: v.optional(referencesSchema, {}),
    sources: v.optional(v.array(sourceSchema(text, url, language), sourcesExpected), []),
  })
}

function wholeNumber(what: string, most: number, least = 1): v.GenericSchema<number> {
  const expected = `must be ${what} from ${least} to ${most}`
  return v.pipe(
    v.number(expected),
    v.check(value => Number.isInteger(value) && value >= least && value <= most, expected),
  )
}

export function isOrigin(value: string): boolean {
  return value === '*' || (/^https?:\/\/[^/?#*]+\/?$/i.test(value) && URL.canParse(value))
}
