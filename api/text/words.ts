// A query's words, and how to find them in a text.
import { LRUCache } from 'lru-cache'
import type { Highlight } from '../contract/answers.ts'
import { firstIndexWhere } from './binary-search.ts'
import { fold, foldCharacter, isAscii, JOINING, MOST_JOINING } from './fold.ts'
import { foldCase, occurrences } from './literal.ts'
import { mayHaveRespelt, placeIn, type Respelling, respellingsOf } from './respellings.ts'
import { type Fragment, isBoundary } from './tokens.ts'

/** One way to write a word. */
export interface Spelling {
  /** Folded; for a phrase, only in lower case. */
  text: string
  /** Where it may stand. A stem starts a word that ends soon after. A phrase may stand anywhere, but is not folded. */
  place: 'anywhere' | 'start' | 'stem' | 'whole' | 'phrase'
}

/** What does as well as the word that was typed, or nearly. */
export interface Form extends Spelling {
  kind: 'spelling' | 'phone' | 'inflection' | 'synonym'
  /** It holds only for sources in this language. */
  language?: string
}

export interface Word extends Spelling {
  forms?: Form[]
}

const LONGEST_ENDING = 3

/** A letter with all that may join it when it is folded, or a lone one beyond ASCII. */
const CLUSTER = new RegExp(String.raw`[^]${JOINING}{1,${MOST_JOINING}}|\P{ASCII}`, 'gu')
const foldedClusters = new LRUCache<string, string>({ max: 20_000, memoMethod: fold })

export function spellingsOf(word: Word): Spelling[] {
  return [word, ...(word.forms ?? [])]
}

export function asFragment({ text, place }: Spelling): Fragment {
  return { text, isStart: place !== 'anywhere' && place !== 'phrase', isEnd: place === 'whole' }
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

function* placesOfSpelling(text: string, spelling: Spelling): Generator<Highlight> {
  for (const at of placesOf(text, asFragment(spelling))) {
    const shortest = at + spelling.text.length
    let end = shortest
    while (spelling.place === 'stem' && end <= shortest + LONGEST_ENDING && !isBoundary(text, end)) end++
    if (end <= shortest + LONGEST_ENDING) yield [at, end]
  }
}

/** Folding leaves ASCII alone, so a text need not be folded if the spelling stands there with nothing else around it. */
function standsInAscii(lowered: string, spelling: Spelling): boolean {
  const [place] = placesOfSpelling(lowered, spelling)
  return place !== undefined && isAscii(lowered.slice(Math.max(place[0] - 1, 0), place[1] + 1))
}

/** A text in lower case that is asked for one word after another. */
export class SearchedText {
  #folded: string | undefined
  #respellings: Respelling[] | undefined

  constructor(
    readonly lowered: string,
    folded?: string,
  ) {
    this.#folded = folded
  }

  has(word: Word): boolean {
    if (this.lowered === '') return false
    const spellings = spellingsOf(word)
    const isRespelt = (own: Spelling): boolean =>
      this.respellingsWith(own).some(respelling => placeIn(respelling, asFragment(own)))
    return spellings.some(own => this.#hasAsWritten(own)) || spellings.some(isRespelt)
  }

  /** Those of its respellings that have the spelling's letters. */
  respellingsWith({ text, place }: Spelling): Respelling[] {
    if (place === 'phrase' || place === 'stem' || !mayHaveRespelt(this.lowered, this.#fold(), text)) return []
    return (this.#respellings ??= respellingsOf(this.lowered)).filter(respelling => respelling.text.includes(text))
  }

  #hasAsWritten(spelling: Spelling): boolean {
    if (this.#folded === undefined && standsInAscii(this.lowered, spelling)) return true
    const text = spelling.place === 'phrase' ? this.lowered : this.#fold()
    return text.includes(spelling.text) && !placesOfSpelling(text, spelling).next().done
  }

  #fold(): string {
    return (this.#folded ??= fold(this.lowered))
  }
}

/** A text in which words are found with their places in the original, for highlights. */
export class FoldedText {
  readonly #lowered: string
  readonly #folded: string
  readonly #searched: SearchedText
  /** The letters whose length folding changes, in order: where each is in the folded text and in the original. */
  readonly #changed: { at: number; length: number; original: Highlight }[] = []

  constructor(text: string) {
    this.#lowered = foldCase(text)
    this.#folded = isAscii(this.#lowered) ? this.#lowered : this.#foldByCluster()
    this.#searched = new SearchedText(this.#lowered, this.#folded)
  }

  /** Where it stands in the original. */
  *find(spelling: Spelling): Generator<Highlight> {
    if (spelling.place === 'phrase') return yield* placesOfSpelling(this.#lowered, spelling)
    for (const [start, end] of placesOfSpelling(this.#folded, spelling)) {
      yield [this.#original(start)[0], this.#original(end - 1)[1]]
    }
    // Only where the text as it is written does not have it, since those places are coarser.
    const sought = asFragment(spelling)
    for (const respelling of this.#searched.respellingsWith(spelling)) {
      const place = contains(fold(respelling.original), sought) ? undefined : placeIn(respelling, sought)
      if (place) yield place
    }
  }

  /** All the words' places in order, joined where they touch. */
  findAll(words: Word[]): Highlight[] {
    const distinct = new Map(words.flatMap(spellingsOf).map(own => [`${own.place} ${own.text}`, own]))
    const places = [...distinct.values()].flatMap(own => [...this.find(own)])
    const joined: Highlight[] = []
    for (const [start, end] of places.sort((a, b) => a[0] - b[0])) {
      const last = joined.at(-1)
      if (last && start <= last[1]) last[1] = Math.max(last[1], end)
      else joined.push([start, end])
    }
    return joined
  }

  #foldByCluster(): string {
    let shift = 0
    return this.#lowered.replace(CLUSTER, (cluster: string, at: number) => {
      const folded = cluster.length === 1 ? foldCharacter(cluster) : foldedClusters.memo(cluster)
      if (folded.length !== 1 || cluster.length !== 1) {
        this.#changed.push({ at: at + shift, length: folded.length, original: [at, at + cluster.length] })
      }
      shift += folded.length - cluster.length
      return folded
    })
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
