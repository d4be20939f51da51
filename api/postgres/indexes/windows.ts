import type { Database } from '../database.ts'
import type { TableName } from '../description.ts'
import { NO_WAIT_FOR_LOCKS } from '../lock-queue.ts'
import { identifier, qualified } from '../sql.ts'
import { periodTerms } from './terms.ts'

/** A stretch of time, `from <= time < to` in seconds since 1970, and the terms of its rows. */
export interface Window {
  from: number
  to: number
  terms: string
}

/** Newest first, with no gaps. A prefix costs more to look up than a gram, and so gets a shorter first window. */
export interface WindowSets {
  forGrams: Window[]
  forPrefix: Window[]
}

export const NO_WINDOWS: WindowSets = { forGrams: [], forPrefix: [] }

/** How many of the newest rows each window reaches back to. */
const DEPTHS = [100, 1500, 40_000]
const MAX_AGE_MS = 10_000

/**
 * Cuts a table's newest rows into ever longer windows. Searched in that order, a common word stops in the first.
 * Any windows give the right results; fitting ones give them sooner.
 */
export class Windows {
  #windows: Promise<WindowSets> | undefined
  #readAt = 0

  constructor(
    private readonly database: Database,
    private readonly table: TableName,
    private readonly time: string,
  ) {}

  /** Only the first call waits; later ones take the last known. */
  get(): Promise<WindowSets> {
    if (this.#windows && Date.now() - this.#readAt < MAX_AGE_MS) return this.#windows
    this.#readAt = Date.now()
    // The search itself will meet whatever went wrong, and report it.
    const next = this.#read().catch(() => NO_WINDOWS)
    void next.then(() => (this.#windows = next))
    return (this.#windows ??= next)
  }

  async #read(): Promise<WindowSets> {
    const time = identifier(this.time)
    const statement = {
      text: `SELECT (SELECT date_part('epoch', ${time}) FROM (
          SELECT ${time} FROM ${qualified(this.table)} WHERE ${time} IS NOT NULL ORDER BY 1 DESC OFFSET depth LIMIT 1
        ) AS found) AS epoch FROM unnest($1::int[]) AS depth`,
      values: [[0, ...DEPTHS]],
    }
    // No request's end stops this statement, so it waits for no lock.
    const {
      results: [[newest, ...older] = []],
    } = await this.database.transaction<{ epoch: number | null }>(
      [statement],
      this.database.ownCall(),
      NO_WAIT_FOR_LOCKS,
    )
    if (newest?.epoch == null || Math.abs(newest.epoch) > 1e12) return NO_WINDOWS
    const starts = older.flatMap(({ epoch }) => epoch ?? [])
    return { forGrams: cut(newest.epoch, starts.slice(1)), forPrefix: cut(newest.epoch, starts) }
  }
}

function cut(newest: number, starts: number[]): Window[] {
  const windows: Window[] = []
  // Room for the rows that come before the next reading.
  let to = Math.ceil(newest + (newest - (starts[0] ?? newest)) / 4) + MAX_AGE_MS / 1000
  for (const start of starts) {
    const period = start < to ? periodTerms(start, to) : undefined
    if (!period) continue
    windows.push({ ...period, to })
    to = period.from
  }
  return windows
}
