// The folder of index files, which several processes may share. A file is written whole under another name, and never changed.
import { createHash, randomBytes } from 'node:crypto'
import { readdirSync, rmSync, statSync } from 'node:fs'
import { mkdir, rename, writeFile } from 'node:fs/promises'
import { basename, join } from 'node:path'
import type { Source, Table } from '../core/source.ts'
import { FORMAT_VERSION } from './segment-file.ts'

/** The starts of a table's file names, which go on as `-time.segment`. */
export interface FileNames {
  /** The same under any settings: `store-table`. */
  table: string
  /** With a hash of all that its index depends on. */
  index: string
}

/** A `.sqlite` file is of format 4, and is only opened for its vectors. */
const OWN_FILE = /^[\da-f]{12}-[\da-f]{12}-[\da-f-]+\.(segment|vectors|unfinished|sqlite(-wal|-shm)?|building)$/
/** A file that has not been written to for so long was left by a process that was killed. */
const ABANDONED_MS = 600_000
/** A folder's time is coarse, so a listing that was made within this of its last change may have missed another. */
const TIME_GRAIN_MS = 50

export class Folder {
  #listing = { changedAt: 0, listedAt: 0, names: [] as string[] }
  /** Kept to the end of the tick, since a search asks for all of its tables at once. */
  #names: string[] | undefined

  constructor(readonly path: string) {}

  /** The paths of our own files whose names start and end so, in the order of their names. */
  list(start = '', ending = ''): string[] {
    if (!this.#names) process.nextTick(() => (this.#names = undefined))
    this.#names ??= this.#read()
    return this.#names
      .filter(name => name.startsWith(start) && name.endsWith(ending))
      .map(name => join(this.path, name))
  }

  /** A path that no other file has, and that sorts after the earlier ones. */
  newPath(start: string, ending: string): string {
    return join(this.path, `${start}-${Date.now()}-${randomBytes(4).toString('hex')}.${ending}`)
  }

  /** Only this user can read it. */
  async write(path: string, parts: Iterable<Uint8Array>): Promise<void> {
    await mkdir(this.path, { recursive: true, mode: 0o700 })
    const unfinished = path.replace(/\.\w+$/, `-${randomBytes(4).toString('hex')}.unfinished`)
    try {
      await writeFile(unfinished, parts, { mode: 0o600, flag: 'wx' })
      await rename(unfinished, path)
    } finally {
      this.remove(unfinished)
    }
  }

  remove(path: string): void {
    this.#names = undefined
    try {
      rmSync(path, { force: true })
    } catch {
      // Windows keeps a file that another process has open, and the folder may be read-only. It is tried again later.
    }
  }

  removeAbandoned(): void {
    for (const path of [...this.list('', '.unfinished'), ...this.list('', '.building')]) {
      if (Date.now() - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0) > ABANDONED_MS) this.remove(path)
    }
  }

  #read(): string[] {
    try {
      const changedAt = statSync(this.path, { throwIfNoEntry: false })?.mtimeMs
      if (changedAt === undefined) return []
      const known = this.#listing
      if (changedAt === known.changedAt && known.listedAt > changedAt + TIME_GRAIN_MS) return known.names
      const listedAt = Date.now()
      this.#listing = {
        changedAt,
        listedAt,
        names: readdirSync(this.path)
          .filter(name => OWN_FILE.test(name))
          .sort(),
      }
      return this.#listing.names
    } catch {
      // A folder that cannot be read has no files to search by, and a write says why it cannot be written.
      return []
    }
  }
}

export function storePrefix(storeKey: string): string {
  return digest(storeKey)
}

export function tableOfFile(path: string): string {
  return basename(path).split('-', 2).join('-')
}

/** Words are told apart by Unicode's tables and dictionaries, so their version counts. */
export function fileNamesOf({ category, butler, semantic }: Source, { name, tracking }: Table): FileNames {
  const table = `${storePrefix(tracking.store.key)}-${digest(JSON.stringify([category, butler, name]))}`
  const identity = [FORMAT_VERSION, process.versions.icu, Boolean(semantic), tracking.identity]
  return { table, index: `${table}-${digest(identity.join(' '))}` }
}

function digest(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 12)
}
