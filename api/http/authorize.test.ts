import { once } from 'node:events'
import { createServer, request as forward } from 'node:http'
import express from 'express'
import session from 'express-session'
import { toNodeHandler } from 'h3/node'
import { beforeAll, describe, expect, test } from 'vitest'
import { createButlersDatabase, startApi, startButlers } from '../testing/api.ts'
import { cleanUp, forGroup } from '../testing/clean-up.ts'
import { like, startServer } from '../testing/command.ts'
import { createDatabase, realServer } from '../testing/database.ts'
import { CHATS } from '../testing/layouts.ts'

/** The caller says who it is, which only a test may do. */
const authorize = request => JSON.parse(request.headers.get('x-access'))

/** The text of what every endpoint answers. */
function askEveryDoor(api, access, q, { category, butler, id }) {
  const headers = { 'x-access': JSON.stringify(access) }
  const get = (path, parameters) => api.get(`${path}?${new URLSearchParams(parameters)}`, { headers })
  return Promise.all([
    ...['', '/messages', '/sessions'].flatMap(door =>
      ['literal', 'smart', 'ranked'].map(match => get(`/api/search${door}`, { q, match })),
    ),
    ...['quick', 'deep'].map(effort => api.verb({ query: q, effort }, headers)),
    get('/api/search/preview', { category, butler, id }),
    get('/api/search/sources'),
  ])
}

async function listen(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening')
  cleanUp(() => server.close().closeAllConnections())
  return `http://127.0.0.1:${server.address().port}`
}

let db, api, chat
beforeAll(async () => {
  db = await createButlersDatabase()
  await db.sql(CHATS)
  await db.insert('general.sessions', { prompt: 'note on gardening' })
  await db.insert('health.sessions', { prompt: 'note on migraine' })
  const { id } = await db.insert('dashboard_conversations', { butler_name: 'health' })
  chat = {
    category: 'messages',
    butler: 'health',
    ...(await db.insert('dashboard_messages', { conversation_id: id, content: 'note: migraine again' })),
  }
  api = startButlers(db, { app: { authorize }, files: { 'health/skills/note/SKILL.md': 'migraine' } })
  await api.index()
})

test.each([false, null])('%s refuses on every endpoint but the open ones', async access => {
  expect((await askEveryDoor(api, access, 'note', chat)).map(({ status }) => status)).toEqual(Array(13).fill(403))
  const statuses = ['/metrics', '/openapi.json', '/health', '/ready', '/butler-search.js'].map(
    async path => (await api.request(path, { headers: { 'x-access': String(access) } })).status,
  )
  expect(await Promise.all(statuses)).toEqual([403, 403, 200, 200, 200])
})

test.each([[{ butler: ['general'] }], [{ butlers: 'general' }], [{ role: 'none' }], [{ role: null }], ['yes'], [[]]])(
  'the mistake %j opens nothing',
  async access => {
    expect((await askEveryDoor(api, access, 'note', chat)).map(({ status }) => status)).toEqual(Array(13).fill(500))
  },
)

test.each([{ butlers: ['General'] }, { butlers: [] }, { categories: ['state'] }])(
  '%j holds on every endpoint, after others have searched',
  async access => {
    for (const q of ['note', 'migrane']) {
      expect(JSON.stringify(await askEveryDoor(api, true, q, chat))).toContain('migraine')
      const answers = await askEveryDoor(api, access, q, chat)
      expect(JSON.stringify(answers)).not.toContain('migraine')
      expect(answers[3].body.total).toBe(q === 'note' && access.butlers?.length ? 1 : 0)
    }
  },
)

test('a narrowed caller learns no other names, and gets no metrics', async () => {
  const headers = { 'x-access': '{"butlers": ["general"], "categories": ["sessions"]}' }
  expect((await api.get('/api/search/sources', { headers })).body).toMatchObject({
    butlers: ['general'],
    categories: [{ name: 'sessions' }],
  })
  expect((await api.get('/api/search?q=a&butlers=health', { headers })).body.error.message).toBe(
    'butlers has no "health"; it takes general',
  )
  expect((await api.request('/metrics', { headers })).status).toBe(403)
})

