// Which tables people look things up in most.
import { isText, PHONE, PROSE } from './columns.ts'
import { isJoin } from './children.ts'
import { isNamedAfter, type Model, ownColumnsOf, parentsOf } from './models.ts'
import { timeOf } from './times.ts'
import { accountOf, isCoded, titleOf } from './titles.ts'

/** What most businesses are about. In a database with no rows, there is little else to go by. */
const EVERYDAY =
  /^(customer|client|contact|user|member|patient|student|employee|order|invoice|payment|subscription|booking|product|supplier|project|ticket|issue|task|document|article|post)$/

export function isEveryday({ noun }: Model): boolean {
  return EVERYDAY.test(noun)
}

const FEWEST = 5
const MOST = 10

/** The few that become categories, the most central first. `withText` are those that have children. */
export function mostCentral(models: Model[], withText: Model[]): Model[] {
  const scores = new Map(models.map(model => [model, centralityOf(model) + (withText.includes(model) ? 1 : 0)]))
  const isInUse = models.some(({ rowCount }) => rowCount)
  const isUnused = ({ rowCount }: Model): boolean => isInUse && rowCount === 0
  const isMinor = (model: Model): boolean => !isEveryday(model) && (isUnused(model) || !isKnownByName(model))
  const ranked = models.toSorted(
    (a, b) => Number(isUnused(a)) - Number(isUnused(b)) || (scores.get(b) ?? 0) - (scores.get(a) ?? 0),
  )
  const major = ranked.filter(model => !isMinor(model)).slice(0, MOST)
  const fillers = ranked.filter(isMinor).slice(0, Math.max(0, FEWEST - major.length))
  return ranked.filter(model => major.includes(model) || fillers.includes(model))
}

/** Not by its key alone, nor by one of a few names that recur, as a row that switches on a feature is. */
function isKnownByName(model: Model): boolean {
  const title = titleOf(model)
  if (!title || title.kind === 'key') return accountOf(model) !== undefined
  const isBare = ownColumnsOf(model).filter(isText).length === 1 && model.referrers.length === 0
  return !(isBare && title.columns.every(({ variety }) => variety < 0.3))
}

function centralityOf(model: Model): number {
  const texts = ownColumnsOf(model).filter(isText)
  const referrers = new Set(model.referrers.filter(({ isTenancy }) => !isTenancy).map(({ from }) => from))
  referrers.delete(model)
  const references = [...referrers].reduce((sum, from) => sum + (isJoin(from) ? 0.5 : 1), 0)
  const isTenant = model.referrers.some(({ isTenancy }) => isTenancy)
  return (
    1.5 * Math.log2(1 + references + (isTenant ? 3 : 0)) +
    0.5 * Math.min(parentsOf(model).length, 2) +
    0.5 * Math.log2(1 + texts.length) +
    Math.min(Math.log10(1 + (model.rowCount ?? 0)), 4) +
    pointsForTitle(model) +
    // What people work on has a date and a text. What an administrator sets up once has a place in a list.
    (timeOf(model) ? 2 : 0) +
    (texts.some(({ words, values }) => PROSE.test(words) && values.length > 0) ? 1 : 0) -
    (model.columns.some(({ words }) => words === 'position') && !timeOf(model) ? 2 : 0) +
    (texts.some(({ words }) => words.endsWith('email') || PHONE.test(words)) ? 1 : 0) +
    (isEveryday(model) ? 3 : 0) -
    // A long name is that of a detail: `invoice_custom_sections`.
    0.75 * (model.noun.split('_').length - 1) -
    (parentsOf(model).some(({ to }) => isNamedAfter(model, to)) ? 1 : 0)
  )
}

function pointsForTitle(model: Model): number {
  const kind = titleOf(model)?.kind
  if (kind === 'number' || (kind === 'key' && isEveryday(model))) return 3.5
  if (accountOf(model)) return 3
  if (kind === 'name') return isCoded(model) ? 0.5 : 3
  return 0
}
