import { SqliteFile } from './file.ts'
import { ANY_READ, Reader } from './reader.ts'

/** Each takes some 50 MB. Further files share them. */
const MOST_READERS = 4

/** The SQLite files that sources name. */
export class SqliteFiles {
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
