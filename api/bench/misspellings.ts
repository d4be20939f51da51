import { existsSync, readFileSync } from 'node:fs'
import type { SearchResponse } from '../contract/answers.ts'
import { dictionariesOf, IndexVocabulary } from '../index/vocabulary.ts'
import { fold } from '../text/fold.ts'
import { tokensOf } from '../text/tokens.ts'
import { readRows } from './data-files.ts'
import type { Product } from './product.ts'
import { figure } from './report.ts'
import type { Workload } from './workload.ts'

interface Misspelling {
  wrong: string
  right: string[]
}

const DICTIONARY = '/usr/share/dict/words'
const EVERY_SO_MANY = 25

/** Of the misspellings that the data lacks and whose right form it has, the share whose results show the right form. */
export async function misspellings(folder: string, workload: Workload, product: Product): Promise<string[][]> {
  const vocabulary = await vocabularyOf(workload)
  const isInData = (text: string): boolean => wordsOf(text).every(word => vocabulary.count(word) > 0)
  const cases = readRows<Misspelling>(folder, 'misspellings')?.filter(
    ({ wrong, right }) => /^\p{L}{4,}$/u.test(wrong) && !isInData(wrong) && right.some(isInData),
  )
  if (!cases) return []

  let [shown, first, inPhrases, firstInPhrase] = [0, 0, 0, 0]
  for (const { wrong, right } of cases) {
    const answer = await product.search({ q: wrong, match: 'smart' })
    if (right.some(form => textsOf(answer).some(text => text.includes(spaced(form))))) shown++
    if (right.some(form => form.toLowerCase() === answer.corrected)) first++

    const next = await wordAfter(right.find(isInData) as string, product)
    if (next === undefined) continue
    const { corrected = '' } = await product.search({ q: `${wrong} ${next}`, match: 'smart' })
    inPhrases++
    if (right.some(form => spaced(`${form} ${next}`) === spaced(corrected))) firstInPhrase++
  }
  const share = (count: number, all = cases.length): string => figure((100 * count) / all, '%')
  return [
    [`misspellings whose results show the right word, of ${cases.length}`, share(shown)],
    ['those for which it is `corrected`', share(first)],
    [`the same before a word that follows it in a row, of ${inPhrases}`, share(firstInPhrase, inPhrases)],
    ...(await realWords(word => !isInData(word), product)),
  ]
}

/** How often a word or a name from the system's dictionary, which the data lacks, is corrected all the same. */
async function realWords(isLacking: (word: string) => boolean, product: Product): Promise<string[][]> {
  const all = existsSync(DICTIONARY) ? readFileSync(DICTIONARY, 'utf8').split('\n') : []
  const lacking = all.filter((word, at) => at % EVERY_SO_MANY === 0 && /^\p{L}{4,}$/u.test(word) && isLacking(word))
  const rows: string[][] = []
  for (const [kind, pattern] of [
    ['words', /^\p{Ll}/u],
    ['names', /^\p{Lu}/u],
  ] as const) {
    const words = lacking.filter(word => pattern.test(word))
    let corrected = 0
    for (const word of words)
      if ((await product.search({ q: word.toLowerCase(), match: 'smart' })).corrected) corrected++
    if (words.length > 0)
      rows.push([
        `real ${kind} that the data lacks and that are corrected, of ${words.length}`,
        figure((100 * corrected) / words.length, '%'),
      ])
  }
  return rows
}

async function vocabularyOf({ engine }: Workload): Promise<IndexVocabulary> {
  const { installation } = engine
  await engine.openIndexes()
  const call = { signal: AbortSignal.timeout(60_000), timeoutMs: 60_000 }
  const opened = await Promise.all(
    installation.confirmed().sources.map(source => installation.indexes.open(source, {}, call)),
  )
  const dictionaries = await Promise.all(opened.flat().map(({ view }) => (view ? dictionariesOf(view, call) : [])))
  return new IndexVocabulary(dictionaries.flat())
}

/** The next word of four letters or more, in the first result that has one. */
async function wordAfter(form: string, product: Product): Promise<string | undefined> {
  for (const text of textsOf(await product.search({ q: form, match: 'smart' }))) {
    const [, after = ''] = text.split(spaced(form))
    const next = after.split(' ').find(word => /^\p{L}{4,}$/u.test(word))
    if (next) return next
  }
  return undefined
}

function textsOf({ results }: SearchResponse): string[] {
  return Object.values(results)
    .flat()
    .map(({ title, excerpt }) => spaced(`${title} ${excerpt}`))
}

/** Its words, with a space on both sides of each. */
function spaced(text: string): string {
  return ` ${wordsOf(text).join(' ')} `
}

function wordsOf(text: string): string[] {
  return tokensOf(fold(text))
}
