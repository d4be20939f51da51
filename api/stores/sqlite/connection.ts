// Each statement has a connection of its own, in the reader's process. One that stayed open would keep the application
// from merging its log as it closes, and from changing its journal mode.
import { hash } from 'node:crypto'
import { setImmediate as nextTurn } from 'node:timers/promises'
import { pathToFileURL } from 'node:url'
import { GCProfiler } from 'node:v8'
import { crc32 } from 'node:zlib'
import type * as Driver from '@photostructure/sqlite'
import { messageOf } from '../../core/errors.ts'
import { stateOf } from './file-state.ts'
import { wouldLockOutWriters } from './log-ownership.ts'

export type Cell = string | number | null

/** As parameters of SQLite's file URIs. */
type Access = 'mode=ro' | 'mode=ro&immutable=1' | 'mode=rw'

let driver: typeof Driver | undefined

export async function readRows(givenPath: string, sql: string, values: Cell[]): Promise<Cell[][]> {
  driver ??= await loadDriver()
  const { path, isWal, hasLog, version } = stateOf(givenPath)
  const read = (access: Access): Promise<Cell[][]> => thenCollect(() => runAlone(path, access, sql, values))
  if (!isWal) return read('mode=ro')

  // Even if the log is there now, since the application may remove it at any moment.
  if (wouldLockOutWriters(path)) {
    const message = 'reading it as this user would leave -wal and -shm files that the application could not write'
    throw Object.assign(new Error(message), { code: 'LOG_OWNERSHIP' })
  }
  if (!hasLog) {
    // Nobody has the file open, so it is read with no lock and no log. That holds only if it stays as it is meanwhile.
    const unlocked = read('mode=ro&immutable=1')
    await Promise.allSettled([unlocked])
    if (stateOf(path).version === version) return unlocked
  }
  // If the application closes during the statement, SQLite leaves it to this connection to merge and remove the log,
  // which a read-only one cannot do. Without the right to write, SQLite opens the file read-only all the same.
  return read('mode=rw')
}

/** It is an optional dependency. Its later major versions need a newer Node. */
function loadDriver(): Promise<typeof Driver> {
  return import('@photostructure/sqlite').catch((error: NodeJS.ErrnoException) => {
    const state = error.code === 'ERR_MODULE_NOT_FOUND' ? 'is not installed' : `did not load (${messageOf(error)})`
    const message = `the SQLite driver ${state}; run "npm install @photostructure/sqlite@1"`
    throw Object.assign(new Error(message), { code: 'NO_DRIVER' })
  })
}

function runAlone(path: string, access: Access, sql: string, values: Cell[]): Cell[][] {
  // With no wait for a lock, since that would hold up the other files of this process.
  const database = new driver!.DatabaseSync(new URL(`${pathToFileURL(path)}?${access}`), {
    returnArrays: true,
    timeout: 0,
    enableDoubleQuotedStringLiterals: false,
  })
  try {
    database.function('crc32', { deterministic: true }, (value: unknown) => crc32(bytesOf(value)))
    database.function('sha1', { deterministic: true }, (value: unknown) => hash('sha1', bytesOf(value), 'base64'))
    // The lock is taken first, since an error of the driver's `all` has no code to tell a busy file by.
    database.exec('PRAGMA query_only = ON; BEGIN; PRAGMA schema_version')
    return database.prepare(sql).all(...values)
  } finally {
    database.close()
  }
}

/** The driver cannot finalize a statement, so a closed connection holds its file until the statement is collected. */
async function thenCollect<Value>(work: () => Value): Promise<Value> {
  const collections = new GCProfiler()
  collections.start()
  try {
    return work()
  } finally {
    // A minor collection is far quicker, but misses a statement that has lived through earlier ones.
    if (collections.stop().statistics.length === 0) globalThis.gc?.({ type: 'minor' })
    else globalThis.gc?.()
    // Finalizers run in the next turn.
    await nextTurn()
  }
}

function bytesOf(value: unknown): Uint8Array | string {
  return value instanceof Uint8Array ? value : String(value)
}
