// What is sent to the embeddings server, and when.
import { readdirSync } from 'node:fs'
import { setTimeout } from 'node:timers/promises'
import { describe, expect, test } from 'vitest'
import { startApi } from '../../testing/api.ts'
import { realServer } from '../../testing/database.ts'
import { vectorOf } from '../../testing/embeddings-server.ts'
import { butlerFiles } from '../../testing/files.ts'
import { indexBytes, indexedFiles, runOn } from '../../testing/indexed.ts'
import { embeddingSettings, KEY, startThings } from '../../testing/meaning.ts'
import { startRelay } from '../../testing/relay.ts'
import { quantized } from './quantizing.ts'

const ROWS = [
  { id: 1, title: 'Sofa', body: 'Seats three' },
  { id: 2, title: 'Car', data: { colour: 'Red', password: 'hunter2' } },
  { id: 3, title: 'Dog', body: 'Private' },
]

describe.each(['postgres', 'sqlite'])('in %s', store => {
  test('no secret or hidden row is sent, and no text twice: not after a change, a rebuild or a restart', async () => {
    // In PostgreSQL the file holds the rows that such a `where` hides.
    const source =
      store === 'postgres' ? 'where = "id NOT IN (SELECT id FROM banned)"' : 'where = "id <> 3 OR tenant = 9"'
    const { db, server, start } = await startThings(store, ROWS, { source })
    await db.sql('INSERT INTO banned VALUES (3)')
    const api = start()
    expect(await api.index()).toContain('2 passages embedded')
    expect(server.take().sort()).toEqual(['Car\n{"colour": "Red", "password": •••}', 'Sofa\nSeats three'])
    expect(indexBytes(api)).not.toContain('hunter2')

    await db.sql(`UPDATE things SET at = '2026-01-01', tenant = 5; INSERT INTO things (id, title) VALUES (4, 'Doctor')`)
    expect(await api.near('physician', { limit: 1 })).toEqual(['Doctor'])
    expect(await api.near('couch', { limit: 1, filter: 'tenant:5' })).toEqual(['Sofa'])
    expect(server.take().sort()).toEqual(['Doctor', 'couch', 'physician'])
    await api.search.close()

    const before = indexedFiles(api)
    const rebuilt = start({ source: `${source}\nlanguage = "german"` })
    await rebuilt.index()
    expect(indexedFiles(rebuilt)).not.toEqual(before)
    expect(readdirSync(rebuilt.indexDir).join()).not.toContain('unfinished')
    expect(await rebuilt.near('couch', { limit: 1 })).toEqual(['Sofa'])
    expect(server.take()).toEqual(['couch'])

    await db.sql(store === 'postgres' ? 'DELETE FROM banned' : 'UPDATE things SET tenant = 9')
    await expect.poll(() => rebuilt.near('puppy', { limit: 1 })).toEqual(['Dog'])
    await db.sql(store === 'postgres' ? 'INSERT INTO banned VALUES (3)' : 'UPDATE things SET tenant = 5')
    expect(await rebuilt.near('puppy')).not.toContain('Dog')
  })
})

test('a passage that is too long counts by its start, and index tries a refused one again', async () => {
  const { server, start } = await startThings('sqlite', [...ROWS, { id: 4, title: 'Doctor', body: '- '.repeat(400) }])
  const isRefused = text => text.length > 300 || text.startsWith('Dog')
  server.fault = texts => (texts.some(isRefused) ? { status: 400, body: { error: 'too large' } } : {})
  const api = start()
  expect(await api.index()).toMatch(
    /400: too large; leaving that passage out[^]*3 passages embedded, 1 passages refused/,
  )
  expect([await api.near('physician', { limit: 1 }), await api.near('puppy')]).toEqual([
    ['Doctor'],
    expect.not.arrayContaining(['Dog']),
  ])

  server.fault = undefined
  server.take()
  await api.index()
  expect(server.take()).toEqual(['Dog\nPrivate'])
  expect(await api.near('puppy', { limit: 1 })).toEqual(['Dog'])
  expect((await api.get('/api/search?q=-&match=semantic')).body.error.message).toContain('vector of zeros')
})

test("another model starts afresh, and a deleted row's vector leaves the file", async () => {
  const { db, server, start } = await startThings('sqlite', ROWS)
  const first = start()
  await first.index()
  await first.search.close()
  server.take()
  server.dimensions = 64
  const api = start({ model: 'another' })
  expect(await api.near('puppy', { limit: 1 })).toEqual(['Dog'])
  expect(server.requests.map(({ model }) => model)).toEqual(['another', 'another'])
  expect(server.take()).toHaveLength(4)

  const vector = Buffer.from(quantized(vectorOf('Dog Private', 64)).buffer).toString('latin1')
  expect(indexBytes(api)).toContain(vector)
  await db.sql('DELETE FROM things WHERE id = 3')
  expect(await api.near('puppy')).not.toContain('Dog')
  expect(indexBytes(api)).not.toContain(vector)
})

test('a server embeds in the background, in batches and through a 429, and then sends nobody anything', async () => {
  const { db, server, start } = await startThings('postgres', ROWS)
  await db.sql(`INSERT INTO things (id, title) SELECT n, 'row ' || n FROM generate_series(4, 250) AS n`)
  const relay = await startRelay(db.url)
  server.fault = () => (server.requests.length === 2 ? { status: 429 } : {})
  const api = start({ url: relay.url })
  await expect.poll(() => new Set(server.requests.flatMap(({ texts }) => texts)).size).toBe(250)
  expect(Math.max(...server.requests.map(({ texts }) => texts.length))).toBe(32)
  expect(server.take()).toHaveLength(250 + 32)
  await expect.poll(async () => (await api.find('couch', { match: 'semantic' })).incomplete).toBeUndefined()

  await db.sql(`INSERT INTO things (id, title) VALUES (251, 'Doctor')`)
  relay.sent = ''
  server.take()
  await setTimeout(200)
  expect([relay.sent, server.take()]).toEqual(['', []])
  // Any search finds the change.
  await api.find('sofa')
  await expect.poll(() => server.take()).toEqual(['Doctor'])
})

