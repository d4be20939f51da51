import { once } from 'node:events'
import { createServer } from 'node:http'
import { exportJWK, generateKeyPair, SignJWT, UnsecuredJWT } from 'jose'
import { beforeAll, describe, expect, test } from 'vitest'
import { startApi } from '../testing/api.ts'
import { cleanUp } from '../testing/clean-up.ts'
import { createDatabase, realServer } from '../testing/database.ts'
import { SHOP_ROWS, SHOP_SETTINGS, SHOP_TABLES } from '../testing/shop.ts'

const SECRET = 'a sample secret of thirty-two bytes'
const env = { BUTLER_SEARCH_TOKEN_SECRET: SECRET }
const exp = Math.floor(Date.now() / 1000) + 3600

const sign = (claims, key = Buffer.from(SECRET), alg = 'HS256') =>
  new SignJWT({ exp, ...claims }).setProtectedHeader({ alg }).sign(key)

/** The ids of the customers called Quill, or else the status. */
async function quills(api, token, headers) {
  const { status, body } = await api.get('/api/search?q=quill', {
    headers: { ...(token && { authorization: `Bearer ${await token}` }), ...headers },
  })
  return status === 200 ? body.results.customers?.map(({ id }) => id) : status
}

let db
const start = (options = {}, tokens = '') => startApi({ url: db.url, settings: SHOP_SETTINGS + tokens, ...options })
beforeAll(async () => {
  db = await createDatabase()
  await db.sql(SHOP_TABLES + SHOP_ROWS)
})

describe('with the secret', () => {
  let api
  beforeAll(() => void (api = start({ env })))

  test.each([
    [true, ['1', '2']],
    [{ filters: { tenant_id: 2 } }, ['2']],
    [{ filters: { tenant_id: ['01', 3] } }, ['1']],
    [{ filters: { tenant_id: [] } }, []],
    [{ filters: { tenant_id: 'none' } }, []],
    [{ filters: { misspelt: 1 } }, undefined],
    [{ categories: ['orders'] }, undefined],
  ])('the claim %j finds %j', async (search, ids) => {
    expect(await quills(api, sign({ search }))).toEqual(ids)
  })

  test.each([
    ['no token', () => undefined],
    ['the secret itself', () => SECRET],
    ['another secret', () => sign({ search: true }, Buffer.from(`${SECRET}!`))],
    ['another algorithm', () => sign({ search: true }, undefined, 'HS512')],
    ['no signature', () => new UnsecuredJWT({ exp, search: true }).encode()],
    ['no exp', () => sign({ search: true, exp: undefined })],
    ['an exp that has passed', () => sign({ search: true, exp: exp - 3601 })],
    ...[undefined, false, 'true', [], { filter: {} }, { filters: [] }, { filters: { tenant_id: null } }]
      .concat({ filters: { tenant_id: 2 ** 53 } }, { filters: { constructor: 1 } })
      .map(search => [`the claim ${JSON.stringify(search)}`, () => sign({ search })]),
  ])('%s is a 401', async (_, token) => {
    expect(await quills(api, token())).toBe(401)
  })

  test('only the open routes answer without one, and the metrics only to one for everything', async () => {
    const statusOf = async (path, search) =>
      (await api.request(path, { headers: search ? { authorization: `Bearer ${await sign({ search })}` } : {} })).status
    const closed = ['/api/search/sources', '/api/search/preview', '/api/search/messages', '/metrics', '/openapi.json']
    for (const path of closed) expect(await statusOf(path), path).toBe(401)
    expect([(await api.verb({ query: 'a' })).status, await statusOf('/health')]).toEqual([401, 200])
    expect([await statusOf('/metrics', { filters: { tenant_id: 1 } }), await statusOf('/metrics', true)]).toEqual([
      403, 200,
    ])
  })

  test('the API key opens everything, but widens no token', async () => {
    const keyed = start({ env: { ...env, BUTLER_SEARCH_API_KEY: 'key' } })
    const token = sign({ search: { filters: { tenant_id: 2 } } })
    expect(await quills(keyed, 'key')).toEqual(['1', '2'])
    expect(await quills(keyed, undefined, { 'x-api-key': 'key' })).toEqual(['1', '2'])
    expect(await quills(keyed, token, { 'x-api-key': 'key' })).toEqual(['2'])
  })

  test('a token and authorize both hold', async () => {
    const guarded = start({ env, app: { authorize: request => JSON.parse(request.headers.get('x-access')) } })
    const ask = (search, access) => quills(guarded, sign({ search }), { 'x-access': JSON.stringify(access) })
    const tenants = (...ids) => ({ filters: { tenant_id: ids } })
    expect(await ask(tenants(1), true)).toEqual(['1'])
    expect(await ask(true, tenants(2))).toEqual(['2'])
    expect(await ask(tenants(1, 3), tenants(1, 2))).toEqual(['1'])
    expect(await ask(tenants(1), { filters: { 'region_id.name': 'Southlands' } })).toEqual([])
    expect(await ask({ categories: ['orders'] }, { categories: ['customers'] })).toBeUndefined()
    expect([await ask(true, false), await ask({ role: 'a' }, { role: 'b' })]).toEqual([403, 403])
  })

  test('a short one is refused at the start', () => {
    expect(() => start({ env: { BUTLER_SEARCH_TOKEN_SECRET: 'x'.repeat(31) } })).toThrow(/32 bytes or more/)
  })
})

