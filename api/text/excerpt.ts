import type { Highlight } from '../contract/answers.ts'

export interface Cut {
  text: string
  highlights: Highlight[]
}

/** How much text is kept on each side of a match: more than an excerpt can show, so a cut here is never seen. */
export const PASSAGE_MARGIN = 220
const SNIPPET_LENGTH = 200
const ELLIPSIS = '...'
const MARK = '**'
/** How much text is given up so as not to cut a word. */
const WORD_SLACK = 16

const graphemes = new Intl.Segmenter()

export function passageAround(text: string, at: number, length: number): string {
  return text.slice(Math.max(at - PASSAGE_MARGIN, 0), at + length + PASSAGE_MARGIN)
}

/** The text around the first match, short enough that it fits a snippet once `toSnippet` has marked it. */
export function cutExcerpt(text: string, matches: Highlight[]): Cut {
  const first = Math.min(text.length - text.trimStart().length, matches[0]?.[0] ?? Infinity)
  const last = Math.max(text.trimEnd().length, first)
  const [matchStart, matchEnd] = matches[0] ?? [first, first]
  const windowOf = (size: number): Highlight => {
    const before = Math.max(Math.floor((size - (matchEnd - matchStart)) / 2), 0)
    const start = Math.max(Math.min(matchStart - before, last - size), first)
    return [start, Math.min(start + size, last)]
  }
  const cut = ([start, end]: Highlight): Cut => slice(text, matches, start, end, start > first, end < last)

  // Marks take room too, so the window shrinks until all of it fits.
  let size = SNIPPET_LENGTH
  for (let excess; (excess = snippetLength(cut(windowOf(size))) - SNIPPET_LENGTH) > 0;) size -= Math.ceil(excess / 4)

  let [start, end] = windowOf(size)
  if (start > first) start = nextBoundary(text, start, matchStart)
  if (end < last) end = previousBoundary(text, end, Math.min(matchEnd, end), start)
  return cut([start, end])
}

/** The start of a title, at most `length` units with its ellipsis. */
export function cutTitle(text: string, matches: Highlight[], length: number): Cut {
  if (text.length <= length) return { text, highlights: matches }
  return slice(text, matches, 0, characterStart(text, length - ELLIPSIS.length, 0), false, true)
}

export function toSnippet({ text, highlights }: Cut): string {
  let snippet = ''
  let done = 0
  for (const [start, end] of highlights) {
    snippet += text.slice(done, start) + MARK + text.slice(start, end) + MARK
    done = end
  }
  return snippet + text.slice(done)
}

function snippetLength({ text, highlights }: Cut): number {
  return text.length + highlights.length * 2 * MARK.length
}

function slice(text: string, matches: Highlight[], start: number, end: number, lead: boolean, trail: boolean): Cut {
  const shift = (lead ? ELLIPSIS.length : 0) - start
  return {
    text: (lead ? ELLIPSIS : '') + text.slice(start, end) + (trail ? ELLIPSIS : ''),
    highlights: matches
      .filter(([from, to]) => from < end && to > start)
      .map(([from, to]) => [Math.max(from, start) + shift, Math.min(to, end) + shift]),
  }
}

/** The start of a word soon after `at`, else of a character; never past `limit`. */
function nextBoundary(text: string, at: number, limit: number): number {
  const word = /\s(?=[\p{L}\p{N}\p{P}])/u.exec(text.slice(at - 1, Math.min(at + WORD_SLACK, limit) + 1))
  if (word) return at + word.index
  const character = characterAt(text, at)
  return character[0] === at ? at : Math.min(character[1], limit)
}

/** The end of a word shortly before `at` and not before `limit`, else of a character after `floor`. */
function previousBoundary(text: string, at: number, limit: number, floor: number): number {
  const from = Math.max(at - WORD_SLACK, limit)
  const word = text.slice(from, at + 1).search(/\s+\S*$/)
  return characterStart(text, word >= 0 ? from + word : at, floor)
}

/** `at`, moved back to the start of its character. One that reaches back to `floor` is cut between code points. */
function characterStart(text: string, at: number, floor: number): number {
  const [start] = characterAt(text, at)
  if (start > floor) return start
  return text.slice(floor, at).isWellFormed() ? at : at - 1
}

/** What a reader takes for one character: a letter with its accents, a flag, a joined emoji. */
function characterAt(text: string, at: number): Highlight {
  // Segmenting is slow, and two printable ASCII characters never join.
  if (/^[ -~]{2}$/.test(text.slice(at - 1, at + 1))) return [at, at + 1]
  const found = graphemes.segment(text).containing(at)
  return found ? [found.index, found.index + found.segment.length] : [at, at]
}
