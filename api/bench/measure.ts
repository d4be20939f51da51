import { once } from 'node:events'
import { type IncomingMessage, request } from 'node:http'
import { text } from 'node:stream/consumers'
import type { Queries } from './queries.ts'

export interface Contestant {
  name: string
  ask(query: string): Promise<unknown>
  /** What it took to get ready. */
  prepared?: { seconds: number; bytes: number }
}

/** Milliseconds, by kind of query. */
export type Timings = Record<string, number[]>

const CLIENTS = 16
const LOAD_SECONDS = 10

export async function timed(work: () => Promise<unknown>): Promise<number> {
  const started = performance.now()
  await work()
  return performance.now() - started
}

export function percentile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1] ?? Number.NaN
}

/** One query at a time. The contestants take turns on each, so that a slow spell of the machine hits them all. */
export async function latencies(contestants: Contestant[], queries: Queries): Promise<Map<Contestant, Timings>> {
  const timings = new Map(contestants.map(contestant => [contestant, {} as Timings]))
  for (const [kind, list] of Object.entries(queries)) {
    for (const query of list) {
      for (const [contestant, own] of timings) (own[kind] ??= []).push(await timed(() => contestant.ask(query)))
    }
  }
  return timings
}

/** Searches per second from many clients, each query asked once. */
export async function throughput(contestant: Contestant, queries: string[]): Promise<number> {
  const end = performance.now() + LOAD_SECONDS * 1000
  let asked = 0
  const elapsed = await timed(() =>
    Promise.all(
      Array.from({ length: CLIENTS }, async () => {
        while (asked < queries.length && performance.now() < end) await contestant.ask(queries[asked++] ?? '')
      }),
    ),
  )
  return (asked / elapsed) * 1000
}

/** On a new connection each time: on a kept one, Meilisearch 1.5 waits 40 ms for a delayed ACK. */
export async function requestJson<Body>(url: string, body?: unknown): Promise<Body> {
  const method = body === undefined ? 'GET' : 'POST'
  const sent = request(url, { method, agent: false, headers: { 'content-type': 'application/json' } }).end(
    JSON.stringify(body),
  )
  const [response] = (await once(sent, 'response')) as [IncomingMessage]
  const answer = await text(response)
  if ((response.statusCode ?? 500) >= 400) throw new Error(`${url}: ${answer}`)
  return JSON.parse(answer) as Body
}
