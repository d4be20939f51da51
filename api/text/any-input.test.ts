// Whatever the text and the query, everything here ends, and gives places that are in the text.
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { ending, everything, isSound, text, viewOf } from '../testing/any-text.ts'
import { fold } from './fold.ts'
import { FoldedText } from './folded-text.ts'
import { foldCase } from './literal.ts'
import { QueryParser } from './query.ts'
import { smartTiers } from './tiers.ts'

test('highlights are in order and inside their text', () => {
  const property = fc.property(text(300), text(3), (content, query) => everything(content, query).every(isSound))
  expect(ending(() => fc.check(property, { seed: 11, numRuns: 1500 })).counterexample).toBeNull()
})

test('whatever a query is, a row that has it as it is typed meets one of its tiers', async () => {
  const parser = new QueryParser(['english', 'german'], [['a', 'b 1']])
  const property = fc.asyncProperty(text(8), text(12), text(8), async (before, typed, after) => {
    const query = await parser.parse(typed.trim())
    fc.pre(query.words.length > 0)
    const view = await viewOf([(before + query.text + after).toWellFormed()])
    fc.pre(query.text.isWellFormed())
    return smartTiers(query).some(tier => view.meets(tier, 0))
  })
  expect((await fc.check(property, { seed: 11, numRuns: 1500 })).counterexample).toBeNull()
})

test('folding the case moves no character', () => {
  const property = fc.property(
    fc.string({ unit: 'binary' }),
    text(20),
    (a, b) => foldCase(a + b).length === (a + b).length,
  )
  expect(fc.check(property, { seed: 11, numRuns: 1000 }).counterexample).toBeNull()
})

test('a word that folds to nothing is nowhere', () => {
  const words = [{ text: fold('ـــ'), place: 'whole' }]
  expect(ending(() => new FoldedText('الفصل الأول ـــ المقدمة').findAll(words))).toEqual([])
})
