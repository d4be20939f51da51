// What the disk says of an application's file, with no connection and no lock. Only for the reader's process, between
// statements: closing a file drops every lock that the process has on it.
import { randomUUID } from 'node:crypto'
import { closeSync, openSync, readSync, realpathSync, statSync } from 'node:fs'

export interface FileState {
  /** With symbolic links followed, since that is where SQLite keeps the log. */
  path: string
  isWal: boolean
  /** Whether there is a `-wal` file, as there is while any connection has the file open in WAL mode. */
  hasLog: boolean
  /** It changes with each commit, and now and then without one. */
  version: string
}

/** See https://sqlite.org/fileformat.html. Outside WAL mode the header counts commits. */
const HEADER = { bytes: 100, readVersionAt: 19, walVersion: 2 }
/** See https://sqlite.org/walformat.html. Each commit in WAL mode rewrites the start of the `-shm` file. */
const WAL_INDEX_HEADER_BYTES = 48
/** Two writes this close together can get the same time. Some file systems keep whole seconds only. */
const CLOCK_TICK_MS = { fine: 20, coarse: 2000 }

export function stateOf(givenPath: string): FileState {
  const now = Date.now()
  const path = realpathSync(givenPath)
  // The log comes first. Its commits move into the file, and would be missed on their way by the other order.
  const log = statSync(`${path}-wal`, { bigint: true, throwIfNoEntry: false })
  const logged = log?.size ? [log.size, log.mtimeNs, walIndexHeader(path)] : []
  const file = statSync(path, { bigint: true })
  const header = startOf(path, HEADER.bytes)
  const tickMs = file.ctimeNs % 1_000_000_000n === 0n ? CLOCK_TICK_MS.coarse : CLOCK_TICK_MS.fine
  const mayChangeUnseen = logged.length === 0 && now - Number(file.ctimeMs) <= tickMs
  const marks = [file.ino, file.size, file.mtimeNs, file.ctimeNs, header.toString('base64'), ...logged]
  return {
    path,
    isWal: log !== undefined || header[HEADER.readVersionAt] === HEADER.walVersion,
    hasLog: log !== undefined,
    version: mayChangeUnseen ? randomUUID() : marks.join(' '),
  }
}

function walIndexHeader(path: string): string {
  try {
    return startOf(`${path}-shm`, WAL_INDEX_HEADER_BYTES).toString('base64')
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return ''
    throw error
  }
}

function startOf(path: string, length: number): Buffer {
  const bytes = Buffer.alloc(length)
  const descriptor = openSync(path, 'r')
  try {
    readSync(descriptor, bytes)
    return bytes
  } finally {
    closeSync(descriptor)
  }
}
