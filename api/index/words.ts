import { Lexicon, lexiconLine } from '../text/lexicon.ts'
import { type Zone, ZONES } from '../text/document.ts'
import { BEFORE_WORDS, LONG_TOKEN } from './file/format.ts'
import type { Piece } from './pieces.ts'
import type { ResultOf, Thread } from './thread.ts'

/** So many new words are packed as a lexicon of their own, and not again with each further one. */
const MOST_LOOSE_WORDS = 1000

/** One zone's words. */
export class ZoneWords {
  readonly packed: Lexicon[] = []
  /** The counts of the tokens that are too long to be words, and of their traces. */
  readonly #long = new Map<string, number>()
  #longTotal = 0
  readonly #loose = new Map<string, number>()
  #ofLoose: Lexicon | undefined

  get lexicons(): Lexicon[] {
    return this.#loose.size === 0 ? this.packed : [...this.packed, (this.#ofLoose ??= Lexicon.of(this.#loose))]
  }

  get longTokens(): number {
    return this.#long.get(LONG_TOKEN) ?? 0
  }

  /** The sum of all counts. */
  get total(): number {
    return this.lexicons.reduce((sum, { total }) => sum + total, this.#longTotal)
  }

  mayLongTokenHave({ traces }: Piece): boolean {
    return this.longTokens > 0 && traces.every(trace => this.#long.get(trace))
  }

  set(token: string, count: number): void {
    if (token < BEFORE_WORDS) {
      this.#longTotal += count - (this.#long.get(token) ?? 0)
      return void this.#long.set(token, count)
    }
    const line = lexiconLine(token)
    if (this.packed.some(lexicon => lexicon.recount(line, count))) return
    this.#loose.set(token, count)
    if (!this.#ofLoose?.recount(line, count)) this.#ofLoose = undefined
    if (this.#loose.size < MOST_LOOSE_WORDS) return
    this.packed.push(Lexicon.of(this.#loose))
    this.#loose.clear()
    this.#ofLoose = undefined
  }
}

/** A file's words, kept in memory since a query's pieces are looked for inside them. */
export class Words {
  readonly zones: Record<Zone, ZoneWords> = {
    title: new ZoneWords(),
    body: new ZoneWords(),
    meta: new ZoneWords(),
    printed: new ZoneWords(),
    storedTitle: new ZoneWords(),
    storedRest: new ZoneWords(),
  }

  /** They include all those of this generation of the file. */
  private constructor(public generation: number) {}

  static async load(thread: Thread, path: string, generation: number): Promise<Words> {
    const words = new Words(generation)
    for (const zone of ZONES) {
      for (let after: string | undefined = BEFORE_WORDS; after !== undefined;) {
        const { lexicon, last }: Awaited<ResultOf<'wordPage'>> = await thread.run(path, 'wordPage', zone, after)
        if (lexicon.counts.length > 0) words.zones[zone].packed.push(new Lexicon(lexicon))
        after = last
      }
    }
    for (const [zone, token, count] of await thread.run(path, 'longTokenCounts')) words.zones[zone].set(token, count)
    return words
  }

  /** The sum of their counts. */
  get total(): number {
    return Object.values(this.zones).reduce((sum, { total }) => sum + total, 0)
  }
}
