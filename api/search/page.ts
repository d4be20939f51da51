import type { Source } from '../core/source.ts'
import type { Correction } from '../text/corrections.ts'
import { ROLES } from '../text/fields.ts'
import { type Match, ruleOf } from '../text/match.ts'
import type { ParsedQuery } from '../text/query.ts'
import { sentenceTiers } from '../text/sentences.ts'
import { FIT, hasWholeWords } from '../text/tiers.ts'
import type { Vocabulary } from '../text/vocabulary.ts'
import { alternativesOf, asCorrected, type Collector } from './cascade.ts'
import { interleave, type Tried, tryCorrections } from './corrected-hits.ts'
import { fuse, FUSED_PLACES } from './fusion.ts'
import { bestHits, type Hit, type ReadHit, readPage } from './hits.ts'
import type { Meaning } from './meaning.ts'
import { linkSteps } from './pasted-link.ts'
import { rankedStep } from './ranked.ts'
import type { Need, Run } from './run.ts'
import { KIND_HANDICAP, kindStep, matchStep, smartStep, type Step, type StepOptions, tiersStep } from './steps.ts'

/** A category in which more rows match at words' starts has no strays. */
const MOST_STRAYS = 5

interface Category {
  sources: Source[]
  /** Best first, from the very first to one beyond the page, which tells that there is more. */
  hits: Hit[]
  /** How many are gathered: those, or more if two lists are to be fused. */
  depth: number
}

/** Collects a page of each category. */
export class Page implements Collector {
  readonly laterSteps = 'optional'
  /** The corrections that were searched for, the likeliest first. */
  #tried: Tried[] = []
  readonly #categories = new Map<string, Category>()
  readonly #count: number

