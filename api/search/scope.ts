import { ValidationError } from '../core/errors.ts'
import type { FilterTest } from '../core/filters.ts'
import type { Inventory, Source } from '../core/source.ts'
import { type Access, allows, type Granted, hasFilters, identityOf, testsOf } from './access.ts'
import { narrow } from './hidden-sources.ts'
import { type AskedFilters, type Context, Run } from './run.ts'

interface Selection extends Omit<AskedFilters, 'owners'>, Pick<Context, 'lag' | 'fallback'> {
  /** As the caller named them; none means all. */
  categories?: string[]
  butlers?: string[]
  where?: (source: Source) => boolean
  /** How many times the usual time limit it has. */
  timeoutFactor?: number
}

/** What one caller's request can reach. Every endpoint starts its search here, so none can reach further. */
export class Scope {
  readonly inventory: Inventory
  /** What the caller's rows are held to. */
  readonly tests: FilterTest[]
  readonly #access: Access

  constructor(
    inventory: Inventory,
    /** What is known to be there, which a search can add to. */
    readonly confirmed: () => Inventory,
    private readonly granted: Granted,
    readonly context: Context,
  ) {
    this.inventory = narrow(inventory, granted)
    this.#access = granted === true ? {} : granted
    this.tests = testsOf(this.#access)
  }

  allowsButler(name: string): boolean {
    return allows(this.#access.butlers, name)
  }

  start({ categories = [], butlers = [], where, lag, fallback, timeoutFactor = 1, ...filters }: Selection): Run {
    const { inventory, context } = this
    checkFilterNames(filters.tests ?? [], inventory.sources)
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
        hasFilters(source, filters.tests ?? []) &&
        (where?.(source) ?? true),
    )
    const owners = butlers.length > 0 ? chosenButlers : this.#access.butlers
    const identity = identityOf(this.granted)
    return new Run(
      sources,
      { owners, ...filters },
      { identity, lag, fallback, ...context, timeoutMs: context.timeoutMs * timeoutFactor },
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

function checkFilterNames(tests: FilterTest[], sources: Source[]): void {
  const unknown = tests.find(test => !sources.some(source => hasFilters(source, [test])))
  if (!unknown) return
  const known = [...new Set(sources.flatMap(({ filters = [] }) => filters.map(({ name }) => name)))]
  const expected = known.length > 0 ? `it takes ${known.join(', ')}` : 'no source has filters'
  throw new ValidationError(`filter has no ${JSON.stringify(unknown.name.slice(0, 64))}; ${expected}`)
}
