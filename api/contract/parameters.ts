// The parameters that the endpoints share. They come from any of them, so numbers may be text.
// Each pipe ends in the schema that its value has, since the OpenAPI document is made from that.
import * as v from 'valibot'
import { MATCH_MODES, type MatchMode } from './answers.ts'
import { parseInstant } from './instant.ts'

export const MAX_QUERY_CHARACTERS = 512
export const MAX_LIMIT = 100
const MAX_FILTERS = 50

export const QUERY_REQUIRED = `, the search query, is required: 1 to ${MAX_QUERY_CHARACTERS} characters`

/** An object whose message for a missing key names it. */
export function parameterObject<Entries extends v.ObjectEntries>(
  entries: Entries,
): v.ObjectSchema<Entries, v.ErrorMessage<v.ObjectIssue>> {
  return v.object(entries, ({ path }) => {
    const name = path?.[0].key
    if (name === undefined) return 'The parameters must be an object'
    return name === 'q' || name === 'query' ? name + QUERY_REQUIRED : `${String(name)} is required`
  })
}

/** Text that PostgreSQL can take. */
export function text(name: string, most: number, description: string): v.GenericSchema<string> {
  return v.pipe(
    v.string(`${name} must be given once, as text`),
    v.description(description),
    v.check(text => text.length <= 2 * most && [...text].length <= most, `${name} must be at most ${most} characters`),
    v.excludes('\0', `${name} must not hold a NUL character`),
    v.transform(text => text.toWellFormed()),
  )
}

export function queryText(name: string): v.GenericSchema<string> {
  return v.pipe(
    unchecked<string>(),
    v.transform(value => (typeof value === 'string' ? value.trim() : value)),
    v.check(value => value != null && value !== '', name + QUERY_REQUIRED),
    text(name, MAX_QUERY_CHARACTERS, `What to search for: 1 to ${MAX_QUERY_CHARACTERS} characters`),
  )
}

/** For a search that other parameters can stand in for. It gives the empty text for none. */
export function optionalQueryText(name: string, description: string): v.GenericSchema<string | undefined, string> {
  return v.optional(
    v.pipe(
      unchecked<string>(),
      v.transform(value => (typeof value === 'string' ? value.trim() : (value ?? ''))),
      text(name, MAX_QUERY_CHARACTERS, description),
    ),
    '',
  )
}

export function wholeNumber(name: string, least: number, most: number): v.GenericSchema<number> {
  const expected = `${name} must be a whole number from ${least} to ${most}`
  return v.pipe(
    unchecked<number>(),
    v.transform<number, unknown>((value: unknown) =>
      typeof value === 'string' && /^\s*\d+\s*$/.test(value) ? Number(value) : value,
    ),
    v.number(expected),
    v.integer(expected),
    v.minValue(least, expected),
    v.maxValue(most, expected),
  )
}

export function oneOf<const Options extends readonly string[]>(
  name: string,
  options: Options,
): v.PicklistSchema<Options, string> {
  return v.picklist(options, `${name} must be ${options.slice(0, -1).join(', ')} or ${options.at(-1)}`)
}

export function matchMode(): v.GenericSchema<MatchMode> {
  return v.pipe(
    oneOf('match', MATCH_MODES),
    v.description(
      'literal: the text as it is, in any case. smart: also its words in any order, without accents, and typos. ' +
        'ranked: for whole sentences; any word, best first. ' +
        'Only where embeddings are set up, semantic: by meaning; hybrid: smart and semantic together',
    ),
  )
}

export function names(name: string): v.GenericSchema<string | string[], string[]> {
  return v.pipe(
    v.union([v.string(), v.array(v.string())], `${name} must be names with commas between them`),
    v.transform(value =>
      [value]
        .flat()
        .flatMap(list => list.split(','))
        .map(item => item.trim())
        .filter(Boolean),
    ),
    v.array(v.string()),
    v.description(`Search only these ${name}; none means all`),
  )
}

/** Values of one name are alternatives, so they make one test. */
export function filterTests(): v.GenericSchema<string | string[], { name: string; values: string[] }[]> {
  const expected = 'filter must be a name, a colon and a value, such as status:paid'
  return v.pipe(
    v.union([v.string(), v.array(v.string())], expected),
    // An empty one is a form's field left blank.
    v.transform(value => [value].flat().filter(Boolean)),
    v.array(v.pipe(text('filter', MAX_QUERY_CHARACTERS, 'name:value'), v.regex(/^[^:]+:/, expected))),
    v.maxLength(MAX_FILTERS, `filter must be given at most ${MAX_FILTERS} times`),
    v.description('Each is name:value. Values of one name are alternatives; different names must all hold'),
    v.transform(given => {
      const byName = new Map<string, string[]>()
      for (const [name = '', ...value] of given.map(pair => pair.split(':')))
        byName.set(name, [...(byName.get(name) ?? []), value.join(':')])
      return [...byName].map(([name, values]) => ({ name, values }))
    }),
  )
}

export function timeZone(): v.GenericSchema<string> {
  const isKnown = (name: string): boolean => {
    try {
      return Boolean(new Intl.DateTimeFormat('en', { timeZone: name }))
    } catch {
      return false
    }
  }
  return v.pipe(
    text('timeZone', 64, 'A column of dates is compared with the days that after and before fall on in this zone'),
    v.check(name => name === '' || isKnown(name), 'timeZone must be the name of a zone, such as Europe/Lisbon'),
  )
}

export function instant(name: string): v.GenericSchema<string | Date, string | undefined> {
  const expected = `${name} must be an ISO date or time, such as 2026-03-01 or 2026-03-01T09:30:00Z`
  return v.pipe(
    unchecked<string | Date>(),
    v.transform(value => (value instanceof Date ? value.toJSON() : value)),
    v.string(expected),
    v.description('An ISO date or time, in UTC unless it has an offset: after <= time < before'),
    v.trim(),
    // An empty one is a form's date field left blank.
    v.check(text => text === '' || parseInstant(text) !== undefined, expected),
    v.transform(parseInstant),
  )
}

export function flag(name: string, description: string): v.GenericSchema<boolean> {
  return v.pipe(
    unchecked<boolean>(),
    v.transform<boolean, unknown>((value: unknown) =>
      value === 'true' || value === 'false' ? value === 'true' : value,
    ),
    v.boolean(`${name} must be true or false`),
    v.description(description),
  )
}

/** A form's field that was left blank is no filter. */
export function unlessBlank<Value>(schema: v.GenericSchema<Value>): v.GenericSchema<Value, Value | undefined> {
  return v.pipe(
    unchecked<Value>(),
    v.transform(value => (value === '' ? undefined : value)),
    v.optional(schema),
  )
}

/** Starts a pipe that takes any value, and names the type that a program should give. */
function unchecked<Input>(): v.GenericSchema<Input> {
  return v.custom<Input>(() => true)
}
