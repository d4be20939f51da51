// Which sources a caller's access hides, and why.
import { testsFor } from '../core/filters.ts'
import type { Inventory, Source } from '../core/source.ts'
import { lackedBy } from '../core/visible-rule.ts'
import { type Access, allows, type Granted, testsOf } from './access.ts'

/** Undefined if it is not hidden. */
export function whyHidden(source: Source, access: Granted): string | undefined {
  if (access === true) return undefined
  if (!allows(access.categories, source.category)) return "it is not among the caller's categories"
  if (!source.shared && !allows(access.butlers, source.butler)) return "it is not among the caller's butlers"
  const lacked = source.visible === undefined ? [] : lackedBy(access.user ?? {}, source.visible)
  if (lacked.length > 0) return lacking(lacked)
  if (source.isUnfiltered) return undefined
  if (access.user && source.visible === undefined)
    return 'the caller has user, and it has neither visible nor unfiltered = true'
  const unknown = testsOf(access).find(test => testsFor(source.filters, [test]).length === 0)
  return unknown && `the caller is held to the filter ${unknown.name}, and it has neither that nor unfiltered = true`
}

export function narrow(inventory: Inventory, access: Granted): Inventory {
  if (access === true) return inventory
  const { categories, butlers, hasButlers } = inventory
  const sources = inventory.sources.filter(source => whyHidden(source, access) === undefined)
  // The names of hidden sources are hidden with them. Where a butler is left out, its category may only be empty.
  const named = inventory.sources.filter(
    source => !whyHidden(source, { ...access, butlers: undefined, categories: undefined }),
  )
  const isLeft = (key: 'category' | 'butler', name: string): boolean =>
    named.length === inventory.sources.length || sources.some(source => source[key] === name)
  return {
    categories: categories.filter(({ name }) => allows(access.categories, name) && isLeft('category', name)),
    butlers: butlers.filter(name => allows(access.butlers, name) && isLeft('butler', name)),
    hasButlers,
    sources,
  }
}

/** What is likely a mistake in a token or in the settings: a value that a rule lacks, or nothing left to search. */
export function likelyMistakes({ sources }: Inventory, access: Access): string[] {
  const hidesAll = sources.every(source => whyHidden(source, access))
  return sources.flatMap(source => {
    const name = `${source.butler} / ${source.category}`
    const reason = whyHidden(source, access)
    if (!reason) return hiddenChildren(source, access).map(child => `${name}: ${child}`)
    const isForAValue = reason.startsWith(lacking([]))
    return hidesAll || isForAValue ? `${name} is hidden: ${reason}` : []
  })
}

export function hiddenChildren({ childRules = [] }: Source, { user = {} }: Access): string[] {
  return childRules.flatMap(({ table, visible }) => {
    const lacked = lackedBy(user, visible)
    return lacked.length > 0 ? `its child ${table} is hidden: ${lacking(lacked)}` : []
  })
}

function lacking(names: string[]): string {
  return `its visible names what the caller's user lacks: ${names.map(name => `:${name}`).join(', ')}`
}