describe("another issuer's", () => {
  const issued = { iss: 'https://issuer.example', aud: 'staff' }
  let keys, url
  const settings = (more, key = `jwks_url = "${url}/keys"`) =>
    `\n[tokens]\nissuer = "${issued.iss}"\naudience = "${issued.aud}"\n${key}\n${more}`
  const issue = claims => sign({ ...issued, ...claims }, keys.privateKey, 'ES256')

  beforeAll(async () => {
    keys = await generateKeyPair('ES256')
    const set = JSON.stringify({ keys: [await exportJWK(keys.publicKey)] })
    const server = createServer((request, response) => response.writeHead(request.url === '/keys' ? 200 : 500).end(set))
    await once(server.listen(0, '127.0.0.1'), 'listening')
    cleanUp(() => server.close().closeAllConnections())
    url = `http://127.0.0.1:${server.address().port}`
  })

  test('a claim becomes a filter, for its issuer, audience and keys alone', async () => {
    const api = start({ env }, settings('filters = { tenant_id = "app.tenant" }'))
    const app = { tenant: 2 }
    expect(await quills(api, issue({ app }))).toEqual(['2'])
    expect(await quills(api, issue({ app, search: { filters: { tenant_id: 1 } } }))).toEqual(['2'])
    expect(await quills(api, sign({ search: true }))).toEqual(['1', '2'])
    const refused = [
      issue({}),
      issue({ app, aud: 'other' }),
      issue({ app, iss: 'https://other.example' }),
      issue({ app, exp: undefined }),
      sign({ ...issued, app }),
      sign({ ...issued, app }, (await generateKeyPair('ES256')).privateKey, 'ES256'),
      'not.a.token',
    ]
    for (const token of refused) expect(await quills(api, token)).toBe(401)
  })

  test('with nothing to hold its users to, it has to say what they may find', async () => {
    const api = start({}, settings('', `secret = "${SECRET}"`))
    expect(await quills(api, sign(issued))).toBe(401)
    expect(await quills(api, sign({ ...issued, search: true }))).toEqual(['1', '2'])
  })

  test.runIf(realServer)('its role and claims reach row-level security', async () => {
    const { role } = await db.createRole()
    await db.sql(`GRANT SELECT ON ALL TABLES IN SCHEMA public TO ${role}; ALTER TABLE customers ENABLE ROW LEVEL SECURITY;
      CREATE POLICY own ON customers USING (id::text = current_setting('request.jwt.claims', true)::jsonb ->> 'sub')`)
    const api = start({}, settings(`roles = ["${role}"]\nclaims_setting = "request.jwt.claims"`))
    for (const sub of ['1', '2']) expect(await quills(api, issue({ role, sub }))).toEqual([sub])
    for (const other of ['postgres', undefined]) expect(await quills(api, issue({ role: other }))).toBe(401)
  })

  test('keys that cannot be read are a 503, and are logged', async () => {
    const api = start({}, settings('', `jwks_url = "${url}/broken"`))
    expect(await quills(api, issue({ search: true }))).toBe(503)
    expect(api.logged).toMatchObject([{ message: expect.stringContaining('tokens.jwks_url') }])
  })

  test.each([
    ['', 'tokens must have either jwks_url or secret'],
    ['jwks_url = "http://issuer.example/keys"', 'tokens.jwks_url must be an https URL'],
    ['secret = "short"', 'tokens.secret must have 32 bytes'],
  ])('%j in the settings is refused', (key, message) => {
    expect(() => start({}, settings('', key))).toThrow(message)
  })
})
