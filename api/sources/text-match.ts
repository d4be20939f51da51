// `literal` matching for text that is in Node: skills, and the highlights of every result.
import type { Highlight } from '../contract.ts'
import { PASSAGE_MARGIN } from '../postgres/table-sql.ts'
import { lowerCase } from '../text/words.ts'

export function foldCase(text: string): string {
  return lowerCase(text).replaceAll('ς', 'σ')
}

/** Every occurrence of the query; those that touch are joined. */
export function findMatches(text: string, query: string): Highlight[] {
  const folded = foldCase(text)
  const needle = foldCase(query)
  const matches: Highlight[] = []
  for (let at = folded.indexOf(needle); at >= 0; at = folded.indexOf(needle, at + needle.length)) {
    const last = matches.at(-1)
    if (last?.[1] === at) last[1] += needle.length
    else matches.push([at, at + needle.length])
  }
  return matches
}

/** 0 if the title equals the query, 1 if a word of it starts with the query, 2 if it contains it. */
export function titleRank(title: string, query: string): number | undefined {
  const folded = foldCase(title)
  const needle = foldCase(query)
  if (folded === needle) return 0
  for (let at = folded.indexOf(needle); at >= 0; at = folded.indexOf(needle, at + 1)) {
    if (!/[\p{Alphabetic}\p{Nd}]$/u.test(folded.slice(0, at))) return 1
  }
  return folded.includes(needle) ? 2 : undefined
}

export function passageAround(text: string, at: number, length: number): string {
  return text.slice(Math.max(at - PASSAGE_MARGIN, 0), at + length + PASSAGE_MARGIN)
}
