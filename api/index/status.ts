// What `doctor` says of a table's index. It changes nothing.
import { statSync } from 'node:fs'
import type { Tracking } from '../core/changes.ts'
import { messageOf } from '../core/errors.ts'
import type { Table } from '../core/source.ts'
import type { Shelf } from './shelf.ts'

export type IndexStatus =
  /** It can have none. */
  | { state: 'scanned'; reason: string }
  | { state: 'not indexed'; reason?: string }
  /** `lagMs` is 0 if the file lacks nothing, and otherwise the time since it was last known not to. */
  | { state: 'indexed'; rowCount: number; bytes: number; lagMs: number; checkMs: number }

export async function statusOf(tracking: Table['tracking'], shelf: Shelf): Promise<IndexStatus> {
  if (!tracking || 'obstacle' in tracking)
    return { state: 'scanned', reason: tracking?.obstacle ?? 'it needs no index' }
  const { fitting, all } = shelf.folder.filesFor(tracking)
  const path = fitting.at(-1)
  if (!path)
    return {
      state: 'not indexed',
      reason: all.length > 0 ? 'its file is of other settings or columns, or of another version' : undefined,
    }
  return inspect(path, tracking, shelf).catch((error: unknown) => ({ state: 'not indexed', reason: messageOf(error) }))
}

async function inspect(path: string, tracking: Tracking, { workers: { reader, call } }: Shelf): Promise<IndexStatus> {
  const { mark, asOf, rowCount, partCounts } = await reader.run(path, 'readState')
  const continuity = tracking.continuity(mark, await tracking.mark(await tracking.store.now()))
  if (continuity === 'another history')
    return { state: 'not indexed', reason: 'the database has been restored or replaced' }

  const started = performance.now()
  const recent = continuity === 'unbroken' ? await tracking.recent(mark, call) : []
  let isCurrent = true
  for (let part = 0; part < tracking.partCount; part++) {
    const { count, entries } = recent[part] ?? {}
    isCurrent &&= entries
      ? count === (partCounts[part] ?? 0) && (await reader.run(path, 'differing', part, entries)).length === 0
      : (await reader.run(path, 'differingBuckets', part, await tracking.sums(part, call))).length === 0
  }
  const checkMs = performance.now() - started
  return {
    state: 'indexed',
    rowCount,
    bytes: statSync(path).size,
    lagMs: isCurrent ? 0 : Math.max(Date.now() - asOf, 1),
    checkMs,
  }
}
