import fc from 'fast-check'
import { expect, test } from 'vitest'
import { passagesOf } from './passages.ts'

const row = (title, ...texts) => ({ title, fields: texts.map(text => ({ name: 'body', role: 'body', text })) })
const inputs = (own, table = {}) => passagesOf(own, table).map(({ input }) => input)

test('a name heads each passage of its body, and running text stands by itself', () => {
  expect(inputs(row('Sofa', 'Green.', 'Soft.'))).toEqual(['Sofa\nGreen.\nSoft.'])
  expect(inputs(row('Sofa', ' '))).toEqual(['Sofa'])
  expect(inputs(row('', ''))).toEqual([])
  expect(inputs(row('Why?', 'Because.'), { proseTitle: 'prompt' })).toEqual(['Why?', 'Because.'])
  expect(inputs({ title: 'Sofa', fields: [{ role: 'meta', text: 'a tag' }] })).toEqual(['Sofa'])
})

test('long text is cut where sentences end, and more at its end changes only the last passage', () => {
  const text = Array.from({ length: 200 }, (_, n) => `This is sentence ${n}.`).join(' ')
  const before = inputs(row('Notes', text))
  expect(before).toHaveLength(5)
  for (const input of before) expect(input).toMatch(/^Notes\nThis is .*\d\.$/)
  expect(inputs(row('Notes', `${text} And one more.`)).slice(0, 4)).toEqual(before.slice(0, 4))
  expect(inputs(row('Notes', 'word '.repeat(1e6)))).toHaveLength(200)
})

test('no text is lost, no character is split, and no passage is empty or too long', () => {
  const piece = fc.constantFrom('word', ' ', '. ', '\n\n', '検索'.repeat(90), '👩‍👩‍👧'.repeat(40), 'x'.repeat(700))
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 40, size: 'max' }), pieces => {
      const texts = passagesOf(row('', pieces.join('')), {}).map(({ text }) => text)
      expect(texts.join('').replace(/\s/g, '')).toBe(pieces.join('').replace(/\s/g, ''))
      expect(texts.filter(text => !text || !text.isWellFormed() || Buffer.byteLength(text) > 1000)).toEqual([])
    }),
    { seed: 1, numRuns: 60 },
  )
})
