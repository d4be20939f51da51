import { expect, test } from 'vitest'
import { symbolsOf } from './symbols.ts'

const isCandidate = (text, query) => symbolsOf(query).pairs.every(pair => symbolsOf(text).pairs.includes(pair))

test.each([
  ['h?', 'oh? yes', 'hot? ?h'],
  ['??', 'what?? no', 'what? no?'],
  ['->', 'a->b', 'a >- b'],
  ['...', 'wait...', 'one. two. three.'],
])('%s rules out a text that only has its characters', (query, withIt, without) => {
  expect([isCandidate(withIt, query), isCandidate(without, query)]).toEqual([true, false])
})
