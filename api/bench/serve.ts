import { execFile, fork } from 'node:child_process'
import { once } from 'node:events'
import type { Readable } from 'node:stream'
import { promisify } from 'node:util'
import type { ConfigOptions } from '../config/load.ts'
import { packagePath } from '../package-path.ts'
import type { Defer } from './workload.ts'

export interface Served {
  url: string
  isRunning(): boolean
  /** Resident memory, in bytes. */
  memory(): Promise<number>
  /** The longest that its event loop has been held up since this was first called. Measuring slows it a little. */
  longestDelayMs(): Promise<number>
}

/** Loaded into the server. It starts measuring at the first message, and answers each. */
const DELAY_MONITOR = `data:text/javascript,
  import { monitorEventLoopDelay } from 'node:perf_hooks'
  const delays = monitorEventLoopDelay({ resolution: 1 })
  process.on('message', () => { delays.enable(); process.send(delays.max / 1e6) }).channel.unref()`.replace(/\n/g, ';')

export function flagsOf({ configDir, config }: ConfigOptions): string[] {
  return [...(configDir ? ['--config-dir', configDir] : []), ...(config ? ['--config', config] : [])]
}

/** The built `serve` command, in a process of its own. */
export async function serve(options: ConfigOptions, defer: Defer): Promise<Served> {
  const child = fork(packagePath('dist/cli.mjs'), ['serve', '--port', '0', ...flagsOf(options)], {
    execArgv: ['--import', DELAY_MONITOR],
    env: { ...options.env, BUTLER_SEARCH_API_KEY: '', DASHBOARD_API_KEY: '' },
    stdio: ['ignore', 'pipe', 'ignore', 'ipc'],
  })
  const exited = once(child, 'exit')
  defer(() => child.kill() && exited)
  const url = /http:\S+/.exec(String(await Promise.race([once(child.stdout as Readable, 'data'), exited])))?.[0]
  if (!url) throw new Error('The server did not start')
  const longestDelayMs = async (): Promise<number> => {
    child.send('')
    return (await once(child, 'message'))[0]
  }
  return {
    url,
    longestDelayMs,
    isRunning: () => child.exitCode === null && child.signalCode === null,
    async memory() {
      const { stdout } = await promisify(execFile)('ps', ['-o', 'rss=', '-p', String(child.pid)])
      return Number(stdout) * 1024
    },
  }
}
