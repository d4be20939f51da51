import { fork } from 'node:child_process'
import { once } from 'node:events'
import { createRequire } from 'node:module'
import { ConfigError } from '../../api/core/errors.ts'
import { packagePath } from '../../api/package-path.ts'

export interface EmbeddedDatabase {
  url: string
  stop(): Promise<void>
}

const PACKAGES = ['@electric-sql/pglite', '@electric-sql/pglite-socket']

/** An empty PostgreSQL (PGlite), in memory, on a free loopback port. */
export async function startEmbeddedDatabase(): Promise<EmbeddedDatabase> {
  try {
    for (const name of PACKAGES) createRequire(import.meta.url).resolve(name)
  } catch {
    throw new ConfigError(`The demo needs the optional ${PACKAGES.join(' and ')}. Run: npm install --include=optional`)
  }
  const child = fork(packagePath('dist/demo-database.mjs'), { execArgv: [] })
  const exited = once(child, 'exit')
  const [url]: unknown[] = await Promise.race([once(child, 'message'), exited])
  if (typeof url !== 'string') throw new Error('The embedded database stopped while starting')
  return {
    url,
    async stop() {
      child.kill()
      await exited
    },
  }
}
