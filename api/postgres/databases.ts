import type { Connection } from '../config/connection.ts'
import { CatalogCache } from './catalog.ts'
import { Database } from './database.ts'

export interface OpenDatabase {
  database: Database
  catalogs: CatalogCache
}

/** One pool and one catalog per database, however many sources are in it. */
export class Databases {
  readonly #open = new Map<string, OpenDatabase>()

  constructor(private readonly timeoutMs: number) {}

  get(connection: Connection): OpenDatabase {
    const key = JSON.stringify([connection.url, connection.database])
    let open = this.#open.get(key)
    if (!open) {
      const database = new Database(connection, this.timeoutMs)
      open = { database, catalogs: new CatalogCache(database) }
      this.#open.set(key, open)
    }
    return open
  }

  async close(): Promise<void> {
    await Promise.all([...this.#open.values()].map(({ database }) => database.close()))
  }
}
