// A query's words, and how to find them in a text.
import { LRUCache } from 'lru-cache'
import type { Highlight } from '../contract/answers.ts'
import { firstIndexWhere } from './binary-search.ts'
import { fold, JOINING, MOST_JOINING } from './fold.ts'
import { foldCase, occurrences } from './literal.ts'
import { type Fragment, isBoundary } from './tokens.ts'

export interface Word {
  /** Folded; for a phrase, only in lower case. */
  text: string
  /** Where it may stand. A phrase may stand anywhere, but is not folded. */
  place: 'anywhere' | 'start' | 'whole' | 'phrase'
}

/** A letter with all that may join it when it is folded, or a lone one beyond ASCII. */
const CLUSTER = new RegExp(String.raw`[^]${JOINING}{1,${MOST_JOINING}}|\P{ASCII}`, 'gu')
const foldedClusters = new LRUCache<string, string>({ max: 20_000, memoMethod: fold })

export function asFragment({ text, place }: Word): Fragment {
  return { text, isStart: place === 'start' || place === 'whole', isEnd: place === 'whole' }
}

/** Every place where the fragment stands in a text that is folded as it is. */
export function* placesOf(text: string, { text: sought, isStart, isEnd }: Fragment): Generator<number> {
  for (const at of occurrences(text, sought)) {
    if ((!isStart || isBoundary(text, at)) && (!isEnd || isBoundary(text, at + sought.length))) yield at
  }
}

export function contains(text: string, fragment: Fragment): boolean {
  return fragment.isStart || fragment.isEnd ? !placesOf(text, fragment).next().done : text.includes(fragment.text)
}

/** A text in which words are found with their places in the original, for highlights. */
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
  *find(word: Word): Generator<Highlight> {
    const isPhrase = word.place === 'phrase'
    for (const at of placesOf(isPhrase ? this.#lowered : this.#folded, asFragment(word))) {
      const end = at + word.text.length
      yield isPhrase ? [at, end] : [this.#original(at)[0], this.#original(end - 1)[1]]
    }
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
    const changed = this.#changed
    const last = changed[firstIndexWhere(changed.length, index => (changed[index]?.at ?? 0) > at) - 1]
    if (last && at < last.at + last.length) return last.original
    const start = last ? at - last.at - last.length + last.original[1] : at
    return [start, start + 1]
  }
}
