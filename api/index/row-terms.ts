// A row as term ids. Each field has a head, its length in bytes, and its terms, of which the further words come last.
// The head is its kind, plus sixteen times its child's number plus one. A term is its id times two, plus one if a space
// stands before it.
import type { Bitset } from './bitset.ts'
import { SPACE } from './dictionary.ts'
import { VarintReader } from './varints.ts'

/** The bulk of a segment, which is in memory or in a file. What `read` gives holds only until it is called again. */
export interface Bytes {
  length: number
  read(start: number, end: number): Uint8Array
}

export const KINDS_PER_CHILD = 16

/** Reads one row after another, with no garbage. */
export class RowTerms {
  /** Of the field that `next` has gone to. */
  kind = 0
  /** Its child's number within the row plus one, or 0. */
  child = 0
  /** What `decode` has found. */
  terms = new Int32Array(256)
  readonly #reader = new VarintReader()
  #fieldStart = 0
  #fieldEnd = 0
  #firstChild = 0

  /** The fields of the `hidden` children, by their numbers in the segment, are passed over. */
  constructor(
    private readonly bytes: Bytes,
    private readonly starts: Uint32Array,
    private readonly hidden?: { children: Bitset; firstChildOf(row: number): number },
  ) {}

  open(row: number): this {
    this.#reader.bytes = this.bytes.read(this.starts[row] as number, this.starts[row + 1] as number)
    this.#firstChild = this.hidden?.firstChildOf(row) ?? 0
    return this.rewind()
  }

  rewind(): this {
    this.#fieldEnd = 0
    return this
  }

  /** Goes to the next field of these kinds. False if there is none. */
  next(fields: number): boolean {
    const reader = this.#reader
    while (this.#fieldEnd < reader.bytes.length) {
      reader.at = this.#fieldEnd
      const head = reader.read()
      const length = reader.read()
      this.#fieldStart = reader.at
      this.#fieldEnd = reader.at + length
      this.kind = head % KINDS_PER_CHILD
      this.child = (head - this.kind) / KINDS_PER_CHILD
      const isHidden = this.child > 0 && this.hidden?.children.has(this.#firstChild + this.child - 1)
      if ((fields & (1 << this.kind)) !== 0 && !isHidden) return true
    }
    return false
  }

  /** Puts the field's terms into `terms`, spaces included, and gives how many they are. */
  decode(): number {
    const end = this.#fieldEnd
    if (this.terms.length < 2 * (end - this.#fieldStart)) this.terms = new Int32Array(4 * (end - this.#fieldStart))
    const { terms } = this
    const { bytes } = this.#reader
    let count = 0
    // A phrase spends most of its time here, so this reads the varints itself.
    for (let at = this.#fieldStart; at < end;) {
      let byte = bytes[at++] as number
      let number = byte & 127
      for (let shift = 7; byte > 127; shift += 7) {
        byte = bytes[at++] as number
        number |= (byte & 127) << shift
      }
      terms[count] = SPACE
      count += number & 1
      terms[count++] = number >>> 1
    }
    return count
  }
}
