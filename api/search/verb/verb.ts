// The search verb: the steps of `smart`, one after another, as one list over all categories.
import type { Degraded, Truncation } from '../../contract.ts'
import { type PlainMatch, TITLE_RANK } from '../../postgres/query.ts'
import { type Kind, PROSE_TITLE_LENGTH } from '../../sources/source.ts'
import { fitRecord } from '../../text/record.ts'
import { compareCodePoints, compareTimes, type FoundHit } from '../order.ts'
import { parse } from '../parameters.ts'
import { toResult } from '../result.ts'
import { FIRST_STEP_SHARE, type Run, type Step } from '../run.ts'
import type { Scope } from '../scope.ts'
import { type QueryWord, queryWords } from '../smart/query-words.ts'
import { byWords, correct, correctedWords, hasWordStarts, showsWordStarts } from '../smart/readings.ts'
import { type VerbRequest, verbSchema } from './request.ts'
import { type Continuation, readToken, writeToken } from './token.ts'

export interface VerbResult extends Pick<VerbRequest, 'query' | 'target_type' | 'coverage' | 'strategy' | 'effort'> {
  count: number
  results: { kind?: Kind; uuid: string; type: string; data: unknown; truncated?: Truncation[]; score: number }[]
  continuation_token: string | null
  degraded: Degraded[]
}

/** A score depends on its row alone and only falls along the list, so a place in the list stays where it is. */
interface ScoredStep extends Step {
  best: number
  score(rank: number): number
}

interface Placed {
  hit: FoundHit
  step: number
  place: Continuation['last']
  score: number
}

const QUICK_MS = 30_000
const DEEP_PATIENCE = 5
const TYPO_SCORE = 0.45
const RANKED_SCORE = 0.25

export async function searchVerb(scope: Scope, body: unknown): Promise<VerbResult> {
  const request = parse(verbSchema, body)
  const { query, target_type, coverage, strategy, effort, limit, threshold } = request
  const resumed = request.continuation_token == null ? undefined : readToken(request, request.continuation_token)
  const run = scope.start(
    {
      where: ({ kind }) => kind !== undefined && [kind, 'all'].includes(target_type),
      patience: effort === 'deep' ? DEEP_PATIENCE : 1,
    },
    // One more for the last result of the page before, and one to tell whether there is more.
    { count: limit + 2, coverage, whole: true, staleMs: effort === 'quick' ? QUICK_MS : 0 },
  )
  const words = queryWords(query)
  const list: Placed[] = []
  let next = resumed?.step ?? 0
  const fill = async (steps: ScoredStep[]): Promise<void> => {
    for (let step; list.length <= limit && (step = steps[next]) && step.best >= threshold; next++) {
      const placed = await take(run, steps, next, next === resumed?.step ? resumed.last : undefined)
      list.push(...placed.filter(({ score }) => score >= threshold))
      run.stopAt(1)
    }
  }

  run.stopAt(FIRST_STEP_SHARE)
  await fill(stepsOf(query, words, [], false))
  const corrections = resumed?.corrections ?? (threshold > TYPO_SCORE ? [] : await findCorrections(run, words, list))
  await fill(stepsOf(query, words, corrections, effort === 'deep'))

  const page = list.slice(0, limit)
  const last = list.length > limit ? page.at(-1) : undefined
  return {
    query,
    target_type,
    coverage,
    strategy,
    effort,
    count: page.length,
    results: page.map(({ hit, score }) => ({ kind: hit.kind, ...recordOf(hit, page.length), score })),
    continuation_token: last ? writeToken(request, { step: last.step, last: last.place, corrections }) : null,
    degraded: run.failed,
  }
}

function recordOf(hit: FoundHit, count: number): Omit<VerbResult['results'][number], 'kind' | 'score'> {
  if (!hit.record) return { uuid: hit.id, type: hit.category, data: toResult(hit) }
  const { uuid, type, data } = hit.record()
  const { value, ...truncated } = fitRecord(data, count)
  return { uuid, type, data: value, ...truncated }
}

function stepsOf(
  text: string,
  words: QueryWord[],
  corrections: Continuation['corrections'],
  isDeep: boolean,
): ScoredStep[] {
  const falling = (
    match: PlainMatch,
    best: number,
    perRank: number,
    matchedBy: Step['matchedBy'] = match.by,
  ): ScoredStep => ({ match, matchedBy, best, score: rank => best - perRank * rank })
  const ranked = { by: 'ranked', text, steady: true } as const
  return [
    falling({ by: 'literal', text }, 1, 0.1),
    ...(words.length > 0 ? [falling(byWords(words), 0.6, 0.03)] : []),
    ...corrections.map((words, place) => falling({ by: 'words', words }, TYPO_SCORE - 0.04 * place, 0.01, 'typo')),
    ...(isDeep
      ? [{ match: ranked, matchedBy: ranked.by, best: RANKED_SCORE, score: (rank: number) => -RANKED_SCORE * rank }]
      : []),
  ]
}

/** One step's results after `from`, without those of the steps before it. */
async function take(run: Run, steps: ScoredStep[], step: number, from: Placed['place'] | undefined): Promise<Placed[]> {
  const own = steps[step] as ScoredStep
  const except = steps.slice(0, step).flatMap(({ match }) => (match.by === 'ranked' ? [] : match))
  const [found] = await run.find([{ ...own, except, from }])
  return [...(found?.values() ?? [])]
    .flat()
    .map(hit => {
      const rank = hit.titleLength === PROSE_TITLE_LENGTH && hit.rank === 0 ? TITLE_RANK : hit.rank
      const place = {
        rank,
        time: hit.time ?? -Infinity,
        sortId: hit.sortId,
        source: `${hit.category} ${hit.butler}`,
        table: hit.source,
      }
      return { hit, step, place, score: Number(own.score(rank).toFixed(4)) }
    })
    .filter(({ place }) => !from || comparePlaces(place, from) > 0)
    .sort((a, b) => comparePlaces(a.place, b.place))
}

function comparePlaces(a: Placed['place'], b: Placed['place']): number {
  return (
    a.rank - b.rank ||
    compareTimes(a.time, b.time) ||
    compareCodePoints(a.sortId, b.sortId) ||
    compareCodePoints(a.source, b.source) ||
    // The first format of tokens has no table.
    compareCodePoints(a.table ?? '', b.table ?? a.table ?? '')
  )
}

/** Only those that find something, since a token shows them to the caller. */
async function findCorrections(run: Run, words: QueryWord[], list: Placed[]): Promise<Continuation['corrections']> {
  if (
    !words.some(word => word.correctable) ||
    showsWordStarts(
      list.map(({ hit }) => hit),
      words,
    )
  )
    return []
  if (run.failed.length > 0 || (await hasWordStarts(run, words))) return []
  const { corrections } = await correct(run, words)
  const tried = corrections.map((correction, place) => correctedWords(words, correction, place === 0))
  const found = await run.find(tried.map(words => ({ match: { by: 'words', words }, matchedBy: 'typo', count: 1 })))
  return tried.filter((_, place) => [...(found[place]?.values() ?? [])].flat().length > 0)
}
