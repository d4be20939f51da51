// From a query to FTS5 expressions that find at least its rows. A piece of a word is found through the words that have it.
import type { Query } from '../core/query.ts'
import { foldCase } from '../text/literal.ts'
import { type Match, otherZones, RANK, titleRank, type Zone } from '../text/match.ts'
import { foldedFragmentsOf, type Fragment, fragmentsOf, LONGEST_WORD } from '../text/tokens.ts'
import { asFragment } from '../text/words.ts'
import type { Tier } from './file/candidates.ts'
import { LONG_TOKEN, symbolTerms, termOf, wholeTitleTerm } from './file/format.ts'
import { jointsOf } from './joints.ts'
import type { Words } from './words.ts'

/** Undefined rules out no doc. */
export type Expression = string | undefined
export const NO_DOC = ''

interface Piece extends Fragment {
  form: 'token' | 'folded'
  /** Which of the tokens that have it count. Default: all. */
  accepts?(token: string): boolean
}

/** The terms of which a doc must have one. */
interface Choice {
  terms: string[]
  occurrences: number
}

/** Each term costs a seek. Beyond a few, they are worth it only while reading docs until a page is full would cost more. */
const FEW_TERMS = 24
const MOST_TERMS = 2000
const SEEKS_PER_PAGE_OF_DOCS = 20
/** So few docs are read sooner than they are narrowed down further. */
const FEW_OCCURRENCES = 8
const MANY_OCCURRENCES = 1000
const MOST_CHOICES = 4
const MOST_PIECES = 12

export class Expressions {
  constructor(
    private readonly words: Words,
    private readonly rowCount: number,
  ) {}

  /** One for each rank that a doc can have, best first. */
  tiers({ match, coverage, proseRank = RANK.equalsTitle }: Query, isProse: boolean): Tier[] {
    const inTitle = this.within(match, ['title'])
    const tiers: Tier[] = []
    if (isProse || match.by === 'words') {
      tiers.push({ rank: isProse ? proseRank : RANK.equalsTitle, expression: inTitle })
    } else if (inTitle !== NO_DOC) {
      const needle = foldCase(match.text)
      tiers.push(
        { rank: RANK.equalsTitle, expression: wholeTitleTerm(needle) },
        { rank: RANK.startsTitleWord, expression: this.#literal(needle, 'title', 'at a word start') },
        { rank: RANK.inTitle, expression: inTitle },
      )
    }
    const others = otherZones(match.by, coverage)
    if (others.length > 0)
      tiers.push({
        rank: RANK.elsewhere,
        expression: this.within(match, match.by === 'words' ? ['title', ...others] : others),
      })
    return tiers.filter(({ expression }) => expression !== NO_DOC)
  }

  /** For docs that match in these zones: `literal` in any one of them, and words in all of them together. */
  within(match: Match, zones: Zone[]): Expression {
    if (match.by === 'literal') return anyOf(zones.map(zone => this.#literal(foldCase(match.text), zone)))
    const pieces = match.words.flatMap((word): Piece[] =>
      word.place === 'phrase'
        ? fragmentsOf(word.text).map(fragment => ({ ...fragment, form: 'token' }))
        : foldedFragmentsOf(asFragment(word)).map(fragment => ({ ...fragment, form: 'folded' })),
    )
    const texts = match.words.map(({ text }) => text)
    const joints = match.words.flatMap(word => jointsOf(asFragment(word), zones))
    return this.#allOf(this.#choices(pieces, zones), joints, texts.join(' '), zones)
  }

  #literal(needle: string, zone: Zone, where?: 'at a word start'): Expression {
    const { lexicons, longTokens } = this.words.zones[zone]
    const pieces = fragmentsOf(needle).map((fragment): Piece => ({ ...fragment, form: 'token' }))
    const [first] = pieces
    if (first && lexicons.length + longTokens === 0) return NO_DOC
    if (where && first && !first.isStart && needle.startsWith(first.text)) {
      first.accepts = token => titleRank(token, first.text) !== RANK.inTitle
    }
    const joints = jointsOf({ text: needle, isStart: false, isEnd: false }, [zone])
    return this.#allOf(this.#choices(pieces, [zone]), joints, needle, [zone])
  }

  /** For the pieces that rule out enough, until one is rare enough by itself. */
  #choices(pieces: Piece[], zones: Zone[]): Choice[] {
    const choices: Choice[] = []
    for (const piece of pieces.toSorted((a, b) => b.text.length - a.text.length).slice(0, MOST_PIECES)) {
      const choice = this.#choice(piece, zones)
      if (choice) choices.push(choice)
      if (choice && choice.occurrences <= FEW_OCCURRENCES) return [choice]
    }
    return choices
  }

  #choice(piece: Piece, zones: Zone[]): Choice | undefined {
    const choice: Choice = { terms: [], occurrences: 0 }
    const isWorthIt = (): boolean =>
      choice.terms.length <= FEW_TERMS ||
      (choice.terms.length <= MOST_TERMS &&
        choice.terms.length * choice.occurrences < SEEKS_PER_PAGE_OF_DOCS * this.rowCount)
    const add = (zone: Zone, token: string, count: number): boolean => {
      choice.terms.push(termOf(zone, token))
      choice.occurrences += count
      return isWorthIt()
    }
    const isWholeWord = piece.form === 'token' && piece.isStart && piece.isEnd && piece.text.length <= LONGEST_WORD
    for (const zone of zones) {
      const { lexicons, longTokens } = this.words.zones[zone]
      if (longTokens > 0 && !isWholeWord) add(zone, LONG_TOKEN, longTokens)
      for (const lexicon of lexicons) {
        lexicon.tokensWith(
          piece,
          piece.form,
          (token, count) => piece.accepts?.(token) === false || add(zone, token, count),
        )
        if (!isWorthIt()) return undefined
      }
    }
    return choice
  }

  /** The rarest choices and some joints. If even those are common, the symbols in the query's text help. */
  #allOf(choices: Choice[], joints: string[], text: string, zones: Zone[]): Expression {
    const [rarest, ...others] = choices.toSorted((a, b) => a.occurrences - b.occurrences)
    if (rarest?.terms.length === 0) return NO_DOC
    const chosen = rarest ? [rarest, ...others.filter(({ terms }) => terms.length <= FEW_TERMS)] : []
    const symbols =
      (rarest?.occurrences ?? Infinity) > MANY_OCCURRENCES ? zones.map(zone => symbolTerms(zone, text)) : []
    const parts = [
      chosen.map(({ terms }) => `("${terms.join('" OR "')}")`),
      joints,
      symbols[0]?.map((_, at) => `(${symbols.map(ofZone => ofZone[at]).join(' OR ')})`) ?? [],
    ].flatMap(some => some.slice(0, MOST_CHOICES))
    return parts.length > 0 ? parts.join(' AND ') : undefined
  }
}

export function anyOf(expressions: Expression[]): Expression {
  if (expressions.includes(undefined)) return undefined
  return expressions.flatMap(expression => (expression === NO_DOC ? [] : `(${expression})`)).join(' OR ')
}
