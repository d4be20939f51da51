// Which tables become categories, which become parts of those, and why the rest do not.
import { ConfigError } from '../core/errors.ts'
import type { SurveyedTable } from '../core/survey.ts'
import { isJoin, type Part, partsOf, TAG } from './children.ts'
import { isText } from './columns.ts'
import { tenantsOfPart } from './filters.ts'
import { BUTLERS_OWN, isValueList, reasonByContent, reasonByName } from './left-out.ts'
import { fullName, type Model, ownColumnsOf, parentsOf } from './models.ts'
import { isEveryday, mostCentral } from './ranking.ts'
import type { IsOpen } from './parents.ts'
import type { Restrictions } from './restrictions.ts'
import { fieldsOfPart } from './texts.ts'
import { isNamed, titleOf } from './titles.ts'

export interface Choice {
  categories: Model[]
  parts: Part[]
  leftOut: Map<Model, string>
  isOpen: IsOpen
}

/** `named` are the tables of `--tables`, which overrules every guess. */
export function choose(models: Model[], named: Model[] | undefined, restrictions: Restrictions): Choice {
  const tables = models.map(({ table }) => table)
  const leftOut = new Map<Model, string>()
  for (const model of models) {
    const reason = reasonByName(model.table, tables) ?? reasonByContent(model)
    if (named?.includes(model)) checkNamed(model, reason)
    else if (reason) leftOut.set(model, reason)
  }
  const closed = new Set(leftOut.keys())
  const doubtOf = (model: Model): string | undefined =>
    named?.includes(model) ? undefined : restrictions.of(model).doubts[0]
  const isOpen: IsOpen = (reference, use) =>
    !closed.has(reference.to) && (use !== 'name' || (!doubtOf(reference.to) && restrictions.lendsName(reference)))

  const open = models.filter(model => !closed.has(model) && !named?.includes(model))
  const possibleParts = open
    .flatMap(model => partsOf(model, models))
    // With a tenant that its owner lacks, it can only be a category of its own.
    .filter(part => !closed.has(part.owner.to) && tenantsOfPart(part, isOpen))
  const wholes = open.filter(model => !possibleParts.some(part => part.model === model))
  const expectsRows = expectsRowsIn(open)
  for (const model of wholes) {
    const reason = named ? 'not in --tables' : (reasonToPassOver(model, expectsRows) ?? doubtOf(model))
    if (reason) leftOut.set(model, reason)
  }

  const candidates = wholes.filter(model => !leftOut.has(model))
  const categories =
    named ??
    mostCentral(
      candidates,
      possibleParts.map(({ owner }) => owner.to),
    )
  for (const model of candidates) if (!categories.includes(model)) leftOut.set(model, 'less likely to be looked for')

  const reasonAgainst = (part: Part): string | undefined => {
    if (!categories.includes(part.owner.to)) return 'part of a table that is no category'
    const hasText = fieldsOfPart(part, isOpen).length > 0
    return restrictions.ofChild(part).doubts[0] ?? (hasText ? undefined : 'part of another table, with no text to add')
  }
  const parts = possibleParts.filter(part => !reasonAgainst(part))
  for (const part of possibleParts) {
    const reason = reasonAgainst(part)
    if (reason && !parts.some(({ model }) => model === part.model)) leftOut.set(part.model, reason)
  }
  return { categories, parts, leftOut, isOpen }
}

/** The table that a name in `--tables` stands for. */
export function findTable(name: string, tables: SurveyedTable[]): SurveyedTable {
  const exact = tables.filter(table => fullName(table) === name || table.name === name)
  const found =
    exact.length > 0
      ? exact
      : tables.filter(table => [fullName(table), table.name].some(own => own.toLowerCase() === name.toLowerCase()))
  const table = found.length === 1 ? found[0] : found.find(({ schema }) => schema === 'public')
  if (table) return table
  throw new ConfigError(
    found.length > 0
      ? `--tables: "${name}" may be any of ${found.map(fullName).join(', ')}; say which`
      : `--tables: there is no table "${name}"; expected one of ${tables.map(fullName).join(', ')}`,
  )
}

function checkNamed(model: Model, reason: string | undefined): void {
  // Views and hand-made tables declare no key.
  if (model.key.length === 0)
    model.key = model.columns.filter(({ words }) => words === 'id' || words === `${model.noun}_id`).slice(0, 1)
  const obstacle =
    reason === BUTLERS_OWN
      ? reason
      : model.columns.length === 0
        ? 'this role may not read it'
        : model.key.length === 0
          ? 'it has no key or id that can be used'
          : undefined
  if (obstacle) throw new ConfigError(`--tables: cannot search ${fullName(model.table)}: ${obstacle}`)
}

/** A small schema that has no rows yet gets the benefit of the doubt. */
function expectsRowsIn(models: Model[]): boolean {
  const isInUse =
    models.filter(({ rowCount }) => rowCount).length > models.filter(({ rowCount }) => rowCount === 0).length
  return isInUse || models.filter(isNamed).length >= 10
}

function reasonToPassOver(model: Model, expectsRows: boolean): string | undefined {
  if (isJoin(model)) return 'only joins other tables'
  if (model.key.length === 0) return 'no key that this role may read'
  if (isValueList(model) || (TAG.test(model.noun) && model.referrers.length > 0))
    return 'a list of values for other tables'

  if (isNamed(model)) return undefined
  if (expectsRows && !model.rowCount && !isEveryday(model)) return 'nothing names its rows, and none were seen'
  const hasText = ownColumnsOf(model).some(column => isText(column) && !model.key.includes(column))
  const hasNamedParent = parentsOf(model).some(({ to, canBeFollowed }) => canBeFollowed && titleOf(to))
  return hasText || hasNamedParent || titleOf(model)?.kind === 'text' ? undefined : 'no text to search'
}
