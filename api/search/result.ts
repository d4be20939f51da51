import type { SearchResult } from '../contract.ts'
import { findMatches } from '../sources/text-match.ts'
import { cutExcerpt, cutTitle, toSnippet } from './excerpt.ts'
import type { ButlerHit } from './order.ts'

export function toResult(hit: ButlerHit, category: string, query: string): SearchResult {
  const title = cutTitle(hit.title, findMatches(hit.title, query), hit.titleLength)
  const excerpt = cutExcerpt(hit.passage, findMatches(hit.passage, query))
  return {
    id: hit.id,
    title: title.text,
    subtitle: `${hit.butler} / ${category}`,
    butler: hit.butler,
    category,
    url: hit.url,
    snippet: toSnippet(excerpt),
    excerpt: excerpt.text,
    highlights: { title: title.highlights, excerpt: excerpt.highlights },
    // toJSON gives null for PostgreSQL's infinity. The half microsecond makes up for the float.
    time: hit.time === null ? null : new Date(Math.floor(hit.time * 1000 + 0.0005)).toJSON(),
    matchedBy: 'literal',
  }
}
