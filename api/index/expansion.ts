// Term expansion: from a spelling to the terms of one dictionary that have it.
import { fold, isAscii } from '../text/fold.ts'
import { startsWordIn } from '../text/literal.ts'
import { placeIn, type Respelling } from '../text/respellings.ts'
import type { Stemmer } from '../text/stems.ts'
import { splitIntoTerms } from '../text/terms.ts'
import { type Fragment, leadingMarks } from '../text/tokens.ts'
import { asFragment, LONGEST_ENDING, type Spelling } from '../text/words.ts'
import type { Dictionary } from './dictionary.ts'
import { TermSet } from './term-set.ts'
import { ANY_FOLLOWER, followerBit } from './segment.ts'

/** Terms that follow one another in a field. */
export interface Sequence {
  sets: TermSet[]
  /** For each set, the bits of what may stand after it. */
  followers: number[]
  /** Terms that fold to nothing may stand in between. */
  isFolded: boolean
}

/** A part of a spelling that lies within one term. */
interface Piece extends Fragment {
  /** A phrase goes by a term's text, and all else by its key. */
  isFolded: boolean
  /** A further condition, from the spelling's place. */
  rule?: 'starts a word' | 'ends soon' | 'may be respelt'
  /** The same for equal pieces. */
  key: string
}

/** One way in which a spelling can lie over terms. */
interface Split extends Omit<Sequence, 'sets'> {
  pieces: Piece[]
  /** The longest piece is the likeliest to be missing, which spares looking for the others. */
  longestFirst: Piece[]
}

const MOST_TESTED_AT_ONCE = 100
/** So few terms have a piece of this length that one look at the dictionary serves for every place in a term. */
const TELLING_LENGTH = 5

/** Each segment is asked for the same spellings. */
const knownSplits = new WeakMap<Spelling, Split[]>()

/** For one search, since it remembers what it has found. */
export class Expander {
  readonly #sets = new Map<string, TermSet>()
  readonly #holders = new Map<string, number[]>()

  constructor(
    private readonly dictionary: Dictionary,
    private readonly stemmer: Stemmer,
  ) {}

  /** A field has the spelling if it has any of these. */
  sequencesOf(spelling: Spelling): Sequence[] {
    if (spelling.place === 'stemmed') {
      const terms = this.dictionary.withStem(spelling.text, this.stemmer)
      return terms.length > 0 ? [{ sets: [TermSet.of(terms)], followers: [ANY_FOLLOWER], isFolded: true }] : []
    }
    let splits = knownSplits.get(spelling)
    if (!splits) knownSplits.set(spelling, (splits = splitsOf(spelling)))
    const sequences: Sequence[] = []
    for (const { pieces, longestFirst, followers, isFolded } of splits) {
      if (longestFirst.some(piece => this.#setOf(piece).isEmpty)) continue
      sequences.push({ sets: pieces.map(piece => this.#setOf(piece)), followers, isFolded })
    }
    return sequences
  }

  #setOf(piece: Piece): TermSet {
    let set = this.#sets.get(piece.key)
    if (!set) this.#sets.set(piece.key, (set = this.#find(piece)))
    return set
  }

  #find(piece: Piece): TermSet {
    const { dictionary } = this
    const passes = (term: number): boolean => termHas(dictionary, term, piece)
    if (piece.isStart && piece.isEnd) return TermSet.of(dictionary.keys.findAll(fold(piece.text)).filter(passes))
    const holders = piece.text.length >= TELLING_LENGTH && this.#holdersOf(piece.text)
    if (holders && holders.length <= MOST_TESTED_AT_ONCE) return TermSet.of(holders.filter(passes))
    const candidates = dictionary.mayHold(piece)
    const few = candidates.toArray(MOST_TESTED_AT_ONCE + 1)
    return few.length <= MOST_TESTED_AT_ONCE ? TermSet.of(few.filter(passes)) : new TermSet(candidates, passes)
  }

  /** At least the terms that have the text anywhere, unless they are too many to test at once. */
  #holdersOf(text: string): number[] {
    let holders = this.#holders.get(text)
    if (!holders) {
      holders = this.dictionary.mayHold({ text, isStart: false, isEnd: false }).toArray(MOST_TESTED_AT_ONCE + 1)
      this.#holders.set(text, holders)
    }
    return holders
  }
}

function splitsOf(spelling: Spelling): Split[] {
  const { text, place } = spelling
  const whole = asFragment(spelling)
  const isFolded = !place.includes('phrase')
  const ruleAt = (at: number, count: number): Piece['rule'] => {
    if (place === 'phrase start') return at === 0 ? 'starts a word' : undefined
    if (place === 'stem') return at === count - 1 ? 'ends soon' : undefined
    return isFolded && count === 1 ? 'may be respelt' : undefined
  }
  const splitOf = (texts: string[]): Split => {
    const pieces = texts.map((own, at): Piece => {
      const [isStart, isEnd] = [whole.isStart || at > 0, whole.isEnd || at < texts.length - 1]
      const rule = ruleAt(at, texts.length)
      return { text: own, isFolded, isStart, isEnd, rule, key: [isFolded, isStart, isEnd, rule, own].join() }
    })
    return {
      pieces,
      longestFirst: pieces.toSorted((a, b) => b.text.length - a.text.length),
      followers: pieces.map((_, at) => followersFor(pieces.slice(at + 1).find(({ text }) => text !== ' '))),
      isFolded,
    }
  }

  const texts = termsOf(text)
  const marks = leadingMarks(text)
  const splits = [texts]
  if (marks && marks !== texts[0]) splits.push([marks, ...termsOf(text.slice(marks.length))])
  // Folding can put a sign into a term, as it does into `½`.
  if (isFolded && texts.length > 1 && (!isAscii(text) || text.includes("'")) && !text.includes(' ')) splits.push([text])
  return text === '' ? [] : splits.map(splitOf)
}

/** Beyond ASCII, a piece need not start as its term's key does. */
function followersFor(next: Piece | undefined): number {
  const isKnown = next && isAscii(next.text) && (next.text.length > 1 || next.isEnd)
  return isKnown ? followerBit(next.text) : ANY_FOLLOWER
}

function termsOf(text: string): string[] {
  const terms: string[] = []
  splitIntoTerms(text, term => terms.push(term))
  return terms
}

function termHas(dictionary: Dictionary, term: number, piece: Piece): boolean {
  const { text, isStart, isEnd, isFolded, rule } = piece
  const own = isFolded ? dictionary.keys.get(term) : dictionary.textOf(term)
  const isThere = isStart
    ? own.startsWith(text) && (!isEnd || own === text)
    : isEnd
      ? own.endsWith(text)
      : own.includes(text)
  if (!isThere) return false
  if (!dictionary.isInText(term)) return rule === 'may be respelt' && respellingHas(dictionary, term, piece)
  if (rule === 'ends soon') return own.length <= text.length + LONGEST_ENDING
  return rule !== 'starts a word' || startsWordIn(own, text)
}

function respellingHas(dictionary: Dictionary, term: number, piece: Piece): boolean {
  const { kind, text: original, key } = dictionary.termAt(term)
  if (kind === 'part') return piece.isStart
  // Where one of its parts has the piece, the row is found by that.
  const isInPart = !piece.isEnd && (piece.isStart ? original.startsWith(piece.text) : original.includes(piece.text))
  if (kind === 'unspaced' || isInPart) return false
  return placeIn({ kind, text: key, original, at: 0 } as Respelling, piece) !== undefined
}
