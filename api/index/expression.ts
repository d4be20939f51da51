// From a query to FTS5 expressions that find at least its rows. A piece of a word is found through the words that have it.
import type { Zone } from '../text/document.ts'
import { isAscii } from '../text/fold.ts'
import { foldCase } from '../text/literal.ts'
import type { Match } from '../text/match.ts'
import { fragmentsOf } from '../text/tokens.ts'
import { spellingsOf, type Word } from '../text/words.ts'
import { type Choice, FEW_TERMS, Holders } from './holders.ts'
import { jointExpressions, type Piece, pieceOf, type Sought, soughtOf, symbolExpressions } from './pieces.ts'
import type { Words } from './words.ts'

/** Undefined rules out no doc. */
export type Expression = string | undefined
export const NO_DOC = ''

/** So few docs are read sooner than they are narrowed down further. */
const FEW_OCCURRENCES = 8
const MANY_OCCURRENCES = 1000
const COMMONER_THAN_RAREST = 4
const MOST_CHOICES = 4
const MOST_PIECES = 12

/** For one lookup. */
export class Expressions {
  readonly #holders: Holders

  constructor(
    known: Words,
    private readonly rowCount: number,
  ) {
    this.#holders = new Holders(known, rowCount)
  }

  get hasMarkup(): boolean {
    return !this.#holders.isEmpty('storedTitle') || !this.#holders.isEmpty('storedRest')
  }

  /** For docs that match in these zones: `literal` in any one of them, and words in all of them together. */
  within(match: Match, zones: Zone[]): Expression {
    if (match.by === 'literal') return anyOf(zones.map(zone => this.literal(foldCase(match.text), zone)))
    return this.words(match.words, zones).expression
  }

  /** With how often the rarest of the words occurs, as far as that is known. */
  words(words: Word[], zones: Zone[]): { expression: Expression; occurrences: number } {
    const [plain, varied] = [words.filter(word => !word.forms?.length), words.filter(word => word.forms?.length)]
    const sought = plain.map(soughtOf)
    const pieces = sought.flatMap(own => own.pieces)
    let choices = this.#ofPieces(pieces, zones)
    if (leastOf(choices) > FEW_OCCURRENCES) {
      choices = choices.concat(
        longestFirst(varied, leastOf(choices), (word, rival) => this.#ofForms(word, zones, rival)),
      )
    }
    return { expression: allOf(choices, sought, zones), occurrences: leastOf(choices) }
  }

  literal(needle: string, zone: Zone, where?: 'at a word start' | 'as whole words'): Expression {
    const sought = soughtOf({ text: needle, place: 'phrase' })
    let { pieces } = sought
    const [first] = pieces
    if ((first || sought.symbols.pairs.length > 0) && this.#holders.isEmpty(zone)) return NO_DOC
    if (where === 'at a word start' && first && !first.isStart && needle.startsWith(first.text))
      pieces = pieces.with(0, pieceOf(first, 'token', true))
    // Beyond ASCII, a token can go on after a word's boundary.
    if (where === 'as whole words' && isAscii(needle))
      pieces = fragmentsOf(needle, true, true).map(fragment => pieceOf(fragment, 'token'))
    return allOf(this.#ofPieces(pieces, [zone]), [sought], [zone])
  }

  #ofPieces(pieces: Piece[], zones: Zone[], rival = Infinity): Choice[] {
    return longestFirst(pieces, rival, (piece, least) => this.#holders.of(piece, zones, least))
  }

  #ofForms(word: Word, zones: Zone[], rival: number): Choice | undefined {
    const sum = { termCount: 0, occurrences: 0 }
    const expressions: string[] = []
    for (const spelling of spellingsOf(word)) {
      const sought = soughtOf(spelling)
      const choices = this.#ofPieces(sought.pieces, zones, rival)
      const expression = allOf(choices, [sought], zones)
      if (expression === undefined) return undefined
      const rarest = choices.find(({ occurrences }) => occurrences === leastOf(choices))
      sum.termCount += rarest?.termCount ?? 0
      sum.occurrences += rarest?.occurrences ?? this.rowCount
      expressions.push(expression)
    }
    return { expression: anyOf(expressions) as string, ...sum }
  }
}

/** Choices for those that rule out enough, the longest first, until one is rare enough by itself. */
function longestFirst<Own extends { text: string }>(
  all: Own[],
  rival: number,
  choiceOf: (own: Own, rival: number) => Choice | undefined,
): Choice[] {
  const choices: Choice[] = []
  for (const own of all.length > 1
    ? all.toSorted((a, b) => b.text.length - a.text.length).slice(0, MOST_PIECES)
    : all) {
    const choice = choiceOf(own, Math.min(rival, leastOf(choices)))
    if (choice && choice.occurrences <= FEW_OCCURRENCES) return [choice]
    if (choice) choices.push(choice)
  }
  return choices
}

function leastOf(choices: Choice[]): number {
  return choices.reduce((least, { occurrences }) => Math.min(least, occurrences), Infinity)
}

/** The rarest choices and some joints. If even those are common, the symbols in the query's text help. */
function allOf(choices: Choice[], sought: Sought[], zones: Zone[]): Expression {
  if (choices.some(({ expression }) => expression === NO_DOC)) return NO_DOC
  const joints: string[] = []
  for (const own of sought) joints.push(...jointExpressions(own, zones))
  // Beside a joint, a common word rules out little more, and its long list takes the most time to read.
  const mostOccurrences = joints.length > 0 ? COMMONER_THAN_RAREST * leastOf(choices) : Infinity
  const chosen = choices
    .toSorted((a, b) => a.occurrences - b.occurrences)
    .filter(
      ({ termCount, occurrences }, place) => place === 0 || (termCount <= FEW_TERMS && occurrences <= mostOccurrences),
    )
  const parts = chosen.slice(0, MOST_CHOICES).map(({ expression }) => `(${expression})`)
  parts.push(...joints.slice(0, MOST_CHOICES))
  if (leastOf(choices) > MANY_OCCURRENCES)
    parts.push(...sought.flatMap(own => symbolExpressions(own, zones)).slice(0, MOST_CHOICES))
  return parts.length > 0 ? parts.join(' AND ') : undefined
}

export function anyOf(expressions: Expression[]): Expression {
  if (expressions.includes(undefined)) return undefined
  const some = [...new Set(expressions)].filter(expression => expression !== NO_DOC)
  return some.length === 1 ? some[0] : some.map(expression => `(${expression})`).join(' OR ')
}
