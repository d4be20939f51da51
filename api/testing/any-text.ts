// Seeded texts made of what folding and highlighting find hard, and all that is done to a text.
import { runInNewContext } from 'node:vm'
import fc from 'fast-check'
import { cutExcerpt, cutTitle } from '../text/excerpt.ts'
import { fold } from '../text/fold.ts'
import { FoldedText } from '../text/folded-text.ts'
import { findMatches, foldCase, startsWordIn } from '../text/literal.ts'
import { furtherTermsOf, splitIntoTerms } from '../text/terms.ts'
import { IndexView } from '../index/view.ts'

// Those that fold to nothing, to more or to a space; marks of several classes; halves of a surrogate pair.
const PIECES = [
  ..."aB1 .-()+#'/@漢ก\n\u00A0ـ\u200B\u00AD\u0301\u0323\u0F71\u0F72ßİΣςéüﬃ¨ﷺﾞカ한\u1161😀",
  '\uD83D',
  '\uDE00',
]
export const text = maxLength => fc.array(fc.constantFrom(...PIECES), { maxLength }).map(pieces => pieces.join(''))
const PLACES = ['anywhere', 'start', 'whole', 'phrase']

/** Stops a loop that would never end, which a test's own time-out cannot. */
export const ending = work => runInNewContext('work()', { work }, { timeout: 30_000 })

export function everything(content, query) {
  const folded = new FoldedText(content)
  const found = [findMatches(content, query), folded.findAll(PLACES.map(place => ({ text: fold(query), place })))]
  startsWordIn(foldCase(content), foldCase(query))
  splitIntoTerms(foldCase(content), fold)
  furtherTermsOf(foldCase(content))
  return found.flatMap(highlights => [
    { text: content, highlights },
    cutExcerpt(content, highlights),
    cutTitle(content, highlights, 100),
  ])
}

export const isSound = ({ text, highlights }) =>
  highlights.every(
    ([start, end], index) => (highlights[index - 1]?.[1] ?? 0) <= start && start < end && end <= text.length,
  )

/** An index of one row for each of these bodies. */
export const viewOf = bodies =>
  IndexView.of(
    { language: 'english', sortIdOf: id => id },
    bodies.map((text, id) => ({ id: String(id), time: null, title: '', fields: [{ role: 'body', text }] })),
  )
