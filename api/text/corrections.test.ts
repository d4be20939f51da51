import { expect, test } from 'vitest'
import { dictionariesOf, IndexVocabulary } from '../index/vocabulary.ts'
import { viewOf } from '../testing/any-text.ts'
import { correctionsOf } from './corrections.ts'
import { QueryParser } from './query.ts'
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

test('a real word or a name is not taken for something far from it', async () => {
  const vocabulary = await vocabularyOf({ later: 300, gloves: 4, times: 12, water: 5, trial: 2, receive: 1, walnut: 1 })
  const parser = new QueryParser(['english'])
  const meant = async q => correctionsOf((await parser.parse(q)).words, vocabulary)[0]?.replacements[0]
  for (const q of ['ladder', 'Globex', 'Thames Water']) expect(await meant(q), q).toBeUndefined()
  expect(await Promise.all(['trail', 'recieve', 'walnxt', 'latre'].map(meant))).toEqual([
    'trial',
    'receive',
    'walnut',
    'later',
  ])
})
