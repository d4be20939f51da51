import type { Connection } from '../config/connection.ts'
import type { Settings } from '../config/settings.ts'
import { SecretNames } from '../text/secrets.ts'
import { CatalogCache } from './catalog.ts'
import { Database } from './database.ts'
import type { TextSettings } from './indexes/expressions.ts'
import { Secrets } from './json-sql.ts'
import { Lanes } from './lanes.ts'
import { Needles } from './needles.ts'
import { ResultCache } from './result-cache.ts'
import { createLexiconCache, Lexicons } from './word-lists/lexicons.ts'

export interface OpenDatabase {
  /** Tells this database from the others in the cache. */
  key: number
  connection: Connection
  database: Database
  lanes: Lanes
  catalogs: CatalogCache
  needles: Needles
  lexicons: Lexicons
  text: TextSettings
  cache: ResultCache
}

/** One pool and one catalog per database, however many sources are in it, and one result cache for all. */
export class Databases {
  readonly #open = new Map<string, OpenDatabase>()
  readonly #cache = new ResultCache()
  readonly #lexicons = createLexiconCache()

  constructor(private readonly settings: Settings) {}

  get(connection: Connection): OpenDatabase {
    const address = JSON.stringify(connection)
    let open = this.#open.get(address)
    if (!open) {
      const database = new Database(connection, this.settings)
      open = {
        key: this.#open.size,
        connection,
        database,
        lanes: new Lanes(database, this.settings.timeout_ms),
        catalogs: new CatalogCache(database),
        needles: new Needles(database),
        lexicons: new Lexicons(database, this.#open.size, this.#lexicons),
        text: { secrets: new Secrets(new SecretNames(this.settings.secret_names)), language: this.settings.language },
        cache: this.#cache,
      }
      this.#open.set(address, open)
    }
    return open
  }

  ping(): Promise<boolean[]> {
    return Promise.all(
      [...this.#open.values()].map(({ database }) =>
        database.version(database.ownCall()).then(
          () => true,
          () => false,
        ),
      ),
    )
  }

  async close(): Promise<void> {
    await Promise.all([...this.#open.values()].map(({ database }) => database.close()))
  }
}
