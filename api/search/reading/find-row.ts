import { Refusal } from '../../core/errors.ts'
import { filterer } from '../../core/narrowing.ts'
import type { Row } from '../../core/row.ts'
import type { Source, Table } from '../../core/source.ts'
import type { Run } from '../run.ts'
import type { Scope } from '../scope.ts'

/** What a result says of where it is from. */
export interface Address {
  category: string
  butler: string
  source?: string
  id: string
}

/** One result's row. It reads only what search reads, through the same filters. */
export async function findRow(
  scope: Scope,
  { category, butler, source: name, id }: Address,
  { withMessage = false } = {},
): Promise<{ row: Row; table: Table }> {
  const where = (source: Source): boolean =>
    source.category === category && (source.shared ? scope.allowsButler(butler) : source.butler === butler)
  const run = scope.start({ where })
  const found = await run.complete(() =>
    run.eachTable(run.sources, 'required', async (table, call, source) => {
      const options = { mayBeMalformed: true, withRecord: withMessage && table.conversations !== undefined }
      const rows = name && name !== table.name ? [] : await table.read([id], options, call)
      const row = rows.filter(filterer({ owners: source.shared ? [butler] : undefined })).find(row => row.id === id)
      return row && { row, table }
    }),
  )
  const first = found.find(Boolean)
  if (first) return first
  throw unavailable(run, butler) ?? new Refusal('NOT_FOUND', 'There is no such result')
}

/** What was not found may be in a source that gave no answer. */
export function unavailable(run: Run, butler?: string): Refusal | undefined {
  const [failed] = run.completeness().degraded
  return (
    failed &&
    new Refusal('UNAVAILABLE', `No answer from ${butler ?? failed.butler} / ${failed.category}: ${failed.reason}`)
  )
}
