import { LRUCache } from 'lru-cache'
import type { Highlight } from '../contract/answers.ts'
import { firstIndexWhere } from './binary-search.ts'
import { fold, foldCharacter, isAscii, JOINING, MOST_JOINING } from './fold.ts'
import { foldCase, occurrences } from './literal.ts'
import { mayHaveRespelt, placeIn, type Respelling, respellingsOf } from './respellings.ts'
import { type Fragment, isBoundary } from './tokens.ts'
import { asFragment, LONGEST_ENDING, type Spelling, spellingsOf, type Word } from './words.ts'
import { camelPartsOf } from './camel-case.ts'

/** A letter with all that may join it when it is folded, or a lone one beyond ASCII. */
const CLUSTER = new RegExp(String.raw`[^]${JOINING}{1,${MOST_JOINING}}|\P{ASCII}`, 'gu')
const foldedClusters = new LRUCache<string, string>({ max: 20_000, memoMethod: fold })

/** A text in which words are found with their places in the original, for highlights. */
export class FoldedText {
  readonly #lowered: string
  readonly #folded: string
  #camelParts: ReturnType<typeof camelPartsOf> | undefined
  #respellings: Respelling[] | undefined
  /** The letters whose length folding changes, in order: where each is in the folded text and in the original. */
  readonly #changed: { at: number; length: number; original: Highlight }[] = []

  constructor(private readonly text: string) {
    this.#lowered = foldCase(text)
    this.#folded = isAscii(this.#lowered) ? this.#lowered : this.#foldByCluster()
  }

  /** Where it stands in the original. */
  *find(spelling: Spelling): Generator<Highlight> {
    if (spelling.place === 'phrase') return yield* placesOfSpelling(this.#lowered, spelling)
    for (const [start, end] of placesOfSpelling(this.#folded, spelling)) {
      yield [this.#original(start)[0], this.#original(end - 1)[1]]
    }
    // Only where the text as it is written does not have it, since those places are coarser.
    const sought = asFragment(spelling)
    if (spelling.place === 'stem') return
    if (sought.isStart && this.#folded.includes(sought.text)) {
      this.#camelParts ??= camelPartsOf(this.text)
      for (const { text, at } of this.#camelParts)
        if (contains(fold(text), sought)) yield [at, at + Math.min(sought.text.length, text.length)]
    }
    if (!mayHaveRespelt(this.#lowered, this.#folded, spelling.text)) return
    this.#respellings ??= respellingsOf(this.#lowered)
    for (const respelling of this.#respellings) {
      if (!respelling.text.includes(spelling.text)) continue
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

/** Every place where the fragment stands in a text that is folded as it is. */
export function* placesOf(text: string, { text: sought, isStart, isEnd }: Fragment): Generator<number> {
  for (const at of occurrences(text, sought)) {
    if ((!isStart || isBoundary(text, at)) && (!isEnd || isBoundary(text, at + sought.length))) yield at
  }
}

function contains(text: string, fragment: Fragment): boolean {
  return !placesOf(text, fragment).next().done
}

function* placesOfSpelling(text: string, spelling: Spelling): Generator<Highlight> {
  for (const at of placesOf(text, asFragment(spelling))) {
    const shortest = at + spelling.text.length
    let end = shortest
    while (spelling.place === 'stem' && end <= shortest + LONGEST_ENDING && !isBoundary(text, end)) end++
    if (end <= shortest + LONGEST_ENDING) yield [at, end]
  }
}
