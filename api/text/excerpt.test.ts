import fc from 'fast-check'
import { expect, test } from 'vitest'
import { findMatches } from './literal.ts'
import { cutExcerpt, cutTitle, toSnippet } from './excerpt.ts'

const CHARACTERS = ['a', 'b', 'B', ' ', ' ', '\n', '*', 'é', 'o\u0301', '😀', '👩‍👩‍👧', '🇵🇹', '東', 'İ']
const text = maxLength =>
  fc.array(fc.constantFrom(...CHARACTERS), { maxLength, size: 'max' }).map(parts => parts.join(''))
const query = fc
  .oneof(text(3), text(200))
  .map(value => value.trim())
  .filter(Boolean)
const characters = value => [...new Intl.Segmenter().segment(value)].map(({ segment }) => segment)
const isWhole = value => characters(value).every(character => character === '.' || CHARACTERS.includes(character))

test('a snippet fits, shows the first match and splits no character', () => {
  fc.assert(
    fc.property(text(200), query, text(200), (before, q, after) => {
      const whole = before + q + after
      const cut = cutExcerpt(whole, findMatches(whole, q))
      expect(toSnippet(cut).length).toBeLessThanOrEqual(200)
      expect(whole).toContain(cut.text.replaceAll('...', ''))
      expect(isWhole(cut.text)).toBe(true)
      const [start, end] = findMatches(whole, q)[0]
      const shown = cut.text.slice(...cut.highlights[0])
      expect(shown).not.toBe('')
      expect(whole.slice(start, end).startsWith(shown)).toBe(true)
      if (q.length > 20 && end - start < 150) expect(shown).toBe(whole.slice(start, end))
    }),
    { seed: 1, numRuns: 600 },
  )
})

test('a cut title fits and splits no character', () => {
  fc.assert(
    fc.property(text(150), query, (title, q) => {
      const cut = cutTitle(title, findMatches(title, q), 100)
      expect(cut.text.length).toBeLessThanOrEqual(100)
      expect(isWhole(cut.text)).toBe(true)
      expect(cut.highlights.every(([start, end]) => start < end && end <= cut.text.replace('...', '').length)).toBe(
        true,
      )
    }),
    { seed: 1, numRuns: 300 },
  )
})

test('text that fits is not cut', () => {
  const whole = `${'x'.repeat(195)}a`
  expect(toSnippet(cutExcerpt(whole, findMatches(whole, 'a')))).toBe(`${'x'.repeat(195)}**a**`)
})

test('one character longer than a snippet is cut between code points', () => {
  const whole = `😀${'\u{E0100}'.repeat(300)}`
  const { text: shown } = cutExcerpt(whole, findMatches(whole, '😀'))
  expect(shown.isWellFormed() && shown.length > 100).toBe(true)
})
