import { startApi } from './api.ts'
import { cleanUp } from './clean-up.ts'
import { createDatabase } from './database.ts'
import { startEmbeddingsServer } from './embeddings-server.ts'
import { createSqlite } from './sqlite.ts'

export const KEY = 'sk-sample-key'

export async function startStandIn() {
  const server = await startEmbeddingsServer({ key: KEY })
  cleanUp(server.close)
  return server
}

export const embeddingSettings = ({ url }, model = 'sample', more = '') =>
  `[embeddings]\nurl = "${url}"\nmodel = "${model}"\napi_key = "${KEY}"\n${more}\n`

/** A table `things` that has opted in, in `postgres` or `sqlite`. `start` gives one more API on the same files. */
export async function startThings(store, rows, usual = {}) {
  const columns = `id int PRIMARY KEY, title text, body text, data json, tenant int, at ${store === 'sqlite' ? 'text' : 'timestamptz'}`
  const db = store === 'sqlite' ? createSqlite('PRAGMA journal_mode = WAL') : await createDatabase()
  await db.sql(`CREATE TABLE things (${columns}); CREATE TABLE banned (id int)`)
  for (const row of rows) await db.insert('things', row)
  const server = await startStandIn()
  let indexDir
  const start = (own = {}) => {
    const {
      top = 'timeout_ms = 30000',
      model,
      embeddings,
      source = '',
      url = db.url,
      ...options
    } = { ...usual, ...own }
    const settings = `${top}\n${embeddingSettings(server, model, embeddings)}
      [[sources]]\ncategory = "things"\ntable = "things"\nid = "id"\ntitle = "title"\nfields = ["body", "data"]
      time = "at"\nfilters = ["tenant"]\nsemantic = true\n${source}`
    const api = startApi({ url, settings, indexDir, ...options })
    indexDir = api.indexDir
    return { ...api, near: (q, more) => api.titles('things', q, { match: 'semantic', ...more }) }
  }
  return { db, server, start }
}