  constructor(
    private readonly run: Run,
    private readonly offset: number,
    private readonly limit: number,
    /** For each category whose name starts the query, the rest of the query. */
    private readonly afterKinds: Map<string, ParsedQuery>,
    private readonly meaning?: Meaning,
  ) {
    this.#count = offset + limit + 1
    for (const source of run.sources) {
      const category = this.#categories.get(source.category) ?? { sources: [], hits: [], depth: this.#count }
      category.sources.push(source)
      if (source.semantic && meaning?.need === 'optional') category.depth = Math.max(this.#count, FUSED_PLACES)
      this.#categories.set(source.category, category)
    }
  }

  async addMatches(query: ParsedQuery): Promise<void> {
    const alternatives = alternativesOf(query)
    const hasWords = alternatives.some(({ match }) => match.by === 'words')
    const steps = hasWords
      ? [smartStep(query)]
      : alternatives.map(({ match, matchedBy }) => matchStep(match, matchedBy))
    await this.addSteps(linkSteps(this.run, query.text))
    await this.addSteps(steps)
    if (hasWords) await Promise.all([...this.afterKinds].map(([name, rest]) => this.#addAfterKind(name, rest)))
  }

  async addPartialMatches(query: ParsedQuery, vocabulary: () => Promise<Vocabulary>): Promise<void> {
    const tiers = this.#isEmpty && query.words.length > 1 && sentenceTiers(query, await vocabulary())
    if (!tiers || tiers.length === 0) return
    const words = [...new Set(tiers.flatMap(tier => tier.words))]
    await this.addSteps([tiersStep(tiers, { by: 'words', words }, 'ranked')], 'optional')
  }

  /** Each category goes on by itself, so that a slow source holds up only its own. */
  async addSteps(steps: Step[], ofFirst: Need = 'required'): Promise<void> {
    await Promise.all(
      [...this.#categories.values()].map(async category => {
        for (const step of steps)
          category.hits.push(...(await this.#more(category, step, step === steps[0] ? ofFirst : 'optional')))
      }),
    )
  }

  async addCorrections(corrections: Correction[], query: ParsedQuery): Promise<void> {
    const categories = [...this.#categories.values()]
    this.#tried = await tryCorrections(corrections, query, step =>
      Promise.all(categories.map(category => this.#more(category, step, 'optional'))),
    )
    for (const [place, { hits }] of categories.entries()) hits.push(...distinct(interleave(this.#tried, place)))
  }

  /** With a meaning: adds the nearest rows. In `hybrid` they are fused with those of `ranked`, which suits a whole question. */
  async addNearest(query: ParsedQuery): Promise<void> {
    const { meaning, run } = this
    if (!meaning) return
    const step = meaning.step(query)
    await Promise.all(
      [...this.#categories.values()].map(async category => {
        const sources = category.sources.filter(source => source.semantic)
        const wanted = { sources, count: category.depth, need: meaning.need }
        const [byMeaning, byStems] = await Promise.all([
          bestHits(run, step, wanted),
          meaning.need === 'optional' && sources.length > 0
            ? bestHits(run, rankedStep(query, 'bm25'), { ...wanted, sources: category.sources })
            : [],
        ])
        category.hits = fusedHits(category.hits, byMeaning, byStems)
      }),
    )
    await meaning.finish()
  }

  wantsCorrections(): boolean {
    return [...this.#categories.values()].some(({ hits, depth }) => hits.length < depth)
  }

  hasOnlyStrays(): boolean {
    const isStray = ({ rank, table }: Hit): boolean =>
      !hasWholeWords(rank) && (rank >= FIT.inRow || table.proseTitle !== undefined)
    return [...this.#categories.values()].every(({ hits }) => {
      const atStarts = hits.filter(({ rank }) => rank < FIT.insideTitleWords)
      return atStarts.length <= MOST_STRAYS && atStarts.length < this.#count && atStarts.every(isStray)
    })
  }

  async hasAny(match: Match): Promise<boolean> {
    if (this.#isEmpty) return false
    const hits = [...this.#categories.values()].flatMap(category => category.hits)
    // The best hits come first, and their ranks tell whether the words are at words' starts.
    return (
      hits.some(({ step, rank }) => step.matchedBy === 'words' && rank < FIT.insideTitleWords) ||
      hasMatch(this.run, match, 'optional')
    )
  }

  /** The hits of the page itself, with their rows. */
  read(): Promise<ReadHit[]> {
    return readPage(
      this.run,
      [...this.#categories.values()].flatMap(({ hits }) => hits.slice(this.offset, this.offset + this.limit)),
    )
  }

  hasMore(category: string): boolean {
    return (this.#categories.get(category)?.hits.length ?? 0) >= this.#count
  }

  /** The likeliest that has rows. They may be on the page already, as those of `relevant` are for `elevant`. */
  correctionFor(page: Hit[], query: ParsedQuery): Correction | undefined {
    const showsTypos = [...this.#categories.values()].some(({ hits }) =>
      hits.slice(0, this.#count - 1).some(hit => hit.step.matchedBy === 'typo'),
    )
    const isOnPage = (correction: Correction): boolean =>
      page.some(({ view, doc }) => view.meets(ruleOf(asCorrected(correction, query).match, ROLES), doc))
    return this.#tried.find(({ correction, lists }) => (showsTypos && lists.flat().length > 0) || isOnPage(correction))
      ?.correction
  }

  get #isEmpty(): boolean {
    return [...this.#categories.values()].every(({ hits }) => hits.length === 0)
  }

  async #addAfterKind(name: string, rest: ParsedQuery): Promise<void> {
    const category = this.#categories.get(name)
    if (!category || rest.words.length === 0) return
    const step = kindStep(rest)
    const found = await this.#more({ ...category, hits: [] }, step, 'optional')
    const atStarts = found.filter(({ rank, table }) => rank < FIT.insideTitleWords && table.proseTitle === undefined)
    const fitOf = (hit: Hit): number => hit.rank + (hit.step === step ? KIND_HANDICAP : 0)
    category.hits = distinct([...category.hits, ...atStarts].sort((a, b) => fitOf(a) - fitOf(b))).slice(
      0,
      category.depth,
    )
  }

  /** What a step adds to a category. */
  async #more({ sources, hits, depth }: Category, step: Step, need: Need): Promise<Hit[]> {
    if (hits.length >= depth) return []
    const known = new Set(hits.map(keyOf))
    const count = depth - hits.length
    return bestHits(this.run, step, {
      sources,
      count,
      need,
      accepts: hits.length > 0 ? hit => !known.has(keyOf(hit)) : undefined,
    })
  }
}

export async function hasMatch(run: Run, match: Match, need: Need, options?: StepOptions): Promise<boolean> {
  return (await bestHits(run, matchStep(match, 'words', options), { sources: run.sources, count: 1, need })).length > 0
}

/** The sure matches stay first, in their order. All others are fused. */
function fusedHits(bySmart: Hit[], byMeaning: Hit[], byStems: Hit[]): Hit[] {
  if (byMeaning.length === 0) return bySmart
  const whole = bySmart.filter(({ step }) => step.matchedBy !== 'ranked')
  const firstUnsure = whole.findIndex(hit => !isSure(hit))
  const sure = firstUnsure < 0 ? whole : whole.slice(0, firstUnsure)
  return distinct([...sure, ...fuse([whole, byMeaning, byStems], keyOf).map(({ item }) => item)])
}

/** The query's words start words of the row, or its name has them in any way, even with a typo. */
function isSure({ step, rank, table }: Hit): boolean {
  const hasName = table.proseTitle === undefined
  if (step.matchedBy === 'typo') return hasName && rank < FIT.inRow
  return rank < (hasName ? FIT.insideRowWords : FIT.insideTitleWords)
}

/** The first hit of each row. */
function distinct(hits: Hit[]): Hit[] {
  const firsts = new Map<string, Hit>()
  for (const hit of hits) if (!firsts.has(keyOf(hit))) firsts.set(keyOf(hit), hit)
  return [...firsts.values()]
}

function keyOf({ source, table, id }: Hit): string {
  return `${source.butler}\0${table.name}\0${id}`
}
