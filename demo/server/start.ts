import type { H3 } from 'h3'
import pg from 'pg'
import { loadConfig } from '../../api/config/load.ts'
import { createApp } from '../../api/index.ts'
import { createLogger } from '../../api/log.ts'
import { packagePath } from '../../api/package-path.ts'
import { connectionTo } from '../../api/config/connection.ts'
import { Database } from '../../api/postgres/database.ts'
import { Engine } from '../../api/search/engine.ts'
import { index } from '../../api/search/indexing.ts'
import { startEmbeddedDatabase } from '../database/embedded.ts'
import { seed } from '../database/seed.ts'
import { addPages } from './pages.ts'
import { ENTRY_LINKS, Records } from './records.ts'

const PAGE_TIMEOUT_MS = 5000

export async function startDemo(): Promise<{ app: H3; databaseUrl: string; stop(): Promise<void> }> {
  const embedded = await startEmbeddedDatabase()
  const { url } = embedded
  const client = new pg.Client(url)
  await client.connect()
  await seed(client)
  await client.end()

  const configDir = packagePath('butler-configs')
  // An environment of its own: the user's database and key have nothing to do with the demo.
  const config = loadConfig({ configDir, env: { DATABASE_URL: url } })
  const search = new Engine({ ...config, settings: { ...config.settings, categories: ENTRY_LINKS } }, createLogger())
  // PGlite is one session, so one table at a time.
  for (const problem of await index(search, { jobs: 1 })) search.logger.warn({ problem }, 'An index was not built')
  const database = new Database(connectionTo(url, undefined, {}), { timeout_ms: PAGE_TIMEOUT_MS, max_connections: 2 })
  const app = createApp(search, { allowHosts: [] })
  addPages(app, new Records(database, configDir))

  return {
    app,
    databaseUrl: url,
    async stop() {
      await Promise.all([search.close(), database.close()])
      await embedded.stop()
    },
  }
}
