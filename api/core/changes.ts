// What an index needs of a table to follow it by reading alone.
//
// A row's text can come from several parts: its own table, its children, the rows that it refers to. Each part is a
// ledger of keys, with a stamp that changes when the key's rows do. Keys fall into buckets, so that two ledgers can be
// compared by their buckets' sums without sending either.
import type { Call } from './call.ts'
import type { Searchable } from './row.ts'

export const BUCKETS = 1024

/** A key with no rows has a count of 0. In the first part of a whole ledger, it has its row's time too. */
export type LedgerEntry = [key: string, bucket: number, count: number, stamp: number, time?: number | null]

/** A store at one instant. */
export interface Moment {
  /** The same for as long as nothing is committed; undefined where that cannot be told. */
  version: string | undefined
  /** When it was asked for, in milliseconds since 1970. */
  time: number
}

/** A store whose tables can be tracked. */
export interface TrackedStore {
  /** The same for this store in every process. */
  key: string
  /** Taken after this is called. It also brings what is known of the store's tables up to date. */
  now(): Promise<Moment>
  /** It holds an index of an earlier release, whose user expects quick searches. */
  wantsIndex(): boolean
}

export interface Tracking {
  store: TrackedStore
  /** Within its store, the same for this table in every process and under any settings. */
  key: string
  /** All that its rows' text depends on, beside the rows. */
  identity: string
  /** The first is the table's own. */
  partCount: number
  /** For telling which of a store's tables are the largest. */
  roughSize?: number

  /** A note from which `recent` can go on later. All that is read after the moment is at least that new. */
  mark(moment: Moment): Promise<string>
  /** Between two marks: whether `recent` finds every change, only a comparison does, or not even that. */
  continuity(earlier: string, later: string): 'unbroken' | 'broken' | 'another history'
  /** For each part, how many rows it has, and its entries that may have changed since the mark unless they are too many. */
  recent(mark: string, call: Call): Promise<{ count: number; entries?: LedgerEntry[] }[]>
  /** The sum of the stamps in each bucket. */
  sums(part: number, call: Call): Promise<number[]>
  /** The entries of these buckets, or of all. Those of the first part come oldest first. */
  ledger(part: number, buckets: number[] | undefined, call: Call): AsyncIterable<LedgerEntry[]>
  /** The ids of the rows whose text depends on these keys of a part. */
  affected(part: number, keys: string[], call: Call): Promise<string[]>
  /** These rows, for whichever caller may see them. */
  readAll(ids: string[], call: Call): Promise<Searchable[]>

  /** Whether this caller sees all that `readAll` gives, only some of its rows, or less of their text too. */
  view(call: Call): 'all' | 'some rows' | 'some text'
  /** The ids of the rows that the caller sees. The same array while they cannot have changed. */
  visibleIds(call: Call): Promise<string[]>
  /** Whether those are at hand, so that the table need not be read for them. */
  knowsVisibleIds?(call: Call): Promise<boolean>
}
