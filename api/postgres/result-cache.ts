import { LRUCache } from 'lru-cache'
import type { Call } from './call.ts'
import type { Database, Version, Versioned } from './database.ts'
import type { FoundRow } from './query.ts'

const CACHE_BYTES = 8_000_000
/** About what an entry or a row takes beside its text. */
const OVERHEAD_BYTES = 300

/** Rows that were found before, for as long as their database has committed nothing. */
export class ResultCache {
  readonly #entries = new LRUCache<string, Versioned<FoundRow> & { at: number }>({
    maxSize: CACHE_BYTES,
    sizeCalculation: sizeOf,
  })
  /** A search, known by its call, asks each database for its version once. */
  readonly #versions = new WeakMap<Call, Map<Database, Promise<Version>>>()

  /** An entry that is younger than `staleMs` is given without asking whether it is current. */
  async get(key: string, database: Database, call: Call, staleMs = 0): Promise<FoundRow[] | undefined> {
    const entry = this.#entries.get(key)
    if (!entry) return undefined
    if (performance.now() - entry.at < staleMs) return entry.rows
    const versions = this.#versions.get(call) ?? new Map<Database, Promise<Version>>()
    const version = versions.get(database) ?? database.version(call)
    this.#versions.set(call, versions.set(database, version))
    return entry.version === (await version) ? entry.rows : undefined
  }

  set(key: string, entry: Versioned<FoundRow>, at: number): void {
    if (entry.version !== undefined) this.#entries.set(key, { ...entry, at })
  }
}

function sizeOf({ rows, version }: Versioned<FoundRow>, key: string): number {
  const texts = [
    key,
    version,
    ...rows.flatMap(row => [row.id, row.title, row.passage, row.record, ...row.returned, ...(row.words ?? [])]),
  ]
  return texts.reduce((sum, text) => sum + 2 * (text?.length ?? 0), OVERHEAD_BYTES * (rows.length + 1))
}
