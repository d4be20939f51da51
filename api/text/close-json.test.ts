import fc from 'fast-check'
import { expect, test } from 'vitest'
import { closeJson } from './close-json.ts'

test.each([
  ['{"a": ["one", "tw', { a: ['one', 'tw'] }],
  ['{"a": "say \\"', { a: 'say "' }],
  ['{"a": "C:\\\\', { a: 'C:\\' }],
  ['{"a": "caf\\u00e', { a: 'caf' }],
  ['{"a": 1, ', { a: 1 }],
  ['{"a": 1, "b', { a: 1, b: null }],
  ['{"a": 1, "b": ', { a: 1, b: null }],
  ['[1, 25', [1, null]],
  ['[[{', [[{}]]],
  ['[fal', [false]],
  ['"only a str', 'only a str'],
])('%s', (cut, value) => {
  expect(JSON.parse(closeJson(cut))).toEqual(value)
})

test('JSON that is cut anywhere becomes valid, and whole JSON stays as it is', () => {
  const values = fc.array(fc.jsonValue({ stringUnit: fc.constantFrom(...'a"\\\n\x01 ,:]}😀'), maxDepth: 3 }))
  const holds = (value, indent) => {
    const whole = JSON.stringify(value, null, indent)
    for (let end = 1; end < whole.length; end++)
      expect(JSON.parse(closeJson(whole.slice(0, end)))).toBeInstanceOf(Array)
    expect(closeJson(whole)).toBe(whole)
  }
  fc.assert(fc.property(values, fc.constantFrom(0, 1), holds), { seed: 3, numRuns: 15 })
})

test.each(['', 'plain words', '[see below', '{"ops": [rhubarb'])('%j does not become JSON', text => {
  expect(() => JSON.parse(closeJson(text))).toThrow(SyntaxError)
})

test('a string of millions of escapes is closed', () => {
  expect(JSON.parse(closeJson(`["${'\\n'.repeat(2_500_000)}\\`))[0]).toHaveLength(2_500_000)
})
