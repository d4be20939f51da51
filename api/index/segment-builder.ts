// Collects rows as term ids, and then sorts and packs them into a segment.
import { compareCodePoints, compareTimes } from '../core/order.ts'
import { inSlices, sortedInSlices } from '../core/slices.ts'
import type { RowVersion } from '../core/tracking.ts'
import { FIELDS, hasKind } from '../text/fields.ts'
import { fold } from '../text/fold.ts'
import type { Stemmer } from '../text/stems.ts'
import type { Term } from '../text/terms.ts'
import { Bitset } from './bitset.ts'
import { packDictionary, SPACE } from './dictionary.ts'
import { invert } from './postings.ts'
import { KINDS_PER_CHILD } from './row-terms.ts'
import { inMemory, Segment, type SegmentData } from './segment.ts'
import { packStrings } from './string-table.ts'
import { VarintWriter } from './varints.ts'

/** All that a segment keeps of a row, beside its terms. */
export interface IndexedRow {
  version: RowVersion
  isPresent: boolean
  time: number | null
  digest: number
  names: number[]
  columns: [name: string, value: string][]
  childKeys: string[]
  passages: { digest: string; part: number; child: number }[]
}

interface Added extends IndexedRow {
  sortId: string
  start: number
  end: number
  titleLength: number
  otherLength: number
  childLengths: number[]
}

/** A segment is built in memory, and this bounds what that takes. */
export const FULL_SEGMENT = { termBytes: 24_000_000, rows: 100_000 }
/** V8 keeps a longer part of a string as a view of the whole, which would keep the row's text alive. */
const LONGEST_COPIED = 12

export class SegmentBuilder {
  readonly #terms: Term[] = [{ kind: 'separator', text: ' ', key: ' ' }]
  /** By a term's text. That of a further word has its kind before it. */
  readonly #numbers = new Map([[' ', SPACE]])
  readonly #rows: Added[] = []
  readonly #written = new VarintWriter()
  readonly #field = new VarintWriter()
  #fields = 0
  #isAfterSpace = false
  #wordCount = 0
  #lengths = { titleLength: 0, otherLength: 0, childLengths: [] as number[] }

  constructor(
    private readonly sortIdOf: (id: string) => string,
    private readonly stemmer: Stemmer,
  ) {}

  get size(): number {
    return this.#rows.length
  }

  get termBytes(): number {
    return this.#written.length
  }

  get isFull(): boolean {
    return this.termBytes >= FULL_SEGMENT.termBytes || this.size >= FULL_SEGMENT.rows
  }

  numberOfPiece(text: string, isWord: boolean): number {
    if (text === ' ') return SPACE
    return this.#numbers.get(text) ?? this.#enter(text, { kind: isWord ? 'word' : 'separator', text, key: fold(text) })
  }

  numberOf(term: Term): number {
    const name = term.kind === 'word' || term.kind === 'separator' ? term.text : `\0${term.kind} ${term.text}`
    return this.#numbers.get(name) ?? this.#enter(name, term)
  }

  /** Adds a term to the field that is being written. */
  addTerm(number: number, isWord: boolean): void {
    if (number === SPACE && !this.#isAfterSpace) {
      this.#isAfterSpace = true
      return
    }
    this.#field.write(2 * number + Number(this.#isAfterSpace))
    this.#isAfterSpace = false
    if (isWord) this.#wordCount++
  }

