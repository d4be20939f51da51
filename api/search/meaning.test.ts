import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js'
import { beforeAll, describe, expect, test } from 'vitest'
import { packagePath } from '../package-path.ts'
import { createButlersDatabase, startApi, startButlers } from '../testing/api.ts'
import { cleanUp, forGroup } from '../testing/clean-up.ts'
import { like } from '../testing/command.ts'
import { embeddingSettings, KEY, startStandIn, startThings } from '../testing/meaning.ts'
import { createSqlite, SAIKI_FILE } from '../testing/sqlite.ts'

const FILLER = 'Nothing much happened on that day. '.repeat(56)
const ROWS = [
  { id: 1, title: 'Sofa', body: 'sofa', tenant: 1, at: '2026-01-01' },
  { id: 2, title: 'Couch', body: 'A band from the north, with seven records out', tenant: 1, at: '2026-01-02' },
  { id: 3, title: 'Green settee', body: 'For the hall', tenant: 2, at: '2025-01-03' },
  { id: 4, title: 'Diary', body: `${FILLER}\n\nThe Doctor came, and the doctor left.`, tenant: 1, at: '2026-01-04' },
  { id: 5, title: 'Couch covers', body: 'couch', tenant: 1, at: '2026-01-05' },
  ...Array.from({ length: 90 }, (_, n) => ({ id: 100 + n, title: `Sofa ${n}`, tenant: 3, at: '2026-02-01' })),
]

describe.each(['postgres', 'sqlite'])('in %s', store => {
  let api
  beforeAll(
    forGroup(async () => {
      api = (await startThings(store, ROWS, { embeddings: 'min_similarity = 0.25' })).start()
      await api.index()
    }),
  )

  test('semantic finds rows with none of the words, and shows the nearest passage', async () => {
    const { results, best, ...rest } = await api.find('physician', { match: 'semantic' })
    expect(results.things).toMatchObject([{ id: '4', matchedBy: 'semantic' }])
    expect(best.excerpt).toBe('The Doctor came, and the doctor left.')
    expect(rest).toEqual({ total: 1, more: [], degraded: [] })
    expect(await api.near('couch', { limit: 2 })).toEqual(['Sofa', 'Couch covers'])
  })

  test('filters, dates and tenants apply before the nearest are chosen', async () => {
    expect(await api.near('couch', { limit: 1, filter: 'tenant:2' })).toEqual(['Green settee'])
    expect(await api.near('couch', { limit: 1, before: '2026-01-01' })).toEqual(['Green settee'])
    const access = { filters: { tenant: 2 } }
    expect(await api.search.search({ q: 'couch', match: 'semantic', limit: 1 }, { access })).toMatchObject({
      results: { things: [{ id: '3' }] },
      more: [],
    })
  })

  test('hybrid has both, and an exact name or id wins', async () => {
    const { results, best } = await api.find('couch', { match: 'hybrid', limit: 3 })
    expect(results.things.map(({ title, matchedBy }) => [title, matchedBy])).toEqual([
      ['Couch', 'literal'],
      ['Couch covers', 'literal'],
      ['Sofa', 'semantic'],
    ])
    expect(best.id).toBe('2')
    expect((await api.find('150', { match: 'hybrid' })).best.id).toBe('150')
    expect((await api.find('physician', { match: 'hybrid' })).best.id).toBe('4')
    expect(await api.near('settee -sofa', { match: 'hybrid', limit: 100 })).toEqual([
      'Green settee',
      'Couch covers',
      'Couch',
    ])
  })

  test.each(['semantic', 'hybrid'])('pages of %s neither repeat nor skip', async match => {
    const whole = await api.near('sofa', { match, limit: 100 })
    const pages = await Promise.all(
      Array.from({ length: 15 }, (_, n) => api.near('sofa', { match, limit: 7, offset: 7 * n })),
    )
    expect(whole.length).toBeGreaterThan(90)
    expect(pages.flat()).toEqual(whole)
  })

  test("the verb's score is the similarity, which its threshold cuts off", async () => {
    const ask = async more => (await api.verb({ query: 'couch', strategy: 'semantic', ...more })).body
    const { results, strategy } = (await ask({ threshold: 0.85 })).result
    expect([strategy, results.map(({ uuid }) => uuid)]).toEqual(['semantic', ['1', '5']])
    expect(results[0]).toMatchObject({ score: expect.closeTo(1, 3), data: { matchedBy: 'semantic' } })

    const paged = []
    for (let token; token !== null;) {
      const { result } = await ask({ limit: 40, continuation_token: token })
      paged.push(...result.results)
      token = result.continuation_token
    }
    expect(paged).toEqual((await ask()).result.results)
    expect((await ask({ coverage: 'names' })).error.message).toMatch(/coverage must be content or full/)
  })
})

