import { fold } from '../text/fold.ts'
import { tokensOf } from '../text/tokens.ts'
import { Vocabulary } from '../text/vocabulary.ts'
import { readRows } from './data-files.ts'
import type { Product } from './product.ts'
import { figure } from './report.ts'
import type { Workload } from './workload.ts'

interface Misspelling {
  wrong: string
  right: string[]
}

/** Of the misspellings that the data lacks and whose right form it has, the share whose results show the right form. */
export async function misspellings(folder: string, { engine }: Workload, product: Product): Promise<string[][]> {
  const call = { signal: AbortSignal.timeout(60_000), timeoutMs: 60_000 }
  const tables = await Promise.all(engine.installation.confirmed().sources.map(source => source.open(call)))
  const vocabulary = new Vocabulary((await Promise.all(tables.flat().map(table => table.lexicons(call)))).flat())
  const wordsOf = (text: string): string[] => tokensOf(fold(text))
  const isInData = (text: string): boolean => wordsOf(text).every(word => vocabulary.count(word) > 0)
  const cases = readRows<Misspelling>(folder, 'misspellings')?.filter(
    ({ wrong, right }) => /^\p{L}{4,}$/u.test(wrong) && !isInData(wrong) && right.some(isInData),
  )
  if (!cases) return []

  let [shown, first] = [0, 0]
  for (const { wrong, right } of cases) {
    const { results, corrected } = await product.search({ q: wrong, match: 'smart' })
    const texts = Object.values(results)
      .flat()
      .map(({ title, excerpt }) => ` ${wordsOf(`${title} ${excerpt}`).join(' ')} `)
    if (right.some(form => texts.some(text => text.includes(` ${wordsOf(form).join(' ')} `)))) shown++
    if (right.some(form => form.toLowerCase() === corrected)) first++
  }
  const share = (count: number): string => figure((100 * count) / cases.length, '%')
  return [
    [`misspellings whose results show the right word, of ${cases.length}`, share(shown)],
    ['those for which it is `corrected`', share(first)],
  ]
}
