import * as v from 'valibot'
import { Refusal } from '../core/errors.ts'
import { type FilterTest, testsFor } from '../core/filters.ts'
import type { Source } from '../core/source.ts'
import type { Identity } from '../core/call.ts'
import type { UserValue, User } from '../core/visible-rule.ts'

/** What one caller may find. What is left out is not narrowed; an empty list allows nothing. */
export interface Access {
  butlers?: string[]
  categories?: string[]
  /** Only the rows whose filter of each name has this value, or one of these. */
  filters?: Record<string, UserValue | UserValue[]>
  /** The values that each source's `visible` names, such as `{ id: 7 }`. */
  user?: User
  /** Its statements run as this PostgreSQL role, and with these settings. */
  role?: string
  settings?: Record<string, string>
}

/** Only `true` is full access, which skips each `visible`. */
export type Granted = Access | true

const plainObject = v.custom<object>(value => Object.prototype.toString.call(value) === '[object Object]')
const filterValue = v.union([
  v.pipe(v.string(), v.excludes('\0')),
  // A larger number has been rounded, perhaps to another tenant's.
  v.pipe(v.number(), v.minValue(Number.MIN_SAFE_INTEGER), v.maxValue(Number.MAX_SAFE_INTEGER)),
  v.bigint(),
  v.boolean(),
])

const namedValues = v.pipe(
  plainObject,
  // A record passes over such a key in silence.
  v.check(given => !['__proto__', 'constructor', 'prototype'].some(name => Object.hasOwn(given, name))),
  v.record(v.string(), v.union([filterValue, v.array(filterValue)])),
)

export const accessSchema: v.GenericSchema<unknown, Access> = v.pipe(
  plainObject,
  v.strictObject({
    butlers: v.exactOptional(v.array(v.string())),
    categories: v.exactOptional(v.array(v.string())),
    filters: v.exactOptional(namedValues),
    user: v.exactOptional(namedValues),
    // To PostgreSQL, the role "none" is the one that logged in.
    role: v.exactOptional(v.pipe(v.string(), v.nonEmpty(), v.notValue('none'))),
    settings: v.exactOptional(v.record(v.string(), v.string())),
  }),
)

/** A misspelt key, or a value that came out undefined, would otherwise open everything. */
export function checkAccess(access: unknown): Granted {
  if (access === true) return true
  if (access === false || access === null) throw new Refusal('FORBIDDEN', 'You may not search here')
  const checked = v.safeParse(accessSchema, access)
  if (checked.success) return checked.output
  const [issue] = checked.issues
  throw new TypeError(
    `A caller's access is wrong at ${v.getDotPath(issue) ?? 'its top'}: it takes lists of butlers and ` +
      'categories, a role and settings, all as strings, and filters and user with a value or a list each; none may be undefined',
  )
}

export function allows(allowed: string[] | undefined, name: string): boolean {
  return allowed?.some(other => other.toLowerCase() === name.toLowerCase()) ?? true
}

/** What both allow. */
export function intersection(a: Granted, b: Granted): Granted {
  if (a === true || b === true) return a === true ? b : a
  const differ = (one?: string, other?: string): boolean => one !== undefined && other !== undefined && one !== other
  if (differ(a.role, b.role) || Object.entries(a.settings ?? {}).some(([name, own]) => differ(own, b.settings?.[name])))
    throw new Refusal('FORBIDDEN', 'The token and the application name different roles or settings')
  if (Object.entries(a.user ?? {}).some(([name, own]) => differ(String(own), b.user?.[name]?.toString())))
    throw new Refusal('FORBIDDEN', 'The token and the application name different users')
  const both = { ...a, ...b }
  if (a.user) both.user = { ...a.user, ...b.user }
  if (a.butlers) both.butlers = a.butlers.filter(name => allows(b.butlers, name))
  if (a.categories) both.categories = a.categories.filter(name => allows(b.categories, name))
  if (a.settings) both.settings = { ...a.settings, ...b.settings }
  const ofB = testsOf(b)
  for (const { name, values } of testsOf(a)) {
    const allowed = ofB.find(test => test.name === name)?.values ?? values
    both.filters = { ...both.filters, [name]: values.filter(value => allowed.includes(value)) }
  }
  return both
}

export function testsOf({ filters = {} }: Access): FilterTest[] {
  return Object.entries(filters).map(([name, values]) => ({ name, values: [values].flat().map(String) }))
}

export function hasFilters(source: Source, tests: FilterTest[]): boolean {
  return testsFor(source.filters, tests).length === tests.length
}

export function identityOf(access: Granted): Identity | undefined {
  if (access === true) return undefined
  const { role, settings, user = {} } = access
  // JSON has no such numbers, and either store takes them as text.
  const plain = JSON.stringify(user, (_, value) => (typeof value === 'bigint' ? String(value) : value))
  return { role, settings, tests: testsOf(access), user: JSON.parse(plain) }
}
