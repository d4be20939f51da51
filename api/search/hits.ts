// From the candidates of many tables to the best rows of all, reading as few rows as will do.
import type { Call } from '../core/call.ts'
import { compareCodePoints, compareTimes, type Position } from '../core/order.ts'
import { passageText } from '../core/passages.ts'
import { filterer } from '../core/query.ts'
import type { Row } from '../core/row.ts'
import type { Candidate, Cursor, Source, Table } from '../core/source.ts'
import type { Need, Run } from './run.ts'
import type { Step } from './steps.ts'

/** A place in the order of several tables' rows. */
export interface Place extends Position {
  source: Source
  table: Table
}

export interface Hit extends Candidate, Place {
  step: Step
  /** Once it has been read, and has been seen to match. */
  row?: Row
  /** The text that has its `digest`. */
  passage?: string
}

export interface Wanted {
  sources: Source[]
  count: number
  need: Need
  compare(a: Place, b: Place): number
  /** Whether a row is wanted at all, whatever its rank. */
  isNew?(hit: Hit): boolean
  /** Whether it is wanted at the rank that it is known to have. */
  isInRange?(hit: Hit): boolean
  withRecord?: boolean
}

interface Stream {
  source: Source
  table: Table
  cursor: Cursor
  /** No candidate that is still to come is before this. Undefined if none is. */
  rest?: Place
}

/** The most candidates that are checked in one round. */
const MOST_CHECKED = 5000
/** Beyond this, the caller may well be allowed to see few rows. */
const MOST_CHECKED_PER_HIT = 8

/** By rank, then newest first, then by butler and id. */
export function compareInCategory(a: Place, b: Place): number {
  return (
    a.rank - b.rank ||
    compareTimes(a.time, b.time) ||
    compareCodePoints(a.source.butler, b.source.butler) ||
    compareCodePoints(a.sortId, b.sortId) ||
    compareCodePoints(a.table.name, b.table.name)
  )
}

/** The best hits of one step, in order. They are certain to match, but only some have been read. */
export async function bestHits(run: Run, step: Step, wanted: Wanted): Promise<Hit[]> {
  const { count, need, compare, isNew = () => true, isInRange = () => true } = wanted
  let streams: Stream[] = []
  let hits: Hit[] = []
  /** How many of the best candidates a round looks at. It grows when many turn out not to match. */
  let window = count
  let [checked, passed] = [0, 0]

  const advance = async (stream: Stream, call: Call, asked = window): Promise<Stream> => {
    const { source, table, cursor } = stream
    const { candidates, rest } = await cursor.next(asked, call)
    // The spread comes last: V8 gives each object that starts with one, and adds to it, a slow shape of its own.
    const found = candidates.map((own): Hit => ({ source, table, step, row: undefined, passage: undefined, ...own }))
    if (run.checksEveryRow) for (const hit of found) hit.isCertain = false
    call.signal.throwIfAborted()
    hits = hits.concat(found.filter(isNew))
    stream.rest = rest && { source, table, ...rest }
    return stream
  }
  const leaveOut = (source: Source): void => {
    streams = streams.filter(stream => stream.source !== source)
    hits = hits.filter(hit => hit.source !== source)
  }

  // Where sources share a page, it is seldom that one fills more than twice its share.
  const atFirst = Math.min(count, Math.ceil((2 * count) / wanted.sources.length) + 1)
  streams = await run.eachTable(wanted.sources, need, (table, call, source) =>
    advance({ source, table, cursor: step.candidates(table, run.filtersFor(source, table)) }, call, atFirst),
  )
  hits = hits.filter(hit => streams.some(({ table }) => table === hit.table))

  for (;;) {
    hits = hits.filter(hit => !hit.isCertain || isInRange(hit)).sort(compare)
    const mayHaveBetter = (place: number): Stream[] => {
      const last = hits[place - 1]
      return streams.filter(({ rest }) => rest && (!last || compare(rest, last) < 0))
    }
    const best = hits.slice(0, count)
    if (best.every(hit => hit.isCertain) && mayHaveBetter(count).length === 0) return best

    const behind = mayHaveBetter(window)
    if (behind.length > 0) {
      await Promise.all(
        behind.map(async stream => {
          if (!(await run.attempt(stream.source, need, call => advance(stream, call)))) leaveOut(stream.source)
        }),
      )
      continue
    }

    const unchecked = hits.slice(0, window).filter(hit => !hit.isCertain)
    const { lost, failed } = await readRows(run, unchecked, need, wanted.withRecord)
    hits = hits.filter(hit => !lost.has(hit))
    failed.forEach(leaveOut)
    checked += unchecked.length
    passed += unchecked.length - lost.size
    if (lost.size === 0) continue
    // Half as many again as the share that has passed so far would call for.
    window = Math.min(Math.ceil((1.5 * count * (checked + 1)) / (passed + 1)), count + MOST_CHECKED)
    if (window > MOST_CHECKED_PER_HIT * count && (await narrowToVisible(run, streams, window, need)))
      return bestHits(run, step, wanted)
  }
}

/** Whether a table has found out which rows the caller may see, so that it is quicker to start again. */
async function narrowToVisible(run: Run, streams: Stream[], count: number, need: Need): Promise<boolean> {
  const narrowed = await Promise.all(
    streams.map(({ source, cursor, rest }) =>
      rest && cursor.narrow ? run.attempt(source, need, async call => cursor.narrow?.(count, call)) : false,
    ),
  )
  return narrowed.some(Boolean)
}

/** Reads the rows of a page that have not been read yet, and gives the hits that are still results. */
export async function readPage(
  run: Run,
  page: Hit[],
  { need = 'required', withRecord }: Partial<Pick<Wanted, 'need' | 'withRecord'>> = {},
): Promise<(Hit & { row: Row })[]> {
  const unread = page.filter(hit => !hit.row)
  const offered = unread.map(({ rank, time }) => ({ rank, time }))
  const { lost } = await readRows(run, unread, need, withRecord)
  const hasMoved = unread.some(({ rank, time }, place) => rank !== offered[place]?.rank || time !== offered[place].time)
  if (lost.size > 0 || hasMoved) run.noteChange()
  return page.filter((hit): hit is Hit & { row: Row } => hit.row !== undefined)
}

/** Gives each hit its row as the caller sees it now, and its true rank. The `lost` ones are no results after all. */
async function readRows(
  run: Run,
  hits: Hit[],
  need: Need,
  withRecord?: boolean,
): Promise<{ lost: Set<Hit>; failed: Source[] }> {
  const byTable = new Map<Table, Hit[]>()
  for (const hit of hits) (byTable.get(hit.table) ?? byTable.set(hit.table, []).get(hit.table))?.push(hit)
  const failed: Source[] = []

  await Promise.all(
    [...byTable].map(async ([table, own]) => {
      const { source } = own[0] as Hit
      const rows = await run.attempt(source, need, call =>
        table.read(
          own.map(({ id }) => id),
          { withRecord },
          call,
        ),
      )
      if (!rows) return void failed.push(source)

      const byId = new Map(rows.filter(filterer(run.filtersFor(source, table))).map(row => [row.id, row]))
      for (const hit of own) {
        const row = byId.get(hit.id)
        const rank = row && hit.step.rankOf(row.document, table, hit.rank)
        const passage = row && hit.digest && passageText(row, table, hit.digest)
        if (!row || rank === undefined || (hit.digest && !passage)) continue
        Object.assign(hit, { row, rank, passage, time: row.time, isCertain: true })
      }
    }),
  )
  return { lost: new Set(hits.filter(hit => !hit.row)), failed }
}
