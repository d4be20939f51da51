// The search of `GET /api/search`: a page of each category.
import * as v from 'valibot'
import type { MatchMode, SearchResponse } from '../contract.ts'
import { instant, matchMode, MAX_LIMIT, names, parameterObject, parse, queryText, wholeNumber } from './parameters.ts'
import { toResult } from './result.ts'
import type { Scope } from './scope.ts'
import { findSmart } from './smart/smart.ts'

/** The parameters of `GET /api/search`. */
export interface SearchParameters {
  q: string
  limit?: number
  offset?: number
  categories?: string | string[]
  butlers?: string | string[]
  after?: string | Date
  before?: string | Date
  match?: MatchMode
}

export const searchSchema = parameterObject({
  q: queryText('q'),
  limit: v.optional(v.pipe(wholeNumber('limit', 1, MAX_LIMIT), v.description('Results in each category')), 5),
  offset: v.optional(wholeNumber('offset', 0, 1000), 0),
  categories: v.optional(names('categories')),
  butlers: v.optional(names('butlers')),
  after: v.optional(instant('after')),
  before: v.optional(instant('before')),
  match: v.optional(matchMode(), 'literal'),
})

export async function searchCategories(scope: Scope, parameters: unknown): Promise<SearchResponse> {
  const { q, limit, offset, categories, butlers, after, before, match } = parse(searchSchema, parameters)
  // One beyond the page tells whether there is more.
  const run = scope.start({ categories, butlers }, { count: offset + limit + 1, after, before })
  const { found, corrected } =
    match === 'smart'
      ? await findSmart(run, q)
      : { found: (await run.find([{ match: { by: match, text: q }, matchedBy: match }]))[0] }

  const response: SearchResponse = { results: {}, total: 0, more: [], degraded: [] }
  const { degraded } = run
  const named = [...scope.confirmed().categories.map(({ name }) => name), ...degraded.map(({ category }) => category)]
  for (const { name: category } of scope.inventory.categories.filter(({ name }) => named.includes(name))) {
    const hits = found?.get(category) ?? []
    const page = hits.slice(offset, offset + limit)
    response.results[category] = page.map(toResult)
    response.total += page.length
    if (hits.length > offset + limit) response.more.push(category)
    response.degraded.push(...degraded.filter(source => source.category === category))
  }
  return {
    ...response,
    ...(corrected && { corrected }),
    ...(run.failed.length > degraded.length && { incomplete: true }),
  }
}
