import { expect, test } from 'vitest'
import { Lexicon } from '../../text/lexicon.ts'
import { correctionsOf } from './corrections.ts'
import { queryWords } from './query-words.ts'

test('a long shot is not tried where its letters are inside thousands of other words', () => {
  const tried = others =>
    correctionsOf(queryWords('ongz'), [Lexicon.of([...Array(300).fill('ongs'), ...Array(20).fill('ong'), ...others])])
      .map(({ replacements }) => replacements[0])
      .sort()
  expect([100, 3000].map(times => tried(Array(times).fill('belonging')))).toEqual([['ong', 'ongs'], ['ongs']])
})
