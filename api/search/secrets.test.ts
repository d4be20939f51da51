import { expect, test } from 'vitest'
import { createButlersDatabase, startButlers } from '../testing/api.ts'
import { realServer } from '../testing/database.ts'
import { startRelay } from '../testing/relay.ts'
import { NOT_SECRET_NAMES, SECRET_NAMES } from '../testing/secret-names.ts'

test('the default rule hides the usual names as keys and as members, in every mode, and no others', async () => {
  const db = await createButlersDatabase()
  for (const name of [...SECRET_NAMES, ...NOT_SECRET_NAMES]) {
    await db.insert('general.state', { key: name, value: '"walrus"' })
    await db.insert('general.entities', { title: name, data: { a: { [name]: 'walrus' } } })
  }
  const api = startButlers(db)
  for (const match of ['literal', 'smart', 'ranked']) {
    for (const category of ['state', 'entities']) {
      expect((await api.titles(category, 'walrus', { match, limit: 100 })).sort()).toEqual(NOT_SECRET_NAMES.toSorted())
    }
  }
})

test.runIf(realServer).each(['literal', 'smart'])(
  'with %s, the database does the same work whether or not the query is the start of a secret',
  async match => {
    const db = await createButlersDatabase()
    const data = { api_key: 'qzv7k1w9', nested: { credentials: { user: 'qzv7k1w9' } }, note: 'plain' }
    await db.insert('general.state', { key: 'settings', value: data })
    await db.insert('general.state', { key: 'bot_token', value: '"qzv7k1w9"' })
    await db.insert('general.entities', { title: 'flat', data: { api_key: data.api_key }, tags: [data] })
    // The server then tells its client how many rows each step of each plan has handled.
    const explain = { log_min_duration: 0, log_analyze: 'on', log_timing: 'off', log_level: 'notice' }
    await db.sql(`LOAD 'auto_explain'; ALTER DATABASE ${db.name} SET session_preload_libraries = auto_explain`)
    for (const [name, value] of Object.entries(explain)) {
      await db.sql(`ALTER DATABASE ${db.name} SET auto_explain.${name} = '${value}'`)
    }
    const relay = await startRelay(db.url)
    const workFor = async q => {
      relay.received = ''
      const api = startButlers(relay, { settings: 'max_connections = 1\ntimeout_ms = 30000' })
      expect(await api.find(q, { match, butlers: 'general', categories: 'state,entities' })).toMatchObject({
        total: 0,
        degraded: [],
      })
      const plans = relay.received.split('Query Text').filter(plan => /on (state|entities)\b/.test(plan))
      return plans.map(plan => plan.match(/actual rows=\S+ loops=\d+|never executed/g).join()).sort()
    }
    const guessedRight = await workFor('qzv7')
    expect(guessedRight).not.toEqual([])
    expect(await workFor('qzv8')).toEqual(guessedRight)
  },
)

test.runIf(realServer)('with ranked, the database is not told the query', async () => {
  const db = await createButlersDatabase()
  await db.insert('general.state', { key: 'settings', value: { api_key: 'qzv7k1w9', note: 'plain' } })
  const relay = await startRelay(db.url)
  expect(await startButlers(relay).titles('state', 'qzv7 plain', { match: 'ranked' })).toEqual(['settings'])
  expect(relay.sent).not.toContain('qzv7')
})
