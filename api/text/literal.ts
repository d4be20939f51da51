// `literal` matching for text that is in Node: skills, and the highlights of every result.
import type { Highlight } from '../contract.ts'

/** Characters that differ only in typesetting: the final sigma, and the no-break spaces. */
export const SAME_LITERALLY = [
  { plain: 'σ', others: ['ς'] },
  { plain: ' ', others: ['\u00A0', '\u2007', '\u202F'] },
]

const ENDS_IN_WORD = /[\p{Alphabetic}\p{Nd}]$/u

/** Lower case letter by letter, as PostgreSQL does it, so that offsets stay those of the original. */
export function foldCase(text: string): string {
  return withPlainTypesetting(text.replaceAll('İ', 'i').toLowerCase())
}

export function withPlainTypesetting(text: string): string {
  let result = text
  for (const { plain, others } of SAME_LITERALLY) {
    for (const other of others) result = result.replaceAll(other, plain)
  }
  return result
}

/** Every place where `part` starts in `text`. Empty text is nowhere. */
export function* occurrences(text: string, part: string): Generator<number> {
  if (part === '') return
  for (let at = text.indexOf(part); at >= 0; at = text.indexOf(part, at + 1)) yield at
}

/** Every occurrence of the query; those that touch are joined. */
export function findMatches(text: string, query: string): Highlight[] {
  const matches: Highlight[] = []
  for (const at of occurrences(foldCase(text), foldCase(query))) {
    const last = matches.at(-1)
    if (last?.[1] === at) last[1] += query.length
    else if (!last || last[1] < at) matches.push([at, at + query.length])
  }
  return matches
}

/** 0 if the title equals the query, 1 if a word of it starts with the query, 2 if it contains it. */
export function titleRank(title: string, query: string): number | undefined {
  const folded = foldCase(title)
  const needle = foldCase(query)
  if (folded === needle) return 0
  for (const at of occurrences(folded, needle)) {
    if (!ENDS_IN_WORD.test(folded.slice(Math.max(at - 2, 0), at))) return 1
  }
  return folded.includes(needle) ? 2 : undefined
}
