import { ValidationError } from '../errors.ts'
import type { Inventory } from '../sources/installation.ts'
import type { Query, Source } from '../sources/source.ts'
import { type Access, allows, narrow } from './access.ts'
import { Run, type Surroundings } from './run.ts'

interface Selection {
  /** As the caller named them; none means all. */
  categories?: string[]
  butlers?: string[]
  where?: (source: Source) => boolean
  /** How many times the usual deadline it has. */
  patience?: number
}

/** What one caller's request can reach. Every door starts its search here, so none can reach further. */
export class Scope {
  readonly inventory: Inventory

  constructor(
    inventory: Inventory,
    /** What is known to be there, which a search can add to. */
    readonly confirmed: () => Inventory,
    private readonly access: Access,
    private readonly surroundings: Surroundings,
  ) {
    this.inventory = narrow(inventory, access)
  }

  allowsButler(name: string): boolean {
    return allows(this.access.butlers, name)
  }

  start(
    { categories = [], butlers = [], where, patience = 1 }: Selection,
    query: Omit<Query, 'match' | 'butlers'>,
  ): Run {
    const {
      inventory,
      access: { role, settings, butlers: allowed },
      surroundings,
    } = this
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
    return new Run(
      sources,
      { ...query, butlers: butlers.length > 0 ? chosenButlers : allowed },
      {
        ...surroundings,
        timeoutMs: surroundings.timeoutMs * patience,
        identity: role || settings ? { role, settings } : undefined,
      },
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
