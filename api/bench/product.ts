import { execFile, spawn } from 'node:child_process'
import { once } from 'node:events'
import { promisify } from 'node:util'
import type { SearchResponse } from '../contract.ts'
import { packagePath } from '../package-path.ts'
import { INDEX_PREFIX } from '../postgres/indexes/plan.ts'
import { index } from '../search/indexing.ts'
import { type Contestant, requestJson, timed } from './measure.ts'
import { indexBytes } from './sql-contestants.ts'
import type { Defer, Workload } from './workload.ts'

export interface Product extends Contestant {
  search(parameters: Record<string, string>): Promise<SearchResponse>
  /** The server's highest resident memory while `work` runs, in bytes. */
  memoryDuring(work: Promise<unknown>): Promise<number>
}

export async function changeIndexes({ engine }: Workload, drop = false): Promise<void> {
  const problems = await index(engine, { drop })
  if (problems.length > 0) throw new Error(problems.join('\n'))
}

/** The built `serve` command in a process of its own, after `index`. */
export async function product(name: string, workload: Workload, defer: Defer): Promise<Product> {
  const seconds = await timed(() => changeIndexes(workload)) / 1000
  const { configDir, config } = workload.config
  const flags = [...configDir ? ['--config-dir', configDir] : [], ...config ? ['--config', config] : []]
  const child = spawn(process.execPath, [packagePath('dist/cli.mjs'), 'serve', '--port', '0', ...flags], {
    env: { ...process.env, DATABASE_URL: workload.url, BUTLER_SEARCH_API_KEY: '', DASHBOARD_API_KEY: '' },
    stdio: ['ignore', 'pipe', 'inherit'],
  })
  defer(() => child.kill())
  const url = /http:\S+/.exec(String(await Promise.race([once(child.stdout, 'data'), once(child, 'exit')])))?.[0]

  const search = async (parameters: Record<string, string>): Promise<SearchResponse> => {
    const answer = await requestJson<SearchResponse>(`${url}/api/search?${new URLSearchParams(parameters)}`)
    // A search that gave up would look quick.
    if (answer.degraded.length > 0 || answer.incomplete) throw new Error(`Degraded for ${JSON.stringify(parameters)}`)
    return answer
  }
  return {
    name,
    prepared: { seconds, bytes: await indexBytes(workload, INDEX_PREFIX) },
    search,
    ask: q => search({ q }),
    async memoryDuring(work) {
      let highest = 0
      const timer = setInterval(async () => {
        const { stdout } = await promisify(execFile)('ps', ['-o', 'rss=', '-p', String(child.pid)])
        highest = Math.max(highest, Number(stdout) * 1024)
      }, 250)
      await work.finally(() => clearInterval(timer))
      return highest
    },
  }
}
