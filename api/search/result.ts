import type { Highlight, SearchResult } from '../contract.ts'
import { findMatches } from '../text/literal.ts'
import { fold } from '../text/fold.ts'
import { FoldedText } from '../text/words.ts'
import { cutExcerpt, cutTitle, toSnippet } from '../text/excerpt.ts'
import type { FoundHit } from './order.ts'

export function toResult(hit: FoundHit): SearchResult {
  const { category, matchedBy, owner: butler = hit.butler } = hit
  const title = cutTitle(hit.title, matchesIn(hit.title, hit), hit.titleLength)
  const excerpt = cutExcerpt(hit.passage, matchesIn(hit.passage, hit))
  return {
    id: hit.id,
    title: title.text,
    subtitle: `${butler} / ${category}`,
    butler,
    category,
    url: hit.url,
    snippet: toSnippet(excerpt),
    excerpt: excerpt.text,
    highlights: { title: title.highlights, excerpt: excerpt.highlights },
    time: isoTime(hit.time),
    matchedBy,
  }
}

/** Null for PostgreSQL's infinity too. The half microsecond makes up for the float. */
export function milliseconds(seconds: number | null): number | null {
  return seconds === null || !Number.isFinite(seconds) ? null : Math.floor(seconds * 1000 + 0.0005)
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
