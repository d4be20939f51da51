import { qualified } from '../stores/postgres/sql.ts'
import { percentile, timed } from './measure.ts'
import type { Product } from './product.ts'
import type { Queries } from './queries.ts'
import { figure } from './report.ts'
import { containing } from './ilike.ts'
import { keyColumn, textColumns, type Workload } from './workload.ts'

export const MOST_MATCHES = 1000
/** ILIKE is slow and steady, so it is given one query in so many. */
const ILIKE_EVERY = 8

/** Message search beside ILIKE with a count, for the queries that have under a thousand matches. Gives rows of the report. */
export async function compareMessages(
  { pool, tables }: Workload,
  ours: Product,
  queries: Queries,
): Promise<string[][]> {
  const statements = tables
    .filter(({ description }) => description.conversation)
    .map(
      ({ description }) => `
    SELECT content, count(*) OVER () FROM ${qualified(description.table)},
      LATERAL (VALUES ${textColumns(description).join(', ')}) AS message(content)
    WHERE content ILIKE $1 ORDER BY ${keyColumn(description.time ?? description.id)} DESC LIMIT 20`,
    )
  if (statements.length === 0) return []

  const few: { plain: number[]; ours: number[] } = { plain: [], ours: [] }
  const many: number[] = []
  const cutShort: string[] = []
  for (const q of Object.values(queries).flat()) {
    let [total, isWhole] = [0, true]
    const time = await timed(async () => {
      const answer = await ours.search({ q }, '/messages')
      total = answer.total
      isWhole = answer.degraded.length === 0 && !answer.incomplete
    })
    // Its total does not say how many matches it has.
    if (!isWhole) {
      cutShort.push(q)
      continue
    }
    if (total >= MOST_MATCHES) {
      many.push(time)
      continue
    }
    few.ours.push(time)
    if (few.ours.length % ILIKE_EVERY === 1)
      few.plain.push(await timed(() => Promise.all(statements.map(text => pool.query(text, [containing(q)])))))
  }
  const both = (times: number[]): string => [0.5, 0.95].map(share => figure(percentile(times, share))).join(' / ')
  return [
    [`p50 / p95 in ms, for ${few.ours.length} queries with under 1,000 matches`, both(few.ours)],
    ['the same for ILIKE with a count', both(few.plain)],
    ["ILIKE's p95 to ours", figure(percentile(few.plain, 0.95) / percentile(few.ours, 0.95), '×')],
    [`p50 / p95 in ms, for ${many.length} queries with more`, both(many)],
    ['queries that reached the deadline, and are in neither', cutShort.join(', ') || 'none'],
  ]
}
