// SQLite's driver is synchronous, so all that touches a file runs in worker threads. This is what they run.
import { existsSync } from 'node:fs'
import { parentPort } from 'node:worker_threads'
import { createBirpc } from 'birpc'
import { messageOf } from '../../core/errors.ts'
import { addRows, enter, finishBuild, queued, shareFile, startBuild } from './building.ts'
import { candidates } from './candidates.ts'
import { batchedChannel } from './channel.ts'
import { compare, differing, differingBuckets, unseen } from './ledger.ts'
import { messageCount, messages } from './messages.ts'
import { loadVectors, nearest } from './nearest.ts'
import { entries, postings } from './postings.ts'
import { Sqlite } from './sqlite.ts'
import { isSound, readState } from './state.ts'
import { saveMark, update } from './updating.ts'
import { loadVectorLibrary } from './vector-library.ts'
import {
  addPassages,
  addVectors,
  forgetRefusals,
  hasRefusals,
  inheritVectors,
  missingVectors,
  passageCounts,
  removeLooseVectors,
  useModel,
  vectorState,
  waitingIds,
} from './vectors.ts'
import { changedWords, docNumbers, idsPassing, longTokenCounts, wordPage, wordsOfDocs } from './word-lists.ts'

/** Each of these sees the file as it is at one instant. */
const READS = {
  readState,
  isSound,
  candidates,
  messages,
  messageCount,
  entries,
  wordPage,
  longTokenCounts,
  changedWords,
  docNumbers,
  idsPassing,
  wordsOfDocs,
  differing,
  differingBuckets,
  compare,
  unseen,
  nearest,
  loadVectors,
  vectorState,
  waitingIds,
  missingVectors,
  passageCounts,
  hasRefusals,
}
const OTHERS = {
  postings,
  update,
  saveMark,
  startBuild,
  enter,
  queued,
  addRows,
  finishBuild,
  shareFile,
  loadVectorLibrary: (_file: Sqlite) => loadVectorLibrary(),
  useModel,
  addVectors,
  addPassages,
  forgetRefusals,
  removeLooseVectors,
  inheritVectors,
}

export type Operations = typeof READS & typeof OTHERS
export type Reply = { value: unknown } | { failure: string; code: number | undefined }

const open = new Map<string, Sqlite>()

function fileAt(path: string): Sqlite {
  const known = open.get(path)
  if (known) return known
  // Another process may have replaced it, and SQLite would make an empty one.
  if (!existsSync(path)) throw new Error('the index file has been removed')
  const file = new Sqlite(path)
  open.set(path, file)
  // A deleted row's text is overwritten. A power cut may lose the last writes, which the next check makes again.
  file.exec('PRAGMA secure_delete = ON; PRAGMA synchronous = NORMAL; PRAGMA journal_size_limit = 0')
  // The system caches the file too, and there may be hundreds of them.
  file.exec('PRAGMA cache_size = -500')
  return file
}

const functions = {
  async run(path: string, name: keyof Operations, args: unknown[]): Promise<Reply> {
    try {
      const file = fileAt(path)
      const operate = (): unknown =>
        Reflect.apply(
          name in READS ? READS[name as keyof typeof READS] : OTHERS[name as keyof typeof OTHERS],
          undefined,
          [file, ...args],
        )
      return { value: await (name in READS ? file.transaction('DEFERRED', operate) : operate()) }
    } catch (error) {
      return { failure: messageOf(error), code: (error as { errcode?: number }).errcode }
    }
  },
  close(path: string): void {
    open.get(path)?.close()
    open.delete(path)
  },
}

export type WorkerFunctions = typeof functions

if (parentPort) createBirpc(functions, batchedChannel(parentPort))
