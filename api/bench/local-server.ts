import { execFile } from 'node:child_process'
import { once } from 'node:events'
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs'
import { type AddressInfo, createServer } from 'node:net'
import { tmpdir } from 'node:os'
import { delimiter, join } from 'node:path'
import { promisify } from 'node:util'
import { ConfigError } from '../core/errors.ts'

const DEBIAN = '/usr/lib/postgresql'
const NOBODY = 65534

/** PostgreSQL refuses to run as root. */
export const unprivileged = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : {}

/** The folder of PostgreSQL's server programs, if they are installed. */
export const serverPrograms = [
  ...(process.env.POSTGRES_PROGRAMS ? [process.env.POSTGRES_PROGRAMS] : []),
  ...(existsSync(DEBIAN)
    ? readdirSync(DEBIAN)
        .sort((a, b) => Number(b) - Number(a))
        .map(version => join(DEBIAN, version, 'bin'))
    : []),
  ...(process.env.PATH?.split(delimiter) ?? []),
].find(folder => existsSync(join(folder, 'initdb')) && existsSync(join(folder, 'postgres')))

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1')
  await once(server, 'listening')
  const { port } = server.address() as AddressInfo
  await once(server.close(), 'close')
  return port
}

export interface LocalServer {
  url: string
  /** Its data folder, and a way to run one of its programs as its user. */
  data: string
  run(program: string, ...args: string[]): Promise<unknown>
  start(): Promise<unknown>
  stop(): Promise<unknown>
  remove(): Promise<void>
}

/** A throwaway server on loopback, for the benchmark and the tests. */
export async function startLocalServer(
  settings: string[] = [],
  { replicaOf, programs = serverPrograms }: { replicaOf?: string; programs?: string } = {},
): Promise<LocalServer> {
  if (!programs) throw new ConfigError("PostgreSQL's initdb was not found. Install PostgreSQL, or set DATABASE_URL.")
  const folder = mkdtempSync(join(tmpdir(), 'butler-search-pg-'))
  if (unprivileged.uid) chownSync(folder, NOBODY, NOBODY)
  const data = join(folder, 'data')
  const port = await freePort()
  const run = (program: string, ...args: string[]): Promise<unknown> =>
    promisify(execFile)(join(programs, program), args, { ...unprivileged, cwd: folder })
  const options = [`-p ${port} -h 127.0.0.1 -k ${folder}`, ...settings].join(' -c ')
  const start = (): Promise<unknown> =>
    run('pg_ctl', '-D', data, '-l', join(folder, 'log'), '-o', options, '-w', 'start')
  const stop = (): Promise<unknown> => run('pg_ctl', '-D', data, '-m', 'fast', '-w', 'stop')

  const locale = process.platform === 'darwin' ? 'en_US.UTF-8' : 'C.UTF-8'
  await (replicaOf
    ? run('pg_basebackup', '-D', data, '-d', replicaOf, '--write-recovery-conf', '--checkpoint=fast', '--no-sync')
    : run('initdb', '-D', data, '-U', 'postgres', '-A', 'trust', '-E', 'UTF8', `--locale=${locale}`, '--no-sync'))
  await start()
  return {
    url: `postgres://postgres@127.0.0.1:${port}/postgres`,
    data,
    run,
    start,
    stop,
    async remove() {
      if (existsSync(join(data, 'postmaster.pid'))) await stop()
      rmSync(folder, { recursive: true })
    },
  }
}
