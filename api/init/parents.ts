// The names that a row borrows from the rows that it refers to.
import type { Format } from '../text/formats/formats.ts'
import { isShortText } from './columns.ts'
import { isValueList } from './left-out.ts'
import { isTenantKey, type Model, type Reference } from './models.ts'
import { CONTAINER, endingIn } from './names.ts'
import { isEveryday } from './ranking.ts'
import { accountOf, titleOf } from './titles.ts'

/** A column of the row, or of a row that it refers to. */
export interface Field {
  path: string
  format?: Format
}

export interface Parent {
  name: Field[]
  /** A `main` one is what most rows belong to. */
  role: 'main' | 'status' | 'other'
}

/** Whether a row may use its parent's columns: to go by them, or to show its name too. */
export type IsOpen = (reference: Reference, use?: 'name') => boolean

// Each is one more table to read and to watch for changes.
const MOST_PARENTS = 4
const CUSTOMER = endingIn('customer client patient contact')

/** Those that have a name, and first those that say most. */
export function namedParents(references: Reference[], isOpen: IsOpen): Parent[] {
  const place = (reference: Reference): number => {
    const { to, column } = reference
    const role = roleOf(reference)
    if (CUSTOMER.test(to.noun)) return 0
    if (role === 'main' && CONTAINER.test(to.noun)) return 1
    return { status: 2, main: 3, other: 5 }[role] + Number(isTenantKey(column))
  }
  return (
    references
      .filter(({ column }) => !/(updated|modified|deleted)_by/.test(column.words))
      // One of many tells more than one of a few.
      .sort((a, b) => place(a) - place(b) || (b.to.rowCount ?? 0) - (a.to.rowCount ?? 0))
      .map(reference => ({ name: nameThrough(reference, isOpen), role: roleOf(reference) }))
      .filter(({ name }) => name.length > 0)
      .slice(0, MOST_PARENTS)
  )
}

export function nameThrough(reference: Reference, isOpen: IsOpen): Field[] {
  const { column, columns, to, keys, canBeFollowed } = reference
  const title = titleOf(to)
  const borrowed = canBeFollowed && isOpen(reference, 'name') ? nameOfAccount(to, isOpen) : []
  if (borrowed.length > 0) return borrowed.map(field => ({ ...field, path: `${column.name}.${field.path}` }))
  // People know an order by its id, and little else.
  if (!title || !isOpen(reference, 'name') || (title.kind === 'key' && !isEveryday(to))) return []
  if (title.columns[0]?.name === keys[columns.indexOf(column.name)]) return [{ path: column.name }]
  const isSpeakable = title.columns.every(own => own.kind === 'integer' || isShortText(own))
  return canBeFollowed && isSpeakable
    ? title.columns.map(({ name, format }) => ({ path: `${column.name}.${name}`, format }))
    : []
}

export function nameOfAccount(model: Model, isOpen: IsOpen): Field[] {
  const account = accountOf(model)
  // One step only: two tables may each be the other's account.
  return account && !accountOf(account.to) ? nameThrough(account, isOpen) : []
}

/** Most rows have it. */
export function isUsual({ column: { isRequired, values, filled }, to }: Reference): boolean {
  return isRequired || (values.length > 0 ? filled >= 0.5 : CUSTOMER.test(to.noun))
}

function roleOf(reference: Reference): Parent['role'] {
  if (isValueList(reference.to)) return /status|stage/.test(reference.column.words) ? 'status' : 'other'
  return isUsual(reference) ? 'main' : 'other'
}
