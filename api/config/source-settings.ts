import * as v from 'valibot'
import { type Format, FORMATS } from '../text/formats/formats.ts'
import { isSourceUrl, SOURCE_URL_EXPECTED } from './connection.ts'
import { linkSchema } from './link-setting.ts'
import { strictTable } from './toml-file.ts'
import { namesIn } from '../core/visible-rule.ts'

interface TableSettings {
  /** `schema.table`, or the table alone when it is in `public` or `schema` is given. */
  table: string
  schema?: string
  fields: string[]
  /** By column. */
  formats: Record<string, Format>
  time?: string
  where?: string
  /** Who sees a row: SQL with `:name` for the caller's values. */
  visible?: string
}

export interface ChildSettings extends TableSettings {
  parent: string[]
  /** Its own column for a filter of its parent, by that filter's name. A row counts only where the two are equal. */
  filters: Record<string, string>
}

/** One `[[sources]]` entry. */
export interface SourceSettings extends TableSettings {
  category: string
  label?: string
  icon?: string
  butler?: string
  url?: string
  index_url?: string
  id: string[]
  title: string[]
  /** The column that people call a row by. */
  number?: string
  /** SQL for the rows that are closed, archived or the like. */
  inactive?: string
  /** Its parts, each of one column or several. */
  subtitle: string[][]
  /** Each filter's column, by its name. */
  filters: Record<string, string>
  /** For a filter or a column, the stored value of each label. */
  choices: Map<string, Record<string, string>>
  /** By table: what its rows must meet for a path through them to give text. */
  path_where: Record<string, string>
  unfiltered: boolean
  meta: string[]
  children: ChildSettings[]
  kind: 'entity' | 'fact'
  language?: string
  link?: string
  /** Whether its text goes to the embeddings server. Default: as its category says, and otherwise not. */
  semantic?: boolean
}

const PRESET_NAMES = ['saiki', 'memogarden'] as const
export type PresetName = (typeof PRESET_NAMES)[number]

/** A `[[sources]]` entry for a store whose tables are known. */
export interface PresetSettings extends Pick<
  SourceSettings,
  'butler' | 'url' | 'index_url' | 'link' | 'language' | 'unfiltered' | 'semantic'
> {
  preset: PresetName
  schema?: string
  /** MemoGarden's records of its own requests, which repeat what has been forgotten or amended. */
  include_audit: boolean
}

/** No commas, since lists of names have those, and a letter first, since JavaScript reorders keys that are numbers. */
const CATEGORY_NAME = /^\p{L}[\p{L}\p{M}\p{N} ._-]*$/u
const COLUMNS_EXPECTED = "must be a column's name or a list of them"

