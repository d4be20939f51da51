import { distance } from 'fastest-levenshtein'
import { firstIndexWhere } from './binary-search.ts'
import { fold } from './fold.ts'
import type { Fragment } from './tokens.ts'
import { contains } from './words.ts'

export interface Counted {
  word: string
  count: number
}

/** A lexicon as it goes from one thread to another: its lines in order, with a line break after each, and their counts. */
export interface PackedLexicon {
  lines: string
  counts: Int32Array
}

const NEWLINE = 10

/** A token's line in a lexicon: its folded form, and after a tab the token itself if that differs. */
export function lexiconLine(token: string): string {
  const folded = fold(token)
  return folded === token ? token : `${folded}\t${token}`
}

export function tokenOfLine(line: string): string {
  return line.slice(line.indexOf('\t') + 1)
}

/** The tokens of some texts, with how often each occurs. Packed, since there can be very many. */
export class Lexicon {
  /** How many tokens the texts have, repeats included. */
  total: number
  readonly #starts: Uint32Array
  /** For each line, a bit for each letter of its folded form, and one for each pair of letters. They rule most lines out. */
  readonly #letters: Int32Array
  readonly #pairs: Int32Array

  /** The places of the lines whose token is not its own folded form. */
  readonly #unfolded: number[] = []
  private readonly lines: string
  private readonly counts: Int32Array

  constructor({ lines, counts }: PackedLexicon) {
    this.lines = lines
    this.counts = counts
    this.total = counts.reduce((sum, count) => sum + count, 0)
    this.#starts = new Uint32Array(counts.length + 1)
    this.#letters = new Int32Array(counts.length)
    this.#pairs = new Int32Array(counts.length)
    for (let place = 0, at = 0; place < counts.length; place++) {
      const end = lines.indexOf('\n', at)
      this.#letters[place] = letterBits(lines, at, end)
      this.#pairs[place] = pairBits(lines, at, end)
      if (lines.slice(at, end).includes('\t')) this.#unfolded.push(place)
      this.#starts[place + 1] = at = end + 1
    }
  }

  /** From counts by token. A negative count takes from the other lexicons of a `Vocabulary`. */
  static of(counts: Map<string, number>): Lexicon {
    return new Lexicon(Lexicon.pack(counts))
  }

  static pack(counts: Map<string, number>): PackedLexicon {
    const lines = [...counts.keys()].map(lexiconLine).sort()
    return {
      lines: [...lines, ''].join('\n'),
      counts: Int32Array.from(lines, line => counts.get(tokenOfLine(line)) ?? 0),
    }
  }

  get bytes(): number {
    return 2 * this.lines.length + 16 * this.counts.length + 100
  }

  /** Changes the count of a line that is here. Returns whether it is. */
  recount(line: string, count: number): boolean {
    const place = this.#placeOf(line)
    if (this.#line(place) !== line) return false
    this.total += count - (this.counts[place] ?? 0)
    this.counts[place] = count
    return true
  }

  /** The tokens that have the fragment, as they are or once folded, until `visit` returns false. */
  tokensWith(fragment: Fragment, form: 'token' | 'folded', visit: (token: string, count: number) => boolean): void {
    for (const place of this.#mayHave(fragment)) {
      const line = this.#line(place)
      const count = this.counts[place] ?? 0
      if (count === 0 || !line.includes(fragment.text)) continue
      const token = tokenOfLine(line)
      if (contains(form === 'token' ? token : foldedOf(line), fragment) && !visit(token, count)) return
    }
  }

  /** The places of at least the lines that have the fragment. */
  #mayHave({ text, isStart, isEnd }: Fragment): number[] {
    const wanted = pairBits(text, 0, text.length)
    const pairs = this.#pairs
    // A token that folding leaves alone has no word start but its own, so those that start so stand together.
    const [start, end] = isStart
      ? [this.#placeOf(text), this.#placeOf(text + (isEnd ? '\n' : '\uFFFF'))]
      : [0, pairs.length]
    const places: number[] = []
    for (let place = start; place < end; place++) if (((pairs[place] as number) & wanted) === wanted) places.push(place)
    for (const place of isStart ? this.#unfolded : []) {
      if (((pairs[place] as number) & wanted) === wanted && (place < start || place >= end)) places.push(place)
    }
    return places
  }

  /** The folded words that start so. A word can come more than once. */
  startingWith(start: string, only?: 'itself'): Counted[] {
    const found: Counted[] = []
    const end = this.#placeOf(start + (only ? '\n' : '\uFFFF'))
    for (let place = this.#placeOf(start); place < end; place++) found.push(this.#counted(place))
    return found
  }

  /** The folded words that start with `start` and are within so many edits of `typed`, with all but `strays` of its letters. */
  near(typed: string, start: string, edits: number, strays: number): Counted[] {
    const found: Counted[] = []
    const own = letterBits(typed, 0, typed.length)
    const letters = this.#letters
    for (let place = this.#placeOf(start), end = this.#placeOf(`${start}\uFFFF`); place < end; place++) {
      const theirs = letters[place] as number
      if (moreBitsThan(own & ~theirs, strays) || moreBitsThan(theirs & ~own, strays)) continue
      const counted = this.#counted(place)
      if (Math.abs(counted.word.length - typed.length) <= edits && distance(typed, counted.word) <= edits)
        found.push(counted)
    }
    return found
  }

  #counted(place: number): Counted {
    return { word: foldedOf(this.#line(place)), count: this.counts[place] ?? 0 }
  }

  #line(place: number): string {
    return this.lines.slice(this.#starts[place], (this.#starts[place + 1] ?? 1) - 1)
  }

  /** Of the first line that is not before this one. */
  #placeOf(line: string): number {
    return firstIndexWhere(this.counts.length, place => this.#line(place) >= line)
  }
}

function foldedOf(line: string): string {
  const tab = line.indexOf('\t')
  return tab < 0 ? line : line.slice(0, tab)
}

/** Up to the tab, if there is one. */
function letterBits(text: string, start: number, end: number): number {
  let bits = 0
  for (let at = start; at < end && text.charCodeAt(at) > NEWLINE; at++) bits |= 1 << text.charCodeAt(at)
  return bits
}

/** A character beyond ASCII is rare enough to have a bit by itself too. */
function pairBits(text: string, start: number, end: number): number {
  let bits = 0
  for (let at = start; at < end; at++) {
    const unit = text.charCodeAt(at)
    if (unit > 127) bits |= 1 << unit
    if (at > start) bits |= 1 << (Math.imul(text.charCodeAt(at - 1) * 131 + unit, 0x9e3779b1) >>> 27)
  }
  return bits
}

function moreBitsThan(bits: number, most: number): boolean {
  let left = bits
  // Each round clears the lowest bit that is set.
  for (let cleared = 0; cleared < most; cleared++) left &= left - 1
  return left !== 0
}
