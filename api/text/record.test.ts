import fc from 'fast-check'
import { expect, test } from 'vitest'
import { stringifyExact } from './exact-number.ts'
import { fitRecord, parseRecord, RECORD_LIMITS } from './record.ts'
import { SecretNames } from './secrets.ts'

const secrets = new SecretNames()

test('with no secret in it, a record is what JSON.parse gives', () => {
  fc.assert(
    fc.property(fc.jsonValue({ stringUnit: 'binary' }), fc.constantFrom(0, 2), (value, indent) => {
      const json = JSON.stringify(value, undefined, indent)
      expect(parseRecord(json, new SecretNames([]))).toEqual(JSON.parse(json))
    }),
    { seed: 11, numRuns: 500 },
  )
})

test('all that stands under a secret name is hidden, however the name is escaped', () => {
  const json = String.raw`{"a": [{"t\u006fken": {"b": ["}", "\\"]}, "c": "token"}], "d:": 1, "passwd": 7}`
  expect(parseRecord(json, secrets)).toEqual({ 'a': [{ token: '•••', c: 'token' }], 'd:': 1, 'passwd': '•••' })
})

test('numbers keep every digit', () => {
  const json =
    '{"id":9007199254740993,"low":-18446744073709551617,"huge":1e200000,"part":0.12345678901234567891,"n":12}'
  const record = parseRecord(json, secrets)
  expect(stringifyExact(record)).toBe(json)
  expect([String(record.id), Number(record.id), record.n]).toEqual(['9007199254740993', 2 ** 53, 12])
})

test('a record within the limit is left whole', () => {
  const record = { role: 'user', content: 'x'.repeat(150_000) }
  expect(fitRecord(record, 20)).toEqual({ value: record })
})

test('a long record loses from its longest parts, and says which', () => {
  const text = { type: 'text', text: 'word '.repeat(1000) }
  const { value, truncated } = fitRecord({ content: [{ image: 'A'.repeat(5e6) }, text], role: 'user' }, 1)
  expect(value).toEqual({ content: [{ image: expect.stringMatching(/^A{190000,}\.\.\.$/) }, text], role: 'user' })
  expect(truncated).toEqual([{ path: ['content', 0, 'image'], length: 5e6 }])
})

test.each([
  ['many items', JSON.stringify({ data: Array(200_000).fill(255) })],
  ['many long items', JSON.stringify(Array(2000).fill({ text: 'x'.repeat(900) }))],
  ['escapes', JSON.stringify('\u0001'.repeat(300_000))],
  ['a long name', JSON.stringify({ ['x'.repeat(300_000)]: 1 })],
  ['a long number', '9'.repeat(300_000)],
  ['deep nesting', '['.repeat(50_000) + ']'.repeat(50_000)],
])('%s cannot take a record past its share of an answer', (_, json) => {
  const { value, truncated } = fitRecord(parseRecord(json, secrets), 100)
  expect(stringifyExact(value).length).toBeLessThanOrEqual(RECORD_LIMITS.answer / 100)
  expect(truncated).not.toHaveLength(0)
})