test('hybrid answers a question by its rare words as well as by its meaning, below rows that have every word', async () => {
  const question = 'physician couch puppy automobile quinine'
  const rows = [
    { id: 1, title: 'Nearest', body: 'doctor sofa dog car' },
    { id: 2, title: 'Both', body: 'doctor sofa quinine tablets' },
    { id: 3, title: 'Far', body: `quinine ${FILLER.slice(0, 700)}` },
    { id: 4, title: 'Neither', body: 'tablets' },
  ]
  const { db, start } = await startThings('sqlite', rows, { embeddings: 'min_similarity = 0.3' })
  const api = start()
  await api.index()
  expect(await api.near(question)).toEqual(['Nearest', 'Both'])
  expect(await api.near(question, { match: 'smart' })).toEqual([])
  const { results, best } = await api.find(question, { match: 'hybrid' })
  expect(results.things.map(({ title, matchedBy }) => [title, matchedBy])).toEqual([
    ['Both', 'semantic'],
    ['Nearest', 'semantic'],
    ['Far', 'ranked'],
  ])
  expect(best.title).toBe('Both')

  await db.insert('things', { id: 5, title: 'Every word', body: `${FILLER.slice(0, 700)} ${question}` })
  expect((await api.near(question, { match: 'hybrid' }))[0]).toBe('Every word')
})

test.each(['green ettee', 'green setete', 'green set'])(
  'in hybrid, %j still opens the row that is called so',
  async q => {
    const { start } = await startThings('sqlite', [ROWS[2], { id: 9, title: 'Green', body: 'green green' }])
    const api = start()
    await api.index()
    expect((await api.near(q))[0]).toBe('Green')
    const { results, best } = await api.find(q, { match: 'hybrid' })
    expect([best, ...results.things].map(({ title }) => title)).toEqual(['Green settee', 'Green settee', 'Green'])
  },
)

describe('when the embeddings server is', () => {
  let api, server
  beforeAll(
    forGroup(async () => {
      const things = await startThings('sqlite', ROWS.slice(0, 5))
      const builder = things.start()
      await builder.index()
      ;[api, server] = [things.start({ top: 'timeout_ms = 1000' }), things.server]
      await api.search.openIndexes({ withVectors: true })
    }),
  )
  const entries = spoil => (_, body) => ({ body: { data: body.data.map(spoil) } })

  test.each([
    ['busy', () => ({ status: 429, body: { error: `slow down, ${KEY}` } }), /answered 429: slow down/],
    ['out of order', entries(entry => ({ ...entry, index: 1 })), /one entry for each text/],
    [
      'of another length',
      entries(entry => ({ ...entry, embedding: [1, 2] })),
      /length 2, and those in the index have 256/,
    ],
    ['slow', () => new Promise(() => {}), /no answer within \d+ ms/],
    ['down', () => server.close(), /could not be reached/],
  ])('%s, hybrid gives the text results and semantic says what failed', async (_, fault, message) => {
    server.fault = fault
    const hybrid = await api.find('couch', { match: 'hybrid' })
    expect(hybrid).toEqual({ ...(await api.find('couch', { match: 'smart' })), incomplete: true })
    const semantic = await api.get('/api/search?q=couch&match=semantic')
    expect(semantic).toEqual({
      status: 503,
      body: { error: { code: 'UNAVAILABLE', message: expect.stringMatching(message) } },
    })
    expect(JSON.stringify([semantic, api.logged])).not.toContain(KEY)
  })
})

test('a row that has changed since the last check is not shown for its old text', async () => {
  const { db, start } = await startThings('postgres', ROWS.slice(0, 3), {
    top: 'timeout_ms = 30000\nmax_lag_ms = 60000',
  })
  const api = start()
  await api.index()
  await db.sql(`UPDATE things SET title = 'Doctor', body = 'gone' WHERE id = 1; DELETE FROM things WHERE id = 3`)
  expect(await api.near('sofa', { fresh: false, limit: 1 })).toEqual(['Couch'])
})

test('it is refused where it is not set up, and a source that has not opted in is not sent', async () => {
  const db = createSqlite(`CREATE TABLE a (id, title); CREATE TABLE b (id, title);
    INSERT INTO a VALUES (1, 'sofa'); INSERT INTO b VALUES (1, 'couch potato')`)
  const server = await startStandIn()
  const sources = ['a', 'b'].map(
    name => `[[sources]]\ncategory = "${name}"\ntable = "${name}"\nid = "id"\ntitle = "title"\n`,
  )
  const settings = `timeout_ms = 30000\n${embeddingSettings(server)}${sources.join('')}`
  const off = startApi({ url: db.url, settings })
  await off.index()
  for (const path of ['?match=semantic', '?match=hybrid', '/messages?match=semantic'])
    expect((await off.get(`/api/search${path}&q=couch`)).body.error).toMatchObject({ code: 'VALIDATION_ERROR' })
  expect((await off.verb({ query: 'couch', strategy: 'semantic' })).status).toBe(400)
  expect(server.take()).toEqual([])

  const on = startApi({ url: db.url, settings: `${settings}[categories.a]\nsemantic = true`, indexDir: off.indexDir })
  expect((await on.find('couch', { match: 'hybrid' })).results).toMatchObject({ a: [{ id: '1' }], b: [{ id: '1' }] })
  expect((await on.find('couch', { match: 'semantic' })).results.b).toEqual([])
  expect(await on.titles('b', 'couch', { match: 'hybrid' })).toEqual(['couch potato'])
  expect((await on.get('/api/search?q=couch&match=semantic&categories=b')).status).toBe(422)
  expect(server.take().sort()).toEqual(['couch', 'sofa'])
})

