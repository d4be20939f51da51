import { setTimeout as sleep } from 'node:timers/promises'
import type pg from 'pg'
import { sendCancelRequest } from './driver-internals.ts'

/** A request is lost if it arrives just before the statement starts, so it is repeated. */
const WAITS_MS = [5, 100, 400]
const LAST_WAIT_MS = 500

/**
 * Asks the server to stop the client's statement until `finished` settles.
 * Resolves to whether the connection can be used again: no request may still be on its way to it.
 */
export async function cancelStatement(client: pg.Client, finished: Promise<unknown>): Promise<boolean> {
  const finishesWithin = (ms: number): Promise<boolean> =>
    Promise.race([finished.then(() => true), sleep(ms, false, { ref: false })])

  for (const wait of WAITS_MS) {
    if (await finishesWithin(wait)) return true
    if (!(await sendCancelRequest(client))) return false
  }
  return finishesWithin(LAST_WAIT_MS)
}
