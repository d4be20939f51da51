import * as v from 'valibot'
import type { MatchMode } from '../contract.ts'
import { ValidationError } from '../errors.ts'
import type { Inventory } from '../sources/installation.ts'
import { parseInstant } from './instant.ts'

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

const MAX_QUERY_CHARACTERS = 512
const QUERY_REQUIRED = `q, the search query, is required: 1 to ${MAX_QUERY_CHARACTERS} characters`

const schema = v.object({
  q: v.pipe(
    v.string(({ input }) => input == null ? QUERY_REQUIRED : 'q must be given once, as text'),
    v.transform(text => text.trim().toWellFormed()),
    v.nonEmpty(QUERY_REQUIRED),
    v.check(
      text => text.length <= 2 * MAX_QUERY_CHARACTERS && [...text].length <= MAX_QUERY_CHARACTERS,
      `q must be at most ${MAX_QUERY_CHARACTERS} characters`,
    ),
    v.excludes('\0', 'q must not hold a NUL character'),
  ),
  limit: v.optional(wholeNumber('limit', 1, 100), 5),
  offset: v.optional(wholeNumber('offset', 0, 1000), 0),
  categories: v.optional(names('categories'), []),
  butlers: v.optional(names('butlers'), []),
  after: v.optional(instant('after')),
  before: v.optional(instant('before')),
  match: v.optional(v.picklist(['literal', 'smart', 'ranked'], 'match must be literal, smart or ranked'), 'literal'),
}, QUERY_REQUIRED)

/** Checks parameters from any door, where numbers may be text. Empty lists come back as all there is. */
export function parseRequest(parameters: unknown, inventory: Inventory): SearchRequest {
  const checked = v.safeParse(schema, parameters, { abortPipeEarly: true })
  if (!checked.success) throw new ValidationError(checked.issues.map(issue => issue.message).join('; '))
  return {
    ...checked.output,
    categories: choose('categories', checked.output.categories, inventory.categories.map(({ name }) => name)),
    butlers: choose('butlers', checked.output.butlers, inventory.butlers),
  }
}

function choose(parameter: string, asked: string[], known: string[]): string[] {
  if (asked.length === 0) return known
  return asked.flatMap((name) => {
    const found = known.filter(candidate => candidate.toLowerCase() === name.toLowerCase())
    if (found.length > 0) return found
    throw new ValidationError(`${parameter} has no ${JSON.stringify(name.slice(0, 64))}; it takes ${known.join(', ')}`)
  })
}

function wholeNumber(name: string, least: number, most: number): v.GenericSchema<unknown, number> {
  const expected = `${name} must be a whole number from ${least} to ${most}`
  return v.pipe(
    v.union([v.number(), v.pipe(v.string(), v.trim(), v.digits(expected), v.transform(Number))], expected),
    v.integer(expected),
    v.minValue(least, expected),
    v.maxValue(most, expected),
  )
}

function names(name: string): v.GenericSchema<unknown, string[]> {
  return v.pipe(
    v.union([v.string(), v.array(v.string())], `${name} must be names with commas between them`),
    v.transform(value => [value].flat().flatMap(list => list.split(',')).map(item => item.trim()).filter(Boolean)),
  )
}

function instant(name: string): v.GenericSchema<unknown, string | undefined> {
  const expected = `${name} must be an ISO date or time, such as 2026-03-01 or 2026-03-01T09:30:00Z`
  return v.pipe(
    v.union([v.string(), v.date()], expected),
    v.transform(value => typeof value === 'string' ? value.trim() : value.toISOString()),
    // An empty one is a form's date field left blank.
    v.check(text => text === '' || parseInstant(text) !== undefined, expected),
    v.transform(parseInstant),
  )
}
