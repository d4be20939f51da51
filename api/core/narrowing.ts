import { type FilterTest, filterTester } from './filters.ts'
import type { Entry } from './row.ts'

/** What narrows every step of a search. */
export interface Filters {
  /** ISO times in UTC, to the microsecond: `after <= time < before`. */
  after?: string
  before?: string
  /** For a table that holds rows of every butler. */
  owners?: string[]
  /** For a table of conversations. */
  session?: string
  /** Of the table's own filters. */
  tests?: FilterTest[]
}

/** Gives whether a row passes the filters. */
export function filterer(filters: Filters): (entry: Entry) => boolean {
  const { after, before, owners, session, tests } = filters
  const passesTests = filterTester(tests)
  const names = owners && new Set(owners.map(name => name.toLowerCase()))
  return ({ time, owner, filterKeys, message }) => {
    if (!passesTests(filterKeys)) return false
    if (session !== undefined && message?.session !== session) return false
    if (names && !names.has(owner?.toLowerCase() ?? '')) return false
    if (after === undefined && before === undefined) return true
    return (
      time !== null &&
      (after === undefined || !isBefore(time, after)) &&
      (before === undefined || isBefore(time, before))
    )
  }
}

/** To the microsecond, of which `Date` keeps only the first three digits. */
export function isBefore(seconds: number, iso: string): boolean {
  return Math.round(seconds * 1e6) < Date.parse(iso) * 1000 + Number(iso.slice(23, 26))
}
