// No single row may cost its source, the server or the caller.
import { describe, expect, test } from 'vitest'
import { createButlersDatabase, highlighted, startApi, startButlers } from '../testing/api.ts'
import { createDatabase, realServer } from '../testing/database.ts'
import { GARDEN, preset, saiki } from '../testing/layouts.ts'

const MODES = ['literal', 'smart', 'ranked']
const THINGS = `timeout_ms = 30000
  [[sources]]\ncategory = "things"\ntable = "things"\nid = "id"\ntitle = "title"\nfields = ["data"]\ntime = "day"`

test.each([
  ['a huge exponent', '{"n":1e200000, "s": "1e200000"}'],
  ['a tiny exponent', '[-1.5E-200000]'],
  ['very many digits', `[${'7'.repeat(140_000)}, 0.${'7'.repeat(20_000)}]`],
  ['escapes that jsonb refuses', String.raw`["\u0000", "\ud800"]`],
  ['deep nesting', `${'['.repeat(2000)}{"token": 1}${']'.repeat(2000)}`],
])('json with %s is found like any other row', async (_, json) => {
  const db = await createDatabase()
  await db.sql(`CREATE TABLE things (id serial, title text, data json, day date);
    INSERT INTO things (title, data, day) VALUES ('far', '"needle"', '5000000-01-01')`)
  await db.insert('things', { title: 'odd', data: `["needle", ${json}]` })
  const api = startApi({ url: db.url, settings: THINGS })
  for (const match of MODES) expect((await api.titles('things', 'needle', { match })).sort()).toEqual(['far', 'odd'])
  expect((await api.find('nedle', { match: 'smart' })).corrected).toBe('needle')
  expect((await api.get('/api/search/preview?category=things&butler=public&id=2')).status).toBe(200)
})

test('a word that folds to nothing, in the row and in the query', async () => {
  const db = await createButlersDatabase()
  const text = 'الفصل الأول ـــ المقدمة'
  await db.insert('general.sessions', { prompt: text })
  const api = startButlers(db, { files: { 'general/skills/a/SKILL.md': text } })
  for (const match of MODES) {
    expect(await api.find(text, { match })).toMatchObject({ total: 2, degraded: [] })
    expect((await api.search.searchMessages(text, { match })).total).toBe(1)
  }
})

test.each([
  ['οδος', 'ΟΔΟΣ'],
  ['ΟΔΟΣ', 'οδος'],
  ['οδοστρωμα', 'ΟΔΟΣ'],
  ['green\u00A0tea', 'green tea'],
  ['green tea', 'green\u00A0tea'],
  ['10\u202Fkg', '10 kg'],
])('%j is found by %j in a session, a message and a skill alike', async (text, q) => {
  const db = await createButlersDatabase()
  await db.insert('general.sessions', { prompt: 'p', result: `see ${text} here` })
  const api = startButlers(db, { files: { 'general/skills/a/SKILL.md': `see ${text} here` } })
  const { results } = await api.find(q)
  const shown = text.slice(0, q.length)
  expect([...results.sessions, ...results.skills].map(highlighted)).toEqual([[shown], [shown]])
  expect((await api.find(`here "${q}"`, { match: 'smart' })).total).toBe(2)
  expect((await api.search.searchMessages(q)).results).toMatchObject([{ matchedText: shown }])
})

