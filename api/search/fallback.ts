// While a table has no index, the spec's ILIKE finds the rows that have the query. Those are indexed by themselves, so
// that they are judged and ordered like any others.
import type { Call } from '../core/call.ts'
import type { Filters } from '../core/narrowing.ts'
import type { Row } from '../core/row.ts'
import type { Table } from '../core/source.ts'
import { IndexView } from '../index/view.ts'
import { ROLES } from '../text/fields.ts'
import { ruleOf } from '../text/match.ts'

export interface Fallback {
  text: string
  /** How many of the first rows that have it the search needs. */
  count: number
  /** Those are all that it would have found with an index. */
  isEnough: boolean
  withExtras?: boolean
}

const MOST_ROWS = 20_000
const ROWS_PER_READ = 1000

export async function fallbackView(table: Table, fallback: Fallback, filters: Filters, call: Call): Promise<IndexView> {
  const { text, count, isEnough, withExtras } = fallback
  const rule = ruleOf({ by: 'literal', text, asStored: true }, ROLES)
  // ILIKE also finds rows that have the text only in a secret, so it may have to be asked for more.
  for (let limit = Math.min(count, MOST_ROWS); ; limit = Math.min(8 * limit, MOST_ROWS)) {
    const ids = await table.containing(text, filters, limit, call)
    const rows: Row[] = []
    for (let at = 0; at < ids.length; at += ROWS_PER_READ)
      rows.push(...(await table.read(ids.slice(at, at + ROWS_PER_READ), { withExtras }, call)))
    const view = await IndexView.of(table, rows, call)
    const passing = view.passing(filters)
    const hasAll = ids.length < limit || (text ? await view.matching(rule, passing, call) : passing).count() >= count
    if (hasAll || limit === MOST_ROWS) return Object.assign(view, { isIncomplete: !isEnough || !hasAll })
  }
}
