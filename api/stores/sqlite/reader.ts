import type { ChildProcess } from 'node:child_process'
import { once } from 'node:events'
import { type BirpcReturn, createBirpc } from 'birpc'
import { SourceError } from '../../core/errors.ts'
import { packagePath } from '../../package-path.ts'
import type { ReaderFunctions } from './reader-process.ts'

type Remote = BirpcReturn<ReaderFunctions>

/** A statement gets at least this long, so that a process that is starting on a busy machine is not taken to hang. */
const LEAST_STATEMENT_MS = 5000
/** The least that opens a file. */
export const ANY_READ = 'PRAGMA schema_version'

/** A process that reads SQLite files. It starts when it is first needed, and keeps no idle server alive. */
export class Reader {
  #running: { child: ChildProcess; remote: Remote } | undefined
  #queue: Promise<unknown> = Promise.resolve()
  #isStopped = false

  /** One at a time, so that what is no longer wanted is not sent. One that takes over `limitMs` is killed. */
  ask<Value>(
    path: string,
    ask: (remote: Remote) => Promise<Value>,
    signal: AbortSignal,
    limitMs: number,
  ): Promise<Value> {
    const answer = this.#queue.then(async () => {
      signal.throwIfAborted()
      if (this.#isStopped) throw new SourceError('unreachable', 'the search has been closed')
      return this.#send(ask, limitMs).catch(async (error: unknown) => {
        // The process has ended with the file open, so merging the application's log may have been left to it.
        await Promise.allSettled([this.#send(remote => remote.all(path, ANY_READ, []), LEAST_STATEMENT_MS)])
        throw error
      })
    })
    this.#queue = answer.catch(() => {})
    return answer
  }

  async stop(): Promise<void> {
    this.#isStopped = true
    await this.#kill()
    // A statement that was cut short starts another process, to close its file properly.
    await this.#queue
    await this.#kill()
  }

  #send<Value>(ask: (remote: Remote) => Promise<Value>, limitMs: number): Promise<Value> {
    const { child, remote } = (this.#running ??= this.#start())
    // It also keeps this process alive until the answer has come.
    const timer = setTimeout(() => child.kill('SIGKILL'), Math.max(limitMs, LEAST_STATEMENT_MS))
    return ask(remote).finally(() => clearTimeout(timer))
  }

  async #kill(): Promise<void> {
    const child = this.#running?.child
    child?.ref()
    if (child?.kill('SIGKILL')) await once(child, 'exit')
  }

  #start(): { child: ChildProcess; remote: Remote } {
    // Not imported, or Turbopack would try to bundle the child's file, and fail the host's build.
    const { fork } = process.getBuiltinModule('node:child_process')
    const child = fork(packagePath('dist/sqlite-reader.mjs'), {
      execArgv: ['--expose-gc', '--max-semi-space-size=4'],
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
    })
    const remote = createBirpc<ReaderFunctions>(
      {},
      { post: message => child.send(message), on: listener => child.on('message', listener), timeout: -1 },
    )
    const end = (): void => {
      if (this.#running?.child === child) this.#running = undefined
      remote.$close(new SourceError(child.killed ? 'timeout' : 'error', 'the process that reads the file has stopped'))
    }
    child.on('error', end).on('exit', end).unref()
    child.channel?.unref()
    return { child, remote }
  }
}
