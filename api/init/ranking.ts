// Which tables people look things up in most.
import { isText, PHONE } from './columns.ts'
import { isJoin, isNamedAfter } from './children.ts'
import { type Model, ownColumnsOf, parentsOf } from './models.ts'
import { isCoded, titleOf } from './titles.ts'

/** What most businesses are about. In a database with no rows, there is little else to go by. */
const EVERYDAY =
  /^(customer|client|contact|user|member|patient|student|employee|order|invoice|payment|subscription|booking|product|supplier|project|ticket|document|article|post)$/

export function isEveryday({ noun }: Model): boolean {
  return EVERYDAY.test(noun)
}

/** The most central first. */
export function byCentrality(models: Model[]): Model[] {
  const scores = new Map(models.map(model => [model, centralityOf(model)]))
  return models.toSorted((a, b) => (scores.get(b) ?? 0) - (scores.get(a) ?? 0))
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
  if (kind === 'name') return isCoded(model) ? 0.5 : 3
  return 0
}
