import { setImmediate } from 'node:timers/promises'
import type { FilterTest } from './filters.ts'

/** What decides which rows there are for a caller. */
export interface Identity {
  /** Its statements run as this role and with these settings, so that the database decides. */
  role?: string
  settings?: Record<string, string>
  /** A table that has one of these filters has no rows but those that pass. */
  tests?: FilterTest[]
}

/** What a search passes down to every store. Work that is shared within one search is remembered by this object. */
export interface Call {
  /** Stops the work, in the database too. */
  signal: AbortSignal
  /** The whole search's time limit. Default: the setting. */
  timeoutMs?: number
  identity?: Identity
  /** How far behind the database an answer may be. Default: not at all. */
  lag?: 'as configured' | number
  /** Told of each table that is searched, and whether the cache answered for it. */
  onTable?(source: { butler: string; category: string }, cached: boolean): void
}

/** Work in Node holds the event loop for about so long at a time. */
const SLICE_MS = 10
let sliceEnds = 0

/** For each round of a long loop: lets other requests have their turn now and then, and stops if the search has. */
export async function yieldIfDue(call?: Pick<Call, 'signal'>): Promise<void> {
  if (performance.now() > sliceEnds) {
    await setImmediate()
    sliceEnds = Math.max(sliceEnds, performance.now() + SLICE_MS / 2)
  }
  call?.signal.throwIfAborted()
}

/** The value if it comes in time, and otherwise undefined. The work goes on. */
export function within<Value>(ms: number, work: Promise<Value>): Promise<Value | undefined> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(resolve, ms, undefined)
    void work.then(resolve, reject).finally(() => clearTimeout(timer))
  })
}
