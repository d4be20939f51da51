// Asks every store of conversations for its best matches, and puts them in one order.
import type { MatchMode } from '../../contract.ts'
import type { MessageTable } from '../../postgres/conversations/message-table.ts'
import type { MessageQuery, MessageRow, Reading } from '../../postgres/conversations/query.ts'
import type { Call, Source } from '../../sources/source.ts'
import { TableSource } from '../../sources/table-source.ts'
import { compareCodePoints, compareTimes } from '../order.ts'
import type { Run } from '../run.ts'
import type { Correction } from '../smart/corrections.ts'
import { queryWords } from '../smart/query-words.ts'
import { atWordStarts, byWords, correct, correctedWords } from '../smart/readings.ts'

export interface Matches {
  rows: { source: Source; row: MessageRow }[]
  total: number
  wanted: MessageQuery['wanted']
  /** The likeliest correction that has matches. */
  correction?: Correction
}

/** Even with every bonus, these leave a match below the worst of the reading before. */
const WORDS_SHARE = 0.5
const TYPO_SHARE = 0.25

export function hasMessages(source: Source): boolean {
  return source instanceof TableSource && Boolean(source.layout.hasMessages)
}

export function askTables<Value>(
  run: Run,
  ask: (table: MessageTable, call: Call, source: Source) => Promise<Value>,
  sources?: Source[],
): Promise<Map<Source, Value | undefined>> {
  return run.ask(
    async (source, call) =>
      source instanceof TableSource ? source.withMessages(table => ask(table, call, source)) : undefined,
    sources,
  )
}

export async function findMatches(
  run: Run,
  text: string,
  mode: MatchMode,
  filters: Pick<MessageQuery, 'per' | 'sessionId' | 'role'>,
): Promise<Matches> {
  run.stopAt(0.4)
  // Recency goes by the data and not by the clock, so the order stands still between pages.
  const times = await askTables(run, (table, call) => table.newest(call))
  run.stopAt(0.9)
  const newest = Math.max(0, ...[...times.values()].map(time => time ?? 0))
  const find = async (
    wanted: MessageQuery['wanted'],
    count = run.query.count,
  ): Promise<Matches & { readings: number[] }> => {
    const found = await askTables(run, (table, call) =>
      table.find({ ...run.query, ...filters, wanted, newest, count }, call),
    )
    const lists = [...found].map(([source, rows = []]) => ({ source, rows }))
    return {
      // The sort is stable, so the sources' own order settles what is left.
      rows: lists
        .flatMap(({ source, rows }) => rows.map(row => ({ source, row })))
        .sort((a, b) => ORDERS[filters.per](a.row, b.row)),
      total: lists.reduce((sum, { rows }) => sum + (rows[0]?.total ?? 0), 0),
      readings: lists.flatMap(({ rows }) => rows[0]?.readings ?? []),
      wanted,
    }
  }

  if (mode === 'ranked') return find({ ranked: text })
  const words = mode === 'smart' ? queryWords(text) : []
  const readings: Reading[] = [{ match: { by: 'literal', text }, share: 1 }]
  if (words.length > 0) {
    const match = byWords(words)
    readings.push({ match, share: match.by === 'literal' ? 1 : WORDS_SHARE })
  }
  const plain = await find(readings)
  if (!words.some(word => word.correctable) || run.failed.length > 0 || plain.rows.some(({ row }) => row.exact))
    return plain
  if (plain.total > 0 && (await find([{ match: { by: 'words', words: atWordStarts(words) }, share: 1 }], 1)).total > 0)
    return plain

  const { corrections } = await correct(run, words)
  if (corrections.length === 0 || run.failed.length > 0) return plain
  const all = await find([
    ...readings,
    ...corrections.map((correction, place): Reading => ({
      match: { by: 'words', words: correctedWords(words, correction, place === 0) },
      share: TYPO_SHARE * correction.odds ** 0.25,
    })),
  ])
  if (run.failed.length > 0) return plain
  return { ...all, correction: corrections.find((_, place) => all.readings.includes(readings.length + place)) }
}

/** As each table has ordered its own. */
const ORDERS: Record<MessageQuery['per'], (a: MessageRow, b: MessageRow) => number> = {
  message: (a, b) =>
    Number(b.exact) - Number(a.exact) ||
    b.score - a.score ||
    compareTimes(a.time, b.time) ||
    compareCodePoints(a.sort_id, b.sort_id) ||
    a.part - b.part,
  session: (a, b) =>
    b.matches - a.matches || compareTimes(a.last_activity, b.last_activity) || compareCodePoints(a.sort_id, b.sort_id),
}
