// Index files of format 4 are SQLite files. They hold text that is now hidden, and vectors that cost money.
import type * as Sqlite from '@photostructure/sqlite'
import { EmbeddingError } from '../../core/meaning.ts'
import { yieldIfDue } from '../../core/slices.ts'
import { requireOptional } from '../../optional-package.ts'
import type { Folder } from '../folder.ts'
import { type Header, VectorStore } from './vector-store.ts'

const VECTORS_PER_READ = 2000
const VECTORS = `SELECT rowid, digest, vector FROM vectors WHERE rowid > ? AND length(vector) = ? ORDER BY rowid LIMIT ${VECTORS_PER_READ}`

/** Copies a table's vectors out of such files, and with `removes` then removes them. */
export async function takeOverVectors(
  folder: Folder,
  tableName: string,
  { isNeeded, removes }: { isNeeded: boolean; removes: boolean },
): Promise<void> {
  const store = new VectorStore(folder, tableName)
  // A name ends in the time of its build.
  const timeOf = (path: string): number => Number.parseInt(path.slice(path.lastIndexOf('-') + 1))
  for (const path of folder.list(tableName, '.sqlite').sort((a, b) => timeOf(b) - timeOf(a))) {
    const driver = loadDriver(path, isNeeded)
    if (driver) await copyVectors(() => new driver.DatabaseSync(path, { readOnly: true, returnArrays: true }), store)
    if (removes) for (const ending of ['', '-wal', '-shm']) folder.remove(path + ending)
  }
}

function loadDriver(path: string, isNeeded: boolean): typeof Sqlite | undefined {
  try {
    return requireOptional('@photostructure/sqlite')
  } catch {
    if (!isNeeded) return undefined
    throw new EmbeddingError(`To take over the vectors in ${path}, run "npm install @photostructure/sqlite@1"`)
  }
}

async function copyVectors(open: () => Sqlite.DatabaseSyncInstance, store: VectorStore): Promise<void> {
  let file: ReturnType<typeof open> | undefined
  /** A file that is damaged, or never had vectors, has no rows. Its text is then embedded anew. */
  const rowsOf = <Row>(sql: string, ...values: number[]): Row[] => {
    try {
      return (file ??= open()).prepare(sql).all(...values)
    } catch {
      return []
    }
  }
  try {
    const [[model, dimensions] = []] = rowsOf<[string, number]>('SELECT model, dimensions FROM embedding')
    await store.refresh()
    if (!model || !dimensions || (store.header && store.header.model !== model)) return
    const header: Header = { model, dimensions }
    for (let last = 0, rows; (rows = rowsOf<[number, string, Uint8Array]>(VECTORS, last, dimensions)).length > 0;) {
      await store.add(
        header,
        rows.map(([, digest, vector]) => [digest, new Int8Array(vector)]),
      )
      last = rows.at(-1)?.[0] as number
      await yieldIfDue()
    }
  } finally {
    file?.close()
  }
}