test('a row that is deleted while others are being embedded is not sent', async () => {
  const { db, server, start } = await startThings('postgres', [])
  await db.sql(`INSERT INTO things (id, title) SELECT n, 'row ' || n FROM generate_series(1, 250) AS n`)
  server.fault = async () => void (await db.sql('DELETE FROM things'))
  await start().index()
  expect(server.take()).toHaveLength(100)
})

test.runIf(realServer)(
  "under row-level security, index_url's role embeds, and a caller finds its own rows",
  async () => {
    const { db, start } = await startThings('postgres', [...ROWS, { id: 4, title: 'Old green sofa bed', tenant: 7 }])
    const reader = await db.createRole()
    await db.sql(`GRANT SELECT ON things TO ${reader.role}; ALTER TABLE things ENABLE ROW LEVEL SECURITY;
    CREATE POLICY own ON things USING (tenant::text = current_setting('app.tenant', true))`)
    const api = start({ url: reader.url, top: `timeout_ms = 30000\nindex_url = "${db.url}"` })
    expect(await api.index()).toContain('4 passages embedded')
    const access = { settings: { 'app.tenant': '7' } }
    const { results, more } = await api.search.search({ q: 'couch', match: 'semantic', limit: 1 }, { access })
    expect([results.things.map(({ id }) => id), more]).toEqual([['4'], []])
    expect(await api.near('couch')).toEqual([])
  },
)

test('doctor, index and query show the state, and never the key', async () => {
  const { server, start } = await startThings('sqlite', ROWS)
  const api = start()
  await api.search.close()
  const outputs = []
  const run = async (...args) => outputs[outputs.push(await runOn(api, ...args)) - 1]

  server.fault = () => ({ status: 404, body: { error: `no such model for ${KEY}` } })
  expect(await run('index')).toMatchObject({ code: 1, stderr: expect.stringContaining('answered 404: no such model') })
  expect(await run('doctor')).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/404[^]*not embedded by this model yet/),
  })
  server.fault = texts => (texts.some(text => text.startsWith('Dog')) ? { status: 400 } : {})
  expect((await run('index')).stdout).toContain('2 passages embedded, 1 passages refused by the server')
  expect(await run('doctor')).toMatchObject({ code: 0, stdout: expect.stringMatching(/256 numbers[^]*2 passages/) })
  expect((await run('query', 'couch', '--match', 'semantic', '--limit', '1')).stdout).toContain('Seats three')
  expect(JSON.stringify(outputs)).not.toContain(KEY)
})

test.each([
  ['', 'semantic = true', /sources\[0\] has semantic = true, which needs an \[embeddings\] table/],
  [undefined, `semantic = true\nwhere = "owner = current_setting('app.user')"`, /where depends on the caller/],
  [undefined, '[categories.skills]\nsemantic = true', /categories.skills .* only tables/],
  ['[embeddings]\nurl = "http://me:pw@127.0.0.1:1"\nmodel = "m"', '', /embeddings.url must be a URL with no password/],
])(
  'settings that cannot work are refused: %#',
  (top = embeddingSettings({ url: 'http://127.0.0.1:1' }), more, message) => {
    const settings = `${top}\n[[sources]]\ncategory = "things"\ntable = "things"\nid = "id"\ntitle = "title"\n${more}`
    expect(() => startApi({ settings, files: butlerFiles(['health']) })).toThrow(message)
  },
)

test('prefixes go before queries and passages, and only a new prefix for passages has them embedded again', async () => {
  const { server, start } = await startThings('sqlite', [{ id: 1, title: 'Sofa' }])
  const sentWith = async embeddings => {
    const api = start({ embeddings })
    await api.index()
    expect(await api.near('couch')).toEqual(['Sofa'])
    await api.search.close()
    return server.take()
  }
  expect(await sentWith('')).toEqual(['Sofa', 'couch'])
  expect(await sentWith('query_prefix = "query: "\npassage_prefix = ""')).toEqual(['query: couch'])
  expect(await sentWith('passage_prefix = "passage: "')).toEqual(['passage: Sofa', 'couch'])
  expect(await sentWith('passage_prefix = "passage: "')).toEqual(['couch'])
  expect(await sentWith('')).toEqual(['Sofa', 'couch'])
})

// Prefixes that share words make every text near every other, as some models do.
test.each([
  ['', 0.05, 0.2],
  ['query_prefix = "a b c d e f "\npassage_prefix = "a b c d e f "', 0.6, 0.9],
])('doctor suggests a min_similarity that keeps nonsense out and meaning in: %j', async (prefixes, least, most) => {
  const { server, start } = await startThings('sqlite', [
    { id: 1, title: 'Sofa' },
    { id: 2, title: 'Car' },
  ])
  const api = start({ embeddings: prefixes })
  await api.index()
  expect(await api.near('gnorp twizzle')).not.toEqual([])
  server.take()
  const suggested = Number(/min_similarity = ([\d.]+),/.exec((await runOn(api, 'doctor')).stdout)[1])
  expect(server.take().join()).not.toMatch(/Sofa|Car/)
  expect(suggested).toBeGreaterThan(least)
  expect(suggested).toBeLessThan(most)

  const strict = start({ embeddings: `${prefixes}\nmin_similarity = ${suggested}` })
  expect([await strict.near('gnorp twizzle'), await strict.near('couch')]).toEqual([[], ['Sofa']])
})
