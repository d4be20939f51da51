// Term expansion: from a spelling to the terms of one dictionary that have it.
import { LRUCache } from 'lru-cache'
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
}

const MOST_TESTED_AT_ONCE = 100

/** Each segment is asked for the same spellings. */
const knownSplits = new LRUCache<string, Piece[][], Spelling>({
  max: 1000,
  memoMethod: (_, __, { context }) => splitsOf(context),
})

/** For one search, since it remembers what it has found. */
export class Expander {
  readonly #sets = new Map<string, TermSet>()
  readonly #sequences = new Map<string, Sequence[]>()

  constructor(
    private readonly dictionary: Dictionary,
    private readonly stemmer: Stemmer,
  ) {}

  /** A field has the spelling if it has any of these. */
  sequencesOf(spelling: Spelling): Sequence[] {
    const key = `${spelling.place} ${spelling.text}`
    let sequences = this.#sequences.get(key)
    if (!sequences) this.#sequences.set(key, (sequences = this.#expand(spelling)))
    return sequences
  }

  #expand(spelling: Spelling): Sequence[] {
    if (spelling.place === 'stemmed') {
      const terms = this.dictionary.withStem(spelling.text, this.stemmer)
      return terms.length > 0 ? [{ sets: [TermSet.of(terms)], followers: [ANY_FOLLOWER], isFolded: true }] : []
    }
    return knownSplits.memo(`${spelling.place} ${spelling.text}`, { context: spelling }).flatMap(pieces => {
      const sets = new Map<Piece, TermSet>()
      // The longest piece is the likeliest to be missing, which spares looking for the others.
      for (const piece of pieces.toSorted((a, b) => b.text.length - a.text.length)) {
        sets.set(piece, this.#setOf(piece))
        if (sets.get(piece)?.isEmpty) return []
      }
      const followers = pieces.map((_, at) => followersFor(pieces.slice(at + 1).find(({ text }) => text !== ' ')))
      return {
        sets: pieces.map(piece => sets.get(piece) as TermSet),
        followers,
        isFolded: pieces[0]?.isFolded ?? false,
      }
    })
  }

  #setOf(piece: Piece): TermSet {
    const key = `${piece.isStart} ${piece.isEnd} ${piece.isFolded} ${piece.rule} ${piece.text}`
    let set = this.#sets.get(key)
    if (!set) this.#sets.set(key, (set = this.#find(piece)))
    return set
  }

  #find(piece: Piece): TermSet {
    const { dictionary } = this
    const passes = (term: number): boolean => termHas(dictionary, term, piece)
    if (piece.isStart && piece.isEnd) return TermSet.of(dictionary.keys.findAll(fold(piece.text)).filter(passes))
    const candidates = dictionary.mayHold(piece)
    const few = candidates.toArray(MOST_TESTED_AT_ONCE + 1)
    return few.length <= MOST_TESTED_AT_ONCE ? TermSet.of(few.filter(passes)) : new TermSet(candidates, passes)
  }
}

/** The ways in which a spelling can lie over terms. */
function splitsOf(spelling: Spelling): Piece[][] {
  const { text, place } = spelling
  const { isStart, isEnd } = asFragment(spelling)
  const isFolded = !place.includes('phrase')
  const piecesOf = (texts: string[]): Piece[] =>
    texts.map((own, at) => {
      const [isFirst, isLast] = [at === 0, at === texts.length - 1]
      const piece = { text: own, isFolded, isStart: isStart || !isFirst, isEnd: isEnd || !isLast }
      if (place === 'phrase start') return isFirst ? { rule: 'starts a word', ...piece } : piece
      if (place === 'stem') return isLast ? { rule: 'ends soon', ...piece } : piece
      return isFolded && texts.length === 1 ? { rule: 'may be respelt', ...piece } : piece
    })

  const texts = termsOf(text)
  const marks = leadingMarks(text)
  const splits = [texts]
  if (marks && marks !== texts[0]) splits.push([marks, ...termsOf(text.slice(marks.length))])
  // Folding can put a sign into a term, as it does into `½`.
  if (isFolded && texts.length > 1 && (!isAscii(text) || text.includes("'")) && !text.includes(' ')) splits.push([text])
  return text === '' ? [] : splits.map(piecesOf)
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
