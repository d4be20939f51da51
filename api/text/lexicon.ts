import { distance } from 'fastest-levenshtein'
import { firstIndexWhere } from './binary-search.ts'

/** The words of a table or of some files, with how often each occurs. Packed, since there can be very many. */
export class Lexicon {
  /** How many words the texts have, repeats included. */
  readonly total: number
  readonly #starts: Uint32Array
  /** A bit for each letter that a word has. */
  readonly #letters: Int32Array

  /** `words` are folded and in order, with a line break after each. */
  constructor(
    private readonly words: string,
    private readonly counts: Uint32Array,
  ) {
    this.total = counts.reduce((sum, count) => sum + count, 0)
    this.#starts = new Uint32Array(counts.length + 1)
    this.#letters = new Int32Array(counts.length)
    for (let place = 0, at = 0; place < counts.length; place++) {
      const end = words.indexOf('\n', at)
      this.#letters[place] = lettersOf(words, at, end)
      this.#starts[place + 1] = at = end + 1
    }
  }

  static of(words: string[]): Lexicon {
    const counts = new Map<string, number>()
    for (const word of words.toSorted()) counts.set(word, (counts.get(word) ?? 0) + 1)
    return new Lexicon([...counts.keys()].map(word => `${word}\n`).join(''), Uint32Array.from(counts.values()))
  }

  get bytes(): number {
    return 2 * this.words.length + 12 * this.counts.length + 100
  }

  count(word: string): number {
    const place = this.#placeOf(word)
    return this.#word(place) === word ? (this.counts[place] ?? 0) : 0
  }

  /** How often these letters occur, inside longer words too. */
  countInside(letters: string): number {
    if (letters === '') return 0
    let sum = 0
    for (
      let place = 0, at = this.words.indexOf(letters);
      at >= 0;
      at = this.words.indexOf(letters, this.#starts[place + 1])
    ) {
      while ((this.#starts[place + 1] ?? Infinity) <= at) place++
      sum += this.counts[place] ?? 0
    }
    return sum
  }

  /** The commonest word that starts so. */
  completion(start: string): { word: string; count: number } | undefined {
    const from = this.#placeOf(start)
    const counts = this.counts.subarray(from, this.#placeOf(`${start}\uFFFF`))
    const count = counts.reduce((most, count) => Math.max(most, count), 0)
    return count > 0 ? { word: this.#word(from + counts.indexOf(count)), count } : undefined
  }

  /** The words that start with `start` and are within so many edits of `typed`, with all but `strays` of its letters. */
  near(typed: string, start: string, edits: number, strays: number): { word: string; count: number }[] {
    const found: { word: string; count: number }[] = []
    const own = lettersOf(typed, 0, typed.length)
    const [starts, letters] = [this.#starts, this.#letters]
    for (let place = this.#placeOf(start), end = this.#placeOf(`${start}\uFFFF`); place < end; place++) {
      const theirs = letters[place] ?? 0
      if (moreBitsThan(own & ~theirs, strays) || moreBitsThan(theirs & ~own, strays)) continue
      if (Math.abs((starts[place + 1] ?? 0) - (starts[place] ?? 0) - 1 - typed.length) > edits) continue
      const word = this.#word(place)
      if (distance(typed, word) <= edits) found.push({ word, count: this.counts[place] ?? 0 })
    }
    return found
  }

  #word(place: number): string {
    return this.words.slice(this.#starts[place], (this.#starts[place + 1] ?? 1) - 1)
  }

  /** Of the first word that is not before this one. */
  #placeOf(word: string): number {
    return firstIndexWhere(this.counts.length, place => this.#word(place) >= word)
  }
}

function lettersOf(text: string, start: number, end: number): number {
  let letters = 0
  for (let at = start; at < end; at++) letters |= 1 << text.charCodeAt(at)
  return letters
}

function moreBitsThan(bits: number, most: number): boolean {
  for (let cleared = 0; cleared < most; cleared++) bits &= bits - 1
  return bits !== 0
}
