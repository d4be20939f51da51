import * as v from 'valibot'
import type { Identity } from '../core/call.ts'
import { Refusal } from '../core/errors.ts'
import type { Inventory } from '../core/source.ts'

/** What one caller may find. What is left out is not narrowed; an empty list allows nothing. */
export interface Access extends Identity {
  butlers?: string[]
  categories?: string[]
}

const schema = v.strictObject({
  butlers: v.exactOptional(v.array(v.string())),
  categories: v.exactOptional(v.array(v.string())),
  // To PostgreSQL, the role "none" is the one that logged in.
  role: v.exactOptional(v.pipe(v.string(), v.nonEmpty(), v.notValue('none'))),
  settings: v.exactOptional(v.record(v.string(), v.string())),
})

/** A misspelt key, or a value that came out undefined, would otherwise open everything. */
export function checkAccess(access: unknown): Access {
  if (access === true) return {}
  if (access === false || access === null) throw new Refusal('FORBIDDEN', 'You may not search here')
  const checked = v.safeParse(
    v.pipe(
      v.custom(value => Object.prototype.toString.call(value) === '[object Object]'),
      schema,
    ),
    access,
  )
  if (checked.success) return checked.output
  const [issue] = checked.issues
  throw new TypeError(
    `A caller's access is wrong at ${v.getDotPath(issue) ?? 'its top'}: it takes lists of butlers and ` +
      'categories, a role and settings, all as strings and none undefined',
  )
}

export function allows(allowed: string[] | undefined, name: string): boolean {
  return allowed?.some(other => other.toLowerCase() === name.toLowerCase()) ?? true
}

export function narrow({ categories, butlers, sources }: Inventory, access: Access): Inventory {
  const own = sources.filter(
    ({ category, butler, shared }) => allows(access.categories, category) && (shared || allows(access.butlers, butler)),
  )
  return {
    categories: categories.filter(({ name }) => allows(access.categories, name)),
    butlers: butlers.filter(name => allows(access.butlers, name)),
    sources: own,
  }
}
