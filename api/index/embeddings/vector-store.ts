// One table's vectors, by the digests of their passages. They cost money, so they are always kept in a file.
//
// The file starts with a line of JSON that names the model and the vectors' length. Each record after it is a digest,
// a byte for each number, and a checksum. Processes that share the file append to it, and one that removes vectors
// replaces it whole.
import { appendFile, open, stat } from 'node:fs/promises'
import { join } from 'node:path'
import { crc32 } from 'node:zlib'
import pLimit from 'p-limit'
import { EmbeddingError } from '../../core/meaning.ts'
import { DIGEST_LENGTH } from '../../core/passages.ts'
import { inSlices } from '../../core/slices.ts'
import type { Folder } from '../folder.ts'

export interface Header {
  model: string
  dimensions: number
}

const CHECKSUM_BYTES = 4
const LONGEST_HEADER = 4096
const RECORDS_PER_READ = 4096

export class VectorStore {
  /** Undefined while it has no vectors. */
  header: Header | undefined
  /** The vectors, one after the other. */
  numbers = new Int8Array()
  /** Each digest's place among them. A new map stands for new places. */
  places = new Map<string, number>()
  readonly path: string
  /** Which file has been read, and how far. */
  #read: { inode: number; end: number; isDamaged: boolean } | undefined
  #line = ''
  readonly #inOrder = pLimit(1)

  constructor(
    private readonly folder: Folder,
    tableName: string,
  ) {
    this.path = join(folder.path, `${tableName}-0.vectors`)
  }

  /** Takes in what this process has not read yet. */
  refresh(): Promise<void> {
    return this.#inOrder(() => this.#refresh())
  }

  /** Vectors of another model are thrown away. */
  add(header: Header, vectors: [digest: string, vector: Int8Array][]): Promise<void> {
    return this.#inOrder(async () => {
      await this.#refresh()
      const records = vectors
        .filter(([digest]) => this.header?.model !== header.model || !this.places.has(digest))
        .map(toRecord)
      if (this.header?.model !== header.model) {
        await this.folder.write(this.path, [headerLine(header), ...records])
      } else if (this.header.dimensions !== header.dimensions) {
        throw new EmbeddingError(misfit(header.dimensions, this.header))
      } else if (this.#read?.isDamaged) {
        await this.#rewrite([...this.places.keys()], records)
      } else {
        await appendFile(this.path, Buffer.concat(records), { mode: 0o600 })
      }
      await this.#refresh()
    })
  }

  remove(digests: Set<string>): Promise<void> {
    return this.#inOrder(async () => {
      await this.#refresh()
      if (this.header) await this.#rewrite([...this.places.keys()].filter(digest => !digests.has(digest)))
      await this.#refresh()
    })
  }

  async #rewrite(digests: string[], more: Uint8Array[] = []): Promise<void> {
    const { numbers, places } = this
    const header = this.header as Header
    const recordOf = (digest: string): Uint8Array => {
      const start = (places.get(digest) as number) * header.dimensions
      return toRecord([digest, numbers.subarray(start, start + header.dimensions)])
    }
    function* parts(): Generator<Uint8Array> {
      yield headerLine(header)
      for (let at = 0; at < digests.length; at += RECORDS_PER_READ)
        yield Buffer.concat(digests.slice(at, at + RECORDS_PER_READ).map(recordOf))
      yield* more
    }
    await this.folder.write(this.path, parts())
  }

  async #refresh(): Promise<void> {
    const stats = await stat(this.path).catch(() => undefined)
    if (stats && stats.ino === this.#read?.inode && stats.size === this.#read.end) return
    if (!stats) return this.#startAgain(undefined)
    const file = await open(this.path)
    try {
      const readAt = async (start: number, length: number): Promise<Buffer> => {
        const { buffer, bytesRead } = await file.read(Buffer.alloc(length), 0, length, start)
        return buffer.subarray(0, bytesRead)
      }
      const { ino: inode, size } = await file.stat()
      const [line = ''] = (await readAt(0, LONGEST_HEADER)).toString().split('\n')
      if (inode !== this.#read?.inode || size < this.#read.end || line !== this.#line) {
        this.#startAgain(parseHeader(line))
        this.#line = line
        this.#read = { inode, end: Buffer.byteLength(line) + 1, isDamaged: false }
      }
      if (!this.header) return
      const read = this.#read as { end: number; isDamaged: boolean }
      const recordBytes = DIGEST_LENGTH + this.header.dimensions + CHECKSUM_BYTES
      this.#makeRoom(Math.floor((size - read.end) / recordBytes))
      while (read.end + recordBytes <= size) {
        const chunk = await readAt(read.end, Math.min(RECORDS_PER_READ * recordBytes, size - read.end))
        const count = Math.floor(chunk.length / recordBytes)
        if (count === 0) break
        await inSlices(count, at => {
          if (!this.#takeIn(chunk.subarray(at * recordBytes, (at + 1) * recordBytes))) read.isDamaged = true
        })
        read.end += count * recordBytes
      }
      // A write that was cut short would shift all that is appended after it.
      read.isDamaged ||= read.end !== size
    } finally {
      await file.close()
    }
  }

  #startAgain(header: Header | undefined): void {
    this.header = header
    this.numbers = new Int8Array()
    if (this.places.size > 0) this.places = new Map()
    this.#read = undefined
  }

  #makeRoom(more: number): void {
    const needed = (this.places.size + more) * (this.header?.dimensions ?? 0)
    if (needed <= this.numbers.length) return
    const larger = new Int8Array(Math.ceil(1.25 * needed))
    larger.set(this.numbers)
    this.numbers = larger
  }

  /** False if the record is damaged. */
  #takeIn(record: Buffer): boolean {
    const content = record.subarray(0, -CHECKSUM_BYTES)
    if (crc32(content) !== record.readUInt32LE(content.length)) return false
    const digest = content.toString('latin1', 0, DIGEST_LENGTH)
    if (this.places.has(digest)) return true
    this.numbers.set(content.subarray(DIGEST_LENGTH), this.places.size * (content.length - DIGEST_LENGTH))
    this.places.set(digest, this.places.size)
    return true
  }
}

export function misfit(dimensions: number, own: Header): string {
  return `The embeddings server gave a vector of length ${dimensions}, and those in the index have ${own.dimensions}`
}

function toRecord([digest, vector]: [string, Int8Array]): Buffer {
  const record = Buffer.alloc(DIGEST_LENGTH + vector.length + CHECKSUM_BYTES)
  record.write(digest, 'latin1')
  record.set(vector, DIGEST_LENGTH)
  record.writeUInt32LE(crc32(record.subarray(0, -CHECKSUM_BYTES)), record.length - CHECKSUM_BYTES)
  return record
}

/** The time tells a new file from an earlier one that had the same inode. */
function headerLine({ model, dimensions }: Header): Buffer {
  return Buffer.from(
    `${JSON.stringify({ format: 1, model, dimensions, written: performance.timeOrigin + performance.now() })}\n`,
  )
}

function parseHeader(line: string): Header | undefined {
  try {
    const { format, model, dimensions } = JSON.parse(line)
    return format === 1 && typeof model === 'string' && dimensions > 0 ? { model, dimensions } : undefined
  } catch {
    return undefined
  }
}
