// What a table's rows can be narrowed by.
import { type Part, PERSON } from './children.ts'
import { CLASS, type Column, isClassifier, STATUS } from './columns.ts'
import { isValueList } from './left-out.ts'
import { marksOf } from './marks.ts'
import { isSureTenantKey, isTenantKey, type Model, ownColumnsOf, parentsOf, type Reference } from './models.ts'
import { endingIn, snakeCase } from './names.ts'
import { type IsOpen, isUsual, nameThrough } from './parents.ts'
import { titleOf } from './titles.ts'

export interface Filter {
  name: string
  path: string
  /** The stored value of each label. */
  choices?: Record<string, string>
  /** Other paths that it could have taken. */
  rivals?: string[]
}

const MOST = { classes: 6, hops: 2 }

export function filtersOf(model: Model, isOpen: IsOpen): Filter[] {
  const classes = [
    ...classifiersOf(model).slice(0, MOST.classes),
    ...ownColumnsOf(model).filter(column => column.choices && ['text', 'integer'].includes(column.kind)),
  ]
  const choicesOf = (column: Column): Filter['choices'] =>
    column.choices ?? (isFlag(column) ? { true: '1', false: '0' } : undefined)
  const tenants = tenantsOf(model, isOpen, MOST.hops)
  const picked = parentsOf(model)
    .filter(({ to }) => isValueList(to) || CLASS.test(to.noun))
    .flatMap(reference =>
      nameThrough(reference, isOpen)
        .filter(({ format }) => !format)
        .map(({ path }) => ({ name: reference.column.words.replace(/_id$/, ''), path })),
    )
  const all = [
    ...classes.map(column => ({ ...filterOf(column), choices: choicesOf(column) })),
    ...picked,
    ...model.columns.filter(isTenantKey).map(filterOf),
    ...tenants.map(own => ({
      ...own,
      rivals: tenants.flatMap(other => (other !== own && other.name === own.name ? other.path : [])),
    })),
  ]
  return all.filter(({ name }, place) => name && all.findIndex(other => other.name === name) === place)
}

/**
 * For each tenant that a child has a key of its own for, the filter of its owner that it must agree with.
 * Undefined if the owner has none, so that nothing would keep the child's rows to their tenant.
 */
export function tenantsOfPart({ model, owner }: Part, isOpen: IsOpen): Filter[] | undefined {
  const keys = model.columns.filter(column => isTenantKey(column) && !owner.columns.includes(column.name))
  const ofOwner = filtersOf(owner.to, isOpen)
  const tenants = tenantsOf(owner.to, isOpen, MOST.hops)
  const shared: Filter[] = []
  for (const key of keys) {
    const isTenant = isSureTenantKey(key) || model.references.some(own => own.column === key && own.isTenancy)
    // Under another name, as `org_id` for `tenant_id`, unless the child has that one too.
    const namesakes = ofOwner.filter(({ name }) => snakeCase(name) === key.words)
    const others = tenants.filter(({ name }) => isTenant && !keys.some(({ words }) => words === snakeCase(name)))
    const [filter] = [...namesakes, ...others]
    if (filter) shared.push({ name: filter.name, path: key.name })
    else if (isTenant) return undefined
  }
  return shared
}

export function hasTenant(model: Model, isOpen: IsOpen): boolean {
  return tenantsOf(model, isOpen, MOST.hops).length > 0 || model.references.some(({ isTenancy }) => isTenancy)
}

/** Statuses first, and flags last. */
export function classifiersOf(model: Model): Column[] {
  const hasAddress = model.columns.some(({ words }) => endingIn('city zip zipcode').test(words))
  const place = ({ words, kind }: Column): number => {
    if (kind === 'boolean') return 4
    return [words === 'status', STATUS.test(words), CLASS.test(words), true].indexOf(true)
  }
  // Every row that is found has the same value in a flag that hides the others.
  const flags = marksOf(model).marks.filter(({ test }) => !('values' in test))
  const taken = [...(titleOf(model)?.columns ?? []), ...flags.map(({ column }) => column)]
  return ownColumnsOf(model)
    .filter(column => isClassifier(column) && !taken.includes(column))
    .filter(({ words, kind }) => !(hasAddress && kind === 'text' && words.endsWith('state')))
    .sort((a, b) => place(a) - place(b))
}

/** Under the name of the tenant's key, so that one token fits all: a tenant's own id, and an order's through its customer. */
function tenantsOf(model: Model, isOpen: IsOpen, hops: number): Filter[] {
  const own = model.columns.filter(isSureTenantKey).map(filterOf)
  if (own.length > 0) return own
  const itself = model.referrers.find(
    ({ column, isTenancy, basis }) => isTenancy || (isSureTenantKey(column) && basis !== 'a hint'),
  )
  if (itself?.keys.length === 1 && model.columns.some(({ name }) => name === itself.keys[0])) {
    return [{ name: itself.column.name, path: itself.keys.join() }]
  }
  if (hops === 0) return []
  const owners = parentsOf(model).filter(
    reference =>
      reference.canBeFollowed && isOpen(reference) && isUsual(reference) && !/_by|assign/.test(reference.column.words),
  )
  const through = (references: Reference[]): Filter[] =>
    references
      .flatMap(({ column, to }) =>
        tenantsOf(to, isOpen, hops - 1).map(({ name, path }) => ({ name, path: `${column.name}.${path}` })),
      )
      .sort((a, b) => a.path.split('.').length - b.path.split('.').length)
  // Whoever wrote or handles a row need not be of its tenant.
  const isPerson = ({ to }: Reference): boolean => PERSON.test(to.noun)
  return [...through(owners.filter(owner => !isPerson(owner))), ...through(owners.filter(isPerson))]
}

/** A truth that is kept as a number. */
function isFlag({ kind, words, values }: Column): boolean {
  return kind === 'integer' && !CLASS.test(words) && values.length > 0 && values.every(value => /^[01]$/.test(value))
}

/** It is typed as `name:value`. */
function filterOf({ name, words }: Column): Filter {
  return { name: /[:\s]/.test(name) ? words : name, path: name }
}
