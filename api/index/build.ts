import type { Call } from '../core/call.ts'
import type { Tracking } from '../core/changes.ts'
import type { Folder } from './folder.ts'
import { RowReader } from './rows.ts'
import type { Thread } from './thread.ts'

export type Progress = (done: number, all: number) => void

export interface Build {
  tracking: Tracking
  language: string
  folder: Folder
  thread: Thread
  call: Call
  onProgress?: Progress
}

const PROGRESS_MS = 2000

/** Reads a whole table into a new file, a short statement at a time. Resolves to its path. */
export async function build(job: Build): Promise<string> {
  const { tracking, language, folder, thread, call } = job
  call.signal.throwIfAborted()
  const path = folder.begin(tracking)
  try {
    // All that is read from here on is at least as new as the mark, and the ledger no newer than the text.
    const moment = await tracking.store.now()
    await thread.run(path, 'startBuild', { mark: await tracking.mark(moment), asOf: moment.time, language })
    let rowCount = 0
    for (let part = 0; part < tracking.partCount; part++) {
      for await (const entries of tracking.ledger(part, undefined, call)) {
        await thread.run(path, 'enter', part, entries)
        if (part === 0) rowCount += entries.length
      }
    }
    await fill(job, path, rowCount)
    await thread.run(path, 'finishBuild')
    for (const earlier of folder.filesFor(tracking).all.toSorted(newestFirst))
      await thread.run(path, 'inheritVectors', earlier)
    await thread.run(path, 'shareFile')
    await thread.closeFile(path)
    return folder.publish(path, tracking)
  } catch (error) {
    folder.remove(path)
    await thread.closeFile(path).catch(() => {})
    throw error
  }
}

/** A name ends in the time of its build. */
function newestFirst(a: string, b: string): number {
  const timeOf = (path: string): number => Number.parseInt(path.slice(path.lastIndexOf('-') + 1))
  return timeOf(b) - timeOf(a)
}

async function fill({ tracking, thread, call, onProgress }: Build, path: string, rowCount: number): Promise<void> {
  const reader = new RowReader(tracking, call)
  let reportedAt = performance.now()
  let done = 0
  let batch = await thread.run(path, 'queued', done, reader.batchSize)
  let adding: Promise<void> | undefined

  while (batch.length > 0) {
    const times = new Map(batch)
    // The database is read while the thread works on the batch before.
    const [rows] = await Promise.all([reader.read([...times.keys()]), adding])
    done += batch.length
    const next = thread.run(path, 'queued', done, reader.batchSize)
    // A row whose time has changed since would put all after it out of order. The first check brings it in.
    adding = thread.run(
      path,
      'addRows',
      rows.filter(({ id, time }) => time === times.get(id) || rows.length > times.size),
    )
    adding.catch(() => {})
    batch = await next
    if (performance.now() - reportedAt > PROGRESS_MS) {
      reportedAt = performance.now()
      onProgress?.(done, rowCount)
    }
  }
  await adding
}
