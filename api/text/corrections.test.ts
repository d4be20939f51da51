import { expect, test } from 'vitest'
import { dictionariesOf, IndexVocabulary } from '../index/vocabulary.ts'
import { viewOf } from '../testing/any-text.ts'
import { correctionsOf } from './corrections.ts'
import { queryWords } from './query-words.ts'

async function vocabularyOf(counts) {
  const view = await viewOf(Object.entries(counts).map(([word, times]) => `${word} `.repeat(times)))
  return new IndexVocabulary(await dictionariesOf(view))
}

test.each([
  [100, ['ong', 'ongs']],
  [3000, ['ongs']],
])('a long shot is not tried where its letters are inside thousands of other words: %i', async (belonging, tried) => {
  const corrections = correctionsOf(queryWords('ongz'), await vocabularyOf({ ongs: 300, ong: 20, belonging }))
  expect(corrections.map(({ replacements }) => replacements[0]).sort()).toEqual(tried)
})

test('beside a typo, a word that is spelt rightly stays as it is', async () => {
  const counts = { people: 900, chat: 40, that: 90_000, banjo: 2, banjos: 3 }
  const vocabulary = await vocabularyOf(counts)
  const tried = (q, neighbours) => correctionsOf(queryWords(q), vocabulary, neighbours).map(own => own.replacements)
  expect(tried('peaple chat')).toEqual([['people', undefined]])
  // Its own rows have its plural too.
  expect(tried('peaple banjo', new Set(['people', 'banjo', 'banjos']))[0]).toEqual(['people', undefined])
})
