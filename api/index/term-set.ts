import { Bitset } from './bitset.ts'

/** Some of a dictionary's terms. Those that have an `e` are too many to test them all, so each is tested when it is met. */
export class TermSet {
  readonly #tested: Bitset | undefined

  /** It has those of the `candidates` that pass, or with no test all of them. */
  constructor(
    readonly candidates: Bitset,
    private readonly passes?: (term: number) => boolean,
  ) {
    this.#tested = passes && Bitset.empty(32 * candidates.words.length)
  }

  static of(terms: number[]): TermSet {
    // Common terms have small numbers, so most such sets are small.
    const members = Bitset.empty(terms.reduce((highest, term) => Math.max(highest, term), -1) + 1)
    for (const term of terms) members.add(term)
    return new TermSet(members)
  }

  /** Its candidates are just its members. */
  get isListed(): boolean {
    return !this.passes
  }

  get isEmpty(): boolean {
    let term = this.candidates.next(0)
    while (term >= 0 && !this.has(term)) term = this.candidates.next(term + 1)
    return term < 0
  }

  /** The place of its first term in the list from `start` to before `end`, or -1. */
  indexIn(terms: Int32Array, start: number, end: number): number {
    // This loop is most of a phrase's cost, so it looks at the bits itself.
    const { words } = this.candidates
    for (let at = start; at < end; at++) {
      const term = terms[at] as number
      if (term >>> 5 < words.length && ((words[term >>> 5] as number) & (1 << term)) !== 0 && this.has(term)) return at
    }
    return -1
  }

  has(term: number): boolean {
    const { candidates } = this
    if (term >>> 5 >= candidates.words.length || !candidates.has(term)) return false
    if (!this.#tested || this.#tested.has(term)) return true
    this.#tested.add(term)
    if (this.passes?.(term)) return true
    candidates.delete(term)
    return false
  }
}
