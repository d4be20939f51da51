import { LRUCache } from 'lru-cache'

const CACHE_BYTES = 32_000_000
/** About what an entry takes beside its key and its value. */
const OVERHEAD_BYTES = 300

interface Entry {
  value: unknown
  bytes: number
  version: string | undefined
  readAt: number
  tookMs: number
}

export interface Wanted<Value> {
  key: string
  /** The database's version now. Undefined if the value can change with no commit, or commits cannot be told. */
  version(): Promise<string | undefined>
  /** How old the value may be whatever has been committed since, given how long it took to read. */
  mayLagMs(tookMs: number, value: Value): number
  isKeptWithoutVersion?: boolean
  read(): Promise<Value>
  bytesOf(value: Value): number
}

/** What has been read from tables before, for as long as their database has committed nothing. */
export class ResultCache {
  readonly #entries = new LRUCache<string, Entry>({
    maxSize: CACHE_BYTES,
    sizeCalculation: ({ bytes }, key) => bytes + 2 * key.length + OVERHEAD_BYTES,
  })

  versionOf(key: string): string | undefined {
    return this.#entries.get(key)?.version
  }

  async get<Value>(wanted: Wanted<Value>): Promise<{ value: Value; wasCached: boolean }> {
    const known = this.#entries.get(wanted.key)
    const readAt = performance.now()
    if (known && readAt - known.readAt < wanted.mayLagMs(known.tookMs, known.value as Value))
      return { value: known.value as Value, wasCached: true }
    // The version comes first, so that the value is at least as new as it is.
    const version = await wanted.version()
    if (known && version !== undefined && known.version === version)
      return { value: known.value as Value, wasCached: true }

    const value = await wanted.read()
    const tookMs = performance.now() - readAt
    if (version !== undefined || wanted.isKeptWithoutVersion) {
      this.#entries.set(wanted.key, { value, bytes: wanted.bytesOf(value), version, readAt, tookMs })
    }
    return { value, wasCached: false }
  }
}
