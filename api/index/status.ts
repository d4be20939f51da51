// What `doctor` says of a table's index. It builds or syncs that in memory, and writes nothing.
import { messageOf } from '../core/errors.ts'
import type { Source, Table } from '../core/source.ts'
import { COLUMNS } from './analysis.ts'
import type { Indexes } from './indexes.ts'

export type IndexStatus =
  | { state: 'not indexed'; reason: string }
  | {
      state: 'in memory' | 'in files'
      rowCount: number
      bytes: number
      /** What a sync takes. */
      syncMs: number
      /** The rows with a value past the limit. */
      cutIds: string[]
      /** Why each caller needs an index of their own, if they do. */
      restriction?: string
    }

export async function statusOf(indexes: Indexes, source: Source, table: Table): Promise<IndexStatus> {
  try {
    const index = await indexes.complete(source, table)
    const started = performance.now()
    await index.follower.catchUp({ ...(await table.tracking.store.now()), version: undefined })
    const syncMs = performance.now() - started
    const cutIds = index.segments.flatMap(({ segment, live }) =>
      segment
        .rowsWith(COLUMNS.isCut, () => true)
        .and(live)
        .toArray()
        .map(row => segment.ids.get(row)),
    )
    const { hasFiles, rowCount, bytes } = index
    return {
      state: hasFiles ? 'in files' : 'in memory',
      rowCount,
      bytes,
      syncMs,
      cutIds,
      restriction: table.tracking.restriction,
    }
  } catch (error) {
    return { state: 'not indexed', reason: messageOf(error) }
  }
}
