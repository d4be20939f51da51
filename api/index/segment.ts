// A segment is an index of some of a table's rows. It never changes, and has its rows in the order of results: newest
// first. Index files hold it as it is described here, so any change takes a new `FORMAT_VERSION`.
import type { RowVersion } from '../core/tracking.ts'
import { firstIndexWhere } from '../text/binary-search.ts'
import { Bitset } from './bitset.ts'
import { Dictionary, type DictionaryData } from './dictionary.ts'
import { type Bytes, RowTerms } from './row-terms.ts'
import { type PackedStrings, StringTable } from './string-table.ts'
import { VarintReader } from './varints.ts'

/** What stays in memory. */
export interface SegmentData {
  /** Of the sync that wrote it. */
  position: string
  dictionary: DictionaryData
  /** How often a reader sees each term. */
  termCounts: Uint32Array
  /** Where each term's two lists of postings start. */
  postingStarts: Uint32Array
  /** The kinds of field that occur in it. */
  fields: number
  rows: RowData
  /** The hash of each short field as a name, and its row. */
  names: { hashes: Uint32Array; rows: Uint32Array }
  /** Values that rows are filtered or grouped by. Each row has its value's number plus one, or 0. */
  columns: Record<string, { values: PackedStrings; numbers: Uint32Array }>
  /** The child rows that only some callers see, in the order of their parents. */
  children: { keys: PackedStrings; rows: Uint32Array; lengths: Uint32Array }
  /** For search by meaning. `children` has a child's number plus one, or 0. */
  passages: { digests: PackedStrings; rows: Uint32Array; parts: Uint8Array; children: Uint32Array }
}

interface RowData {
  ids: PackedStrings
  /** NaN for a row with no time. */
  times: Float64Array
  buckets: Uint16Array
  counts: Uint32Array
  stamps: Float64Array
  /** A bit for each id that has a row, and not only a version. */
  present: Uint32Array
  digests: Uint32Array
  /** In words. */
  titleLengths: Uint32Array
  otherLengths: Uint32Array
  /** Where each row's terms start. */
  termStarts: Uint32Array
}

/** Each term has one list of postings for titles, and one for all other fields. */
export const IN_TITLES = 0
export const IN_OTHERS = 1
/**
 * A posting is the distance from the row before, times four, plus how often a reader sees the term there. From this
 * many times on, that number follows by itself. Last come two bytes with the `followerBit` of each term that stands
 * after it in the row, which rule out most rows that have a phrase's words but not the phrase.
 */
export const MANY_TIMES = 3
export const ANY_FOLLOWER = 0xffff

/** For a term's key, or for the start of one that has at least two characters. */
export function followerBit(key: string): number {
  return 1 << (Math.imul(key.charCodeAt(0) * 131 + (key.charCodeAt(1) || 0), 0x9e3779b1) >>> 28)
}

export const KEY_COLUMN = 'key'

let segmentCount = 0

export class Segment {
  readonly number = segmentCount++
  readonly size: number
  readonly dictionary: Dictionary
  readonly ids: StringTable
  readonly present: Bitset
  readonly childKeys: StringTable
  readonly passageDigests: StringTable
  readonly #columns: Map<string, StringTable>
  readonly #termsByList: Bitset[] = []

  /** `terms` has each row's fields, as `row-terms.ts` reads them. */
  constructor(
    readonly data: SegmentData,
    readonly terms: Bytes,
    readonly postings: Bytes,
    readonly file?: { path: string; bytes: number; close(): void },
  ) {
    this.dictionary = new Dictionary(data.dictionary)
    this.ids = new StringTable(data.rows.ids)
    this.size = this.ids.size
    this.present = new Bitset(data.rows.present)
    this.childKeys = new StringTable(data.children.keys)
    this.passageDigests = new StringTable(data.passages.digests)
    this.#columns = new Map(Object.entries(data.columns).map(([name, { values }]) => [name, new StringTable(values)]))
  }