test('conversations: messages by meaning, within a session, role or tool, and sessions by their best message', async () => {
  const db = createSqlite(SAIKI_FILE)
  const call = { type: 'function', function: { name: 'book', arguments: '{}' } }
  const messages = [
    ...Array.from({ length: 120 }, (_, n) => ['many', { role: 'user', content: `doctor ${n}` }]),
    ['best', { role: 'user', content: 'Hello there, old doctor of mine' }],
    ['best', { role: 'user', content: 'Doctor!' }],
    ['far', { role: 'assistant', content: 'I have booked the doctor for noon', toolCalls: [call] }],
    ['text', { role: 'user', content: 'My physician is away for all of next week' }],
  ]
  for (const [sequence, [session, value]] of messages.entries())
    db.insert('list_store', { key: `messages:${session}`, value, sequence })
  const server = await startStandIn()
  const source = `[[sources]]\npreset = "saiki"\nurl = "${db.url}"\nsemantic = true`
  const api = startApi({ settings: `timeout_ms = 30000\n${embeddingSettings(server)}${source}` })
  await api.index()
  const found = async more => (await api.search.searchMessages('physician', { match: 'semantic', ...more })).results

  expect((await found())[0]).toMatchObject({
    sessionId: 'best',
    context: 'Doctor!',
    messageIndex: 1,
    score: expect.closeTo(1),
  })
  for (const filter of [{ sessionId: 'far' }, { role: 'assistant' }, { tool: 'book' }])
    expect((await found(filter)).map(({ sessionId }) => sessionId)).toEqual(['far'])
  expect(await found({ match: 'hybrid', limit: 2 })).toMatchObject([
    { matchedText: 'physician' },
    { sessionId: 'best' },
  ])
  const ofQuestion = await api.search.searchMessages('physician at noon', { match: 'hybrid', limit: 3 })
  expect(ofQuestion.results).toContainEqual(expect.objectContaining({ sessionId: 'far', matchedText: 'noon' }))
  expect((await api.search.searchSessions('physician', { match: 'semantic' })).results).toMatchObject([
    { sessionId: 'best', firstMatch: { context: 'Doctor!' } },
    { sessionId: 'many' },
  ])
})

test("a butler's prompt and its reply are messages of their own, for agents too", async () => {
  const db = await createButlersDatabase()
  await db.sql(`INSERT INTO health.sessions (prompt, result) VALUES ('Walk the dog', 'See a doctor')`)
  const server = await startStandIn()
  const settings = `timeout_ms = 30000\n${embeddingSettings(server, 'sample', 'min_similarity = 0.3')}`
  const api = startButlers(db, { settings: `${settings}[categories.sessions]\nsemantic = true` })
  await api.index()
  const found = async (q, more) => (await api.search.searchMessages(q, { match: 'semantic', ...more })).results
  expect(await found('puppy')).toMatchObject([{ message: { role: 'user' }, messageIndex: 0 }])
  expect(await found('physician')).toMatchObject([{ message: { role: 'assistant' }, context: 'See a doctor' }])
  expect(await found('physician', { role: 'user' })).toEqual([])

  const { flags, env } = like(api)
  const client = new Client({ name: 'test', version: '1' })
  const args = [packagePath('dist/cli.mjs'), 'mcp', ...flags]
  await client.connect(new StdioClientTransport({ command: process.execPath, args, env, stderr: 'ignore' }))
  cleanUp(() => client.close())
  // From now on the client checks each answer against its tool's output schema.
  await client.listTools()
  const ask = (name, query, match) => client.callTool({ name, arguments: { query, match } })
  expect((await ask('search', 'puppy', 'hybrid')).structuredContent.best).toMatchObject({ matchedBy: 'semantic' })
  expect((await ask('search_history', 'puppy', 'semantic')).structuredContent.results[0].context).toBe('Walk the dog')
  server.fault = () => ({ status: 429 })
  expect(await ask('search', 'car', 'semantic')).toMatchObject({
    isError: true,
    content: [{ text: expect.stringContaining('429') }],
  })
})
