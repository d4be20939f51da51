import type { SearchResponse } from '../contract.ts'
import { INDEX_PREFIX } from '../postgres/indexes/plan.ts'
import { index } from '../search/indexing.ts'
import { type Contestant, requestJson, timed } from './measure.ts'
import { serve } from './serve.ts'
import { indexBytes } from './sql-contestants.ts'
import type { Defer, Workload } from './workload.ts'

export interface Product extends Contestant {
  search(parameters: Record<string, string>, route?: string): Promise<SearchResponse>
  /** The searches to which a source gave no answer. They count with the time that they took. */
  givenUp: string[]
  /** The server's highest resident memory while `work` runs, in bytes. */
  memoryDuring(work: Promise<unknown>): Promise<number>
}

export async function changeIndexes({ engine }: Pick<Workload, 'engine'>, drop = false): Promise<void> {
  const problems = await index(engine, { drop })
  if (problems.length > 0) throw new Error(problems.join('\n'))
}

export async function buildIndexes(workload: Workload): Promise<Contestant['prepared']> {
  const seconds = (await timed(() => changeIndexes(workload))) / 1000
  return { seconds, bytes: await indexBytes(workload, INDEX_PREFIX) }
}

export async function product(
  name: string,
  workload: Workload,
  defer: Defer,
  prepared?: Contestant['prepared'],
): Promise<Product> {
  const server = await serve(workload.config, workload.url, defer)
  const givenUp: string[] = []
  const search: Product['search'] = async (parameters, route = '') => {
    const answer = await requestJson<SearchResponse>(
      `${server.url}/api/search${route}?${new URLSearchParams(parameters)}`,
    )
    if (answer.degraded.length > 0 || answer.incomplete)
      givenUp.push(`${name}${route}: ${Object.values(parameters).join(', ')}`)
    return answer
  }
  return {
    name,
    prepared,
    givenUp,
    search,
    ask: q => search({ q }),
    async memoryDuring(work) {
      let highest = 0
      const timer = setInterval(async () => (highest = Math.max(highest, await server.memory())), 250)
      await work.finally(() => clearInterval(timer))
      return highest
    },
  }
}
