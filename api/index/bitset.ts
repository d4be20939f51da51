/** A set of small whole numbers, with a bit for each. */
export class Bitset {
  constructor(readonly words: Uint32Array) {}

  static empty(size: number): Bitset {
    return new Bitset(new Uint32Array(wordsFor(size)))
  }

  /** The numbers from `start` to just below `end`. */
  static range(size: number, start = 0, end = size): Bitset {
    const set = Bitset.empty(size)
    if (start >= end) return set
    const { words } = set
    words.fill(-1, start >>> 5, wordsFor(end))
    words[start >>> 5] = -1 << start
    if (end % 32 !== 0) words[end >>> 5] = (words[end >>> 5] as number) & ~(-1 << end)
    return set
  }

  has(number: number): boolean {
    return ((this.words[number >>> 5] as number) & (1 << number)) !== 0
  }

  add(number: number): void {
    this.words[number >>> 5] = (this.words[number >>> 5] as number) | (1 << number)
  }

  delete(number: number): void {
    this.words[number >>> 5] = (this.words[number >>> 5] as number) & ~(1 << number)
  }

  clone(): Bitset {
    return new Bitset(this.words.slice())
  }

  /** This and the next two change the set itself. */
  and({ words: other }: Bitset): this {
    const { words } = this
    for (let at = 0; at < words.length; at++) words[at] = (words[at] as number) & (other[at] as number)
    return this
  }

  andNot({ words: other }: Bitset): this {
    const { words } = this
    for (let at = 0; at < words.length; at++) words[at] = (words[at] as number) & ~(other[at] as number)
    return this
  }

  or({ words: other }: Bitset): this {
    const { words } = this
    for (let at = 0; at < words.length; at++) words[at] = (words[at] as number) | (other[at] as number)
    return this
  }

  count(): number {
    const { words } = this
    let count = 0
    for (let at = 0; at < words.length; at++) if (words[at] !== 0) count += bitsIn(words[at] as number)
    return count
  }

  /** The first member from this number on, or -1. */
  next(from: number): number {
    const { words } = this
    let at = from >>> 5
    if (at >= words.length) return -1
    let word = (words[at] as number) & (-1 << from)
    while (word === 0) {
      if (++at === words.length) return -1
      word = words[at] as number
    }
    return 32 * at + 31 - Math.clz32(word & -word)
  }

  toArray(most = Infinity): number[] {
    const members: number[] = []
    for (let number = this.next(0); number >= 0 && members.length < most; number = this.next(number + 1))
      members.push(number)
    return members
  }
}

export function wordsFor(size: number): number {
  return (size + 31) >>> 5
}

/** Adds up the bits in pairs, then in fours, then in bytes. */
export function bitsIn(word: number): number {
  const pairs = word - ((word >>> 1) & 0x55555555)
  const fours = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333)
  return Math.imul((fours + (fours >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24
}
