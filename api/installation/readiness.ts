import { StaleTable, SourceError } from '../core/errors.ts'
import type { Table } from '../core/source.ts'
import type { InstalledSource } from './installed-source.ts'

/** A table stays the same object until a migration, so it is tried only once. */
const sound = new WeakSet<Table>()

/** Whether a source of the settings names a table or a column that is not there. */
export async function lacksSomething({ stored, origin }: InstalledSource): Promise<boolean> {
  if (!stored || !origin) return false
  try {
    await stored.refresh()
    const tables = await stored.open()
    if (!tables.every(table => sound.has(table))) await stored.check()
    for (const table of tables) sound.add(table)
    return false
  } catch (error) {
    return error instanceof StaleTable || (error instanceof SourceError && error.reason === 'missing')
  }
}
