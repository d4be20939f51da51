import type { Coverage, Document } from '../text/document.ts'
import { climber, type Ladder } from '../text/fit.ts'
import { type Match, matcher, RANK } from '../text/match.ts'
import { type FilterTest, filterTester } from './filters.ts'
import type { Position } from './order.ts'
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

/** One step of a search, as every table gets it. */
export interface Query extends Filters {
  /** A ladder has ranks of its own, and takes none of the options below. */
  match: Match | Ladder
  /** Default: full. */
  coverage?: Coverage
  /** Rows that match any of these belong to an earlier step. */
  except?: Match[]
  /** The one rank of a title that is running text. Default: the first. */
  proseRank?: number
  /** Rows before this are not wanted, though a table may still offer them. */
  from?: Position
}

/** Gives the rank of a table's document in a step, or undefined if it is none of that step's results. */
export function ranker(query: Query, titleIsProse: boolean): (document: Document) => number | undefined {
  if (query.match.by === 'fit') return climber(query.match)
  const rankOf = matcher(query.match, query.coverage)
  const earlier = (query.except ?? []).map(match => matcher(match, query.coverage))
  return document => {
    const rank = rankOf(document)
    if (rank === undefined || earlier.some(other => other(document) !== undefined)) return undefined
    return titleIsProse && rank < RANK.elsewhere ? (query.proseRank ?? RANK.equalsTitle) : rank
  }
}

/** Gives whether a row passes the filters. */
export function filterer({
  after,
  before,
  owners,
  session,
  tests,
}: Filters): (entry: Omit<Entry, 'id' | 'sortId'>) => boolean {
  const passesTests = filterTester(tests)
  const [from, to] = [after ? microseconds(after) : undefined, before ? microseconds(before) : undefined]
  const names = owners && new Set(owners.map(name => name.toLowerCase()))
  return ({ time, owner, filterKeys, message }) => {
    if (!passesTests(filterKeys)) return false
    if (session !== undefined && message?.session !== session) return false
    if (names && !names.has(owner?.toLowerCase() ?? '')) return false
    if (from === undefined && to === undefined) return true
    if (time === null) return false
    const at = Math.round(time * 1e6)
    return (from === undefined || at >= from) && (to === undefined || at < to)
  }
}

/** `Date` keeps only milliseconds. */
function microseconds(iso: string): number {
  return Date.parse(iso) * 1000 + Number(iso.slice(23, 26))
}
