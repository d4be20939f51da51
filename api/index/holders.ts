// The words of a file that have a piece of a query, as FTS5 terms.
import type { Zone } from '../text/document.ts'
import { RANK, titleRank } from '../text/match.ts'
import { isUnspaced, isUnspacedWord, LONGEST_WORD } from '../text/tokens.ts'
import { LONG_TOKEN, termOf } from './file/format.ts'
import type { Piece } from './pieces.ts'
import type { Words } from './words.ts'

/** What a doc must have, and about how often that occurs. */
export interface Choice {
  expression: string
  termCount: number
  occurrences: number
}

/** Each term costs a seek. Beyond a few, they are worth it only while reading docs until a page is full would cost more. */
export const FEW_TERMS = 24
const MOST_TERMS = 2000
const SEEKS_PER_PAGE_OF_DOCS = 20

const NONE: Choice = { expression: '', termCount: 0, occurrences: 0 }

/** For one lookup, since it remembers what it has found. */
export class Holders {
  readonly #found = new Map<Zone, Map<string, Choice | undefined>>()

  constructor(
    private readonly words: Words,
    private readonly rowCount: number,
  ) {}

  isEmpty(zone: Zone): boolean {
    const { lexicons, longTokens } = this.words.zones[zone]
    return lexicons.length + longTokens === 0
  }

  /** Undefined if they are too many to be worth it, beside another choice that occurs `rival` times. */
  of(piece: Piece, zones: Zone[], rival: number): Choice | undefined {
    let { expression, termCount, occurrences } = NONE
    for (const zone of zones) {
      const own = this.#inZone(zone, piece, rival)
      if (!own) return undefined
      if (own.termCount === 0) continue
      expression = termCount === 0 ? own.expression : `${expression} OR ${own.expression}`
      termCount += own.termCount
      occurrences += own.occurrences
    }
    return this.#isWorthIt(termCount, occurrences, rival) ? { expression, termCount, occurrences } : undefined
  }

  #inZone(zone: Zone, piece: Piece, rival: number): Choice | undefined {
    if (this.isEmpty(zone)) return NONE
    const found = this.#found.get(zone) ?? new Map<string, Choice | undefined>()
    this.#found.set(zone, found)
    if (!found.has(piece.key)) found.set(piece.key, this.#lookUp(zone, piece, rival))
    return found.get(piece.key)
  }

  #lookUp(zone: Zone, piece: Piece, rival: number): Choice | undefined {
    const terms: string[] = []
    let occurrences = 0
    const add = (token: string, count: number): boolean => {
      terms.push(`"${termOf(zone, token)}"`)
      occurrences += count
      return this.#isWorthIt(terms.length, occurrences, rival)
    }
    // The characters of an unspaced word are terms by themselves too.
    const isOfCharacter = isUnspaced(piece.text)
    const isNeedless = (token: string): boolean =>
      (isOfCharacter && isUnspacedWord(token)) ||
      (Boolean(piece.startsTitleWord) && titleRank(token, piece.text) === RANK.inTitle)
    const words = this.words.zones[zone]
    const isWholeWord = piece.isStart && piece.isEnd && piece.text.length <= LONGEST_WORD
    if (!(isWholeWord && piece.form === 'token') && words.mayLongTokenHave(piece)) add(LONG_TOKEN, words.longTokens)
    for (const lexicon of words.lexicons) {
      lexicon.tokensWith(piece, piece.form, (token, count) => isNeedless(token) || add(token, count))
      if (!this.#isWorthIt(terms.length, occurrences, rival)) return undefined
    }
    return { expression: terms.join(' OR '), termCount: terms.length, occurrences }
  }

  #isWorthIt(termCount: number, occurrences: number, rival: number): boolean {
    if (termCount <= FEW_TERMS) return true
    const isCheap = termCount <= MOST_TERMS && termCount * occurrences < SEEKS_PER_PAGE_OF_DOCS * this.rowCount
    return isCheap && occurrences < rival
  }
}
