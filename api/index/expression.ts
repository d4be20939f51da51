// From a query to FTS5 expressions that find at least its rows. A piece of a word is found through the words that have it.
import type { Zone } from '../text/document.ts'
import { fold, isAscii } from '../text/fold.ts'
import { foldCase } from '../text/literal.ts'
import { type Match, RANK, titleRank } from '../text/match.ts'
import {
  foldedFragmentsOf,
  type Fragment,
  fragmentsOf,
  isUnspaced,
  isUnspacedWord,
  LONGEST_WORD,
} from '../text/tokens.ts'
import { asFragment, contains, type Spelling, spellingsOf, type Word } from '../text/words.ts'
import { LONG_TOKEN, symbolTerms, termOf } from './file/format.ts'
import { jointsOf } from './joints.ts'
import type { Words } from './words.ts'

/** Undefined rules out no doc. */
export type Expression = string | undefined
export const NO_DOC = ''

interface Piece extends Fragment {
  form: 'token' | 'folded'
  /** Only where it starts a word by `literal`'s rule. */
  startsTitleWord?: boolean
}

type Tokens = [token: string, count: number][]

/** What a doc must have, and about how often that occurs. */
interface Choice {
  expression: string
  termCount: number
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

/** For one lookup, since it remembers what it has found in the words. */
export class Expressions {
  readonly #inZones = new Map<string, Tokens | undefined>()

  constructor(
    private readonly known: Words,
    private readonly rowCount: number,
  ) {}

  get hasMarkup(): boolean {
    return !this.#isEmpty('storedTitle') || !this.#isEmpty('storedRest')
  }

  /** For docs that match in these zones: `literal` in any one of them, and words in all of them together. */
  within(match: Match, zones: Zone[]): Expression {
    if (match.by === 'literal') return anyOf(zones.map(zone => this.literal(foldCase(match.text), zone)))
    return this.words(match.words, zones).expression
  }

  /** With how often the rarest of the words occurs, as far as that is known. */
  words(words: Word[], zones: Zone[]): { expression: Expression; occurrences: number } {
    const [plain, varied] = [words.filter(word => !word.forms?.length), words.filter(word => word.forms?.length)]
    const choices = this.#choices(plain.flatMap(piecesOf), piece => this.#choice(piece, zones))
    if (!choices.some(({ occurrences }) => occurrences <= FEW_OCCURRENCES)) {
      choices.push(...this.#choices(varied, word => this.#choiceOfForms(word, zones)))
    }
    const joints = (): string[] => plain.flatMap(word => jointsOf(asFragment(word), zones))
    return {
      expression: allOf(choices, joints, plain.map(({ text }) => text).join(' '), zones),
      occurrences: Math.min(...choices.map(({ occurrences }) => occurrences)),
    }
  }

  literal(needle: string, zone: Zone, where?: 'at a word start' | 'as whole words'): Expression {
    // Beyond ASCII, a token can go on after a word's boundary.
    const isWhole = where === 'as whole words' && isAscii(needle)
    const pieces = fragmentsOf(needle, isWhole, isWhole).map((fragment): Piece => ({ ...fragment, form: 'token' }))
    const [first] = pieces
    if (first && this.#isEmpty(zone)) return NO_DOC
    if (where === 'at a word start' && first && !first.isStart && needle.startsWith(first.text))
      first.startsTitleWord = true
    const joints = (): string[] => jointsOf({ text: needle, isStart: false, isEnd: false }, [zone])
    return allOf(
      this.#choices(pieces, piece => this.#choice(piece, [zone])),
      joints,
      needle,
      [zone],
    )
  }

  #isEmpty(zone: Zone): boolean {
    const { lexicons, longTokens } = this.known.zones[zone]
    return lexicons.length + longTokens === 0
  }

  /** For those that rule out enough, the longest first, until one is rare enough by itself. */
  #choices<Sought extends { text: string }>(sought: Sought[], choiceOf: (own: Sought) => Choice | undefined): Choice[] {
    const choices: Choice[] = []
    for (const own of sought.toSorted((a, b) => b.text.length - a.text.length).slice(0, MOST_PIECES)) {
      const choice = choiceOf(own)
      if (choice) choices.push(choice)
      if (choice && choice.occurrences <= FEW_OCCURRENCES) return [choice]
    }
    return choices
  }

  #choiceOfForms(word: Word, zones: Zone[]): Choice | undefined {
    const sum = { termCount: 0, occurrences: 0 }
    const expressions = spellingsOf(word).map(spelling => {
      const choices = this.#choices(piecesOf(spelling), piece => this.#choice(piece, zones))
      const [rarest] = choices.toSorted((a, b) => a.occurrences - b.occurrences)
      sum.termCount += rarest?.termCount ?? 0
      sum.occurrences += rarest?.occurrences ?? this.rowCount
      return allOf(choices, () => jointsOf(asFragment(spelling), zones), spelling.text, zones)
    })
    const expression = anyOf(expressions)
    return expression === undefined ? undefined : { ...sum, expression }
  }