  /** About what it takes, in memory or on the disk. */
  get bytes(): number {
    return this.file?.bytes ?? this.terms.length + this.postings.length + bytesOf(this.data)
  }

  /** A reader of its rows, which passes over the fields of these children. */
  rowTerms(hiddenChildren?: Bitset): RowTerms {
    const { rows, children } = this.data
    const firstChildOf = (row: number): number =>
      firstIndexWhere(children.rows.length, child => (children.rows[child] as number) >= row)
    return new RowTerms(this.terms, rows.termStarts, hiddenChildren && { children: hiddenChildren, firstChildOf })
  }

  timeOf(row: number): number | null {
    const time = this.data.rows.times[row] as number
    return Number.isNaN(time) ? null : time
  }

  versionOf(row: number): RowVersion {
    const { buckets, counts, stamps } = this.data.rows
    return [this.ids.get(row), buckets[row] as number, counts[row] as number, stamps[row] as number]
  }

  valuesOf(column: string): StringTable | undefined {
    return this.#columns.get(column)
  }

  valueOf(column: string, row: number): string | undefined {
    if (column === KEY_COLUMN) return this.ids.get(row)
    const number = this.data.columns[column]?.numbers[row]
    return number ? this.#columns.get(column)?.get(number - 1) : undefined
  }

  /** The rows that have any of these values in a column, or a value that passes. */
  rowsWith(column: string, wanted: string[] | ((value: string) => boolean)): Bitset {
    const rows = Bitset.empty(this.size)
    if (column === KEY_COLUMN && Array.isArray(wanted))
      for (const row of wanted.flatMap(id => this.ids.findAll(id))) rows.add(row)
    const values = this.#columns.get(column)
    if (!values) return rows
    const found = Array.isArray(wanted)
      ? wanted.flatMap(value => values.findAll(value))
      : Array.from({ length: values.size }, (_, number) => number).filter(number => wanted(values.get(number)))
    if (found.length === 0) return rows
    const isWanted = new Uint8Array(values.size + 1)
    for (const number of found) isWanted[number + 1] = 1
    const numbers = this.data.columns[column]?.numbers as Uint32Array
    for (let row = 0; row < this.size; row++) if (isWanted[numbers[row] as number]) rows.add(row)
    return rows
  }

  postingBytes(term: number, list: number): number {
    const starts = this.data.postingStarts
    return (starts[2 * term + list + 1] as number) - (starts[2 * term + list] as number)
  }

  /** The terms that have postings in the list. */
  termsIn(list: number): Bitset {
    if (this.#termsByList[list]) return this.#termsByList[list]
    const terms = Bitset.empty(this.dictionary.size)
    for (let term = 0; term < this.dictionary.size; term++) if (this.postingBytes(term, list) > 0) terms.add(term)
    return (this.#termsByList[list] = terms)
  }

  /** Visits each row that has the term before one of these followers, with how often a reader sees it there. */
  eachPosting(term: number, list: number, followers: number, visit: (row: number, times: number) => void): void {
    const start = this.data.postingStarts[2 * term + list] as number
    const length = this.postingBytes(term, list)
    if (length === 0) return
    const bytes = this.postings.read(start, start + length)
    const reader = new VarintReader(bytes)
    for (let row = 0; reader.at < length; reader.at += 2) {
      const posting = reader.read()
      const times = (posting & 3) === MANY_TIMES ? reader.read() : posting & 3
      const own = (bytes[reader.at] as number) | ((bytes[reader.at + 1] as number) << 8)
      row += posting >>> 2
      if (followers === ANY_FOLLOWER || (own & followers) !== 0) visit(row, times)
    }
  }
}

export function inMemory(bytes: Uint8Array): Bytes {
  return { length: bytes.length, read: (start, end) => bytes.subarray(start, end) }
}

function bytesOf(value: unknown): number {
  if (typeof value === 'string') return 2 * value.length
  if (ArrayBuffer.isView(value)) return value.byteLength
  return typeof value === 'object' ? Object.values(value ?? {}).reduce((sum, own) => sum + bytesOf(own), 0) : 0
}
