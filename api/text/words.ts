// A query's words, and how to find them in a text.
import { LRUCache } from 'lru-cache'
import type { Highlight } from '../contract.ts'
import { fold } from './fold.ts'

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

/** A letter with all that may join it when it is folded, or a lone one beyond ASCII. */
const CLUSTER = /[^][\p{M}\u1160-\u11FF\uFF9E\uFF9F]+|\P{ASCII}/gu
const foldedClusters = new LRUCache<string, string>({
  maxSize: 20_000,
  sizeCalculation: (_, key) => key.length,
  memoMethod: fold,
})
const separator = new RegExp(SEPARATOR, 'u')
const endsInSeparator = new RegExp(`(^|${SEPARATOR})$`, 'u')
const startsWithSeparator = new RegExp(`^(${SEPARATOR}|$)`, 'u')

/** Lower case letter by letter, as PostgreSQL does it, so that offsets stay those of the original. */
export function lowerCase(text: string): string {
  return text.replaceAll('İ', 'i').replaceAll('Σ', 'σ').toLowerCase()
}

/** The runs of letters and digits of a text, folded. */
export function wordsOf(text: string): string[] {
  return fold(text).split(separator).filter(Boolean)
}

/** A text made ready to be searched for words. */
export class FoldedText {
  readonly #folded: string
  /** The letters whose length folding changes, in order: where each is in the folded text and in the original. */
  readonly #changed: { at: number; length: number; original: Highlight }[] = []

  constructor(private readonly text: string) {
    let shift = 0
    this.#folded = lowerCase(text).replace(CLUSTER, (cluster: string, at: number) => {
      const folded = foldedClusters.memo(cluster)
      if (folded.length !== 1 || cluster.length !== 1) {
        this.#changed.push({ at: at + shift, length: folded.length, original: [at, at + cluster.length] })
      }
      shift += folded.length - cluster.length
      return folded
    })
  }

  /** Where the word stands in the original. */
  find({ text: word, place }: Word): Highlight[] {
    const text = place === 'phrase' ? lowerCase(this.text) : this.#folded
    const found: Highlight[] = []
    for (let at = text.indexOf(word); at >= 0; at = text.indexOf(word, at + 1)) {
      const end = at + word.length
      if ((place === 'start' || place === 'whole') && !endsInSeparator.test(text.slice(Math.max(at - 2, 0), at)))
        continue
      if (place === 'whole' && !startsWithSeparator.test(text.slice(end, end + 2))) continue
      found.push(place === 'phrase' ? [at, end] : [this.#original(at)[0], this.#original(end - 1)[1]])
    }
    return found
  }

  hasAll(words: Word[]): boolean {
    return words.every(word => this.find(word).length > 0)
  }

  /** All the words' places in order, joined where they touch. */
  findAll(words: Word[]): Highlight[] {
    const joined: Highlight[] = []
    for (const [start, end] of words.flatMap(word => this.find(word)).sort((a, b) => a[0] - b[0])) {
      const last = joined.at(-1)
      if (last && start <= last[1]) last[1] = Math.max(last[1], end)
      else joined.push([start, end])
    }
    return joined
  }

  /** The letter of the original that a unit of the folded text comes from. */
  #original(at: number): Highlight {
    const last = this.#changed.findLast(letter => letter.at <= at)
    if (last && at < last.at + last.length) return last.original
    const start = last ? at - last.at - last.length + last.original[1] : at
    return [start, start + 1]
  }
}
