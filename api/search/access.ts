import * as v from 'valibot'
import { Refusal } from '../core/errors.ts'
import { type FilterTest, testsFor } from '../core/filters.ts'
import type { Inventory, Source } from '../core/source.ts'

type FilterValue = string | number | bigint | boolean

/** What one caller may find. What is left out is not narrowed; an empty list allows nothing. */
export interface Access {
  butlers?: string[]
  categories?: string[]
  /** Only the rows whose filter of each name has this value, or one of these. */
  filters?: Record<string, FilterValue | FilterValue[]>
  /** Its statements run as this PostgreSQL role, and with these settings. */
  role?: string
  settings?: Record<string, string>
}

const plainObject = v.custom<object>(value => Object.prototype.toString.call(value) === '[object Object]')
const filterValue = v.union([
  v.pipe(v.string(), v.excludes('\0')),
  // A larger number has been rounded, perhaps to another tenant's.
  v.pipe(v.number(), v.minValue(Number.MIN_SAFE_INTEGER), v.maxValue(Number.MAX_SAFE_INTEGER)),
  v.bigint(),
  v.boolean(),
])

export const accessSchema: v.GenericSchema<unknown, Access> = v.pipe(
  plainObject,
  v.strictObject({
    butlers: v.exactOptional(v.array(v.string())),
    categories: v.exactOptional(v.array(v.string())),
    filters: v.exactOptional(
      v.pipe(
        plainObject,
        // A record passes over such a key in silence.
        v.check(given => !['__proto__', 'constructor', 'prototype'].some(name => Object.hasOwn(given, name))),
        v.record(v.string(), v.union([filterValue, v.array(filterValue)])),
      ),
    ),
    // To PostgreSQL, the role "none" is the one that logged in.
    role: v.exactOptional(v.pipe(v.string(), v.nonEmpty(), v.notValue('none'))),
    settings: v.exactOptional(v.record(v.string(), v.string())),
  }),
)

/** A misspelt key, or a value that came out undefined, would otherwise open everything. */
export function checkAccess(access: unknown): Access {
  if (access === true) return {}
  if (access === false || access === null) throw new Refusal('FORBIDDEN', 'You may not search here')
  const checked = v.safeParse(accessSchema, access)
  if (checked.success) return checked.output
  const [issue] = checked.issues
  throw new TypeError(
    `A caller's access is wrong at ${v.getDotPath(issue) ?? 'its top'}: it takes lists of butlers and ` +
      'categories, a role and settings, all as strings, and filters with a value or a list each; none may be undefined',
  )
}

export function allows(allowed: string[] | undefined, name: string): boolean {
  return allowed?.some(other => other.toLowerCase() === name.toLowerCase()) ?? true
}

/** What both allow. */
export function intersection(a: Access, b: Access): Access {
  const differ = (one?: string, other?: string): boolean => one !== undefined && other !== undefined && one !== other
  if (differ(a.role, b.role) || Object.entries(a.settings ?? {}).some(([name, own]) => differ(own, b.settings?.[name])))
    throw new Refusal('FORBIDDEN', 'The token and the application name different roles or settings')
  const both = { ...a, ...b }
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

export function narrow({ categories, butlers, hasButlers, sources }: Inventory, access: Access): Inventory {
  const tests = testsOf(access)
  const own = sources.filter(
    source =>
      allows(access.categories, source.category) &&
      (source.shared || allows(access.butlers, source.butler)) &&
      (source.isUnfiltered || hasFilters(source, tests)),
  )
  // The names of the sources that filters hide are hidden with them.
  const isLeft = (key: 'category' | 'butler', name: string): boolean =>
    tests.length === 0 || own.some(source => source[key] === name)
  return {
    categories: categories.filter(({ name }) => allows(access.categories, name) && isLeft('category', name)),
    butlers: butlers.filter(name => allows(access.butlers, name) && isLeft('butler', name)),
    hasButlers,
    sources: own,
  }
}
