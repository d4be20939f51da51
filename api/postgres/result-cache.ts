import { LRUCache } from 'lru-cache'
import type { Database, Versioned } from './database.ts'
import type { FoundRow } from './query.ts'

const CACHE_BYTES = 8_000_000
/** About what an entry or a row takes beside its text. */
const OVERHEAD_BYTES = 300

/** Rows that were found before, for as long as their database has committed nothing. */
export class ResultCache {
  readonly #entries = new LRUCache<string, Versioned<FoundRow>>({ maxSize: CACHE_BYTES, sizeCalculation: sizeOf })
  /** A search, known by its signal, asks each database for its version once. */
  readonly #versions = new WeakMap<AbortSignal, Map<Database, Promise<string>>>()

  async get(key: string, database: Database, signal: AbortSignal): Promise<FoundRow[] | undefined> {
    const entry = this.#entries.get(key)
    if (!entry) return undefined
    const versions = this.#versions.get(signal) ?? new Map<Database, Promise<string>>()
    const version = versions.get(database) ?? database.version(signal)
    this.#versions.set(signal, versions.set(database, version))
    return entry.version === await version ? entry.rows : undefined
  }

  set(key: string, entry: Versioned<FoundRow>): void {
    this.#entries.set(key, entry)
  }
}

function sizeOf({ rows, version }: Versioned<FoundRow>, key: string): number {
  const texts = [key, version, ...rows.flatMap(row => [row.id, row.title, row.passage, ...row.returned, ...row.words ?? []])]
  return texts.reduce((sum, text) => sum + 2 * (text?.length ?? 0), OVERHEAD_BYTES * (rows.length + 1))
}
