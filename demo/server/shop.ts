// The shop's search. Nobody wrote its settings: they are what `init` makes of its tables at each start.
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { H3 } from 'h3'
import { connectionTo } from '../../api/config/connection.ts'
import { createApp, createSearch, type Search } from '../../api/index.ts'
import { propose } from '../../api/init/propose.ts'
import { settingsLines } from '../../api/init/settings-file.ts'
import { createLogger } from '../../api/log.ts'
import { Database } from '../../api/stores/postgres/database.ts'
import { PostgresSurveyor } from '../../api/stores/postgres/survey.ts'

export async function runInit(url: string): Promise<string> {
  const database = new Database(connectionTo(url, undefined, {}), { timeoutMs: 30_000, maxConnections: 1 })
  const proposal = await propose(new PostgresSurveyor(database)).finally(() => database.close())
  return `${settingsLines(proposal).join('\n')}\n`
}

/** Serves it under /shop. `folder` takes the settings file. */
export function addShop(app: H3, url: string, settings: string, folder: string): Search {
  const config = join(folder, 'butler-search.toml')
  writeFileSync(config, settings)
  const env = { DATABASE_URL: url, BUTLER_SEARCH_INDEX_DIR: folder }
  const search = createSearch({ config, env, logger: createLogger('warn') })
  const shop = createApp(search, { base: '/shop', allowHosts: [] })
  app.all('/shop/api/**', event => shop.fetch(event.req))
  app.get('/shop/butler-search.toml', () => new Response(settings))
  return search
}