export function sourceSchema(
  text: v.GenericSchema<string>,
  url: v.GenericSchema<string>,
  language: v.GenericSchema<string>,
): v.GenericSchema<unknown, SourceSettings | PresetSettings> {
  const asList = v.pipe(
    v.unknown(),
    v.transform(value => (typeof value === 'string' ? [value] : value)),
  )
  const columns = v.pipe(asList, v.array(text, COLUMNS_EXPECTED))
  const someColumns = v.pipe(columns, v.nonEmpty('must name a column'))
  const formats = v.record(
    v.string(),
    v.picklist(FORMATS, 'must be "html", "markdown", "richtext" or "translations"'),
    'must be a table, such as { body = "html" }',
  )
  const filters = v.pipe(
    v.union(
      [columns, v.record(v.string(), text)],
      'must be a list of columns, or a table such as { tenant = "org_id" }',
    ),
    v.transform(given => (Array.isArray(given) ? Object.fromEntries(given.map(name => [name, name])) : given)),
    v.check(
      named => Object.keys(named).every(name => /^[^:]+$/.test(name)),
      'must have names with no colon; a table such as { kind = "dc:type" } gives a column another',
    ),
  )
  const choicesExpected = 'must be a table, such as { priority = { low = 1, urgent = 2 } }'
  const stored = v.pipe(
    v.union([v.string(), v.number(), v.boolean()], 'must be a text, a number, true or false'),
    v.transform(String),
  )
  const choices = v.pipe(
    v.record(v.string(), v.record(v.string(), stored, choicesExpected), choicesExpected),
    v.check(given => ![given, ...Object.values(given)].some(Array.isArray), choicesExpected),
    v.transform(given => new Map(Object.entries(given))),
  )
  const withoutUserValues = v.pipe(
    text,
    v.check(sql => namesIn(sql).length === 0, "names one of the caller's values, which only visible can"),
  )
  const table = {
    table: text,
    schema: v.optional(text),
    time: v.optional(text),
    where: v.optional(withoutUserValues),
    visible: v.optional(text),
    formats: v.optional(formats, {}),
    filters: v.optional(filters, []),
  }
  const common = {
    butler: v.optional(v.pipe(text, v.excludes(',', 'must not hold a comma'))),
    url: v.optional(v.pipe(text, v.check(isSourceUrl, SOURCE_URL_EXPECTED))),
    index_url: v.optional(url),
    link: v.optional(linkSchema(text)),
    language: v.optional(language),
    unfiltered: v.optional(v.boolean('must be true or false'), false),
    semantic: v.optional(v.boolean('must be true or false')),
  }

  const preset = strictTable({
    preset: v.picklist(PRESET_NAMES, 'must be "saiki" or "memogarden"'),
    schema: v.optional(text),
    include_audit: v.optional(v.boolean('must be true or false'), false),
    ...common,
  })
  const described = strictTable({
    category: v.pipe(text, v.regex(CATEGORY_NAME, 'must start with a letter and hold only letters, digits and . _ -')),
    label: v.optional(text),
    icon: v.optional(text),
    ...common,
    ...table,
    id: someColumns,
    title: someColumns,
    number: v.optional(text),
    inactive: v.optional(withoutUserValues),
    subtitle: v.optional(v.pipe(asList, v.array(columns, COLUMNS_EXPECTED)), []),
    choices: v.optional(choices, {}),
    path_where: v.optional(
      v.record(v.string(), text, 'must be a table, such as { customers = "deleted_at IS NULL" }'),
      {},
    ),
    fields: v.optional(columns, []),
    meta: v.optional(columns, []),
    children: v.optional(
      v.array(
        withKnownFormats(strictTable({ ...table, parent: someColumns, fields: someColumns })),
        'must be written [[sources.children]], once for each',
      ),
      [],
    ),
    kind: v.optional(v.picklist(['entity', 'fact'], 'must be "entity" or "fact"'), 'entity'),
  })
  const withWholeKeys = v.pipe(
    described,
    v.check(
      ({ id, children }) => children.every(({ parent }) => parent.length === id.length),
      'has a child whose parent does not name one column for each of those in id',
    ),
    v.check(
      ({ choices: given, filters: own, title, subtitle, fields, meta }) =>
        [...given.keys()].every(name => [Object.keys(own), title, subtitle, fields, meta].flat(2).includes(name)),
      'has choices for a name that is not among its filters or its columns',
    ),
    v.check(
      source =>
        source.children.every(child => Object.keys(child.filters).every(name => Object.hasOwn(source.filters, name))),
      'has a child with a filter that is not among its own',
    ),
  )
  return v.lazy(entry => (Object.hasOwn(entry ?? {}, 'preset') ? preset : withKnownFormats(withWholeKeys)))
}

/** A misspelt column would leave the markup in without a word. */
function withKnownFormats<Table extends TableSettings & Partial<Pick<SourceSettings, 'title' | 'subtitle' | 'meta'>>>(
  schema: v.GenericSchema<unknown, Table>,
): v.GenericSchema<unknown, Table> {
  const strays = ({ formats, title = [], subtitle = [], fields, meta = [] }: Table): string[] =>
    Object.keys(formats).filter(column => ![...title, ...subtitle.flat(), ...fields, ...meta].includes(column))
  return v.pipe(
    schema,
    v.check(
      table => strays(table).length === 0,
      ({ input }) => `has formats for ${strays(input).join(', ')}, which it does not search`,
    ),
  )
}
