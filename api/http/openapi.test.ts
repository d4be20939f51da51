import { Ajv2020 } from 'ajv/dist/2020.js'
import { beforeAll, expect, test } from 'vitest'
import { createButlersDatabase, startButlers } from '../testing/api.ts'
import { GARDEN, preset } from '../testing/layouts.ts'

const headers = { 'x-api-key': 'sample' }
let api, document
beforeAll(async () => {
  const db = await createButlersDatabase()
  await db.sql(`${GARDEN} DROP TABLE switchboard.state`)
  await db.insert('health.sessions', { prompt: 'hello', result: 'hello again' })
  await db.insert('health.state', { key: 'hello', value: { a: 1 } })
  await db.insert('garden.item', { _type: 'Note', data: { text: 'hello' } })
  api = startButlers(db, { settings: preset('memogarden', 'garden'), app: { apiKey: 'sample' } })
  document = (await api.get('/openapi.json', { headers })).body
})

/** The document lets an answer gain members; here one that it does not list is a fault. */
function closed(schema) {
  return JSON.parse(JSON.stringify(schema), (_, value) =>
    value?.properties && value.type ? { additionalProperties: false, ...value } : value,
  )
}

test('it lists every route of the app', () => {
  const served = api.app['~routes']
    .filter(({ method }) => method !== 'OPTIONS')
    .map(({ method, route }) => `${method} ${route}`)
  expect(
    Object.entries(document.paths).map(([path, methods]) => `${Object.keys(methods)[0].toUpperCase()} ${path}`),
  ).toEqual(served)
})

test('parameters have the limits that are enforced', () => {
  expect(document.paths['/api/search'].get.parameters.slice(0, 2)).toMatchObject([
    { name: 'q', required: true, schema: { type: 'string' } },
    { name: 'limit', required: false, schema: { type: 'integer', minimum: 1, maximum: 100, default: 5 } },
  ])
})

const post = body => ({ method: 'POST', body: JSON.stringify(body) })

test.each([
  ['/api/search?q=hello', 200],
  ['/api/search?q=helo&match=smart&categories=sessions', 200],
  ['/api/search?q=', 422],
  ['/api/search?q=a', 401, { headers: {} }],
  ['/api/search/sources', 200],
  ['/api/search/preview?category=state&butler=health&id=hello&q=a', 200],
  ['/api/search/preview?category=state&butler=health&id=none', 404],
  ['/api/search/preview?category=state&butler=switchboard&id=none', 503],
  ['/api/search/messages?q=helo&match=smart&role=user&butlers=health&after=2020-01-01', 200],
  ['/api/search/messages', 400],
  ['/api/search/sessions?q=hello', 200],
  ['/api/search/sessions?q=a&limit=0', 422],
  ['/api/search/session?sessionId=none', 404],
  ['/api/search/messages?has=tool_call&tool=ls', 200],
  ['/mg', 200, post({ op: 'search', query: 'hello', limit: 2 })],
  ['/mg', 400, post({})],
  ['/mg', 401, { ...post({}), headers: {} }],
  ['/mg', 413, post({ query: 'x'.repeat(70_000) })],
  ['/health', 200],
  ['/ready', 200],
  ['/metrics', 200],
  ['/butler-search.js', 200],
])('the answer of %s, a %i, is as it says', async (path, status, init) => {
  const response = await api.request(path, { headers, ...init })
  const [type] = response.headers.get('content-type').split(';')
  const { schema } = Object.values(document.paths[path.split('?')[0]])[0].responses[status].content[type]
  const ajv = new Ajv2020()
  ajv.validate(closed(schema), await (type === 'application/json' ? response.json() : response.text()))
  expect([response.status, ajv.errors]).toEqual([status, null])
})
