import * as v from 'valibot'
import type { MatchMode } from '../contract.ts'
import type { Inventory } from '../sources/installation.ts'
import { choose, instant, MAX_LIMIT, names, parameterObject, parse, queryText, wholeNumber } from './parameters.ts'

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

export interface SearchRequest {
  q: string
  limit: number
  offset: number
  categories: string[]
  butlers: string[]
  after?: string
  before?: string
  match: MatchMode
}

const schema = parameterObject({
  q: queryText('q'),
  limit: v.optional(wholeNumber('limit', 1, MAX_LIMIT), 5),
  offset: v.optional(wholeNumber('offset', 0, 1000), 0),
  categories: v.optional(names('categories'), []),
  butlers: v.optional(names('butlers'), []),
  after: v.optional(instant('after')),
  before: v.optional(instant('before')),
  match: v.optional(v.picklist(['literal', 'smart', 'ranked'], 'match must be literal, smart or ranked'), 'literal'),
})

/** Empty lists come back as all there is. */
export function parseRequest(parameters: unknown, inventory: Inventory): SearchRequest {
  const request = parse(schema, parameters)
  return {
    ...request,
    categories: choose('categories', request.categories, inventory.categories.map(({ name }) => name)),
    butlers: choose('butlers', request.butlers, inventory.butlers),
  }
}
