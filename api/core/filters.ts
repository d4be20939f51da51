// Filters compare for equality in their column's type. Equal values have one key, so every store and the index agree.
import { parseInstant } from '../contract/instant.ts'
import type { Choices } from './description.ts'

/** A row passes if its filter of this name equals one of the values, which are as a caller wrote them. */
export interface FilterTest {
  name: string
  values: string[]
  /** For what a person has typed. A caller's access is exact, since two tenants' keys may differ only in their case. */
  ignoresCase?: boolean
}

export interface TableFilter {
  name: string
  type: FilterType
  /** All that it can have, where its type lists them. */
  values?: string[]
}

/** A filter as the settings have it. */
export interface SourceFilter {
  name: string
  /** What people call its values, and what is stored for each. */
  choices?: Choices
}

/** A row's key for each of its table's filters; null where it has no value. */
export type FilterKeys = Record<string, string | null>

const LARGEST_INTEGER = 2n ** 63n - 1n
const BOOLEANS: [RegExp, string][] = [
  [/^(t|true|y|yes|on|1)$/i, 'true'],
  [/^(f|false|n|no|off|0)$/i, 'false'],
]

/** For each type, the one spelling of a value, or undefined for a text that is no value of it. */
const SPELLINGS = {
  text: (text: string): string | undefined => text,
  /** An enum, or any type that is known only by how it prints. */
  printed: (text: string): string | undefined => text,
  caseless: (text: string): string | undefined => text.toLowerCase(),
  padded: (text: string): string | undefined => text.replace(/(?<! ) +$/, ''),
  boolean: (text: string): string | undefined => BOOLEANS.find(([words]) => words.test(text.trim()))?.[1],
  time: (text: string): string | undefined => parseInstant(text.trim()),
  date: (text: string): string | undefined => /^(.{10})T00:00:00\.0+Z$/.exec(parseInstant(text.trim()) ?? '')?.[1],
  integer(text: string): string | undefined {
    const number = /^[-+]?\d{1,30}$/.test(text.trim()) ? BigInt(text) : undefined
    return number !== undefined && number <= LARGEST_INTEGER && -number <= LARGEST_INTEGER ? String(number) : undefined
  },
  decimal(text: string): string | undefined {
    const [found, sign, whole = '', fraction = ''] =
      /^([-+]?)(?=\.?\d)(\d{0,30})(?:\.(\d{0,30}))?$/.exec(text.trim()) ?? []
    const size = `${BigInt(whole)}.${fraction}`.replace(/\.?0*$/, '')
    return found && (sign === '-' && size !== '0' ? `-${size}` : size)
  },
  uuid: uuidDigits,
  /** For a column that may hold UUIDs, in a database with no type for them. */
  uuidOrText: (text: string): string | undefined => uuidDigits(text) ?? text,
}

function uuidDigits(text: string): string | undefined {
  const digits = text.trim().replace(/^\{|\}$|-/g, '')
  return /^[\da-f]{32}$/i.test(digits) ? digits.toLowerCase() : undefined
}

export type FilterType = keyof typeof SPELLINGS

/** Those of the values that are of this type, each in its one spelling. */
export function spelledAs(type: FilterType, values: string[]): string[] {
  return values.flatMap(value => SPELLINGS[type](value) ?? [])
}

/** A key names its type, so that a row can be tested by itself. */
export function filterKeysOf(type: FilterType, values: string[]): string[] {
  return spelledAs(type, values).map(spelling => `${type} ${spelling}`)
}

/** Gives whether a row with these keys passes all the tests. */
export function filterTester(tests: FilterTest[] = []): (keys: FilterKeys | undefined) => boolean {
  const types = Object.keys(SPELLINGS) as FilterType[]
  const wanted = tests.map(test => ({ name: test.name, passes: keyTester(types, test) }))
  return own => wanted.every(({ name, passes }) => passes(own?.[name] ?? ''))
}

/** Gives whether a key of one of these types passes. */
export function keyTester(types: FilterType[], { values, ignoresCase }: FilterTest): (key: string) => boolean {
  const compared = (key: string): string => (ignoresCase ? key.toLowerCase() : key)
  const keys = new Set(types.flatMap(type => filterKeysOf(type, values)).map(compared))
  return key => keys.has(compared(key))
}

/** The tests that a table with these filters can take. */
export function testsFor(filters: { name: string }[] = [], tests: FilterTest[] = []): FilterTest[] {
  return tests.filter(test => filters.some(({ name }) => name === test.name))
}

/** With the stored value in place of each choice's label, in any letter case. */
export function asStored({ name, values, ...rest }: FilterTest, filters: SourceFilter[] = []): FilterTest {
  const choices = Object.entries(filters.find(filter => filter.name === name)?.choices ?? {})
  const stored = (value: string): string =>
    choices.find(([label]) => label.toLowerCase() === value.toLowerCase())?.[1] ?? value
  return { name, values: values.map(stored), ...rest }
}

/** What people call a stored value. SQLite has many ways to store true and false. */
export function labelOf(stored: string, choices: Choices = {}): string | undefined {
  const labelFor = (value?: string): string | undefined => Object.keys(choices).find(label => choices[label] === value)
  return labelFor(stored) ?? labelFor(SPELLINGS.boolean(stored))
}
