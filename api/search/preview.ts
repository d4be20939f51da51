import * as v from 'valibot'
import type { Highlight, PreviewResponse } from '../contract.ts'
import { Refusal } from '../errors.ts'
import { type Part, PREVIEW_LEAD, PREVIEW_LENGTH, type PreviewRow } from '../postgres/row-preview.ts'
import { PROSE_TITLE_LENGTH, type Source, TITLE_LENGTH } from '../sources/source.ts'
import { findMatches } from '../text/literal.ts'
import { FoldedText } from '../text/words.ts'
import { cutTitle } from '../text/excerpt.ts'
import { MAX_QUERY_CHARACTERS, parameterObject, parse, text } from './parameters.ts'
import { timeAndDate } from './result.ts'
import type { Scope } from './scope.ts'
import { queryWords } from './smart/query-words.ts'

const FIELD_LENGTH = 1000

export const previewSchema = parameterObject({
  category: text('category', 200, "The result's category"),
  butler: text('butler', 200, "The result's butler"),
  source: v.optional(text('source', 200, "The result's source; without it, the first that has the id")),
  id: text('id', 4000, "The result's id"),
  q: v.optional(text('q', MAX_QUERY_CHARACTERS, 'What to highlight'), ''),
})

/** One result at more length. It reads only what search reads, through the same filters. */
export async function preview(scope: Scope, parameters: unknown): Promise<PreviewResponse> {
  const { category, butler, source: name, id, q } = parse(previewSchema, parameters)
  const query = q.trim()
  const needles = query ? [query, ...queryWords(query).flatMap(({ typed, text }) => [typed, text])] : []
  const where = (source: Source): boolean =>
    source.category === category && (source.shared ? scope.allowsButler(butler) : source.butler === butler)
  const run = scope.start({ where }, { count: 1 })
  const row = [
    ...(
      await run.ask((source, call) => source.preview({ id, butler, source: name || undefined, needles }, call))
    ).values(),
  ].find(Boolean)
  if (row) return toPreview(row, query)
  const [failed] = run.degraded
  throw failed
    ? new Refusal('UNAVAILABLE', `No answer from ${butler} / ${category}: ${failed.reason}`)
    : new Refusal('NOT_FOUND', 'There is no such result')
}

function toPreview(row: PreviewRow, query: string): PreviewResponse {
  const words = queryWords(query)
  const matchesIn = (text: string): Highlight[] => {
    const literal = query ? findMatches(text, query) : []
    return literal.length > 0 ? literal : new FoldedText(text).findAll(words)
  }
  const isProse = row.parts.some(({ role }) => role === 'title')
  const title = cutTitle(row.title ?? '', matchesIn(row.title ?? ''), isProse ? PROSE_TITLE_LENGTH : TITLE_LENGTH)
  const parts = row.parts
    .map(part => ({ name: part.name, role: part.role, text: readable(part, matchesIn) }))
    .filter(({ role, text }) => text && (role !== 'title' || text !== title.text.trim()))

  // The longest part that shows why the row matched, else the longest of its body.
  const longestFirst = parts.toSorted((a, b) => b.text.length - a.text.length)
  const matching = longestFirst.filter(({ text }) => matchesIn(text).length > 0)
  const main = [...matching, ...longestFirst].find(({ role }) => role !== 'meta') ?? matching[0]
  const shown = cutTitle(main?.text ?? '', matchesIn(main?.text ?? ''), PREVIEW_LENGTH)
  return {
    title: title.text,
    text: shown.text,
    highlights: { title: title.highlights, text: shown.highlights },
    ...timeAndDate(row),
    fields: parts
      .filter(part => part !== main)
      .map(({ name, text }) => ({ name, value: cutTitle(text, [], FIELD_LENGTH).text })),
  }
}

/** The database counts characters, and an emoji is two units here, so the match may still lie too far in. */
function readable({ text, before, after }: Part, matchesIn: (text: string) => Highlight[]): string {
  const [at = 0] = text.length > PREVIEW_LENGTH ? (matchesIn(text)[0] ?? []) : []
  const start = at > PREVIEW_LENGTH - PREVIEW_LEAD ? at - PREVIEW_LEAD : 0
  const head = before || start > 0 ? text.slice(start).replace(/^(\S{0,20}\s|[\p{M}\p{Surrogate}]*)/u, '...') : text
  return (after ? head.replace(/\p{Surrogate}?$/u, '...') : head).trim()
}
