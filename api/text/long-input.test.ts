import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { ending, everything, isSound, text } from '../testing/any-text.ts'

// At this length, work that grows with the square of the input takes many minutes.
describe('a text of 600,000 characters', () => {
  const drawn = fc.sample(fc.tuple(text(4).filter(Boolean), text(2)), { seed: 11, numRuns: 4 })
  const known = [
    ['grüße aus köln ', 'koln'],
    ['\u0301\u0323', 'a'],
    ['\u0F72\u200B\u0F71', '\u0F71'],
    ['ba', 'a'],
    ['1-', '11111'],
    ['(1) ', '1111111'],
    ['漢字', '字'],
    ['🇵🇹', '🇹'],
  ]
  test.each([...known, ...drawn])('made of %j, searched for %j', (unit, query) => {
    const content = unit.repeat(600_000 / unit.length)
    expect(ending(() => everything(content, query)).every(isSound)).toBe(true)
  })
})
