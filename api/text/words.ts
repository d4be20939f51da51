// A query's words, and how to find them in a text.
import { LRUCache } from 'lru-cache'
import type { Highlight } from '../contract.ts'
import { firstIndexWhere } from './binary-search.ts'
import { fold, JOINING, MOST_JOINING } from './fold.ts'
import { foldCase, occurrences } from './literal.ts'

export interface Word {
  /** Folded; for a phrase, only in lower case. */
  text: string
  /** Where it may stand. A phrase may stand anywhere, but is not folded. */
  place: 'anywhere' | 'start' | 'whole' | 'phrase'
}

/**
 * What parts words, for JavaScript's patterns and PostgreSQL's alike and in any locale: controls, punctuation, symbols,
 * and the scripts of China and Japan, which have no spaces.
 */
export const SEPARATOR =
  String.raw`[\u0001-\u002F\u003A-\u0040\u005B-\u0060\u007B-\u00BF\u060C\u061B\u061F\u0964\u0965` +
  String.raw`\u2000-\u2BFF\u3000-\u9FFF\uFF00-\uFF0F${'\u{1F000}-\u{1FAFF}'}]`

/** The same in ASCII, which a database of any encoding takes. */
export const SQL_SEPARATOR = SEPARATOR.replace('\u{1F000}-\u{1FAFF}', String.raw`\U0001F000-\U0001FAFF`)

/** A letter with all that may join it when it is folded, or a lone one beyond ASCII. */
const CLUSTER = new RegExp(String.raw`[^]${JOINING}{1,${MOST_JOINING}}|\P{ASCII}`, 'gu')
const foldedClusters = new LRUCache<string, string>({
  maxSize: 20_000,
  sizeCalculation: (_, key) => key.length,
  memoMethod: fold,
})
const separator = new RegExp(SEPARATOR, 'u')
const endsInSeparator = new RegExp(`(^|${SEPARATOR})$`, 'u')
const startsWithSeparator = new RegExp(`^(${SEPARATOR}|$)`, 'u')

/** The runs of letters and digits of a text, folded. */
export function wordsOf(text: string): string[] {
  return fold(text).split(separator).filter(Boolean)
}

/** A text made ready to be searched for words. */
export class FoldedText {
  readonly #lowered: string
  readonly #folded: string
  /** The letters whose length folding changes, in order: where each is in the folded text and in the original. */
  readonly #changed: { at: number; length: number; original: Highlight }[] = []

  constructor(text: string) {
    let shift = 0
    this.#lowered = foldCase(text)
    this.#folded = this.#lowered.replace(CLUSTER, (cluster: string, at: number) => {
      const folded = foldedClusters.memo(cluster)
      if (folded.length !== 1 || cluster.length !== 1) {
        this.#changed.push({ at: at + shift, length: folded.length, original: [at, at + cluster.length] })
      }
      shift += folded.length - cluster.length
      return folded
    })
  }

  /** Where the word stands in the original. */
  *find({ text: word, place }: Word): Generator<Highlight> {
    const text = place === 'phrase' ? this.#lowered : this.#folded
    for (const at of occurrences(text, word)) {
      const end = at + word.length
      if ((place === 'start' || place === 'whole') && !endsInSeparator.test(text.slice(Math.max(at - 2, 0), at)))
        continue
      if (place === 'whole' && !startsWithSeparator.test(text.slice(end, end + 2))) continue
      yield place === 'phrase' ? [at, end] : [this.#original(at)[0], this.#original(end - 1)[1]]
    }
  }

  hasAll(words: Word[]): boolean {
    return words.every(word => !this.find(word).next().done)
  }

  /** All the words' places in order, joined where they touch. */
  findAll(words: Word[]): Highlight[] {
    const distinct = new Map(words.map(word => [`${word.place} ${word.text}`, word]))
    const places = [...distinct.values()].flatMap(word => [...this.find(word)])
    const joined: Highlight[] = []
    for (const [start, end] of places.sort((a, b) => a[0] - b[0])) {
      const last = joined.at(-1)
      if (last && start <= last[1]) last[1] = Math.max(last[1], end)
      else joined.push([start, end])
    }
    return joined
  }

  /** The letter of the original that a unit of the folded text comes from. */
  #original(at: number): Highlight {
    const last = this.#changed[firstIndexWhere(this.#changed.length, index => (this.#changed[index]?.at ?? 0) > at) - 1]
    if (last && at < last.at + last.length) return last.original
    const start = last ? at - last.at - last.length + last.original[1] : at
    return [start, start + 1]
  }
}
