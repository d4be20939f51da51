// From each table's best docs to the best rows of all, and from those to the rows as the caller sees them now.
import { compareCodePoints, compareTimes } from '../core/order.ts'
import { filterer } from '../core/narrowing.ts'
import { passageText } from '../core/passages.ts'
import type { Row } from '../core/row.ts'
import { digestOf, searchedFieldsOf } from '../core/searched-fields.ts'
import type { Source, Table } from '../core/source.ts'
import type { Found, Wanted as WantedDocs } from '../index/best-docs.ts'
import { IndexView } from '../index/view.ts'
import type { Need, Run } from './run.ts'
import type { Step } from './steps.ts'

export interface Hit extends Found {
  source: Source
  table: Table
  view: IndexView
  step: Step
  /** Of the passage that it was found by, if by meaning. */
  digest?: string
}

export interface ReadHit extends Hit {
  row: Row
  /** The text that has its `digest`. */
  passage?: string
}

export interface Wanted extends Pick<WantedDocs, 'count' | 'from'> {
  sources: Source[]
  need: Need
  compare?(a: Hit, b: Hit): number
  accepts?(hit: Hit): boolean
}

/** By rank, then newest first, then by butler and id. */
function compareInCategory(a: Hit, b: Hit): number {
  return (
    a.rank - b.rank ||
    compareTimes(a.time, b.time) ||
    compareCodePoints(a.source.butler, b.source.butler) ||
    compareCodePoints(a.sortId, b.sortId) ||
    compareCodePoints(a.table.name, b.table.name)
  )
}

/** The best hits of one step, in order. It asks no store for their rows. */
export async function bestHits(run: Run, step: Step, wanted: Wanted): Promise<Hit[]> {
  const { sources, need, count, from, compare = compareInCategory, accepts } = wanted
  const lists = await run.eachIndex(sources, need, async (view, call, source) => {
    const { table } = view
    // The spread comes last: V8 gives each object that starts with one, and adds to it, a slow shape of its own.
    const hitOf = (found: Found): Hit => ({ source, table, view, step, ...found })
    const among = run.docsOf(source, view)
    const own = { among, count, from, accepts: accepts && ((found: Found) => accepts(hitOf(found))) }
    return (await step.best(view, own, call, source)).map(hitOf)
  })
  return lists.flat().sort(compare).slice(0, count)
}

/** Reads a page's rows as the caller, and gives the hits that are still results. */
export async function readPage(run: Run, page: Hit[], withRecord?: boolean): Promise<ReadHit[]> {
  const read = new Map<Hit, ReadHit | undefined>()
  await Promise.all(
    [...new Set(page.map(({ view }) => view))].map(async view => {
      const own = page.filter(hit => hit.view === view)
      const { source, table } = own[0] as Hit
      const ids = own.map(({ id }) => id)
      const rows = await run.attempt(source, 'required', call => table.read(ids, { withRecord }, call))
      // The page is then filled again, without this source.
      if (!rows) return run.noteChange()
      const passing = rows.filter(filterer(run.filtersFor(source, table)))
      for (const hit of own) {
        const confirmed = await confirm(
          hit,
          passing.filter(({ id }) => id === hit.id),
        )
        if (!confirmed) run.noteLost(view, hit.doc)
        else if (confirmed.row.time !== hit.time) run.noteChange()
        read.set(hit, confirmed)
      }
    }),
  )
  return page.flatMap(hit => read.get(hit) ?? [])
}

/** A row that is as it was indexed needs no second judgement. Any other is indexed by itself, and judged by that. */
async function confirm(hit: Hit, rows: Row[]): Promise<ReadHit | undefined> {
  const { view, table, doc, rule, digest } = hit
  for (const row of rows) {
    const isAsIndexed = digestOf(searchedFieldsOf(row)) === view.digestOf(doc)
    const passage = digest && passageText(row, table, digest)
    const meets = isAsIndexed || (await IndexView.of(table, [row])).meets(rule, 0)
    if (meets && (!digest || passage)) return { row, passage, ...hit }
  }
  return undefined
}
