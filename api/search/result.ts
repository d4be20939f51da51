// A row as the answer shows it.
import type { SearchResult } from '../contract/answers.ts'
import { fillLink } from '../core/link.ts'
import type { Row } from '../core/row.ts'
import { yieldIfDue } from '../core/slices.ts'
import type { Table } from '../core/source.ts'
import { cutExcerpt, cutTitle, toSnippet } from '../text/excerpt.ts'
import type { Coverage } from '../text/fields.ts'
import { choosePassage, highlightsIn } from '../text/highlights.ts'
import { forDisplay } from '../text/json.ts'
import type { ReadHit } from './hits.ts'
import type { Run } from './run.ts'

/** In UTF-16 units. */
const TITLE_LENGTH = 500
const PROSE_TITLE_LENGTH = 100
const SUBTITLE_PART_LENGTH = 100
/** Of a title, so much more is searched than can be shown that no highlight is cut short. */
const TITLE_MARGIN = 2000

export async function toResults(run: Run, hits: ReadHit[]): Promise<SearchResult[]> {
  const results: SearchResult[] = []
  for (const hit of hits) {
    results.push(toResult(hit, (await run.linkOf(hit.source))(hit.table)))
    await yieldIfDue()
  }
  return results
}

function toResult(
  { row, step, rule, source, table, passage: nearest }: ReadHit,
  link: string | undefined,
): SearchResult {
  const { category } = source
  const { id, owner: butler = source.butler } = row
  const match = step.matchIn(row, table, rule)
  const wholeTitle = forDisplay((row.name ?? (row.title || id)).slice(0, titleLengthOf(table) + TITLE_MARGIN))
  const title = cutTitle(wholeTitle, highlightsIn(wholeTitle, match), titleLengthOf(table))
  const passage = forDisplay(nearest ?? choosePassage(passageTexts(row, table, step.coverage), row.title, match) ?? '')
  const excerpt = cutExcerpt(passage, highlightsIn(passage, match))
  return {
    id,
    title: title.text,
    subtitle: subtitleOf(row) ?? `${butler} / ${category}`,
    butler,
    category,
    source: table.name,
    url: fillLink(link, { id, ...row.linkValues, butler }),
    snippet: toSnippet(excerpt),
    excerpt: excerpt.text,
    highlights: { title: title.highlights, excerpt: excerpt.highlights },
    ...timeAndDate(row, table),
    ...(row.isInactive && { inactive: true }),
    matchedBy: step.matchedBy === 'words' ? match.by : step.matchedBy,
  }
}

function subtitleOf({ subtitle }: Row): string | undefined {
  const shown = (text: string): string =>
    cutTitle(forDisplay(text.slice(0, TITLE_MARGIN)).trim(), [], SUBTITLE_PART_LENGTH).text
  return subtitle
    ?.map(({ text }) => shown(text))
    .filter(Boolean)
    .join(' · ')
}

/** The texts that an excerpt may come from, in order of preference. A name is on show anyway, and so comes last. */
function passageTexts({ id, title, fields: all }: Row, table: Table, coverage: Coverage = 'full'): string[] {
  const fields = all.filter(({ role }) => coverage === 'full' || (coverage === 'content' && role === 'body'))
  const texts = [...fields.filter(field => !field.isAside), ...fields.filter(field => field.isAside)].map(
    ({ text }) => text,
  )
  const unseen = [
    ...fields.flatMap(({ printed, stored }) => [printed, stored?.text, stored?.printed]),
    table.isFoundById ? id : undefined,
  ]
  const shown = table.proseTitle === undefined ? [...texts, title] : [title, ...texts]
  return [...shown, ...unseen.filter(text => text !== undefined)]
}

export function titleLengthOf(table: Table): number {
  return table.proseTitle === undefined ? TITLE_LENGTH : PROSE_TITLE_LENGTH
}

/** Null for PostgreSQL's infinity too. The half microsecond makes up for the float. */
export function milliseconds(seconds: number | null): number | null {
  return seconds === null || !Number.isFinite(seconds) ? null : Math.floor(seconds * 1000 + 0.0005)
}

export function timeAndDate(row: Row, table: Table): Pick<SearchResult, 'time' | 'date'> {
  const time = isoTime(row.time)
  return time && table.hasDates ? { time, date: time.split('T')[0] } : { time }
}

export function isoTime(seconds: number | null): string | null {
  return new Date(milliseconds(seconds) ?? Number.NaN).toJSON()
}
