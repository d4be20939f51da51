// A long text, a stretch at a time. The stretches join up to the text exactly.

/** In characters of JSON, for one page that a model reads: about 3,000 tokens of English. */
export const PAGE_ROOM = 12_000
/** How much of a page is given up so as not to cut a word. */
const WORD_SLACK = 40

/** The text from `start` that takes at most `room` characters as JSON. It is empty only at the text's end. */
export function stretchFrom(text: string, start: number, room: number): string {
  let stretch = text.slice(start, start + Math.max(room, 2))
  // Escapes make a string longer as JSON, by up to six times.
  while (stretch.length > 2 && JSON.stringify(stretch).length > room)
    stretch = stretch.slice(0, Math.max(Math.floor(stretch.length * 0.95), 2))
  if (start + stretch.length >= text.length) return stretch

  const lastSpace = stretch.slice(-WORD_SLACK).search(/\s\S*$/)
  if (lastSpace >= 0 && stretch.length > WORD_SLACK)
    return stretch.slice(0, stretch.length - WORD_SLACK + lastSpace + 1)
  return stretch.replace(/[\uD800-\uDBFF]$/, '')
}
