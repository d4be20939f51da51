import { execFile } from 'node:child_process'
import { readdirSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { loadConfig } from '../config/load.ts'
import type { SearchResponse } from '../contract/answers.ts'
import { packagePath } from '../package-path.ts'
import { type Contestant, requestJson, timed } from './measure.ts'
import { flagsOf, serve, type Served } from './serve.ts'
import type { Defer, Workload } from './workload.ts'

export interface Product extends Contestant {
  search(parameters: Record<string, string>, route?: string): Promise<SearchResponse>
  /** The searches to which a source gave no answer. They count with the time that they took. */
  givenUp: string[]
  /** The server's highest resident memory while `work` runs, in bytes. */
  memoryDuring(work: Promise<unknown>): Promise<number>
  longestDelayMs: Served['longestDelayMs']
}

/** With the built `index` command. */
export async function buildIndexes({ config }: Pick<Workload, 'config'>): Promise<Contestant['prepared']> {
  const command = [packagePath('dist/cli.mjs'), 'index', ...flagsOf(config)]
  const milliseconds = await timed(() => promisify(execFile)(process.execPath, command, { env: config.env }))
  const { indexDir } = loadConfig(config)
  const bytes = readdirSync(indexDir).reduce((sum, name) => sum + statSync(join(indexDir, name)).size, 0)
  return { seconds: milliseconds / 1000, bytes }
}

/** The server, asked with these parameters. */
export function asking(name: string, server: Product, parameters: Record<string, string>): Contestant {
  return { name, ask: q => server.search({ q, ...parameters }) }
}

export async function product(
  name: string,
  workload: Pick<Workload, 'config'>,
  defer: Defer,
  prepared?: Contestant['prepared'],
): Promise<Product> {
  const server = await serve(workload.config, defer)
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
    longestDelayMs: server.longestDelayMs,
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
