import type { MatchMode } from '../api/contract/answers.ts'
import { type Names, type Narrowed, valuesOf } from './narrowing.ts'

/** The API's limit. */
export const maxQueryLength = 512
/** Enough rows to fill the list twice. */
const fullPage = 25

/** With an empty `q`, it asks for a listing: the rows that pass, newest first. */
export type Request = {
  q: string
  limit?: number
  offset?: number
  categories?: string
  butlers?: string
  filter?: string[]
  after?: string
  before?: string
  match?: MatchMode
  fresh?: 'false'
}

interface Settings {
  limit?: number
  categories?: string
  match?: MatchMode
  fresh?: boolean
}

/** What to ask the API for the user's entry, if there is one. */
export function requestFor({ q, terms }: Narrowed, host: Settings, known: Names): Request | undefined {
  if (!q && !terms.length) return undefined
  const categories = [...new Set(valuesOf(terms, 'categories'))].join() || host.categories
  const filter = valuesOf(terms, 'filter')
  return {
    q,
    limit: host.limit || (isOneCategory(categories, filter, known) ? fullPage : undefined),
    categories,
    butlers: valuesOf(terms, 'butlers').join(),
    filter,
    after: valuesOf(terms, 'after').sort().at(-1),
    before: valuesOf(terms, 'before').sort()[0],
    match: q ? (host.match ?? 'smart') : undefined,
    fresh: host.fresh ? undefined : 'false',
  }
}

/** Whether only one category can answer: the only one that is named, or the only one that has the filters. */
function isOneCategory(named: string | undefined, filter: string[], known: Names): boolean {
  if (named && !named.includes(',')) return true
  const able = known.categories.filter(({ filters = [] }) =>
    filter.every(term => filters.some(({ name }) => term.startsWith(`${name}:`))),
  )
  return able.length === 1
}
