import { once } from 'node:events'
import express from 'express'
import { H3 } from 'h3'
import { toNodeHandler } from 'h3/node'
import { beforeAll, describe, expect, test } from 'vitest'
import { createButlersDatabase, startButlers } from '../testing/api.ts'
import { cleanUp } from '../testing/clean-up.ts'
import { freePort } from '../bench/local-server.ts'

let db, api
beforeAll(async () => {
  db = await createButlersDatabase()
  await db.insert('general.sessions', { prompt: 'hello' })
  api = startButlers(db)
})

describe('bad parameters', () => {
  test.each([
    ['', /^q, .*required/],
    ['q=+%09', /^q, .*required/],
    ['q=%00', /^q .*NUL/],
    ['q=a&q=b', /^q .*once/],
    [`q=${'a'.repeat(513)}`, /^q .*512/],
    ...['0', '101', '-1', '1.5', '1e1', 'five', '', '1&limit=2'].map(n => [`q=a&limit=${n}`, /^limit .*1 to 100$/]),
    ...['-1', '1001', 'x'].map(n => [`q=a&offset=${n}`, /^offset .*0 to 1000$/]),
    ['q=a&categories=contacts,nope', /^categories .*"nope".*sessions, contacts/],
    ['q=a&categories=constructor', /^categories .*"constructor"/],
    ['q=a&butlers=nope', /^butlers .*"nope".*general, health/],
    ...['yesterday', '2026-02-30', '2026-01-01T25:00', '01/02/2026', '0000-01-01', '2026-01-01T00:00%2B99:00'].map(
      time => [`q=a&after=${time}`, /^after .*ISO/],
    ),
    ['q=a&before=1', /^before .*ISO/],
    ['q=a&match=fuzzy', /^match .*literal/],
  ])('%.40s is a 422 that names the cause, before any database is asked', async (query, message) => {
    const down = startButlers({ url: `postgres://127.0.0.1:${await freePort()}/none` })
    expect(await down.get(`/api/search?${query}`)).toEqual({
      status: 422,
      body: { error: { code: 'VALIDATION_ERROR', message: expect.stringMatching(message) } },
    })
    expect(down.logged).toEqual([])
  })

  test.each([
    `q=${'😀'.repeat(512)}`,
    'q=%FF%',
    'q=a&limit=100&offset=1000',
    'q=a&after=2026-01-01T10:00+02:00&before=&_=1',
  ])('%.40s is taken', async query => {
    expect(await api.get(`/api/search?${query}`)).toMatchObject({ status: 200, body: { degraded: [] } })
  })

  test('the library rejects with the same code', async () => {
    await expect(api.search.search({ q: 'a', limit: 0 })).rejects.toMatchObject({ code: 'VALIDATION_ERROR' })
  })
})

describe('routes', () => {
  test('/api/search/sources lists categories and butlers in display order', async () => {
    expect((await api.get('/api/search/sources')).body).toEqual({
      categories: [
        { name: 'sessions', label: 'Sessions', icon: 'clock' },
        { name: 'contacts', label: 'Contacts', icon: 'user' },
        { name: 'entities', label: 'Entities', icon: 'box' },
        { name: 'state', label: 'State', icon: 'database' },
        { name: 'skills', label: 'Skills', icon: 'code' },
        { name: 'research', label: 'Research', icon: 'book' },
      ],
      butlers: ['general', 'health', 'relationship', 'switchboard'],
    })
  })

  test('an unknown route is a 404 in the same shape', async () => {
    expect(await api.get('/api/nope')).toMatchObject({ status: 404, body: { error: { code: 'NOT_FOUND' } } })
  })

  test('a failure is a 500 whose cause is logged and not sent', async () => {
    const closed = startButlers(db)
    await closed.search.close()
    const { status, body } = await closed.get('/api/search?q=a')
    expect([status, body.error.code]).toEqual([500, 'INTERNAL_ERROR'])
    expect(body.error.message).not.toContain(closed.logged[0].err.message)
  })

  test('the script is served, and not sent again while it is unchanged', async () => {
    const response = await api.request('/butler-search.js')
    expect(response.headers.get('content-type')).toBe('text/javascript; charset=utf-8')
    expect(await response.text()).toContain('butler-search')
    const again = await api.request('/butler-search.js', { headers: { 'if-none-match': response.headers.get('etag') } })
    expect(again.status).toBe(304)
  })

  test('answers are not stored by caches', async () => {
    expect((await api.request('/api/search?q=hello')).headers.get('cache-control')).toBe('no-store')
  })
})

