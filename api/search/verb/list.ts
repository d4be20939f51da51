import type { VerbRequest } from '../../contract/requests.ts'
import { compareCodePoints, compareTimes } from '../../core/order.ts'
import type { Correction } from '../../text/corrections.ts'
import type { Match } from '../../text/match.ts'
import type { ParsedQuery } from '../../text/query.ts'
import { RANK } from '../../text/tiers.ts'
import { type Alternative, alternativesOf, asCorrected, type Collector } from '../cascade.ts'
import { bestHits, type Hit } from '../hits.ts'
import type { Meaning } from '../meaning.ts'
import { hasMatch } from '../page.ts'
import { linkSteps } from '../pasted-link.ts'
import { rankedStep } from '../ranked.ts'
import type { Run } from '../run.ts'
import { matchStep, type Step, type StepOptions } from '../steps.ts'
import type { Continuation } from './token.ts'

/** A step's best score, and what each rank costs. A score depends on its row alone, so a place in the list stays where it is. */
interface Scale {
  best: number
  score(rank: number): number
}

export interface Listed {
  hit: Hit
  /** Which step found it, from 0. */
  step: number
  score: number
}

const falling = (best: number, perRank: number): Scale => ({ best, score: rank => best - perRank * rank })
const AS_TYPED_SCALE = falling(1, 0.1)
const WORDS_SCALE = falling(0.6, 0.03)
const BEST_TYPO_SCORE = 0.45
const typoScale = (place: number): Scale => falling(BEST_TYPO_SCORE - 0.04 * place, 0.01)
/** Its rank is the share of the query that a row has, negated. */
const RANKED_SCALE: Scale = { best: 0.25, score: rank => -0.25 * rank }
/** Its rank is the similarity, negated. */
const MEANING_SCALE: Scale = { best: 1, score: rank => Math.min(-rank, 1) }

/** Collects one list over all categories, step after step, from where the page before ended. */
export class List implements Collector {
  readonly laterSteps = 'required'
  /** The page, and one more if there is more. */
  readonly listed: Listed[] = []
  /** Settled on the first page, since new rows would change them. */
  corrections: Continuation['corrections']
  readonly #earlier: Match[] = []
  #stepCount = 0

  constructor(
    private readonly run: Run,
    private readonly request: VerbRequest,
    private readonly resumed: Continuation | undefined,
  ) {
    this.corrections = resumed?.corrections ?? []
  }

  async addMatches(query: ParsedQuery): Promise<void> {
    for (const step of linkSteps(this.run, query.text)) await this.#addStep(() => step, AS_TYPED_SCALE)
    for (const [place, alternative] of alternativesOf(query).entries())
      await this.#addMatch(alternative, place === 0 ? AS_TYPED_SCALE : WORDS_SCALE)
  }

  /** It keeps only those that find something, since a token shows them to the caller. */
  async addCorrections(corrections: Correction[], query: ParsedQuery): Promise<void> {
    const { coverage } = this.request
    const finds = await Promise.all(
      corrections.map(own => hasMatch(this.run, asCorrected(own, query).match, 'required', { coverage })),
    )
    this.corrections = corrections.filter((_, place) => finds[place]).map(({ words }) => words)
  }

  wantsCorrections(): boolean {
    return !this.resumed && this.request.threshold <= BEST_TYPO_SCORE
  }

  async hasAny(match: Match): Promise<boolean> {
    if (this.listed.length === 0 && this.request.threshold === 0) return false
    return hasMatch(this.run, match, 'required', { coverage: this.request.coverage })
  }

  /** Adds the steps that follow the plain ones. */
  async finish(query: ParsedQuery): Promise<void> {
    for (const [place, words] of this.corrections.entries())
      await this.#addMatch(asCorrected({ words }, query), typoScale(place))
    if (this.request.effort === 'deep')
      await this.#addStep(options => rankedStep(query, 'share', options), RANKED_SCALE)
  }

  /** In place of all the other steps. */
  async addNearest(meaning: Meaning, query: ParsedQuery): Promise<void> {
    await this.#addStep(() => meaning.step(query), MEANING_SCALE, meaning.sources)
    await meaning.finish()
  }

  async #addMatch({ match, matchedBy }: Alternative, scale: Scale): Promise<void> {
    await this.#addStep(options => matchStep(match, matchedBy, options), scale)
    this.#earlier.push(match)
  }

  async #addStep(stepWith: (options: StepOptions) => Step, scale: Scale, sources = this.run.sources): Promise<void> {
    const { run, listed, resumed } = this
    const { limit, threshold, coverage } = this.request
    const step = this.#stepCount++
    if (listed.length > limit || scale.best < threshold || step < (resumed?.step ?? 0)) return

    const last = step === resumed?.step ? resumed.last : undefined
    // A match in running text says no more than one inside a name.
    const options = { coverage, except: [...this.#earlier], proseRank: RANK.inTitle }
    const hits = await bestHits(run, stepWith(options), {
      sources,
      count: limit + 1 - listed.length,
      need: 'required',
      compare: (a, b) => compareMarks(markOf(a), markOf(b)),
      from: last && { rank: last.rank, time: last.time === -Infinity ? null : last.time },
      accepts: last && (hit => compareMarks(markOf(hit), last) > 0),
    })
    const scored = hits.map(hit => ({ hit, step, score: Number(scale.score(hit.rank).toFixed(4)) }))
    listed.push(...scored.filter(({ score }) => score >= threshold))
  }
}

/** A place in the list, as a token holds it. */
export function markOf({ rank, time, sortId, source, table }: Hit): Continuation['last'] {
  return { rank, time: time ?? -Infinity, sortId, source: `${source.category} ${source.butler}`, table: table.name }
}

function compareMarks(a: Continuation['last'], b: Continuation['last']): number {
  return (
    a.rank - b.rank ||
    compareTimes(a.time, b.time) ||
    compareCodePoints(a.sortId, b.sortId) ||
    compareCodePoints(a.source, b.source) ||
    // The first format of tokens has no table.
    compareCodePoints(a.table ?? '', b.table ?? a.table ?? '')
  )
}
