import { expect, test } from 'vitest'
import { Lexicon } from './lexicon.ts'
import { correctionsOf } from './corrections.ts'
import { queryWords } from './query-words.ts'
import { Vocabulary } from './vocabulary.ts'

test('a long shot is not tried where its letters are inside thousands of other words', () => {
  const tried = belonging => {
    const lexicon = Lexicon.of(new Map(Object.entries({ ongs: 300, ong: 20, belonging })))
    return correctionsOf(queryWords('ongz'), new Vocabulary([lexicon]))
      .map(({ replacements }) => replacements[0])
      .sort()
  }
  expect([100, 3000].map(tried)).toEqual([['ong', 'ongs'], ['ongs']])
})
