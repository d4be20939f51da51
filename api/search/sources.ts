// What a caller is offered: categories, with their filters, and butlers.
import type { OfferedFilter, SourcesResponse } from '../contract/answers.ts'
import { filterKeysOf, filterTester, type FilterTest, type TableFilter, testsFor } from '../core/filters.ts'
import type { Source } from '../core/source.ts'
import type { Scope } from './scope.ts'

export async function listSources(scope: Scope): Promise<SourcesResponse> {
  const { categories, butlers, hasButlers, sources } = scope.inventory
  const run = scope.start({ where: ({ filters = [] }) => filters.length > 0 })
  const described = await run.complete(() =>
    run.eachTable(run.sources, 'optional', async (table, call, source) => {
      const checked = await table.checkedValues?.(call).catch(() => undefined)
      const filters = table.filters
        ?.filter(own => source.filters?.some(({ name }) => name === own.name))
        .map(own => ({ ...own, values: own.values ?? checked?.get(own.name) }))
      return [source, filters ?? []] as const
    }),
  )
  const known = new Map(described)
  // A source that gave no answer still has the names of its filters.
  const filtersOf = (source: Source): OfferedFilter[] =>
    known.get(source)?.map(filter => offered(filter, source, scope.tests)) ??
    source.filters?.map(({ name }) => ({ name })) ??
    []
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
function offered({ name, type, values }: TableFilter, source: Source, tests: FilterTest[]): OfferedFilter {
  const passes = filterTester(testsFor([{ name }], tests))
  const choices = source.filters?.find(filter => filter.name === name)?.choices
  const labelled = choices ? Object.entries(choices) : values?.map(value => [value, value] as const)
  const allowed = labelled?.filter(([, value]) => passes({ [name]: filterKeysOf(type, [value])[0] ?? null }))
  return { name, values: allowed?.map(([label]) => label) }
}

/** One for each name. It lists values only if every source does. */
function merged(filters: OfferedFilter[]): OfferedFilter[] {
  return [...new Set(filters.map(({ name }) => name))].map(name => {
    const lists = filters.filter(filter => filter.name === name).map(({ values }) => values)
    return lists.every(list => list !== undefined) ? { name, values: [...new Set(lists.flat())] } : { name }
  })
}
