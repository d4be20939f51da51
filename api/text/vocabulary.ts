import type { Counted, Lexicon } from './lexicon.ts'
import { type Document, SHOWN_ZONES } from './document.ts'
import { allWordsOf } from './respellings.ts'
import { foldedFragmentsOf, type Fragment, LONGEST_WORD } from './tokens.ts'
import { asFragment, spellingsOf, type Word } from './words.ts'

/** Numbers and identifiers are never offered as corrections. */
const WORD = /^[\p{L}\p{M}]{1,30}$/u

/** The folded words of several lexicons as one list. How the texts are divided among those makes no difference. */
export class Vocabulary {
  readonly total: number

  constructor(private readonly lexicons: Lexicon[]) {
    this.total = lexicons.reduce((sum, lexicon) => sum + lexicon.total, 0)
  }

  count(word: string): number {
    return this.#merge(lexicon => lexicon.startingWith(word, 'itself')).get(word) ?? 0
  }

  /** The commonest word that starts so. */
  completion(start: string): Counted | undefined {
    const words = [...this.#merge(lexicon => lexicon.startingWith(start))]
    const [commonest] = words.sort(([a, timesA], [b, timesB]) => timesB - timesA || (a < b ? -1 : 1))
    return commonest && { word: commonest[0], count: commonest[1] }
  }

  near(typed: string, start: string, edits: number, strays: number): Map<string, number> {
    return this.#merge(lexicon => lexicon.near(typed, start, edits, strays))
  }

  /** The words of any kind that are one edit or swap away. */
  nearIdentifiers(typed: string): Map<string, number> {
    return this.#merge(lexicon => lexicon.near(typed, '', 2, 1), /./)
  }

  /** How often its commonest form can occur at most: as often as that form's rarest piece does. */
  timesOf(word: Word): number {
    const times = spellingsOf(word).map(spelling => {
      const counts = foldedFragmentsOf(asFragment(spelling)).map(fragment => this.#countHolders(fragment))
      return counts.length > 0 ? Math.min(...counts) : 0
    })
    return Math.max(...times)
  }

  /** How often these letters occur, inside longer words too. */
  countInside(text: string): number {
    return this.#countHolders({ text, isStart: false, isEnd: false })
  }

  #countHolders(fragment: Fragment): number {
    let sum = 0
    for (const lexicon of this.lexicons) {
      lexicon.tokensWith(fragment, 'folded', (_, count) => {
        sum += count
        return true
      })
    }
    return sum
  }

  #merge(find: (lexicon: Lexicon) => Counted[], kind = WORD): Map<string, number> {
    const counts = new Map<string, number>()
    for (const { word, count } of this.lexicons.flatMap(find)) counts.set(word, (counts.get(word) ?? 0) + count)
    return new Map([...counts].filter(([word, count]) => count > 0 && kind.test(word)))
  }
}

/** Adds the words that a reader sees in a document to `counts`. */
export function countWords(document: Document, counts: Map<string, number>): void {
  for (const zone of SHOWN_ZONES) {
    for (const token of allWordsOf(document[zone])) {
      if (token.length <= LONGEST_WORD) counts.set(token, (counts.get(token) ?? 0) + 1)
    }
  }
}
