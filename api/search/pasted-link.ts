// A pasted link to a record finds that record, by its source's own `link`.
import { filterKeysOf } from '../core/filters.ts'
import { linkFilterName, valuesInLink } from '../core/link.ts'
import type { Source, Table } from '../core/source.ts'
import { COLUMNS } from '../index/analysis.ts'
import { bestByTiers } from '../index/best-docs.ts'
import { idKey } from '../text/names.ts'
import type { Run } from './run.ts'
import type { Step } from './steps.ts'

/** None unless the query may be a link. */
export function linkSteps(run: Run, query: string): Step[] {
  if (!/^\S*[/?]\S*$/.test(query)) return []
  const step: Step = {
    matchedBy: 'literal',
    async best(view, wanted, call, source) {
      const values = valuesInLink((await run.linkOf(source))(view.table), query)
      const columns = values && columnsFor(values, source, view.table)
      return columns ? bestByTiers(view, [{ rank: 0, words: [], fields: 0, columns }], wanted, call) : []
    },
    matchIn: () => ({ by: 'words', words: [] }),
    fitOf: () => Number.MIN_SAFE_INTEGER,
  }
  return [step]
}

/** What the index has for the row with these values. Undefined if they do not tell a row of this table. */
function columnsFor(
  { butler, id, ...others }: Record<string, string>,
  source: Source,
  table: Table,
): Record<string, string> | undefined {
  if (butler !== undefined && !source.shared && butler !== source.butler) return undefined
  if (id !== undefined)
    return id.startsWith('[') || !table.isFoundById ? { [COLUMNS.key]: id } : { [COLUMNS.id]: idKey(id) }
  const columns = Object.entries(others).map(([placeholder, value]) => {
    const filter = table.filters?.find(({ name }) => name === linkFilterName(placeholder))
    return filter ? [COLUMNS.filter(filter.name), filterKeysOf(filter.type, [value])[0]] : []
  })
  return columns.length > 0 && columns.every(([, key]) => key) ? Object.fromEntries(columns) : undefined
}
