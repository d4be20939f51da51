// The words of several indexes as one list. How the rows are divided among segments makes no difference.
import { distance } from 'fastest-levenshtein'
import type { Call } from '../core/call.ts'
import { splitIntoTerms } from '../text/terms.ts'
import type { Fragment } from '../text/tokens.ts'
import type { Vocabulary } from '../text/vocabulary.ts'
import { asFragment, spellingsOf, type Word } from '../text/words.ts'
import { bitsIn } from './bitset.ts'
import type { Dictionary } from './dictionary.ts'
import type { IndexView } from './view.ts'
import { wordCountsOf } from './word-counts.ts'

export interface CountedDictionary {
  dictionary: Dictionary
  counts: Uint32Array
  total: number
}

/** Numbers and identifiers are never offered as corrections. */
const WORD = /^[\p{L}\p{M}]{1,30}$/u

export async function dictionariesOf({ leaves, caller }: IndexView, call: Call): Promise<CountedDictionary[]> {
  const all: CountedDictionary[] = []
  for (const leaf of leaves)
    all.push({ dictionary: leaf.segment.dictionary, ...(await wordCountsOf(leaf, caller, call)) })
  return all
}

export class IndexVocabulary implements Vocabulary {
  readonly total: number

  constructor(private readonly dictionaries: CountedDictionary[]) {
    this.total = dictionaries.reduce((sum, { total }) => sum + total, 0)
  }

  count(word: string): number {
    return WORD.test(word) ? this.#timesOf({ text: word, isStart: true, isEnd: true }) : 0
  }

  completion(start: string): { word: string; count: number } | undefined {
    let commonest: { word: string; count: number } | undefined
    for (const [word, count] of this.#having({ text: start, isStart: true, isEnd: false })) {
      const isAhead = !commonest || count > commonest.count || (count === commonest.count && word < commonest.word)
      if (isAhead && WORD.test(word)) commonest = { word, count }
    }
    return commonest
  }

  near(typed: string, start: string, edits: number, strays: number): Map<string, number> {
    return new Map([...this.#near(typed, start, edits, strays)].filter(([word]) => WORD.test(word)))
  }

  nearIdentifiers(typed: string): Map<string, number> {
    return this.#near(typed, '', 2, 1)
  }

  timesOf(word: Word): number {
    const times = spellingsOf(word).map(spelling => {
      const counts = fragmentsOf(asFragment(spelling)).map(fragment => this.#timesOf(fragment))
      return counts.length > 0 ? Math.min(...counts) : 0
    })
    return Math.max(...times)
  }

  countInside(text: string): number {
    return this.#timesOf({ text, isStart: false, isEnd: false })
  }

  #near(typed: string, start: string, edits: number, strays: number): Map<string, number> {
    const letters = letterBits(typed)
    const candidates = (dictionary: Dictionary): number[] => {
      const terms = dictionary.mayBeNear(typed, start, strays)
      const isAboutAsLong = (term: number): boolean => Math.abs(dictionary.keys.lengthOf(term) - typed.length) <= edits
      return terms.toArray().filter(isAboutAsLong)
    }
    return this.#collect(candidates, word => {
      if (!word.startsWith(start)) return false
      const own = letterBits(word)
      return bitsIn(letters & ~own) <= strays && bitsIn(own & ~letters) <= strays && distance(typed, word) <= edits
    })
  }

  #timesOf(fragment: Fragment): number {
    let sum = 0
    for (const count of this.#having(fragment).values()) sum += count
    return sum
  }

  #having(fragment: Fragment): Map<string, number> {
    const { text, isStart, isEnd } = fragment
    if (isStart && isEnd)
      return this.#collect(
        ({ keys }) => keys.findAll(text),
        () => true,
      )
    return this.#collect(
      dictionary => dictionary.mayHold(fragment).toArray(),
      word => (isStart ? word.startsWith(text) : isEnd ? word.endsWith(text) : word.includes(text)),
    )
  }

  #collect(candidates: (dictionary: Dictionary) => number[], passes: (word: string) => boolean): Map<string, number> {
    const words = new Map<string, number>()
    for (const { dictionary, counts } of this.dictionaries) {
      for (const term of candidates(dictionary)) {
        if (counts[term] === 0 || !dictionary.isWord(term)) continue
        const word = dictionary.keys.get(term)
        if (passes(word)) words.set(word, (words.get(word) ?? 0) + (counts[term] as number))
      }
    }
    return words
  }
}

/** Its words, each of which lies within one term. */
function fragmentsOf({ text, isStart, isEnd }: Fragment): Fragment[] {
  const fragments: Fragment[] = []
  let end = 0
  splitIntoTerms(text, (term, isWord) => {
    end += term.length
    if (isWord) fragments.push({ text: term, isStart: isStart || end > term.length, isEnd: isEnd || end < text.length })
  })
  return fragments
}

function letterBits(text: string): number {
  let bits = 0
  for (let at = 0; at < text.length; at++) bits |= 1 << text.charCodeAt(at)
  return bits
}
