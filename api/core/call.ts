import type { FilterTest } from './filters.ts'
import type { User } from './visible-rule.ts'

/** What decides which rows there are for a caller. */
export interface Identity {
  /** Its statements run as this role and with these settings, so that the database decides. */
  role?: string
  settings?: Record<string, string>
  /** A table that has one of these filters has no rows but those that pass. */
  tests?: FilterTest[]
  /** The values for each `visible`. Without it, the caller has full access and those are skipped. */
  user?: User
}

/** What a search passes down to every store. Work that is shared within one search is remembered by this object. */
export interface Call {
  /** Stops the work, in the database too. */
  signal: AbortSignal
  /** The whole search's time limit. Default: the setting. */
  timeoutMs?: number
  identity?: Identity
}

/** The value if it comes in time, and otherwise undefined. The work goes on. */
export function within<Value>(ms: number, work: Promise<Value>): Promise<Value | undefined> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(resolve, ms, undefined)
    void work.then(resolve, reject).finally(() => clearTimeout(timer))
  })
}
