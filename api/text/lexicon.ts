import { distance } from 'fastest-levenshtein'
import { firstIndexWhere } from './binary-search.ts'
import { fold, isAscii } from './fold.ts'
import { sharedIntegers } from './shared-integers.ts'
import { eachHolder, eachNearHolder, signaturesOf } from './signatures.ts'
import { type Fragment, startsWithMark } from './tokens.ts'
import { contains } from './words.ts'

export interface Counted {
  word: string
  count: number
}

/** A lexicon as it goes from one thread to another. */
export interface PackedLexicon {
  /** In order, with a line break after each. */
  lines: string
  starts: Int32Array
  counts: Int32Array
  /** For each line, a bit for each letter of its folded form. */
  letters: Int32Array
  /** A line is flagged if its token is not its own folded form. */
  signatures: Int32Array
  /** The places of the few tokens that folding may split into words of ASCII, as it does `½`. */
  splitting: Uint32Array
}

const NEWLINE = 10
const MAY_SPLIT = /^[^\t]*(?:[a-z\d][^a-z\d\t]|[^a-z\d\t][a-z\d])[^\t]*\t/
/** About what its arrays take with nothing in them. */
const EMPTY_BYTES = 500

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
  readonly #lines: string
  readonly #starts: Int32Array
  readonly #counts: Int32Array
  readonly #letters: Int32Array
  readonly #signatures: Int32Array
  readonly #splitting: Uint32Array

  constructor({ lines, starts, counts, letters, signatures, splitting }: PackedLexicon) {
    this.#lines = lines
    this.#starts = starts
    this.#counts = counts
    this.#letters = letters
    this.#signatures = signatures
    this.#splitting = splitting
    this.total = counts.reduce((sum, count) => sum + count, 0)
  }

  /** From counts by token. A negative count takes from the other lexicons of a `Vocabulary`. */
  static of(counts: Map<string, number>): Lexicon {
    return new Lexicon(Lexicon.pack([...counts.keys()], [...counts.values()]))
  }

  static pack(tokens: string[], counts: number[]): PackedLexicon {
    const lines = tokens.map(lexiconLine)
    const order = [...lines.keys()].sort((a, b) => ((lines[a] as string) < (lines[b] as string) ? -1 : 1))
    const sorted = order.map(at => lines[at] as string)
    const packed = {
      lines: [...sorted, ''].join('\n'),
      starts: sharedIntegers(sorted.length + 1),
      counts: sharedIntegers(sorted.length),
      letters: sharedIntegers(sorted.length),
      signatures: signaturesOf(sorted, line => line.includes('\t')),
      splitting: new Uint32Array([...sorted.keys()].filter(place => maySplit(sorted[place] as string))),
    }
    sorted.forEach((line, place) => {
      packed.starts[place + 1] = (packed.starts[place] as number) + line.length + 1
      packed.counts[place] = counts[order[place] as number] ?? 0
      packed.letters[place] = letterBits(line)
    })
    return packed
  }

  get bytes(): number {
    return EMPTY_BYTES + 2 * this.#lines.length + 12 * this.#counts.length + this.#signatures.byteLength
  }

  /** Changes the count of a line that is here. Returns whether it is. */
  recount(line: string, count: number): boolean {
    const place = this.#placeOf(line)
    if (this.#line(place) !== line) return false
    this.total += count - (this.#counts[place] ?? 0)
    this.#counts[place] = count
    return true
  }

  /** The tokens that have the fragment, as they are or once folded, until `visit` returns false. */
  tokensWith(fragment: Fragment, form: 'token' | 'folded', visit: (token: string, count: number) => boolean): void {
    const { text, isStart, isEnd } = fragment
    const offer = (place: number): boolean => {
      const count = this.#counts[place] ?? 0
      const line = count === 0 ? '' : this.#line(place)
      if (!line.includes(text)) return true
      const token = tokenOfLine(line)
      return !contains(form === 'token' ? token : foldedOf(line), fragment) || visit(token, count)
    }
    // A mark counts as a word's start after an unspaced character too.
    if (!isStart || startsWithMark(text)) return eachHolder(this.#signatures, text, false, offer)

    // A token that folding leaves alone has no word start but its own, so those that start so stand together.
    const start = this.#placeOf(text)
    let end = start
    for (; end < this.#counts.length && this.#startsWith(end, text, isEnd); end++) if (!offer(end)) return
    const offerOther = (place: number): boolean => (place >= start && place < end) || offer(place)
    if (isAscii(text)) this.#splitting.every(offerOther)
    else eachHolder(this.#signatures, text, true, offerOther)
  }

  /** The folded words that start so. A word can come more than once. */
  startingWith(start: string, only?: 'itself'): Counted[] {
    const found: Counted[] = []
    const isIn = (place: number): boolean =>
      place < this.#counts.length && this.#startsWith(place, start, Boolean(only))
    for (let place = this.#placeOf(start); isIn(place); place++) found.push(this.#counted(place))
    return found
  }

  /** The folded words that start with `start` and are within so many edits of `typed`, with all but `strays` of its letters. */
  near(typed: string, start: string, edits: number, strays: number): Counted[] {
    const found: Counted[] = []
    const own = letterBits(typed)
    const consider = (place: number): void => {
      const theirs = this.#letters[place]
      if (theirs === undefined || moreBitsThan(own & ~theirs, strays) || moreBitsThan(theirs & ~own, strays)) return
      const counted = this.#counted(place)
      if (Math.abs(counted.word.length - typed.length) <= edits && distance(typed, counted.word) <= edits)
        found.push(counted)
    }
    if (start === '' && strays === 1) eachNearHolder(this.#signatures, typed, consider)
    else
      for (let place = this.#placeOf(start), end = this.#placeOf(`${start}\uFFFF`); place < end; place++)
        consider(place)
    return found
  }

  #counted(place: number): Counted {
    return { word: foldedOf(this.#line(place)), count: this.#counts[place] ?? 0 }
  }

  #line(place: number): string {
    return this.#lines.slice(this.#starts[place], (this.#starts[place + 1] ?? 1) - 1)
  }

  /** Of its folded form, which with `isAll` has no more. */
  #startsWith(place: number, text: string, isAll: boolean): boolean {
    const start = this.#starts[place] as number
    return this.#lines.startsWith(text, start) && (!isAll || this.#lines.charCodeAt(start + text.length) <= NEWLINE)
  }

  /** Of the first line that is not before this one. */
  #placeOf(line: string): number {
    return firstIndexWhere(this.#counts.length, place => {
      // Letter by letter, since to cut each line out would take longer than the rest of a lookup.
      const start = this.#starts[place] as number
      for (let at = 0; at < line.length; at++) {
        const own = this.#lines.charCodeAt(start + at)
        if (own === NEWLINE) return false
        if (own !== line.charCodeAt(at)) return own > line.charCodeAt(at)
      }
      return true
    })
  }
}

function maySplit(line: string): boolean {
  return line.includes('\t') && MAY_SPLIT.test(line)
}

function foldedOf(line: string): string {
  const tab = line.indexOf('\t')
  return tab < 0 ? line : line.slice(0, tab)
}

/** Up to the tab, if there is one. */
function letterBits(text: string): number {
  let bits = 0
  for (let at = 0; at < text.length && text.charCodeAt(at) > NEWLINE; at++) bits |= 1 << text.charCodeAt(at)
  return bits
}

function moreBitsThan(bits: number, most: number): boolean {
  let left = bits
  // Each round clears the lowest bit that is set.
  for (let cleared = 0; cleared < most; cleared++) left &= left - 1
  return left !== 0
}
