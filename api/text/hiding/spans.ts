import { HIDDEN } from '../secrets.ts'

/** A stretch of a text that is to go, and what takes its place if that is not `HIDDEN`. */
export interface Span {
  start: number
  end: number
  replacement?: string
}

/** Where spans overlap, the one that starts first stands for them all. */
export function replaceSpans(text: string, spans: Span[]): string {
  if (spans.length === 0) return text
  let result = ''
  let done = 0
  for (const { start, end, replacement = HIDDEN } of spans.toSorted((a, b) => a.start - b.start || b.end - a.end)) {
    if (start >= done) result += text.slice(done, start) + replacement
    done = Math.max(done, end)
  }
  return result + text.slice(done)
}
