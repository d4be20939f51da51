// A segment as a file: a header, the data that stays in memory, the rows' terms, and the postings.
import { closeSync, fstatSync, openSync, read, readSync } from 'node:fs'
import { promisify } from 'node:util'
import { Deserializer, Serializer } from 'node:v8'
import { crc32 } from 'node:zlib'
import { StaleTable } from '../core/errors.ts'
import { yieldIfDue } from '../core/slices.ts'
import type { Bytes } from './row-terms.ts'
import { inMemory, Segment, type SegmentData } from './segment.ts'

/** Any change in what a segment holds, or in how text is hidden, folded, split or stemmed, takes a new one. */
export const FORMAT_VERSION = 9

/** The version, the checksum of all that follows, and the three lengths. */
const HEADER_BYTES = 5 * 4
/** Rows are mostly read in their order, so one read serves several. */
const WINDOW_BYTES = 1 << 11
const CHUNK_BYTES = 1 << 20
/** A smaller file is read whole, so that hundreds of small tables take no file descriptors. */
const SMALL_FILE_BYTES = 1 << 20

export async function encodeSegment({ data, terms, postings }: Segment): Promise<Uint8Array[]> {
  const serializer = new Serializer()
  serializer.writeHeader()
  serializer.writeValue(data)
  const parts = [serializer.releaseBuffer(), terms.read(0, terms.length), postings.read(0, postings.length)]
  let checksum = 0
  for (const part of parts) {
    await yieldIfDue()
    // zlib takes an empty buffer as a request to start again.
    if (part.length > 0) checksum = crc32(part, checksum)
  }
  const header = Uint32Array.of(FORMAT_VERSION, checksum, ...parts.map(({ length }) => length))
  return [new Uint8Array(header.buffer), ...parts]
}

/** It reads the whole file once, and fails if that is damaged. */
export async function openSegment(path: string): Promise<Segment> {
  const file = new OpenFile(path)
  try {
    const [version, checksum, dataLength = 0, termsLength = 0, postingsLength = 0] = new Uint32Array(
      (await file.read(0, HEADER_BYTES)).buffer,
    )
    const [termsStart, postingsStart] = [HEADER_BYTES + dataLength, HEADER_BYTES + dataLength + termsLength]
    const isWhole = version === FORMAT_VERSION && postingsStart + postingsLength === file.size
    if (!isWhole || checksum !== (await file.checksumFrom(HEADER_BYTES))) throw new Error(`${path} is damaged`)

    const deserializer = new Deserializer(await file.read(HEADER_BYTES, dataLength))
    deserializer.readHeader()
    const data: SegmentData = deserializer.readValue()
    const isSmall = file.size < SMALL_FILE_BYTES
    const bytesAt = async (start: number, length: number): Promise<Bytes> =>
      isSmall ? inMemory(await file.read(start, length)) : file.onDemand(start, length)
    const [terms, postings] = [await bytesAt(termsStart, termsLength), await bytesAt(postingsStart, postingsLength)]
    if (isSmall) file.close()
    return new Segment(data, terms, postings, { path, bytes: file.size, close: () => file.close() })
  } catch (error) {
    file.close()
    throw error
  }
}

class OpenFile {
  readonly size: number
  #descriptor: number | undefined

  constructor(path: string) {
    this.#descriptor = openSync(path, 'r')
    this.size = fstatSync(this.#descriptor).size
  }

  async read(start: number, length: number, into = new Uint8Array(length)): Promise<Uint8Array> {
    const { bytesRead } = await promisify(read)(this.#descriptor as number, into, 0, length, start)
    return into.subarray(0, bytesRead)
  }

  async checksumFrom(start: number): Promise<number> {
    const chunk = new Uint8Array(Math.min(CHUNK_BYTES, this.size))
    let checksum = 0
    for (let at = start; at < this.size; at += chunk.length)
      checksum = crc32(await this.read(at, chunk.length, chunk), checksum)
    return checksum
  }

  /** A search reads a few hundred bytes at a time, from the system's cache, for which a turn of the event loop is too slow. */
  onDemand(offset: number, length: number): Bytes {
    const window = { bytes: new Uint8Array(WINDOW_BYTES), start: 0, end: 0 }
    const fill = (into: Uint8Array, start: number): Uint8Array => {
      const count =
        this.#descriptor === undefined ? -1 : readSync(this.#descriptor, into, 0, into.length, offset + start)
      if (count !== into.length) throw new StaleTable('error', 'its index file can no longer be read')
      return into
    }
    const readNow = (start: number, end: number): Uint8Array => {
      if (end - start > WINDOW_BYTES) return fill(new Uint8Array(end - start), start)
      if (start < window.start || end > window.end) {
        window.end = 0
        window.end = start + fill(window.bytes.subarray(0, length - start), start).length
        window.start = start
      }
      return window.bytes.subarray(start - window.start, end - window.start)
    }
    return { length, read: readNow }
  }

  close(): void {
    if (this.#descriptor !== undefined) closeSync(this.#descriptor)
    this.#descriptor = undefined
  }
}
