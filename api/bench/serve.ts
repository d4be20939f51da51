import { execFile, spawn } from 'node:child_process'
import { once } from 'node:events'
import { promisify } from 'node:util'
import type { ConfigOptions } from '../config/load.ts'
import { packagePath } from '../package-path.ts'
import type { Defer } from './workload.ts'

export interface Served {
  url: string
  isRunning(): boolean
  /** Resident memory, in bytes. */
  memory(): Promise<number>
}

/** The built `serve` command, in a process of its own. */
export async function serve({ configDir, config, env }: ConfigOptions, defer: Defer): Promise<Served> {
  const flags = [...(configDir ? ['--config-dir', configDir] : []), ...(config ? ['--config', config] : [])]
  const child = spawn(process.execPath, [packagePath('dist/cli.mjs'), 'serve', '--port', '0', ...flags], {
    env: { ...env, BUTLER_SEARCH_API_KEY: '', DASHBOARD_API_KEY: '' },
    stdio: ['ignore', 'pipe', 'ignore'],
  })
  const exited = once(child, 'exit')
  defer(() => child.kill() && exited)
  const url = /http:\S+/.exec(String(await Promise.race([once(child.stdout, 'data'), exited])))?.[0]
  if (!url) throw new Error('The server did not start')
  return {
    url,
    isRunning: () => child.exitCode === null && child.signalCode === null,
    async memory() {
      const { stdout } = await promisify(execFile)('ps', ['-o', 'rss=', '-p', String(child.pid)])
      return Number(stdout) * 1024
    },
  }
}
