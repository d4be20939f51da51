// How much of a row is read, so that no single row can stop the server.
import { closeJson } from '../text/close-json.ts'

/** In characters, for a column's value and for all the rows of one child table together. Stores send one more at most. */
export const LONGEST_VALUE = 5_000_000
/** Of a longer value, only so much is parsed and searched. */
export const START_OF_LONG_VALUE = 200_000

export function isTooLong(text: string | null | undefined): boolean {
  return (text?.length ?? 0) > LONGEST_VALUE
}

/** A value that is too long loses all but its start. */
export function withinLimit(text: string, format: 'text' | 'json'): string {
  if (!isTooLong(text)) return text
  // Without the word that the cut goes through, which could be a secret that its start does not give away.
  const start = text.slice(0, START_OF_LONG_VALUE)
  const cut = start.slice(0, Math.max(start.lastIndexOf(' '), start.lastIndexOf('\n'), start.length - 1000))
  return format === 'json' ? closeJson(cut.toWellFormed()) : cut.toWellFormed()
}
