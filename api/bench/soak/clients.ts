import { setTimeout as sleep } from 'node:timers/promises'
import { isDeepStrictEqual } from 'node:util'
import type { Degraded, MessagesResponse, SearchResponse, VerbResponse } from '../../contract/answers.ts'
import type { Random } from '../random.ts'

/** A request, and what it was answered while both servers were up. */
export interface Probe {
  path: string
  body?: object
  expected?: Answer
}

type Answer = (SearchResponse | MessagesResponse | VerbResponse) & { incomplete?: true }

export interface Counts {
  'abandoned': number
  'whole and right': number
  'degraded, and saying so': number
  'refused as busy': number
  'wrong or silently partial': number
  'other statuses and failed requests': number
}

const ABANDONED_SHARE = 1 / 3

export async function send(
  url: string,
  { path, body }: Probe,
  signal?: AbortSignal,
): Promise<{ status: number; answer: Answer }> {
  const response = await fetch(url + path, { signal, ...(body && { method: 'POST', body: JSON.stringify(body) }) })
  const answer = (await response.json()) as Answer | { result: Answer }
  return { status: response.status, answer: 'result' in answer ? answer.result : answer }
}

/** One client, until `end`. Gives the milliseconds of its whole answers. */
export async function runClient(
  url: string,
  probes: Probe[],
  end: number,
  counts: Counts,
  { next, pick }: Random,
): Promise<number[]> {
  const times: number[] = []
  while (performance.now() < end) {
    const probe = pick(probes)
    const started = performance.now()
    const isAbandoned = next() < ABANDONED_SHARE
    const signal = isAbandoned ? AbortSignal.timeout(Math.ceil(next() * 60)) : undefined
    const outcome = await send(url, probe, signal).then(
      ({ status, answer }) => judge(probe, status, answer),
      () => (signal?.aborted ? ('abandoned' as const) : ('other statuses and failed requests' as const)),
    )
    counts[outcome]++
    if (outcome === 'whole and right') times.push(performance.now() - started)
    if (outcome === 'wrong or silently partial')
      console.error(`Wrong: ${probe.path} ${JSON.stringify(probe.body ?? '')}`)
    if (outcome === 'refused as busy') await sleep(1000)
  }
  return times
}

function judge({ expected }: Probe, status: number, answer: Answer): keyof Counts {
  if (status === 503) return 'refused as busy'
  if (status !== 200 || !expected) return 'other statuses and failed requests'
  if (answer.degraded.length === 0 && !answer.incomplete) {
    return isDeepStrictEqual(answer, expected) ? 'whole and right' : 'wrong or silently partial'
  }
  return hasTheRest(answer, expected, answer.degraded) ? 'degraded, and saying so' : 'wrong or silently partial'
}

/** Every literal result of a source that answered must still be there. */
function hasTheRest({ results }: Answer, { results: expected }: Answer, degraded: Degraded[]): boolean {
  if (Array.isArray(results) || Array.isArray(expected)) return true
  return Object.values(expected)
    .flat()
    .every(
      result =>
        result.matchedBy !== 'literal' ||
        degraded.some(({ butler, category }) => butler === result.butler && category === result.category) ||
        results[result.category]?.some(({ butler, id }) => butler === result.butler && id === result.id),
    )
}
