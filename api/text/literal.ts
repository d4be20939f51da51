// Text as `literal` compares it.
import type { Highlight } from '../contract/answers.ts'
import { isAscii } from './fold.ts'

/**
 * Lower case letter by letter, so that offsets stay those of the original. The final sigma and the no-break spaces
 * differ only in typesetting, and become their plain kin.
 */
export function foldCase(text: string): string {
  if (isAscii(text)) return text.toLowerCase()
  return text
    .replaceAll('İ', 'i')
    .toLowerCase()
    .replaceAll('ς', 'σ')
    .replace(/[\u00A0\u2007\u202F]/g, ' ')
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

/** By the spec's rule, in which a word starts after anything but a letter or a digit. Both are in lower case. */
export function startsWordIn(text: string, part: string): boolean {
  for (const at of occurrences(text, part)) {
    if (!/[\p{Alphabetic}\p{Nd}]$/u.test(text.slice(Math.max(at - 2, 0), at))) return true
  }
  return false
}
