import type { Highlight, PreviewResponse } from '../contract/answers.ts'
import { previewRequest } from '../contract/requests.ts'
import { Refusal } from '../core/errors.ts'
import { filterer } from '../core/query.ts'
import type { Row } from '../core/row.ts'
import type { Source, Table } from '../core/source.ts'
import { cutTitle } from '../text/excerpt.ts'
import { forDisplay } from '../text/json.ts'
import { firstHighlight, highlightsIn, inLanguage, type Match } from '../text/match.ts'
import { allWords, type ParsedQuery } from '../text/query.ts'
import { parse } from './parse.ts'
import { timeAndDate, titleLengthOf } from './result.ts'
import type { Scope } from './scope.ts'

const TEXT_LENGTH = 4000
const FIELD_LENGTH = 1000
/** How much comes before a match that lies beyond the first stretch. */
const LEAD = 300

interface Part {
  name: string
  text: string
  /** It is shown at length only if no other part can be. */
  isMinor?: boolean
}

/** One result at more length. It reads only what search reads, through the same filters. */
export async function preview(scope: Scope, parameters: unknown): Promise<PreviewResponse> {
  const { category, butler, source: name, id, q } = parse(previewRequest, parameters)
  const where = (source: Source): boolean =>
    source.category === category && (source.shared ? scope.allowsButler(butler) : source.butler === butler)
  // Only the row itself is read, so an index need not be up to date.
  const run = scope.start({ where, lag: Infinity })
  const query = await scope.context.parser.parse(q.trim())

  const found = await run.complete(() =>
    run.eachTable(run.sources, 'required', async (table, call, source) => {
      const rows = name && name !== table.name ? [] : await table.read([id], { mayBeMalformed: true }, call)
      const row = rows.filter(filterer({ owners: source.shared ? [butler] : undefined })).find(row => row.id === id)
      return row && toPreview(row, table, query)
    }),
  )
  const first = found.find(Boolean)
  if (first) return first
  const [failed] = run.wholeness().degraded
  throw failed
    ? new Refusal('UNAVAILABLE', `No answer from ${butler} / ${category}: ${failed.reason}`)
    : new Refusal('NOT_FOUND', 'There is no such result')
}

function toPreview(row: Row, table: Table, query: ParsedQuery): PreviewResponse {
  const matches: Match[] = query.text
    ? [{ by: 'literal', text: query.text }, inLanguage(allWords(query), table.language)]
    : []
  const matchesIn = (text: string): Highlight[] =>
    matches.map(match => highlightsIn(text, match)).find(found => found.length > 0) ?? []

  const wholeTitle = forDisplay((row.name ?? (row.title || row.id)).slice(0, TEXT_LENGTH))
  const title = cutTitle(wholeTitle, matchesIn(wholeTitle), titleLengthOf(table))
  const prose =
    table.proseTitle !== undefined && row.title.trim() !== title.text.trim()
      ? [{ name: table.proseTitle, text: row.title }]
      : []
  const ofSubtitle = (row.subtitle ?? [])
    .map(({ name, text }) => ({ name, text: stretchOf(text, []) }))
    .filter(({ text }) => text)
  const isInSubtitle = ({ name }: Part): boolean => ofSubtitle.some(part => part.name === name)
  const parts = [...prose, ...partsOf(row)]
    .map(part => ({ ...part, text: stretchOf(part.text, matches) }))
    .filter(({ text }) => text)

  // The longest part that shows why the row matched, else the longest of its body.
  const longestFirst = parts
    .filter(part => !isInSubtitle(part) || part.text.length > FIELD_LENGTH)
    .sort((a, b) => b.text.length - a.text.length)
  const matching = longestFirst.filter(({ text }) => matchesIn(text).length > 0)
  const main = [...matching, ...longestFirst].find((part: Part) => !part.isMinor) ?? matching[0]
  const shown = cutTitle(main?.text ?? '', matchesIn(main?.text ?? ''), TEXT_LENGTH)
  return {
    title: title.text,
    text: shown.text,
    highlights: { title: title.highlights, text: shown.highlights },
    ...timeAndDate(row, table),
    fields: [...ofSubtitle, ...parts.filter(part => part !== main && !isInSubtitle(part))].map(({ name, text }) => ({
      name,
      value: cutTitle(text, [], FIELD_LENGTH).text,
    })),
  }
}

/** The texts of one name, as a child table's are, make one part. */
function partsOf({ name: called, title, fields }: Row): Part[] {
  const parts = new Map<string, Part>(called ? [['type', { name: 'type', text: title, isMinor: true }]] : [])
  for (const { name, role, isAside, text, lines } of fields.filter(field => field.text && field.text !== called)) {
    const earlier = parts.get(name)?.text
    const own = lines?.() ?? text
    parts.set(name, { name, text: earlier ? `${earlier}\n\n${own}` : own, isMinor: role === 'meta' || isAside })
  }
  return [...parts.values()]
}

/** The start of a text, or else the stretch with its first match; a little more than can be shown. */
function stretchOf(whole: string, matches: Match[]): string {
  const text = forDisplay(whole).trim()
  const [at = 0] =
    text.length > TEXT_LENGTH ? (matches.map(match => firstHighlight(text, match)).find(Boolean) ?? []) : []
  if (at <= TEXT_LENGTH - LEAD) return text.slice(0, TEXT_LENGTH + LEAD)
  return text.slice(at - LEAD, at + TEXT_LENGTH + LEAD).replace(/^(\S{0,20}\s|[\p{M}\p{Surrogate}]*)/u, '...')
}
