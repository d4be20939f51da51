// The main search: a page of each category.
import type { SearchResponse } from '../contract/answers.ts'
import { searchRequest } from '../contract/requests.ts'
import { spell } from '../text/corrections.ts'
import { queryWords } from '../text/query-words.ts'
import { asTyped, cascade } from './cascade.ts'
import { Page } from './page.ts'
import { parse } from './parse.ts'
import { rankedStep } from './ranked.ts'
import { toResults } from './result.ts'
import type { Scope } from './scope.ts'

export async function search(scope: Scope, parameters: unknown): Promise<SearchResponse> {
  const { q, limit, offset, categories, butlers, after, before, match, fresh } = parse(searchRequest, parameters)
  const run = scope.start({ categories, butlers, after, before, lag: fresh ? undefined : 'as configured' })

  const { page, results } = await run.complete(async () => {
    const page = new Page(run, offset, limit)
    if (match === 'literal') await page.add([asTyped(q)])
    else if (match === 'ranked') await page.addSteps([rankedStep(q, 'bm25')])
    else await cascade(run, q, page)
    return { page, results: await toResults(run, await page.read()) }
  })

  const { degraded, ...wholeness } = run.wholeness()
  const named = [...scope.confirmed().categories.map(({ name }) => name), ...degraded.map(({ category }) => category)]
  const shown = scope.inventory.categories.map(({ name }) => name).filter(name => named.includes(name))
  const correction = page.showsCorrections ? page.corrected?.correction : undefined
  const correctedText = results.flatMap(({ matchedBy, title, excerpt }) =>
    matchedBy === 'typo' ? [title, excerpt] : [],
  )
  return {
    results: Object.fromEntries(shown.map(name => [name, results.filter(({ category }) => category === name)])),
    total: results.length,
    more: shown.filter(name => page.hasMore(name)),
    degraded: shown.flatMap(name => degraded.filter(({ category }) => category === name)),
    ...(correction && { corrected: spell(queryWords(q), correction, correctedText.join(' ')) }),
    ...wholeness,
  }
}
