// Seeded texts made of what folding and highlighting find hard, and all that is done to a text.
import { runInNewContext } from 'node:vm'
import fc from 'fast-check'
import { cutExcerpt, cutTitle } from '../text/excerpt.ts'
import { fold } from '../text/fold.ts'
import { Lexicon } from '../text/lexicon.ts'
import { findMatches, foldCase } from '../text/literal.ts'
import { titleRank } from '../text/match.ts'
import { allWordsOf } from '../text/respellings.ts'
import { tokensOf } from '../text/tokens.ts'
import { Vocabulary } from '../text/vocabulary.ts'
import { FoldedText } from '../text/words.ts'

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
  titleRank(content, query)
  allWordsOf(foldCase(content))
  new Vocabulary([Lexicon.of(new Map(tokensOf(content).map(token => [token, 1])))]).countInside(fold(query))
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
