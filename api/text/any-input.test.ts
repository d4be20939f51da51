// Whatever the text and the query, everything here ends, and gives places that are in the text.
import { runInNewContext } from 'node:vm'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { cutExcerpt, cutTitle } from './excerpt.ts'
import { fold } from './fold.ts'
import { Lexicon } from './lexicon.ts'
import { findMatches, foldCase } from './literal.ts'
import { titleRank } from './match.ts'
import { tokensOf } from './tokens.ts'
import { Vocabulary } from './vocabulary.ts'
import { FoldedText } from './words.ts'

// Those that fold to nothing, to more or to a space; marks of several classes; halves of a surrogate pair.
const PIECES = [...'aB1 .-\n\u00A0ـ\u200B\u00AD\u0301\u0323\u0F71\u0F72ßİΣςéüﬃ¨ﷺﾞカ한\u1161😀', '\uD83D', '\uDE00']
const text = maxLength => fc.array(fc.constantFrom(...PIECES), { maxLength }).map(pieces => pieces.join(''))
const PLACES = ['anywhere', 'start', 'whole', 'phrase']

/** Stops a loop that would never end, which a test's own time-out cannot. */
const ending = work => runInNewContext('work()', { work }, { timeout: 30_000 })

function everything(content, query) {
  const folded = new FoldedText(content)
  const found = [findMatches(content, query), folded.findAll(PLACES.map(place => ({ text: fold(query), place })))]
  titleRank(content, query)
  new Vocabulary([Lexicon.of(new Map(tokensOf(content).map(token => [token, 1])))]).countInside(fold(query))
  return found.flatMap(highlights => [
    { text: content, highlights },
    cutExcerpt(content, highlights),
    cutTitle(content, highlights, 100),
  ])
}

const isSound = ({ text, highlights }) =>
  highlights.every(
    ([start, end], index) => (highlights[index - 1]?.[1] ?? 0) <= start && start < end && end <= text.length,
  )

test('highlights are in order and inside their text', () => {
  const property = fc.property(text(300), text(3), (content, query) => everything(content, query).every(isSound))
  expect(ending(() => fc.check(property, { seed: 11, numRuns: 1500 })).counterexample).toBeNull()
})

test('folding the case moves no character', () => {
  const property = fc.property(
    fc.string({ unit: 'binary' }),
    text(20),
    (a, b) => foldCase(a + b).length === (a + b).length,
  )
  expect(fc.check(property, { seed: 11, numRuns: 1000 }).counterexample).toBeNull()
})

test('a word that folds to nothing is nowhere', () => {
  const words = [{ text: fold('ـــ'), place: 'whole' }]
  expect(ending(() => new FoldedText('الفصل الأول ـــ المقدمة').findAll(words))).toEqual([])
})

// At this length, work that grows with the square of the input takes many minutes.
describe('a text of 600,000 characters', () => {
  const drawn = fc.sample(fc.tuple(text(4).filter(Boolean), text(2)), { seed: 11, numRuns: 4 })
  const known = [
    ['grüße aus köln ', 'koln'],
    ['\u0301\u0323', 'a'],
    ['\u0F72\u200B\u0F71', '\u0F71'],
    ['ba', 'a'],
    ['🇵🇹', '🇹'],
  ]
  test.each([...known, ...drawn])('made of %j, searched for %j', (unit, query) => {
    const content = unit.repeat(600_000 / unit.length)
    expect(ending(() => everything(content, query)).every(isSound)).toBe(true)
  })
})
