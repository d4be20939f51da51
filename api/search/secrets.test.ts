import { expect, test } from 'vitest'
import { createButlersDatabase, startApi, startButlers } from '../testing/api.ts'
import { realServer } from '../testing/database.ts'
import { indexBytes, thingsSettings } from '../testing/indexed.ts'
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

const LEAKS = [
  'the config is {"db": {"password": "qzv7a"}}, walrus',
  'model: walrus\napi_key: qzv7b',
  'walrus sent [{"name": "Authorization", "value": "Bearer qzv7c"}]',
  'walrus is at postgres://u:qzv7d@h',
  'walrus pays with sk_live_qzv7e',
]

test.each([false, true])('a secret in any text is not found, counted, offered or shown, files: %s', async files => {
  const db = await createButlersDatabase()
  for (const [at, text] of LEAKS.entries()) {
    await db.insert('general.sessions', { prompt: text, result: JSON.stringify({ output: text }) })
    await db.insert('general.state', { key: `k${at}`, value: { text } })
  }
  const skills = Object.fromEntries(LEAKS.map((text, at) => [`general/skills/s${at}/SKILL.md`, text]))
  const api = startButlers(db, { files: skills, settings: 'timeout_ms = 30000' })
  if (files) await api.index()
  for (const match of ['literal', 'smart', 'ranked']) {
    for (const q of ['qzv7', 'qzv7a', 'qzv7b', 'qzv7c', 'qzv7d', 'qzv7e']) {
      expect(await api.find(q, { match, limit: 1 })).toMatchObject({ total: 0, more: [] })
      expect((await api.search.searchMessages(q, { match })).total).toBe(0)
    }
    const answer = await api.find('walrus', { match })
    const messages = await api.search.searchMessages('walrus', { match })
    expect([answer.total, messages.total]).toEqual([15, 10])
    const readings = Object.values(answer.results)
      .flat()
      .flatMap(({ category, butler, id }) => [
        api.search.preview({ category, butler, id }),
        api.search.readRecord({ category, butler, id }),
        category === 'sessions' && api.search.readSession({ sessionId: id }),
      ])
    const all = JSON.stringify([answer, messages, await Promise.all(readings), await api.verb({ query: 'walrus' })])
    expect(all).toContain('•••')
    expect(all).not.toMatch(/qzv7|\x7F/)
  }
  expect(indexBytes(api)).not.toContain('qzv7')
})

test('a secret that markup breaks up is hidden too, and the stored text is not searched', async () => {
  const db = await createButlersDatabase()
  await db.sql(`CREATE TABLE things (id serial, title text, body text, at timestamptz);
    INSERT INTO things (title, body) VALUES ('page', '<p>&quot;password&quot;: &quot;qzv7&quot;</p><p>walrus</p>')`)
  const api = startApi({ url: db.url, settings: thingsSettings('formats = { body = "html" }') })
  expect((await api.results('things', 'walrus'))[0].excerpt).toBe('"password": "•••"\nwalrus')
  expect(await api.titles('things', 'qzv7')).toEqual([])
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
