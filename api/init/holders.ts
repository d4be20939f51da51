// The rows that a row is inside of, and is hidden with: an issue's project, or an attachment's issue.
import { isNamedAfter } from './children.ts'
import type { Column } from './columns.ts'
import { isValueList } from './left-out.ts'
import type { Hidden } from './marks.ts'
import type { Model } from './models.ts'
import { endingIn, PARTY, singular, snakeCase } from './names.ts'
import { isNamed, WRITING } from './titles.ts'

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
  /** Those that the sample has, by the value of `type`. */
  holders: Map<string, Holder>
}

const CONTAINER = endingIn(`project repository folder directory board forum thread topic channel conversation room
  notebook space wiki course album envelope document`)
const ATTACHED = endingIn('attachment file upload image photo journal value')
/** A row names these, and is not inside them: an order stays when its product is withdrawn. */
const MENTIONED = endingIn('product variant item plan price service template tag label')
const OWNER = /^(owner|org|organi[sz]ation)(_id)?$/
const EVERYTHING: Hidden[] = ['deleted', 'draft', 'private']

export function holdersOf(model: Model, all: Model[]): Holder[] {
  // A person is not inside their team.
  if (PARTY.test(model.noun) && !endingIn('profile').test(model.noun)) return []
  return model.columns.flatMap(column => {
    const reference = model.references.find(own => own.column === column)
    const isDeclared = model.table.foreignKeys.some(({ columns }) => columns.includes(column.name))
    const to = isDeclared ? reference?.to : (likelyTarget(column, model, all) ?? reference?.to)
    // Supabase keeps its users from other roles.
    if (!to || to === model || to.table.schema === 'auth') return []
    const { columns, keys } =
      reference?.to === to ? reference : { columns: [column.name], keys: to.key.map(({ name }) => name) }
    const holder = { to, column, columns, keys, isCertain: isAlwaysSet(column) }
    const passes = passedOn(holder, model).filter(hidden => hidden !== 'deleted' || !reference?.isTenancy)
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
    return [{ type, holders: new Map(holders) }]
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

/**
 * The table that `repo_id`, `base_repo_id` or a wiki's `page_id` is named after. Too loose a guess to borrow a name by,
 * but a wrong one here only leaves out more.
 */
function likelyTarget({ words, kind }: Column, model: Model, all: Model[]): Model | undefined {
  const stem = words === 'uid' ? 'user' : /^(.+)_id$/.exec(words)?.[1]
  if (stem === undefined || model.columns.some(other => other.words === `${stem}_type`)) return undefined
  const last = stem === 'owner' ? 'user' : (stem.split('_').at(-1) ?? stem)
  const fitting = all.filter(
    ({ table, key }) => table.schema === model.table.schema && key.length === 1 && key[0]?.kind === kind,
  )
  const longer = fitting.filter(({ noun }) => last.length >= 3 && noun.startsWith(last) && !noun.includes('_'))
  return (
    fitting.find(({ noun }) => noun === `${model.noun.split('_')[0]}_${stem}`) ??
    fitting.find(({ noun }) => noun === stem) ??
    fitting.find(({ noun }) => noun === last) ??
    (longer.length === 1 ? longer[0] : undefined) ??
    // With no table of their own, organisations are a type of user.
    fitting.find(
      ({ noun, columns }) => OWNER.test(words) && noun === 'user' && columns.some(own => own.words === 'type'),
    )
  )
}

function isAttached({ noun }: Model): boolean {
  return WRITING.test(noun) || ATTACHED.test(noun)
}

/** Some applications write 0 for none. */
function isAlwaysSet({ isRequired, values, filled }: Column): boolean {
  return (values.length > 0 ? filled === 1 : isRequired) && !values.includes('0')
}
