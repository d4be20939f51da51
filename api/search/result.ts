import type { Highlight, SearchResult } from '../contract.ts'
import { forDisplay } from '../postgres/json-sql.ts'
import { findMatches } from '../text/literal.ts'
import { fold } from '../text/fold.ts'
import { FoldedText } from '../text/words.ts'
import { cutExcerpt, cutTitle, toSnippet } from '../text/excerpt.ts'
import type { FoundHit } from './order.ts'

const STRETCH = 20_000
const STRETCH_OVERLAP = 2000

export function toResult(hit: FoundHit): SearchResult {
  const { category, matchedBy, owner: butler = hit.butler } = hit
  const [wholeTitle, passage] = [forDisplay(hit.title), forDisplay(hit.passage)]
  const title = cutTitle(wholeTitle, matchesIn(wholeTitle, hit), hit.titleLength)
  const excerpt = cutExcerpt(passage, matchesIn(passage, hit))
  return {
    id: hit.id,
    title: title.text,
    subtitle: `${butler} / ${category}`,
    butler,
    category,
    source: hit.source,
    url: hit.url(),
    snippet: toSnippet(excerpt),
    excerpt: excerpt.text,
    highlights: { title: title.highlights, excerpt: excerpt.highlights },
    ...timeAndDate(hit),
    matchedBy,
  }
}

/** Null for PostgreSQL's infinity too. The half microsecond makes up for the float. */
export function milliseconds(seconds: number | null): number | null {
  return seconds === null || !Number.isFinite(seconds) ? null : Math.floor(seconds * 1000 + 0.0005)
}

export function timeAndDate(row: { time: number | null; isDate?: boolean }): Pick<SearchResult, 'time' | 'date'> {
  const time = isoTime(row.time)
  return time && row.isDate ? { time, date: time.split('T')[0] } : { time }
}

export function isoTime(seconds: number | null): string | null {
  return new Date(milliseconds(seconds) ?? Number.NaN).toJSON()
}

export function matchesIn(text: string, { match, words = [] }: Pick<FoundHit, 'match' | 'words'>): Highlight[] {
  if (match.by === 'literal') return findMatches(text, match.text)
  return new FoldedText(text).findAll(
    match.by === 'words' ? match.words : words.map(word => ({ text: fold(word), place: 'whole' })),
  )
}

/** A long text is read a stretch at a time, and no further than its first match. */
export function firstMatch(text: string, hit: Pick<FoundHit, 'match' | 'words'>): Highlight | undefined {
  for (let start = 0; start < text.length; start += STRETCH) {
    // A stretch reaches into its neighbours, so that no word or match is judged by its cut end.
    const from = Math.max(start - STRETCH_OVERLAP, 0)
    const found = matchesIn(text.slice(from, start + STRETCH + STRETCH_OVERLAP), hit).find(([at]) => from + at >= start)
    if (found && from + found[0] < start + STRETCH) return [from + found[0], from + found[1]]
  }
  return undefined
}
