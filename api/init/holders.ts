// The rows that a row is inside of, and is hidden with: an issue's project, or an attachment's issue.
import type { Column } from './columns.ts'
import { isValueList } from './left-out.ts'
import type { Hidden } from './marks.ts'
import { isNamedAfter, type Model } from './models.ts'
import { AUTHOR, CONTAINER, endingIn, PARTY, singular, snakeCase } from './names.ts'
import { BODY, isNamed, WRITING } from './titles.ts'

export interface Holder {
  to: Model
  /** The row's own, and those of `to` that they hold. */
  columns: string[]
  keys: string[]
  column: Column
  /** What a row becomes if its holder is. */
  passes: Hidden[]
  /** Every row has one. */
  isCertain: boolean
}

/** A reference to a row of any table, as `record_type` and `record_id` are. */
export interface Polymorphic {
  type: Column
  column: Column
  /** It says who made the row, and not what the row is in. */
  isAuthor: boolean
  /** Those that the sample has, by the value of `type`. */
  holders: Map<string, Holder>
}

const ATTACHED = endingIn('attachment file upload image photo value')
/** A row names these, and is not inside them: an order stays when its product is withdrawn. */
const MENTIONED = endingIn('product variant item plan price service template tag label')
const OWNER = /^(owner|org|organi[sz]ation)(_id)?$/
const EVERYTHING: Hidden[] = ['deleted', 'draft', 'private']

export function holdersOf(model: Model): Holder[] {
  // A person is not inside their team.
  if (PARTY.test(model.noun) && !endingIn('profile').test(model.noun)) return []
  return model.references.flatMap(({ to, column, columns, keys, isTenancy }) => {
    // Supabase keeps its users from other roles.
    if (to === model || to.table.schema === 'auth') return []
    const holder = { to, column, columns, keys, isCertain: isAlwaysSet(column) }
    const passes = passedOn(holder, model).filter(hidden => hidden !== 'deleted' || !isTenancy)
    return passes.length > 0 ? [{ ...holder, passes }] : []
  })
}

export function polymorphicsOf(model: Model, all: Model[]): Polymorphic[] {
  if (isNamed(model) && !isAttached(model)) return []
  return model.columns.flatMap(type => {
    const stem = type.words === 'content_type_id' ? 'object' : /^(.+)_type$/.exec(type.words)?.[1]
    const column = model.columns.find(({ words }) => words === `${stem}_id`)
    if (!stem || !column || model.references.some(reference => reference.column === column)) return []
    const holders = [...new Set(type.values)].flatMap((value): [string, Holder][] => {
      // A class's name, with or without its namespace.
      const nouns = [value, value.split(/::|\\|\./).at(-1) ?? value].map(name => singular(snakeCase(name)))
      const [to] = nouns.flatMap(noun => all.filter(other => other.noun === noun && other.key.length === 1))
      if (!to) return []
      const keys = to.key.map(({ name }) => name)
      return [[value, { to, column, columns: [column.name], keys, passes: EVERYTHING, isCertain: false }]]
    })
    return [{ type, column, isAuthor: AUTHOR.test(stem), holders: new Map(holders) }]
  })
}

function passedOn({ to, column, isCertain }: Omit<Holder, 'passes'>, model: Model): Hidden[] {
  if (/^(default|last|latest|first|old|previous|current|ref|related|dependent)_/.test(column.words)) return []
  if (isNamedAfter(model, to)) return EVERYTHING
  if (PARTY.test(to.noun)) {
    if (endingIn('address email phone').test(model.noun)) return EVERYTHING
    return OWNER.test(column.words) ? ['private'] : []
  }
  if (isValueList(to) || endingIn('tag label').test(to.noun)) return []
  if (CONTAINER.test(to.noun) || isAttached(model)) return EVERYTHING
  return isCertain && !MENTIONED.test(to.noun) ? ['draft', 'private'] : []
}

function isAttached({ noun }: Model): boolean {
  return WRITING.test(noun) || BODY.test(noun) || ATTACHED.test(noun)
}

/** Some applications write 0 for none. */
export function isAlwaysSet({ isRequired, values, filled }: Column): boolean {
  return (values.length > 0 ? filled === 1 : isRequired) && !values.includes('0')
}
