// Reads applications' SQLite files. It is a process and not a thread, since a statement cannot be interrupted but by
// a kill, and since a second copy of SQLite in the application's own process would undo that one's locks.
import { randomUUID } from 'node:crypto'
import { createBirpc } from 'birpc'
import { messageOf } from '../../core/errors.ts'
import { type Cell, Connection } from './connection.ts'

/** `code` is SQLite's result code, or the system's name for the error. */
export type Reply<Value> = { value: Value } | { failure: string; code: number | string | undefined }

const processId = randomUUID()
const connections = new Map<string, Connection>()

function on<Value>(path: string, work: (connection: Connection) => Value): Reply<Value> {
  const connection = connections.get(path) ?? new Connection(path)
  connections.set(path, connection)
  try {
    return { value: work(connection) }
  } catch (error) {
    const { errcode, code } = error as { errcode?: number; code?: string }
    return { failure: messageOf(error), code: errcode ?? code }
  }
}

const functions = {
  all: (path: string, sql: string, values: Cell[]): Reply<Cell[][]> => on(path, own => own.all(sql, values)),
  version: (path: string): Reply<string> => on(path, own => `${processId} ${own.version()}`),
}

export type ReaderFunctions = typeof functions

createBirpc(functions, { post: message => process.send?.(message), on: listener => process.on('message', listener) })
process.on('disconnect', () => process.exit())
// Ctrl+C reaches this process too, while the server is still finishing its requests.
process.on('SIGINT', () => {}).on('SIGTERM', () => {})
