import { LRUCache } from 'lru-cache'
import type { Connection } from '../config/connection.ts'
import type { Settings } from '../config/settings.ts'
import { CatalogCache } from './catalog.ts'
import { Database } from './database.ts'
import { Secrets } from './json-sql.ts'
import { Moments } from './moment.ts'
import type { FoundRow } from './query.ts'

export interface OpenDatabase {
  /** Tells this database from the others in the cache. */
  key: number
  connection: Connection
  database: Database
  catalogs: CatalogCache
  moments: Moments
  secrets: Secrets
  cache: LRUCache<string, FoundRow[]>
}

const CACHE_BYTES = 8_000_000
/** About what an entry or a row takes beside its text. */
const OVERHEAD_BYTES = 300

/** One pool and one catalog per database, however many sources are in it, and one result cache for all. */
export class Databases {
  readonly #open = new Map<string, OpenDatabase>()
  readonly #cache = new LRUCache<string, FoundRow[]>({ maxSize: CACHE_BYTES, sizeCalculation: sizeOf })

  constructor(private readonly settings: Settings) {}

  get(connection: Connection): OpenDatabase {
    const address = JSON.stringify([connection.url, connection.database])
    let open = this.#open.get(address)
    if (!open) {
      const database = new Database(connection, this.settings.timeout_ms)
      open = {
        key: this.#open.size,
        connection,
        database,
        catalogs: new CatalogCache(database),
        moments: new Moments(database),
        secrets: new Secrets(this.settings.secret_names),
        cache: this.#cache,
      }
      this.#open.set(address, open)
    }
    return open
  }

  async close(): Promise<void> {
    await Promise.all([...this.#open.values()].map(({ database }) => database.close()))
  }
}

function sizeOf(rows: FoundRow[], key: string): number {
  const texts = rows.flatMap(row => [row.id, row.title, row.passage, ...row.returned])
  return texts.reduce((sum, text) => sum + 2 * (text?.length ?? 0), 2 * key.length + OVERHEAD_BYTES * (rows.length + 1))
}