  #choice(piece: Piece, zones: Zone[]): Choice | undefined {
    const terms: string[] = []
    let occurrences = 0
    for (const zone of zones.filter(own => !this.#isEmpty(own))) {
      const tokens = this.#tokensIn(zone, piece)
      if (!tokens) return undefined
      for (const [token, count] of tokens) {
        terms.push(`"${termOf(zone, token)}"`)
        occurrences += count
      }
    }
    if (!this.#isWorthIt(terms.length, occurrences)) return undefined
    return { expression: terms.join(' OR '), termCount: terms.length, occurrences }
  }

  /** Undefined if they are too many to be worth it. */
  #tokensIn(zone: Zone, piece: Piece): Tokens | undefined {
    const keyOf = ({ form, isStart, isEnd, startsTitleWord, text }: Piece): string =>
      `${zone} ${form} ${isStart} ${isEnd} ${startsTitleWord} ${text}`
    const key = keyOf(piece)
    if (this.#inZones.has(key)) return this.#inZones.get(key)
    // Those that have it at their start are among those that have it anywhere.
    const anywhere = piece.form === 'folded' && this.#inZones.get(keyOf({ ...piece, isStart: false, isEnd: false }))
    const tokens = anywhere
      ? anywhere.filter(([token]) => token === LONG_TOKEN || contains(fold(token), piece))
      : this.#lookUp(zone, piece)
    this.#inZones.set(key, tokens)
    return tokens
  }

  #lookUp(zone: Zone, piece: Piece): Tokens | undefined {
    const tokens: Tokens = []
    let occurrences = 0
    const add = (token: string, count: number): boolean => {
      tokens.push([token, count])
      occurrences += count
      return this.#isWorthIt(tokens.length, occurrences)
    }
    // The characters of an unspaced word are terms by themselves too.
    const isOfCharacter = isUnspaced(piece.text)
    const isNeedless = (token: string): boolean =>
      (isOfCharacter && isUnspacedWord(token)) ||
      (Boolean(piece.startsTitleWord) && titleRank(token, piece.text) === RANK.inTitle)
    const { lexicons, longTokens } = this.known.zones[zone]
    const isWholeWord = piece.isStart && piece.isEnd && piece.text.length <= LONGEST_WORD
    if (longTokens > 0 && !(isWholeWord && piece.form === 'token')) add(LONG_TOKEN, longTokens)
    for (const lexicon of lexicons) {
      lexicon.tokensWith(piece, piece.form, (token, count) => isNeedless(token) || add(token, count))
      if (!this.#isWorthIt(tokens.length, occurrences)) return undefined
    }
    return tokens
  }

  #isWorthIt(length: number, occurrences: number): boolean {
    return (
      length <= FEW_TERMS || (length <= MOST_TERMS && length * occurrences < SEEKS_PER_PAGE_OF_DOCS * this.rowCount)
    )
  }
}

function piecesOf(spelling: Spelling): Piece[] {
  return spelling.place === 'phrase'
    ? fragmentsOf(spelling.text).map(fragment => ({ ...fragment, form: 'token' }))
    : foldedFragmentsOf(asFragment(spelling)).map(fragment => ({ ...fragment, form: 'folded' }))
}

/** The rarest choices and some joints. If even those are common, the symbols in the query's text help. */
function allOf(choices: Choice[], joints: () => string[], text: string, zones: Zone[]): Expression {
  const [rarest, ...others] = choices.toSorted((a, b) => a.occurrences - b.occurrences)
  if (choices.some(({ expression }) => expression === NO_DOC)) return NO_DOC
  const chosen = rarest ? [rarest, ...others.filter(({ termCount }) => termCount <= FEW_TERMS)] : []
  const symbols = (rarest?.occurrences ?? Infinity) > MANY_OCCURRENCES ? zones.map(zone => symbolTerms(zone, text)) : []
  const parts = [
    chosen.map(({ expression }) => `(${expression})`),
    joints(),
    symbols[0]?.map((_, at) => `(${symbols.map(ofZone => ofZone[at]).join(' OR ')})`) ?? [],
  ].flatMap(some => some.slice(0, MOST_CHOICES))
  return parts.length > 0 ? parts.join(' AND ') : undefined
}

export function anyOf(expressions: Expression[]): Expression {
  if (expressions.includes(undefined)) return undefined
  return expressions.flatMap(expression => (expression === NO_DOC ? [] : `(${expression})`)).join(' OR ')
}
