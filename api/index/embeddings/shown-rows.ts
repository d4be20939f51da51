// An index file also holds rows that a `where` hides, if that looks beyond the row. Their text must not be sent.
import type { Call } from '../../core/call.ts'
import type { Source, Table } from '../../core/source.ts'

/** A table as the role that builds reads it: whatever any caller may see, and no more. */
export async function readableTable(source: Source, name: string, call: Call): Promise<Table> {
  const table = (await source.semantic?.openAsBuilder(call))?.find(own => own.name === name)
  if (!table) throw new Error(`${name} has gone`)
  return table
}

/** Those of a file's ids whose rows are not hidden. */
export async function shownIds(ids: string[], source: Source, name: string, call: Call): Promise<string[]> {
  if (ids.length === 0) return ids
  const { tracking } = await readableTable(source, name, call)
  if (!tracking || 'obstacle' in tracking || tracking.view(call) === 'all') return ids
  const shown = new Set(await tracking.visibleIds(call))
  return ids.filter(id => shown.has(id))
}