describe('records that come whole', () => {
  async function start() {
    const db = await createDatabase()
    await db.sql(saiki('saiki') + GARDEN)
    const settings = `timeout_ms = 30000\n${preset('saiki', 'saiki')}${preset('memogarden', 'garden')}`
    const store = async json => {
      await db.insert('saiki.lists', { key: 'messages:s', item: json })
      await db.insert('garden.item', { _type: 'Note', data: json })
    }
    const api = startApi({ url: db.url, settings })
    const answers = async (q, match = 'literal') => {
      const responses = await Promise.all([
        api.request(`/api/search/messages?${new URLSearchParams({ q, match, limit: 100 })}`),
        api.request(`/api/search/sessions?${new URLSearchParams({ q, match })}`),
        api.request('/mg', { method: 'POST', body: JSON.stringify({ op: 'search', query: q }) }),
      ])
      return Promise.all(responses.map(response => response.text()))
    }
    return { db, api, store, answers }
  }

  test('keep every digit of a long number', async () => {
    const { db, store, answers } = await start()
    await store('{"role": "user", "content": "needle", "chat": 9007199254740993}')
    await db.insert('saiki.kv', { key: 'session:s', value: '{"createdAt": 1e400, "messageCount": 1e-400}' })
    for (const answer of await answers('needle')) expect(answer).toContain('"chat":9007199254740993')
  })

  test('are cut when they are huge, and say so', async () => {
    const { store, answers } = await start()
    const content = `${'grüße aus bonn '.repeat(330_000)}köln`
    await store({ role: 'user', content })
    const texts = await answers('köln')
    expect(Math.max(...texts.map(text => text.length))).toBeLessThan(202_000)
    const [messages, sessions, verb] = texts.map(text => JSON.parse(text))
    const truncated = [{ path: ['content'], length: content.length }]
    expect([messages.results[0], sessions.results[0].firstMatch, verb.result.results[0]]).toMatchObject([
      { truncated, matchedText: 'köln', message: { role: 'user' } },
      { truncated },
      { truncated },
    ])
  })

  test('a long message with many accents is highlighted', async () => {
    const { api, store } = await start()
    await store({ role: 'user', content: 'grüße aus köln '.repeat(20_000) })
    expect((await api.search.searchMessages('koln aus', { match: 'smart' })).results).toMatchObject([
      { matchedText: 'aus' },
    ])
  })

  test("Saiki's text parts are joined by a space", async () => {
    const { api, store } = await start()
    const parts = [
      { type: 'text', text: 'first half' },
      { type: 'image', image: 'x' },
      { type: 'text', text: 'second half' },
    ]
    await store({ role: 'user', content: parts })
    expect((await api.search.searchMessages('half second')).results).toMatchObject([
      { context: 'first half second half' },
    ])
  })
})

describe.runIf(realServer).each(['LATIN1', 'WIN1252'])('a %s database', encoding => {
  test('has every mode and endpoint, for any query', async () => {
    const db = await createButlersDatabase(`TEMPLATE template0 ENCODING '${encoding}' LOCALE 'C'`)
    await db.insert('general.sessions', { prompt: "João's Straße", result: 'walking to the café' })
    await db.insert('general.state', { key: 'k', value: { place: 'Málaga' } })
    const api = startButlers(db, { files: { 'general/skills/a/SKILL.md': 'Чай 😀' } })
    for (const [q, match, total] of [
      ['joão', 'literal', 1],
      ['João’s', 'literal', 0],
      ['João’s', 'smart', 1],
      ['cafe strasse joao', 'smart', 1],
      ['malaga', 'smart', 1],
      ['wakling', 'smart', 1],
      ['who walks to a cafe’s door?', 'ranked', 1],
      ['чай', 'smart', 1],
      ['東京 walks', 'ranked', 1],
    ]) {
      expect([q, await api.find(q, { match })], JSON.stringify(api.logged)).toMatchObject([q, { total, degraded: [] }])
      expect([q, (await api.search.searchMessages(q, { match })).degraded]).toEqual([q, []])
    }
    expect((await api.verb({ query: 'cafe’s walks', effort: 'deep' })).body.result).toMatchObject({
      count: 1,
      degraded: [],
    })
    const preview = id =>
      api.get(`/api/search/preview?${new URLSearchParams({ category: 'state', butler: 'general', id, q: '’東' })}`)
    expect([(await preview('k')).status, (await preview('東')).status]).toEqual([200, 404])
  })
})
