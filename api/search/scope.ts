import type { Call } from '../core/call.ts'
import { ValidationError } from '../core/errors.ts'
import type { Filters } from '../core/query.ts'
import type { Inventory, Source } from '../core/source.ts'
import { type Access, allows, narrow } from './access.ts'
import { type Context, Run } from './run.ts'

interface Selection extends Omit<Filters, 'owners'> {
  /** As the caller named them; none means all. */
  categories?: string[]
  butlers?: string[]
  where?: (source: Source) => boolean
  lag?: Call['lag']
  /** How many times the usual time limit it has. */
  timeoutFactor?: number
}

/** What one caller's request can reach. Every door starts its search here, so none can reach further. */
export class Scope {
  readonly inventory: Inventory

  constructor(
    inventory: Inventory,
    /** What is known to be there, which a search can add to. */
    readonly confirmed: () => Inventory,
    private readonly access: Access,
    readonly context: Context,
  ) {
    this.inventory = narrow(inventory, access)
  }

  allowsButler(name: string): boolean {
    return allows(this.access.butlers, name)
  }

  start({ categories = [], butlers = [], where, lag, timeoutFactor = 1, ...filters }: Selection): Run {
    const { inventory, context } = this
    const { role, settings, butlers: allowed } = this.access
    const chosenCategories = choose(
      'categories',
      categories,
      inventory.categories.map(({ name }) => name),
    )
    const chosenButlers = choose('butlers', butlers, inventory.butlers)
    const sources = inventory.sources.filter(
      source =>
        chosenCategories.includes(source.category) &&
        (source.shared || chosenButlers.includes(source.butler)) &&
        (where?.(source) ?? true),
    )
    const owners = butlers.length > 0 ? chosenButlers : allowed
    const identity = role || settings ? { role, settings } : undefined
    return new Run(
      sources,
      { ...filters, owners },
      { ...context, timeoutMs: context.timeoutMs * timeoutFactor, identity, lag },
    )
  }
}

function choose(parameter: string, asked: string[], known: string[]): string[] {
  if (asked.length === 0) return known
  return asked.flatMap(name => {
    const found = known.filter(candidate => candidate.toLowerCase() === name.toLowerCase())
    if (found.length > 0) return found
    throw new ValidationError(`${parameter} has no ${JSON.stringify(name.slice(0, 64))}; it takes ${known.join(', ')}`)
  })
}
