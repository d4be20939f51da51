// What a caller is offered: categories, with their filters, and butlers.
import type { OfferedFilter, SourcesResponse } from '../contract/answers.ts'
import { filterKeysOf, filterTester, type FilterTest, type TableFilter, testsFor } from '../core/filters.ts'
import type { Source } from '../core/source.ts'
import type { Scope } from './scope.ts'

export async function listSources(scope: Scope): Promise<SourcesResponse> {
  const { categories, butlers, hasButlers, sources } = scope.inventory
  // Only the catalog is read, so an index need not be up to date.
  const run = scope.start({ where: ({ filters = [] }) => filters.length > 0, lag: Infinity })
  const described = await run.complete(() =>
    run.eachTable(run.sources, 'optional', async ({ filters = [] }, _, source) => [source, filters] as const),
  )
  const known = new Map(described)
  // A source that gave no answer still has the names of its filters.
  const filtersOf = (source: Source): OfferedFilter[] =>
    known.get(source)?.map(filter => offered(filter, scope.tests)) ?? source.filters ?? []
  return {
    categories: categories.map(category => {
      const filters = merged(sources.filter(source => source.category === category.name).flatMap(filtersOf))
      return { ...category, ...(filters.length > 0 && { filters }) }
    }),
    butlers: [...butlers],
    ...(!hasButlers && { hasButlers }),
  }
}

/** A caller who is held to some of a filter's values learns no others. */
function offered({ name, type, values }: TableFilter, tests: FilterTest[]): OfferedFilter {
  const passes = filterTester(testsFor([{ name }], tests))
  return { name, values: values?.filter(value => passes({ [name]: filterKeysOf(type, [value])[0] ?? null })) }
}

/** One for each name. It lists values only if every source does. */
function merged(filters: OfferedFilter[]): OfferedFilter[] {
  return [...new Set(filters.map(({ name }) => name))].map(name => {
    const lists = filters.filter(filter => filter.name === name).map(({ values }) => values)
    return lists.every(list => list !== undefined) ? { name, values: [...new Set(lists.flat())] } : { name }
  })
}
