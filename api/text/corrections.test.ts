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

test('beside a typo, a word that is spelt rightly stays as it is', () => {
  const counts = { people: 900, chat: 40, that: 90_000, banjo: 2, banjos: 3 }
  const vocabulary = new Vocabulary([Lexicon.of(new Map(Object.entries(counts)))])
  const tried = (q, neighbours) => correctionsOf(queryWords(q), vocabulary, neighbours).map(own => own.replacements)
  expect(tried('peaple chat')).toEqual([['people', undefined]])
  // Its own rows have its plural too.
  expect(tried('peaple banjo', new Set(['people', 'banjo', 'banjos']))[0]).toEqual(['people', undefined])
})
