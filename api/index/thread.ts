import type { Worker } from 'node:worker_threads'
import { type BirpcReturn, createBirpc } from 'birpc'
import { packagePath } from '../package-path.ts'
import { batchedChannel } from './file/channel.ts'
import type { Operations, WorkerFunctions } from './file/worker.ts'

export type Operation = keyof Operations
export type ArgumentsOf<Name extends Operation> =
  Parameters<Operations[Name]> extends [unknown, ...infer Rest] ? Rest : never
export type ResultOf<Name extends Operation> = Promise<Awaited<ReturnType<Operations[Name]>>>

/** A file could not be read or written. */
export class FileError extends Error {
  /** Another process held it for too long, which says nothing against the file. */
  readonly isBusy: boolean

  constructor(message: string, code: number | undefined) {
    super(message)
    this.isBusy = (code ?? 0) % 256 === SQLITE_BUSY
  }
}

/** These end within a slice of time. */
export const LOOKUPS: Operation[] = ['candidates', 'messages', 'messageCount']

const SQLITE_BUSY = 5
/** Its garbage is short-lived. Under its usual limits, V8 would let that take several times the room. */
const HEAP_LIMITS = { maxYoungGenerationSizeMb: 4, maxOldGenerationSizeMb: 1024 }

/** A worker thread that works on index files. It starts when it is first needed, and keeps no idle process alive. */
export class Thread {
  #running: { worker: Worker; remote: BirpcReturn<WorkerFunctions> } | undefined
  readonly #unanswered = new Set<Promise<unknown>>()
  /** How many of the pending operations are lookups. */
  pendingLookups = 0

  get isRunning(): boolean {
    return this.#running !== undefined
  }

  /** How many operations it has not answered yet. */
  get pending(): number {
    return this.#unanswered.size
  }

  async run<Name extends Operation>(path: string, name: Name, ...args: ArgumentsOf<Name>): ResultOf<Name> {
    const lookups = Number(LOOKUPS.includes(name))
    this.pendingLookups += lookups
    const reply = await this.#ask(remote => remote.run(path, name, args)).finally(
      () => (this.pendingLookups -= lookups),
    )
    if ('failure' in reply) throw new FileError(reply.failure, reply.code)
    return reply.value as Awaited<ResultOf<Name>>
  }

  async closeFile(path: string): Promise<void> {
    if (this.#running) await this.#ask(remote => remote.close(path))
  }

  async stop(): Promise<void> {
    // To end a thread that is inside SQLite's driver aborts the whole process.
    while (this.pending > 0) await Promise.allSettled(this.#unanswered)
    await this.#running?.worker.terminate()
  }

  async #ask<Value>(ask: (remote: BirpcReturn<WorkerFunctions>) => Promise<Value>): Promise<Value> {
    const { worker, remote } = (this.#running ??= this.#start())
    const answer = ask(remote)
    this.#unanswered.add(answer)
    if (this.pending === 1) worker.ref()
    try {
      return await answer
    } finally {
      this.#unanswered.delete(answer)
      if (this.pending === 0) worker.unref()
    }
  }

  #start(): { worker: Worker; remote: BirpcReturn<WorkerFunctions> } {
    // Not imported, or Turbopack would try to bundle the worker's file, and fail the host's build.
    const { Worker } = process.getBuiltinModule('node:worker_threads')
    const worker = new Worker(packagePath('dist/index-worker.mjs'), { execArgv: [], resourceLimits: HEAP_LIMITS })
    const remote = createBirpc<WorkerFunctions>({}, { ...batchedChannel(worker), timeout: -1 })
    worker.on('error', error => remote.$close(error))
    worker.on('exit', () => {
      this.#running = undefined
      remote.$close(new Error("The index's worker thread has stopped"))
    })
    return { worker, remote }
  }
}