describe('mounting', () => {
  test('in Express', async () => {
    const server = express().use('/search', toNodeHandler(api.app)).listen(0, '127.0.0.1')
    cleanUp(() => server.close())
    await once(server, 'listening')
    const response = await fetch(`http://127.0.0.1:${server.address().port}/search/api/search?q=hello`)
    expect((await response.json()).total).toBe(1)
  })

  test("in h3, where the key guards our routes and not the host's", async () => {
    const host = new H3().mount('/', startButlers(db, { app: { apiKey: 'key' } }).app).get('/own', () => 'own')
    expect((await host.request('/own')).status).toBe(200)
    expect((await host.request('/api/search?q=hello')).status).toBe(401)
    expect((await host.request('/api/search?q=', { headers: { 'x-api-key': 'key' } })).status).toBe(422)
  })
})

describe('origins', () => {
  const corsHeaders = async (allowed, origin, path = '/api/search?q=a', init = {}) => {
    const cors = startButlers(db, { settings: `allow_origins = ${JSON.stringify(allowed)}` })
    const { headers } = await cors.request(path, { ...init, headers: { origin, ...init.headers } })
    return Object.fromEntries([...headers].filter(([name]) => name.startsWith('access-control-')))
  }

  test.each(['/api/search?q=a', '/api/search?q=', '/api/search/sources'])('a listed one may read %s', async path => {
    expect(await corsHeaders(['https://Dash.example/'], 'https://dash.example', path)).toMatchObject({
      'access-control-allow-origin': 'https://dash.example',
      'access-control-allow-credentials': 'true',
    })
  })

  test.each(['https://other.example', 'https://dash.example.other.example', 'null'])(
    '%s gets nothing',
    async origin => {
      const preflight = { method: 'OPTIONS', headers: { 'access-control-request-method': 'GET' } }
      expect(await corsHeaders(['https://dash.example'], origin)).toEqual({})
      expect(await corsHeaders(['https://dash.example'], origin, '/api/search', preflight)).toEqual({})
      expect(await corsHeaders([], origin)).toEqual({})
    },
  )

  test('* allows all, without credentials', async () => {
    const headers = await corsHeaders(['*'], 'https://any.example')
    expect([headers['access-control-allow-origin'], headers['access-control-allow-credentials']]).toEqual([
      '*',
      undefined,
    ])
  })
})

describe('the API key', () => {
  test.each(['BUTLER_SEARCH_API_KEY', 'DASHBOARD_API_KEY'])('%s guards all but /health and the script', async name => {
    const keyed = startButlers(db, { env: { [name]: 'sample-key' } })
    const status = async (path, headers) => (await keyed.request(path, { headers })).status
    expect(await keyed.get('/api/search?q=a')).toMatchObject({ status: 401, body: { error: { code: 'UNAUTHORIZED' } } })
    expect(await status('/api/search/sources', { 'x-api-key': 'sample-ke' })).toBe(401)
    expect(await status('/api/search?q=a', { 'x-api-key': 'sample-key' })).toBe(200)
    expect(await status('/api/search?q=a', { authorization: 'Bearer sample-key' })).toBe(200)
    expect([await status('/health'), await status('/butler-search.js')]).toEqual([200, 200])
  })

  test('a preflight needs none', async () => {
    const keyed = startButlers(db, { app: { apiKey: 'key', allowOrigins: ['https://dash.example'] } })
    const response = await keyed.request('/api/search', {
      method: 'OPTIONS',
      headers: {
        'origin': 'https://dash.example',
        'access-control-request-method': 'GET',
        'access-control-request-headers': 'x-api-key',
      },
    })
    expect([response.status, response.headers.get('access-control-allow-headers')]).toEqual([204, 'x-api-key'])
  })
})
