import { LRUCache } from 'lru-cache'
import { SqliteFile } from './file.ts'
import { ANY_READ, Reader } from './reader.ts'
import type { RowCache } from './table.ts'

/** Each takes some 50 MB. Further files share them. */
const MOST_READERS = 4
const CACHE_BYTES = 64_000_000

/** The SQLite files that sources name, and one cache for the rows that scans have read from them. */
export class SqliteFiles {
  readonly cache: RowCache = new LRUCache({ maxSize: CACHE_BYTES, sizeCalculation: ({ bytes }) => bytes })
  readonly #files = new Map<string, SqliteFile>()
  readonly #readers = Array.from({ length: MOST_READERS }, () => new Reader())

  constructor(private readonly timeoutMs: number) {}

  get(path: string): SqliteFile {
    const reader = this.#readers[this.#files.size % MOST_READERS] as Reader
    const file = this.#files.get(path) ?? new SqliteFile(path, reader, this.timeoutMs)
    this.#files.set(path, file)
    return file
  }

  /** Whether each answers. */
  async ping(): Promise<boolean[]> {
    const answers = await Promise.allSettled(
      [...this.#files.values()].map(file => file.read(ANY_READ, [], file.ownCall())),
    )
    return answers.map(({ status }) => status === 'fulfilled')
  }

  async close(): Promise<void> {
    await Promise.all(this.#readers.map(reader => reader.stop()))
  }
}
