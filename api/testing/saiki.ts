import { startApi } from './api.ts'
import { createDatabase } from './database.ts'
import { preset, saiki } from './layouts.ts'
import { createSqlite, SAIKI_FILE } from './sqlite.ts'

export const text = words => ({ type: 'text', text: words })
export const call = (name, given = {}) => ({ type: 'function', function: { name, arguments: JSON.stringify(given) } })

const NEW_YEAR = Date.UTC(2026, 0, 1) / 1000

/** The API on an empty Saiki store, `postgres` or `sqlite`. `say` adds messages to a session, one a second. */
export async function startSaiki(store, settings = '') {
  const db = store === 'sqlite' ? createSqlite(SAIKI_FILE) : await createDatabase()
  if (store === 'postgres') await db.sql(saiki('saiki'))
  const source = store === 'sqlite' ? `[[sources]]\npreset = "saiki"\nurl = "${db.url}"\n` : preset('saiki', 'saiki')
  const api = startApi({
    url: store === 'sqlite' ? undefined : db.url,
    settings: `timeout_ms = 30000\n${settings}\n${source}`,
  })
  let count = 0
  const say = async (session, messages) => {
    for (const message of messages) {
      const [key, json, at] = [`messages:${session}`, JSON.stringify(message), NEW_YEAR + count++]
      await (store === 'sqlite'
        ? db.insert('list_store', { key, value: json, sequence: count, created_at: at })
        : db.insert('saiki.lists', { key, item: json, created_at: new Date(at * 1000).toISOString() }))
    }
  }
  return { api, say }
}
