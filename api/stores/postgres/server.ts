import type { TrackedStore } from '../../core/tracking.ts'
import type { SecretNames } from '../../text/secrets.ts'
import { Batcher } from './batcher.ts'
import { CatalogCache } from './catalog.ts'
import type { Connection } from './connect.ts'
import { Database, type Limits } from './database.ts'
import { type Snapshot, Snapshots } from './snapshot.ts'

/** One database and all that is kept about it, however many sources it has. */
export class Server implements TrackedStore {
  readonly key: string
  readonly database: Database
  readonly batcher: Batcher
  readonly catalogs: CatalogCache
  readonly snapshots: Snapshots
  /** The catalog is read again after any commit, since that may have been a migration. */
  #catalogFor: { snapshot: Snapshot; read: Promise<unknown> } | undefined

  constructor(
    readonly connection: Connection,
    limits: Limits,
    readonly secrets: SecretNames,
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
}