describe.runIf(realServer).each(['row-level security', 'a filter'])('with %s, PostgreSQL decides', by => {
  let notes, as
  beforeAll(
    forGroup(async () => {
      const db = await createDatabase()
      const { role } = await db.createRole()
      const isOwn = `owner = current_setting('app.user', true)`
      await db.sql(`CREATE TABLE notes (id int PRIMARY KEY, owner text, title text);
      INSERT INTO notes VALUES (1, 'ann', 'note on migraine'), (2, 'bob', 'note on gardening');
      GRANT SELECT ON notes TO ${role};
      ${by === 'a filter' ? '' : `ALTER TABLE notes ENABLE ROW LEVEL SECURITY; CREATE POLICY own ON notes USING (${isOwn})`}`)
      const settings = `[[sources]]\ncategory = "notes"\ntable = "notes"\nid = "id"\ntitle = "title"\n${by === 'a filter' ? `where = "${isOwn}"` : ''}`
      notes = startApi({ url: db.url, settings, app: { authorize } })
      await notes.index()
      as = (user, q) =>
        askEveryDoor(notes, { role, settings: { 'app.user': user } }, q, { category: 'notes', butler: 'public', id: 1 })
    }),
  )

  test.each(['note', 'migrane', 'gardenign'])('what each user finds for %s, at the same time', async q => {
    await askEveryDoor(notes, true, q, {})
    const answers = await Promise.all(['ann', 'bob', 'ann', "'; --"].map(user => as(user, q)))
    const found = answers.map(answer =>
      [...new Set(JSON.stringify(answer).match(/migraine|gardening|"reason"/g))].join(),
    )
    expect(found).toEqual(['migraine', q === 'migrane' ? '' : 'gardening', 'migraine', ''])
  })

  test('a role that does not exist finds nothing, and leaves nothing on the connection', async () => {
    const get = async access =>
      (await notes.get('/api/search?q=note', { headers: { 'x-access': JSON.stringify(access) } })).body
    expect(await get({ role: 'nobody_at_all' })).toMatchObject({ total: 0, degraded: [{ category: 'notes' }] })
    expect(await get(true)).toMatchObject({ total: by === 'a filter' ? 0 : 2, degraded: [] })
  })
})

test('in Express, a session cookie says who may search', async () => {
  const { app } = startButlers(db, {
    app: {
      authorize(request) {
        const { user } = request.runtime.node.req.session
        return user && { butlers: user.butlers }
      },
    },
  })
  const url = await listen(
    createServer(
      express()
        .use(session({ secret: 'sample', resave: false, saveUninitialized: false }))
        .post('/login', (request, response) => response.json((request.session.user = { butlers: ['general'] })))
        .use('/search', toNodeHandler(app))
        .use(express.json()),
    ),
  )
  expect((await fetch(`${url}/search/api/search?q=note`)).status).toBe(403)
  const headers = { cookie: (await fetch(`${url}/login`, { method: 'POST' })).headers.get('set-cookie') }
  expect((await (await fetch(`${url}/search/api/search?q=note`, { headers })).json()).total).toBe(1)
  expect(
    (
      await (
        await fetch(`${url}/search/mg`, { method: 'POST', headers, body: '{"op": "search", "query": "note"}' })
      ).json()
    ).result.count,
  ).toBe(1)
})

test('a proxy behind a login adds the key, and one rule covers the palette', async () => {
  const { flags, env } = like(api)
  const server = await startServer(['serve', ...flags], { env: { ...env, BUTLER_SEARCH_API_KEY: 'sample-key' } })
  const url = await listen(
    createServer((request, response) => {
      if (request.headers.cookie !== 'signed-in=1' || !request.url.startsWith('/api/search'))
        return response.writeHead(401).end()
      const headers = { 'host': 'dash.example', 'x-api-key': 'sample-key' }
      return forward(server.url + request.url, { headers }, answer =>
        answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
      ).end()
    }),
  )
  for (const path of ['?q=note', '/sources', `/preview?category=messages&butler=health&id=${chat.id}`]) {
    const asked = [
      [server.url, 'signed-in=1'],
      [url, ''],
      [url, 'signed-in=1'],
    ].map(async ([origin, cookie]) => (await fetch(`${origin}/api/search${path}`, { headers: { cookie } })).status)
    expect(await Promise.all(asked)).toEqual([401, 401, 200])
  }
})

test('the key guards every endpoint', async () => {
  const keyed = startButlers(db, { app: { apiKey: 'key' } })
  const others = ['/metrics', '/openapi.json'].map(path => keyed.get(path))
  expect(
    [...(await askEveryDoor(keyed, true, 'note', chat)), ...(await Promise.all(others))].map(({ status }) => status),
  ).toEqual(Array(15).fill(401))
})

test('the library takes what `authorize` may return', async () => {
  const all = await api.search.search({ q: 'note' })
  expect(all.total).toBeGreaterThan(0)
  expect(await api.search.search({ q: 'note' }, { access: true })).toEqual(all)
  expect(await api.search.sources({ access: true })).toEqual(await api.search.sources())
  for (const access of [false, null]) {
    await expect(api.search.search({ q: 'note' }, { access })).rejects.toMatchObject({ code: 'FORBIDDEN' })
  }
})
