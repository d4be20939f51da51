import type { Call } from '../../core/call.ts'
import type { TrackedStore } from '../../core/changes.ts'
import type { SecretNames } from '../../text/secrets.ts'
import { Batcher } from './batcher.ts'
import { CatalogCache } from './catalog.ts'
import type { Connection } from './connect.ts'
import { Database, type Limits } from './database.ts'
import type { ResultCache, Wanted } from './result-cache.ts'
import { type Snapshot, Snapshots } from './snapshot.ts'

let serverCount = 0

/** One database and all that is kept about it, however many sources it has. */
export class Server implements TrackedStore {
  readonly key: string
  readonly database: Database
  readonly batcher: Batcher
  readonly catalogs: CatalogCache
  readonly snapshots: Snapshots
  /** Tells this database and role from the others. */
  readonly #cacheKey = serverCount++
  /** The catalog is read again after any commit, since that may have been a migration. */
  #catalogFor: { snapshot: Snapshot; read: Promise<unknown> } | undefined

  constructor(
    readonly connection: Connection,
    limits: Limits,
    readonly secrets: SecretNames,
    private readonly cache: ResultCache,
  ) {
    this.database = new Database(connection, limits)
    const { host, port, name } = this.database.address
    this.key = JSON.stringify([host, port, name])
    this.batcher = new Batcher(this.database)
    this.catalogs = new CatalogCache(this.database)
    this.snapshots = new Snapshots(this.database)
  }

  async now(): Promise<Snapshot> {
    const snapshot = await this.snapshots.take()
    const last = this.#catalogFor?.snapshot
    if (last !== snapshot && (snapshot.version === undefined || last?.version !== snapshot.version)) {
      this.catalogs.forget()
      const read = this.catalogs.get()
      read.catch(() => (this.#catalogFor = undefined))
      this.#catalogFor = { snapshot, read }
    }
    await this.#catalogFor?.read
    return snapshot
  }

  wantsIndex(): boolean {
    return this.catalogs.known?.contents.hasOldIndex ?? false
  }

  cached<Value>(
    what: unknown[],
    call: Call,
    { changesByCommit, ...wanted }: Omit<Wanted<Value>, 'key' | 'version'> & { changesByCommit: boolean },
  ): Promise<{ value: Value; wasCached: boolean }> {
    return this.cache.get({
      ...wanted,
      key: this.#keyOf(what, call),
      version: async () => (changesByCommit ? (await this.snapshots.of(call)).version : undefined),
    })
  }

  async hasCached(what: unknown[], call: Call): Promise<boolean> {
    const version = this.cache.versionOf(this.#keyOf(what, call))
    return version !== undefined && version === (await this.snapshots.of(call)).version
  }

  /** No caller gets what was read for another. */
  #keyOf(what: unknown[], { identity }: Call): string {
    return JSON.stringify([this.#cacheKey, identity, ...what])
  }
}
