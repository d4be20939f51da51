import type { Highlight, PreviewResponse } from '../contract/answers.ts'
import { previewRequest } from '../contract/requests.ts'
import type { Row } from '../core/row.ts'
import type { Table } from '../core/source.ts'
import { cutTitle } from '../text/excerpt.ts'
import { firstHighlight, highlightsIn } from '../text/highlights.ts'
import { forDisplay } from '../text/json.ts'
import { inLanguage, type Match } from '../text/match.ts'
import { allWords, type ParsedQuery } from '../text/query.ts'
import { parse } from './parse.ts'
import { findRow } from './reading/find-row.ts'
import { type Part, partsOf } from './reading/parts.ts'
import { timeAndDate, titleLengthOf } from './result.ts'
import type { Scope } from './scope.ts'

const TEXT_LENGTH = 4000
const FIELD_LENGTH = 1000
/** How much comes before a match that lies beyond the first stretch. */
const LEAD = 300

/** One result at more length. */
export async function preview(scope: Scope, parameters: unknown): Promise<PreviewResponse> {
  const { q, ...address } = parse(previewRequest, parameters)
  const query = await scope.context.parser.parse(q.trim())
  const { row, table } = await findRow(scope, address)
  return toPreview(row, table, query)
}

function toPreview(row: Row, table: Table, query: ParsedQuery): PreviewResponse {
  const matches: Match[] = query.text
    ? [
        { by: 'literal', text: query.text },
        ...[query, ...query.readings].map(own => inLanguage(allWords(own), table.language)),
      ]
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
  const isInSubtitle = ({ name }: Part): boolean => ofSubtitle.some(part => ` ${part.name} `.includes(` ${name} `))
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
    ...(main && { textName: main.name }),
    highlights: { title: title.highlights, text: shown.highlights },
    ...timeAndDate(row, table),
    fields: [...ofSubtitle, ...parts.filter(part => part !== main && !isInSubtitle(part))].map(({ name, text }) => ({
      name,
      value: cutTitle(text, [], FIELD_LENGTH).text,
    })),
  }
}

/** The start of a text, or else the stretch with its first match; a little more than can be shown. */
function stretchOf(whole: string, matches: Match[]): string {
  const text = forDisplay(whole).trim()
  const [at = 0] =
    text.length > TEXT_LENGTH ? (matches.map(match => firstHighlight(text, match)).find(Boolean) ?? []) : []
  if (at <= TEXT_LENGTH - LEAD) return text.slice(0, TEXT_LENGTH + LEAD)
  return text.slice(at - LEAD, at + TEXT_LENGTH + LEAD).replace(/^(\S{0,20}\s|[\p{M}\p{Surrogate}]*)/u, '...')
}