  /** `child` is its child's number within the row plus one, or 0. */
  endField(kind: number, child: number): void {
    const [field, written, lengths] = [this.#field, this.#written, this.#lengths]
    if (this.#isAfterSpace) field.write(2 * SPACE)
    written.write(kind + KINDS_PER_CHILD * child)
    written.write(field.length)
    written.append(field.bytes.subarray(0, field.length))
    this.#fields |= 1 << kind
    if (hasKind(FIELDS.title, kind)) {
      lengths.titleLength += this.#wordCount
    } else if (hasKind(FIELDS.shown, kind)) {
      lengths.otherLength += this.#wordCount
      if (child > 0) lengths.childLengths[child - 1] = (lengths.childLengths[child - 1] ?? 0) + this.#wordCount
    }
    field.length = 0
    this.#wordCount = 0
    this.#isAfterSpace = false
  }

  endRow(row: IndexedRow): void {
    const [start, end] = [this.#rows.at(-1)?.end ?? 0, this.#written.length]
    this.#rows.push({ sortId: this.sortIdOf(row.version[0]), start, end, ...this.#lengths, ...row })
    this.#lengths = { titleLength: 0, otherLength: 0, childLengths: [] }
  }

  async finish(position: string): Promise<Segment> {
    const rows = await sortedInSlices(
      this.#rows,
      (a, b) => compareTimes(a.time, b.time) || compareCodePoints(a.sortId, b.sortId),
    )
    const terms = new Uint8Array(this.#written.length)
    const data = await packRows(rows)
    const { termStarts } = data.rows
    await inSlices(rows.length, row => {
      const { start, end } = rows[row] as Added
      terms.set(this.#written.bytes.subarray(start, end), termStarts[row])
    })
    const dictionary = await packDictionary(this.#terms, this.stemmer)
    const { postings, ...counted } = await invert(
      inMemory(terms),
      termStarts,
      this.#terms.map(({ key }) => key),
    )
    const all = { position, dictionary, fields: this.#fields, ...counted, ...data }
    return new Segment(all, inMemory(terms), inMemory(postings))
  }

  #enter(name: string, { kind, text, key }: Term): number {
    const ownText = copyOf(text)
    this.#terms.push({ kind, text: ownText, key: key === text ? ownText : copyOf(key) })
    this.#numbers.set(name === text ? ownText : copyOf(name), this.#terms.length - 1)
    return this.#terms.length - 1
  }
}

function copyOf(text: string): string {
  return text.length > LONGEST_COPIED ? Buffer.from(text).toString() : text
}

/** From an object for each row to an array for each property. */
async function packRows(
  all: Added[],
): Promise<Pick<SegmentData, 'rows' | 'names' | 'columns' | 'children' | 'passages'>> {
  const size = all.length
  const present = Bitset.empty(size)
  const rows = {
    times: new Float64Array(size),
    buckets: new Uint16Array(size),
    counts: new Uint32Array(size),
    stamps: new Float64Array(size),
    present: present.words,
    digests: new Uint32Array(size),
    titleLengths: new Uint32Array(size),
    otherLengths: new Uint32Array(size),
    termStarts: new Uint32Array(size + 1),
  }
  const ids: string[] = []
  const names = { hashes: [] as number[], rows: [] as number[] }
  const children = { keys: [] as string[], rows: [] as number[], lengths: [] as number[] }
  const passages = { digests: [] as string[], rows: [] as number[], parts: [] as number[], children: [] as number[] }
  const columns = new Map<string, { values: Map<string, number>; numbers: Uint32Array }>()

  await inSlices(size, row => {
    const own = all[row] as Added
    ;[ids[row], rows.buckets[row], rows.counts[row], rows.stamps[row]] = own.version
    if (own.isPresent) present.add(row)
    rows.times[row] = own.time ?? Number.NaN
    rows.digests[row] = own.digest
    rows.titleLengths[row] = own.titleLength
    rows.otherLengths[row] = own.otherLength
    rows.termStarts[row + 1] = (rows.termStarts[row] as number) + own.end - own.start
    for (const hash of own.names) {
      names.hashes.push(hash)
      names.rows.push(row)
    }
    for (const { digest, part, child } of own.passages) {
      passages.digests.push(digest)
      passages.rows.push(row)
      passages.parts.push(part)
      passages.children.push(child && children.keys.length + child)
    }
    for (const [child, key] of own.childKeys.entries()) {
      children.keys.push(key)
      children.rows.push(row)
      children.lengths.push(own.childLengths[child] ?? 0)
    }
    for (const [name, value] of own.columns) {
      const column = columns.get(name) ?? { values: new Map<string, number>(), numbers: new Uint32Array(size) }
      columns.set(name, column)
      if (!column.values.has(value)) column.values.set(value, column.values.size + 1)
      column.numbers[row] = column.values.get(value) as number
    }
  })

  const packedColumns: SegmentData['columns'] = {}
  for (const [name, { values, numbers }] of columns)
    packedColumns[name] = { values: await packStrings([...values.keys()], 'looked up'), numbers }
  return {
    rows: { ids: await packStrings(ids, 'looked up'), ...rows },
    names: { hashes: new Uint32Array(names.hashes), rows: new Uint32Array(names.rows) },
    columns: packedColumns,
    children: {
      keys: await packStrings(children.keys, 'looked up'),
      rows: new Uint32Array(children.rows),
      lengths: new Uint32Array(children.lengths),
    },
    passages: {
      digests: await packStrings(passages.digests, 'by number'),
      rows: new Uint32Array(passages.rows),
      parts: new Uint8Array(passages.parts),
      children: new Uint32Array(passages.children),
    },
  }
}
