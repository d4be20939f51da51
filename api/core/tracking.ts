// What an index needs of a table to follow it by reading alone.
//
// Each id has a version, which changes with the row's text. Ids fall into buckets, so that a table and its index can be
// compared by their buckets' sums without sending either.
import type { Call } from './call.ts'
import type { Row } from './row.ts'

export const BUCKETS = 1024

/**
 * `count` is how many of the store's rows go into it, its children included, and `stamp` a sum of their hashes. An id
 * that is gone has a count of 0. An id can have a version and no row, as when only its children are left.
 */
export type RowVersion = [id: string, bucket: number, count: number, stamp: number]

/** A store at one instant. */
export interface Moment {
  /** The same for as long as nothing is committed; undefined where that cannot be told. */
  version: string | undefined
  /** When it was asked for, in milliseconds since 1970. */
  time: number
}

export interface TrackedStore {
  /** The same for this store in every process. */
  key: string
  /** Taken after this is called. It also brings what is known of the store's tables up to date. */
  now(): Promise<Moment>
}

export interface Tracking {
  store: TrackedStore
  /** All that its rows' text depends on, beside the rows. */
  identity: string
  /** From the store's own statistics, if it has any. */
  estimatedRows?: number
  /** Its rows take no time to read, so its index needs no files. */
  isInMemory?: boolean
  /** Why it can have no index just now. */
  obstacle?: string
  /** Why the role that builds sees only some of its rows, if so. Which may be sent to an embeddings server is then not known. */
  restriction?: string
  /** What it indexes, and who sees what, change only by a commit. A view or a condition with `now()` can do without. */
  changesByCommit: { rows: boolean; visibility: boolean }
  /** Whether this caller sees all that the shared index has, or only some of it, or needs an index of their own. */
  accessOf(call: Call): 'all' | 'some' | 'own index'
  /** What this caller sees. It fails if they may not read the table. */
  visible(call: Call): Promise<Visible>
  /** False if the store has been restored since that position, so that the same version may stand for other text. */
  continues(position: string, moment: Moment): boolean
  /** It reads as the role that builds indexes, or with an identity in the call as that caller. */
  startSync(since: string | undefined, moment: Moment, call: Call): Sync
}

/** A list that is left out stands for all. */
export interface Visible {
  ids?: string[]
  /** The keys of child rows that only some callers see. */
  children?: string[]
}

/** The reads of one sync. */
export interface Sync {
  /** The versions that may have changed, and the sum of all counts. Undefined if only comparing checksums will tell. */
  changes(): Promise<{ versions: RowVersion[]; count: number } | undefined>
  /** For each bucket. Counts are asked for only after `changes` has answered. */
  checksums(of: 'counts' | 'stamps'): Promise<number[]>
  /** Those in these buckets, or all; best the newest first. There may be no more than `limit`. */
  versions(buckets: number[] | undefined, limit: number): Promise<{ size: number; batches: Iterable<RowVersion[]> }>
  /** Rows and their versions, as they are at one instant. */
  read(ids: string[]): Promise<{ rows: Row[]; versions: RowVersion[] }>
  /** From where the next sync goes on, and whether all that was read is at least as new as the moment. */
  position(): { text: string; isCurrent: boolean }
}

/** Of the stamps. */
export function checksumsOf(versions: RowVersion[]): number[] {
  const sums = Array.from({ length: BUCKETS }, () => 0)
  for (const [, bucket, , stamp] of versions) sums[bucket] = (sums[bucket] as number) + stamp
  return sums
}
