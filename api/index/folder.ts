import { createHash, randomUUID } from 'node:crypto'
import { mkdirSync, readdirSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { join, sep } from 'node:path'
import type { Tracking } from '../core/changes.ts'
import { FORMAT_VERSION } from './file/format.ts'

/** A file is named `store-table-identity-time.sqlite`. A new build gets a new name, so no reader has it change under it. */
const FINISHED = /^[\da-f]{12}-[\da-f]{12}-[\da-f]{12}-\d+\.sqlite$/
const UNFINISHED = /^[\da-f]{12}-[\da-f]{12}-[\da-f]{12}-[\da-f-]+\.building$/
/** A build that has not written for so long has been killed. */
const ABANDONED_MS = 3_600_000
/** A folder's time is coarse, so a listing that was made within this of its last change may have missed another. */
const TIME_GRAIN_MS = 50

const names = new WeakMap<Tracking, { table: string; identity: string }>()

/** The folder of index files, which several processes may share. */
export class Folder {
  #listing = { changedAt: 0, listedAt: 0, paths: [] as string[] }
  /** Kept to the end of the tick, since a search asks for all of its tables at once. */
  #paths: string[] | undefined

  readonly #within: string

  constructor(private readonly dir: string) {
    this.#within = join(dir, sep)
  }

  /** All of a store's files, finished or not. */
  filesOf(storeKey: string): string[] {
    return this.#starting(digest(storeKey))
  }

  /** A table's finished files, the newest last: those that fit it as it is now, and those of any settings or version. */
  filesFor(tracking: Tracking): { fitting: string[]; all: string[] } {
    const { table, identity } = namesOf(tracking)
    const all = this.#starting(table).filter(path => path.endsWith('.sqlite'))
    return { fitting: all.filter(path => path.includes(identity)), all }
  }

  /** Makes an empty file that only this user can read. */
  begin(tracking: Tracking): string {
    mkdirSync(this.dir, { recursive: true, mode: 0o700 })
    for (const path of this.#starting('').filter(own => own.endsWith('.building'))) {
      if (Date.now() - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0) > ABANDONED_MS) this.remove(path)
    }
    const path = join(this.dir, `${namesOf(tracking).identity}-${randomUUID()}.building`)
    writeFileSync(path, '', { mode: 0o600, flag: 'wx' })
    return path
  }

  publish(unfinished: string, tracking: Tracking): string {
    const path = join(this.dir, `${namesOf(tracking).identity}-${Date.now()}.sqlite`)
    renameSync(unfinished, path)
    this.#paths = undefined
    return path
  }

  remove(path: string): void {
    for (const suffix of ['', '-wal', '-shm']) rmSync(path + suffix, { force: true })
    this.#paths = undefined
  }

  #starting(prefix: string): string[] {
    const start = this.#within + prefix
    if (!this.#paths) process.nextTick(() => (this.#paths = undefined))
    this.#paths ??= this.#list()
    return this.#paths.filter(path => path.startsWith(start))
  }

  #list(): string[] {
    try {
      const changedAt = statSync(this.dir, { throwIfNoEntry: false })?.mtimeMs
      if (changedAt === undefined) return []
      const known = this.#listing
      if (changedAt === known.changedAt && known.listedAt > changedAt + TIME_GRAIN_MS) return known.paths
      const listedAt = Date.now()
      const own = readdirSync(this.dir).filter(name => FINISHED.test(name) || UNFINISHED.test(name))
      this.#listing = { changedAt, listedAt, paths: own.sort().map(name => this.#within + name) }
      return this.#listing.paths
    } catch {
      // A folder that cannot be read has no files to search by, and a build says why it cannot be written.
      return []
    }
  }
}

/** The starts of a table's file names. Words are told apart by Unicode's tables and dictionaries, so their version counts. */
function namesOf(tracking: Tracking): { table: string; identity: string } {
  const known = names.get(tracking)
  if (known) return known
  const table = `${digest(tracking.store.key)}-${digest(tracking.key)}`
  const made = {
    table,
    identity: `${table}-${digest(`${FORMAT_VERSION} ${process.versions.icu} ${tracking.identity}`)}`,
  }
  names.set(tracking, made)
  return made
}

function digest(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 12)
}
