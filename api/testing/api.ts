import { join } from 'node:path'
import { BUTLERS, butlerTables } from '../../demo/database/schema.ts'
import { createApp, createSearch } from '../index.ts'
import { index } from '../installation/indexing.ts'
import { cleanUp } from './clean-up.ts'
import { createDatabase } from './database.ts'
import { butlerFiles, createFolder } from './files.ts'

/** The API in this process, on butlers' `files`, on `settings`, or on both. */
export function startApi({
  url,
  files,
  configDir = files && createFolder(files),
  settings,
  indexDir = createFolder(),
  env,
  app: appOptions,
  index: builds,
}) {
  const config =
    settings === undefined ? undefined : join(createFolder({ 'butler-search.toml': settings }), 'butler-search.toml')
  const logged = []
  const log = (details, message) => logged.push({ ...details, message })
  const options = { configDir, config, env: { DATABASE_URL: url, BUTLER_SEARCH_INDEX_DIR: indexDir, ...env } }
  const search = createSearch({ ...options, index: builds, logger: { warn: log, error: log } })
  cleanUp(() => search.close())
  const app = createApp(search, appOptions)
  const request = (path, init) => app.fetch(new Request(`http://localhost${path}`, init))
  const get = async (path, init) => {
    const response = await request(path, init)
    return { status: response.status, body: await response.json() }
  }
  return {
    options,
    configDir,
    indexDir,
    search,
    app,
    logged,
    request,
    get,
    /** POST /mg; `body` is the search's own members. */
    verb: (body, headers) => get('/mg', { method: 'POST', headers, body: JSON.stringify({ op: 'search', ...body }) }),
    /** Runs `index`, which must succeed, and returns what it reported. */
    async index(options) {
      const lines = []
      const problems = await index(search.installation, { report: line => lines.push(line), ...options })
      if (problems.length > 0) throw new Error(problems.join('\n'))
      return lines.join('\n')
    },
    /** The body of a successful search. */
    async find(q, parameters = {}) {
      const { status, body } = await get(`/api/search?${new URLSearchParams({ q, ...parameters })}`)
      if (status !== 200) throw new Error(`${status}: ${JSON.stringify(body)}`)
      return body
    },
    /** One category's results, when no source may fail. */
    async results(category, q, parameters) {
      const { results, degraded } = await this.find(q, { categories: category, ...parameters })
      if (degraded.length > 0) throw new Error(`Degraded: ${JSON.stringify(logged.at(-1))}`)
      return results[category]
    },
    async titles(category, q, parameters) {
      return (await this.results(category, q, parameters)).map(result => result.title)
    },
  }
}

/** A database with four butlers' tables, a schema each. */
export async function createButlersDatabase(options) {
  const db = await createDatabase(options)
  await db.sql(BUTLERS.map(butler => butlerTables(butler)).join(''))
  const tables = await db.sql('SELECT schemaname, tablename FROM pg_tables WHERE schemaname = ANY($1)', [BUTLERS])
  return { ...db, empty: () => db.sql(`TRUNCATE ${tables.map(table => `${table.schemaname}.${table.tablename}`)}`) }
}

export function startButlers(db, { files, ...options } = {}) {
  return startApi({ url: db.url, files: { ...butlerFiles(BUTLERS), ...files }, ...options })
}

export function highlighted({ excerpt, highlights }) {
  return highlights.excerpt.map(([start, end]) => excerpt.slice(start, end))
}
