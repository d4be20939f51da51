// The parameters that the doors share. They come from any of them, so numbers may be text.
import * as v from 'valibot'
import { ValidationError } from '../errors.ts'
import { parseInstant } from './instant.ts'

export const MAX_QUERY_CHARACTERS = 512
export const MAX_LIMIT = 100

export function parse<Output>(schema: v.GenericSchema<unknown, Output>, parameters: unknown): Output {
  const checked = v.safeParse(schema, parameters, { abortPipeEarly: true })
  if (checked.success) return checked.output
  throw new ValidationError(checked.issues.map(issue => issue.message).join('; '))
}

/** An object whose message for a missing key names it. */
export function parameterObject<Entries extends v.ObjectEntries>(entries: Entries): v.ObjectSchema<Entries, v.ErrorMessage<v.ObjectIssue>> {
  return v.object(entries, ({ path }) => {
    const name = String(path?.[0].key ?? 'an object of parameters')
    return name === 'q' || name === 'query' ? queryRequired(name) : `${name} is required`
  })
}

/** Text that PostgreSQL can take. */
export function text(name: string, most: number): v.GenericSchema<unknown, string> {
  return v.pipe(v.string(`${name} must be given once, as text`), storable(name, most))
}

export function queryText(name: string, description = 'What to search for'): v.GenericSchema<unknown, string> {
  return v.pipe(
    v.string(({ input }) => input == null ? queryRequired(name) : `${name} must be given once, as text`),
    v.description(`${description}: 1 to ${MAX_QUERY_CHARACTERS} characters`),
    v.trim(),
    v.nonEmpty(queryRequired(name)),
    storable(name, MAX_QUERY_CHARACTERS),
  )
}

function storable(name: string, most: number): v.GenericSchema<string, string> {
  return v.pipe(
    v.string(),
    v.check(text => text.length <= 2 * most && [...text].length <= most, `${name} must be at most ${most} characters`),
    v.excludes('\0', `${name} must not hold a NUL character`),
    v.transform(text => text.toWellFormed()),
  )
}

function queryRequired(name: string): string {
  return `${name}, the search query, is required: 1 to ${MAX_QUERY_CHARACTERS} characters`
}

/** The known names that were asked for, or all of them for none. */
export function choose(parameter: string, asked: string[], known: string[]): string[] {
  if (asked.length === 0) return known
  return asked.flatMap((name) => {
    const found = known.filter(candidate => candidate.toLowerCase() === name.toLowerCase())
    if (found.length > 0) return found
    throw new ValidationError(`${parameter} has no ${JSON.stringify(name.slice(0, 64))}; it takes ${known.join(', ')}`)
  })
}

export function wholeNumber(name: string, least: number, most: number): v.GenericSchema<unknown, number> {
  const expected = `${name} must be a whole number from ${least} to ${most}`
  return v.pipe(
    v.union([v.number(), v.pipe(v.string(), v.trim(), v.digits(expected), v.transform(Number))], expected),
    v.integer(expected),
    v.minValue(least, expected),
    v.maxValue(most, expected),
  )
}

export function names(name: string): v.GenericSchema<unknown, string[]> {
  return v.pipe(
    v.union([v.string(), v.array(v.string())], `${name} must be names with commas between them`),
    v.transform(value => [value].flat().flatMap(list => list.split(',')).map(item => item.trim()).filter(Boolean)),
  )
}

export function instant(name: string): v.GenericSchema<unknown, string | undefined> {
  const expected = `${name} must be an ISO date or time, such as 2026-03-01 or 2026-03-01T09:30:00Z`
  return v.pipe(
    v.union([v.string(), v.date()], expected),
    v.transform(value => typeof value === 'string' ? value.trim() : value.toISOString()),
    // An empty one is a form's date field left blank.
    v.check(text => text === '' || parseInstant(text) !== undefined, expected),
    v.transform(parseInstant),
  )
}
