// Reads applications' SQLite files. It is a process and not a thread, since a statement cannot be interrupted but by
// a kill, and since a second copy of SQLite in the application's own process would undo that one's locks.
import { createBirpc } from 'birpc'
import { messageOf } from '../../core/errors.ts'
import { type Cell, readRows } from './connection.ts'
import { stateOf } from './file-state.ts'

/** `code` is SQLite's result code, or a name for the error, such as the system's. */
export type Reply<Value> = { value: Value } | { failure: string; code: number | string | undefined }

async function reply<Value>(work: () => Value | Promise<Value>): Promise<Reply<Value>> {
  try {
    return { value: await work() }
  } catch (error) {
    const { errcode, code } = error as { errcode?: number; code?: string }
    return { failure: messageOf(error), code: errcode ?? code }
  }
}

const functions = {
  all: (path: string, sql: string, values: Cell[]): Promise<Reply<Cell[][]>> =>
    reply(() => readRows(path, sql, values)),
  version: (path: string): Promise<Reply<string>> => reply(() => stateOf(path).version),
}

export type ReaderFunctions = typeof functions

createBirpc(functions, { post: message => process.send?.(message), on: listener => process.on('message', listener) })
process.on('disconnect', () => process.exit())
// Ctrl+C reaches this process too, while the server is still finishing its requests.
process.on('SIGINT', () => {}).on('SIGTERM', () => {})
// So does Ctrl+Z, and a statement that is suspended would keep its lock.
process.on('SIGTSTP', () => {})
