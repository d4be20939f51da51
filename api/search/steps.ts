import type { MatchedBy } from '../contract/answers.ts'
import { type Filters, type Query, ranker } from '../core/query.ts'
import type { Cursor, Table } from '../core/source.ts'
import type { Coverage, Document, Match } from '../text/match.ts'

/** One way to read the query, and so to find rows and to rank them. */
export interface Step {
  matchedBy: MatchedBy
  coverage?: Coverage
  candidates(table: Table, filters: Filters): Cursor
  /** The rank of a row that was offered with this one, or undefined if it turns out not to match. */
  rankOf(document: Document, table: Table, offered: number): number | undefined
  /** What to highlight in a row. */
  matchIn(document: Document, table: Table): Match
  /** Only the text around this is needed of a very long row. */
  around?: string
}

/** What a door may ask of every step. */
export type StepOptions = Pick<Query, 'coverage' | 'except' | 'proseRank' | 'from'>

export function matchStep(match: Match, matchedBy: MatchedBy, options: StepOptions = {}): Step {
  const query = { ...options, match }
  const [ofName, ofProse] = [ranker(query, false), ranker(query, true)]
  return {
    matchedBy,
    coverage: options.coverage,
    candidates: (table, filters) => table.candidates({ ...filters, ...query }),
    rankOf: (document, table) => (table.proseTitle === undefined ? ofName : ofProse)(document),
    matchIn: () => match,
    around: match.by === 'literal' && !options.except?.length ? match.text : undefined,
  }
}
