// The API inside a host's own server: settings as an object, and routes under a prefix.
import { pathToFileURL } from 'node:url'
import { beforeAll, expect, test } from 'vitest'
import { createApp, createSearch } from '../index.ts'
import { cleanUp } from '../testing/clean-up.ts'
import { createDatabase } from '../testing/database.ts'
import { createFolder } from '../testing/files.ts'

const PRODUCTS = { category: 'products', table: 'products', id: 'id', title: 'name' }
let env

beforeAll(async () => {
  const db = await createDatabase()
  await db.sql("CREATE TABLE products (id int PRIMARY KEY, name text); INSERT INTO products VALUES (1, 'Walnut sofa')")
  env = { DATABASE_URL: db.url, BUTLER_SEARCH_INDEX_DIR: createFolder(), SHOP: 'shop' }
})

function open(config) {
  const search = createSearch({ config, env })
  cleanUp(() => search.close())
  return search
}

test('settings as an object give what the same file gives', async () => {
  const folder = createFolder({
    'a.toml':
      'synonyms = [["sofa", "couch"]]\n[[sources]]\ncategory = "products"\ntable = "products"\nid = "id"\ntitle = "name"\nlink = "/${SHOP}/{id}"',
  })
  const object = { synonyms: [['sofa', 'couch']], sources: [{ ...PRODUCTS, link: '/${SHOP}/{id}', url: undefined }] }
  const find = config => open(config).search({ q: 'couch', match: 'smart' })
  const answer = await find(object)
  expect(answer.results.products).toMatchObject([{ title: 'Walnut sofa', url: '/shop/1' }])
  expect(await find(`${folder}/a.toml`)).toEqual(answer)
  expect(await find(pathToFileURL(`${folder}/a.toml`))).toEqual(answer)
})

test.each([
  [{ timeout: 5 }, /^config: timeout is not a known key; expected one of timeout_ms, /],
  [{ sources: [{ ...PRODUCTS, title: undefined }] }, /^config: sources\[0\]\.title /],
  [{ sources: PRODUCTS }, /^config: sources must be a list$/],
  [{ sources: [PRODUCTS], categories: { product: {} } }, /^config: categories.product is not known/],
  [{ sources: [PRODUCTS], index_dir: 'indexes' }, /^config: index_dir must be an absolute path$/],
  [{}, /^Nothing to search/],
  [[PRODUCTS], /^config must be the path of a butler-search.toml, or an object/],
  [null, /^config must be the path/],
])('%j is refused', (config, message) => {
  expect(() => open(config)).toThrow(message)
})

test.each([
  ['/admin/search', '/admin/search'],
  ['/admin/search/', '/admin/search'],
  ['search', '/search'],
  ['/bücher/@v1.0', '/b%C3%BCcher/@v1.0'],
  ['/', ''],
])('with the base %s, every route is under %j', async (base, prefix) => {
  const app = createApp(open({ sources: [PRODUCTS] }), { base, allowOrigins: ['https://shop.example'] })
  const request = (path, init) => app.fetch(new Request(`http://localhost${path}`, init))
  expect((await (await request(`${prefix}/api/search?q=sofa`)).json()).total).toBe(1)
  expect((await request(`${prefix}/butler-search.js`)).status).toBe(200)
  expect((await request(prefix ? '/api/search?q=sofa' : '/search/api/search?q=sofa')).status).toBe(404)

  const headers = { 'origin': 'https://shop.example', 'access-control-request-method': 'GET' }
  const preflight = await request(`${prefix}/api/search`, { method: 'OPTIONS', headers })
  expect(preflight.headers.get('access-control-allow-origin')).toBe(headers.origin)

  const { servers, paths } = await (await request(`${prefix}/openapi.json`)).json()
  expect(new URL(servers[0].url, `http://localhost${prefix}/openapi.json`).pathname).toBe(prefix || '/')
  expect(Object.keys(paths)).toContain('/api/search')
})

test.each(['https://shop.example/search', '/:tenant', '/search/*', '/search?x', '/a/../b'])(
  'the base %s is refused',
  base => {
    expect(() => createApp(open({ sources: [PRODUCTS] }), { base })).toThrow(/^base must be a path/)
  },
)
