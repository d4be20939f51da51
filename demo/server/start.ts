import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { H3 } from 'h3'
import pg from 'pg'
import { loadConfig } from '../../api/config/load.ts'
import { Service } from '../../api/create.ts'
import { createApp } from '../../api/index.ts'
import { createLogger } from '../../api/log.ts'
import { packagePath } from '../../api/package-path.ts'
import { startEmbeddedDatabase } from '../database/embedded.ts'
import { seed } from '../database/seed.ts'
import { SHOP } from '../database/shop.ts'
import { addPages } from './pages.ts'
import { ENTRY_LINKS, Records } from './records.ts'
import { addShop, runInit } from './shop.ts'

export async function startDemo(): Promise<{ app: H3; databaseUrl: string; stop(): Promise<void> }> {
  const embedded = await startEmbeddedDatabase()
  const { url } = embedded
  const client = new pg.Client(url)
  await client.connect()
  await client.query(SHOP)
  // Before the butlers' tables are there, so that it sees the shop alone.
  const shopSettings = await runInit(url)
  await seed(client)
  await client.end()

  const configDir = packagePath('butler-configs')
  const indexDir = mkdtempSync(join(tmpdir(), 'butler-search-demo-'))
  // An environment of its own: the user's database and key have nothing to do with the demo.
  const config = loadConfig({ configDir, env: { DATABASE_URL: url, BUTLER_SEARCH_INDEX_DIR: indexDir } })
  const search = new Service(
    { ...config, settings: { ...config.settings, categories: ENTRY_LINKS } },
    createLogger('warn'),
    { files: 'none' },
  )
  await search.warmUp()
  const database = new pg.Pool({ connectionString: url, max: 2 }).on('error', () => {})
  const app = createApp(search, { allowHosts: [] })
  addPages(app, new Records(database, configDir))
  const shop = addShop(app, url, shopSettings, indexDir)

  return {
    app,
    databaseUrl: url,
    async stop() {
      await Promise.all([search.close(), shop.close(), database.end()])
      await embedded.stop()
      rmSync(indexDir, { recursive: true, force: true })
    },
  }
}
