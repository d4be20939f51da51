import { TIME_TYPES } from '../stores/postgres/catalog.ts'
import { identifier } from '../stores/postgres/sql.ts'
import type { SurveyedTable } from '../stores/postgres/survey.ts'
import type { Format } from '../text/formats/formats.ts'
import type { Formats } from './formats.ts'
import type { Framework } from './frameworks.ts'
import { looksLikeCredential, reasonToLeaveOut, snakeCase } from './left-out.ts'

export interface Proposal {
  /** `[[sources]]` entries, each with the columns that were kept out of it. */
  sources: {
    settings: Record<string, string | string[] | undefined>
    formats: Map<string, Format>
    withheld: string[]
  }[]
  leftOut: { table: string; reason: string }[]
}

// Best first.
const TITLES = ['title', 'name', 'full_name', 'display_name', 'subject', 'headline', 'username', 'number', 'label']
const LESSER_TITLES = ['email', 'reference', 'code', 'sku', 'slug']
const TIMES = ['updated_at', 'modified_at', 'modified', 'updated', 'created_at', 'created', 'date_joined']
const REMOVED_AT = ['deleted_at', 'discarded_at']

export function propose(tables: SurveyedTable[], framework: Framework | undefined, sampled: Formats): Proposal {
  const proposal: Proposal = { sources: [], leftOut: [] }
  const taken = new Set<string>()

  for (const table of tables) {
    const texts = table.columns.filter(({ type }) => ['text', 'json', 'jsonb', 'array'].includes(type))
    const withheld = texts.map(({ name }) => name).filter(looksLikeCredential)
    const searched = texts.filter(({ name }) => !withheld.includes(name))
    const reason = reasonToLeaveOut(table, tables) ?? (searched.length === 0 ? 'no text to search' : undefined)
    if (reason !== undefined || table.key === null) {
      proposal.leftOut.push({ table: `${table.schema}.${table.name}`, reason: reason ?? '' })
      continue
    }

    const admin = framework?.admin(table.name)
    const formats = sampled.get(table) ?? new Map<string, Format>()
    const names = searched.filter(({ name, type }) => type === 'text' || formats.get(name) === 'translations')
    const title = titleOf(names.map(({ name }) => name)) ?? [table.key]
    const times = table.columns.filter(({ type }) => TIME_TYPES.includes(type)).map(({ name }) => name)
    const removedAt = pick(times, REMOVED_AT)
    const category = freeName([admin?.model ?? table.name, table.name, `${table.schema}_${table.name}`], taken)
    proposal.sources.push({
      withheld,
      formats,
      settings: {
        category,
        ...(table.schema.includes('.')
          ? { schema: table.schema, table: table.name }
          : { table: `${table.schema}.${table.name}` }),
        id: table.key,
        title: title.length === 1 ? title[0] : title,
        fields: searched.map(({ name }) => name).filter(name => !title.includes(name)),
        time: pick(times, TIMES) ?? times.find(name => name !== removedAt),
        where: removedAt && `${identifier(removedAt)} IS NULL`,
        link: admin?.link,
      },
    })
  }
  return proposal
}

function titleOf(columns: string[]): string[] | undefined {
  const [first, last] = [pick(columns, ['first_name']), pick(columns, ['last_name'])]
  // Django's users have both, but often leave them blank.
  if (first && last && !pick(columns, ['username'])) return [first, last]
  const title =
    pick(columns, TITLES) ??
    columns.find(name => /_(name|title)$/.test(snakeCase(name))) ??
    pick(columns, LESSER_TITLES) ??
    columns.find(name => !/(^|_)(type|status|state|kind|id)$/.test(snakeCase(name)))
  return title === undefined ? undefined : [title]
}

function pick(columns: string[], preferred: string[]): string | undefined {
  return preferred.flatMap(wanted => columns.filter(name => snakeCase(name) === wanted))[0]
}

function freeName(candidates: string[], taken: Set<string>): string {
  const names = candidates.map(name => snakeCase(name).replace(/^(?!\p{L})/u, 'table_'))
  const name = names.find(name => !taken.has(name)) ?? `${names.at(-1)}_${taken.size}`
  taken.add(name)
  return name
}
