import { beforeAll, describe, expect, test } from 'vitest'
import { startApi } from '../testing/api.ts'
import { createDatabase, realServer } from '../testing/database.ts'
import { freePort } from '../bench/local-server.ts'
import { SHOP_ROWS, SHOP_SETTINGS, SHOP_TABLES } from '../testing/shop.ts'

const UUID = '3f2b8c1e-7a44-4d0b-9c55-0a1b2c3d4e5f'
/** A column, its type, its stored value, what equals that, and what does not. */
const TYPES = [
  ['small', 'smallint', '7', ['7', '007', '+7', ' 7'], ['7.5', '70000', '9'.repeat(25), 'seven', '']],
  ['big', 'bigint', '9007199254740993', ['9007199254740993'], ['9007199254740992']],
  ['price', 'numeric(8, 2)', '100.5', ['100.5', '100.500', '0100.50'], ['100', '1005', '.', 'NaN']],
  ['round', 'numeric', '100', ['100', '100.0'], ['1', '10']],
  ['share', 'real', '0.1', ['0.1', '.10'], ['1']],
  ['flag', 'boolean', 'true', ['true', 'T', 'yes', '1'], ['false', 'maybe']],
  ['key', 'uuid', UUID, [UUID, UUID.toUpperCase(), UUID.replaceAll('-', '')], [UUID.slice(1), 'x']],
  ['day', 'date', '2026-03-01', ['2026-03-01'], ['2026-02-30', '2026-03-01T10:00', 'today']],
  ['moment', 'timestamptz', '2026-03-01 09:30Z', ['2026-03-01T10:30+01:00'], ['2026-03-01']],
  ['code', 'char(4)', 'ab', ['ab', 'ab  ', 'AB'], ['a']],
  ['word', 'text', "it's: ü, 5%", ["it's: ü, 5%", "IT'S: Ü, 5%"], ['%', "' OR true --"]],
  ['state', 'order_status', 'paid', ['paid', 'Paid'], ['lost']],
  ['rating', 'positive', '3', ['3'], ['-3']],
]
const TYPED_SETTINGS = `
  [[sources]]
  category = "typed"
  table = "typed"
  id = "id"
  title = "title"
  filters = ${JSON.stringify(TYPES.map(([name]) => name))}`

const query = (q, filters, more) =>
  new URLSearchParams([['q', q], ...filters.map(filter => ['filter', filter]), ...Object.entries(more ?? {})])

describe.each(['scanned', 'indexed'])('%s', how => {
  let db, api
  const titles = async (...args) => {
    const { body } = await api.get(`/api/search?${query(...args)}`)
    expect(body.degraded).toEqual([])
    return Object.values(body.results).flatMap(results => results.map(({ title }) => title))
  }

  beforeAll(async () => {
    db = await createDatabase()
    await db.sql(`${SHOP_TABLES} ${SHOP_ROWS}; CREATE DOMAIN positive AS int CHECK (VALUE > 0);
      CREATE TABLE typed (id serial, title text, ${TYPES.map(([name, type]) => `${name} ${type}`)});
      INSERT INTO typed (title) VALUES ('sample with none')`)
    await db.insert('typed', { title: 'sample', ...Object.fromEntries(TYPES.map(([name, , value]) => [name, value])) })
    api = startApi({ url: db.url, settings: SHOP_SETTINGS + TYPED_SETTINGS })
    if (how === 'indexed') await api.index()
  })

  test.each(['literal', 'smart', 'ranked'])(
    'with %s, one name gives alternatives and several must all hold',
    async match => {
      expect(await titles('quill', ['status:paid'], { match })).toEqual(['10249'])
      expect((await titles('quill', ['status:paid', 'status:refunded'], { match })).sort()).toEqual(['10248', '10249'])
      expect(await titles('quill', ['status:paid', 'tenant_id:1'], { match })).toEqual([])
      expect(await titles('quill', ['tenant_id:1'], { match })).toEqual(['Tova Quill', '10248'])
      expect(await titles('quill', ['region_id.name:Southlands'], { match })).toEqual(['Tova Quill'])
    },
  )

  test.each([
    ['America/Los_Angeles', '2026-02-05T08:00Z', '2026-02-06T08:00Z'],
    ['Pacific/Kiritimati', '2026-02-04T10:00Z', '2026-02-05T10:00Z'],
    ['', '2026-02-05', '2026-02-06'],
  ])('a date is within its own day in the zone "%s"', async (timeZone, after, before) => {
    expect(await titles('1024', [], { timeZone, after, before })).toEqual(['10249'])
    expect(await titles('1024', [], { timeZone, before: after })).toEqual(['10248'])
    expect((await api.get('/api/search?q=a&timeZone=Mars')).status).toBe(422)
  })

  test('choices are offered by their labels, and stand for their values', async () => {
    const settings = `${SHOP_SETTINGS}\n[[sources]]\ncategory = "people"\ntable = "customers"\nid = "id"\ntitle = "city"
      filters = ["tenant_id"]\nchoices.tenant_id = { North = 1, "Far south" = 2 }`
    const own = startApi({ url: db.url, settings })
    if (how === 'indexed') await own.index()
    for (const value of ['Far south', 'far SOUTH', '2'])
      expect(await own.titles('people', 'o', { filter: `tenant_id:${value}` })).toEqual(['Porto'])

    const offered = async access => (await own.search.sources({ access })).categories.at(-1).filters[0].values
    const access = { filters: { tenant_id: 1 } }
    expect([await offered(), await offered(access)]).toEqual([['North', 'Far south'], ['North']])
    expect(await own.search.search({ q: 'porto', filter: 'tenant_id:far south' }, { access })).toMatchObject({
      total: 0,
    })
  })

  test('a correction keeps to them, and a source without them drops out even if it is unfiltered', async () => {
    expect(await titles('quilk', ['status:paid'], { match: 'smart' })).toEqual(['10249'])
    expect(await titles('walnut', ['tenant_id:1'])).toEqual([])
  })

  test("a caller's own filters hide the sources that lack them, but for an unfiltered one", async () => {
    const { results } = await api.search.search({ q: 'walnut' }, { access: { filters: { tenant_id: 1 } } })
    expect(results).toMatchObject({ customers: [], orders: [], articles: [{ title: 'Caring for walnut' }] })
    expect(Object.keys(results)).toHaveLength(3)
  })

  test.each(TYPES)('%s is compared as %s', async (name, _type, _stored, equal, other) => {
    for (const value of equal) expect(await titles('sample', [`${name}:${value}`]), value).toEqual(['sample'])
    for (const value of other) expect(await titles('sample', [`${name}:${value}`]), value).toEqual([])
  })

  test('the next search follows a change of nothing but a filter', async () => {
    await db.sql(
      'UPDATE orders SET is_gift = true WHERE number = 10250; UPDATE customers SET tenant_id = 9 WHERE id = 3',
    )
    expect(await titles('102', ['is_gift:true', 'tenant_id:9'])).toEqual(['10250'])
    expect(await titles('102', ['tenant_id:1'])).toEqual(['10248'])
  })

  test('they are offered, with the values that their types list', async () => {
    const { body } = await api.get('/api/search/sources')
    expect(body.hasButlers).toBe(false)
    expect(body.categories.slice(0, 3).map(({ label, filters }) => [label, filters])).toEqual([
      ['Customers', [{ name: 'tenant_id' }, { name: 'region_id.name' }]],
      [
        'Orders',
        [
          { name: 'status', values: ['open', 'paid', 'refunded'] },
          { name: 'is_gift', values: ['true', 'false'] },
          { name: 'tenant_id' },
        ],
      ],
      ['Order lines', undefined],
    ])
  })
})

const on = (db, filter) =>
  startApi({
    url: db.url,
    settings: `timeout_ms = 30000\n[[sources]]\ncategory = "rows"\ntable = "t"\nid = "id"\ntitle = "id"\nfilters = "${filter}"`,
  })

test('JSON is no filter, since a guess at a secret in it could be checked', async () => {
  const db = await createDatabase()
  await db.sql('CREATE TABLE t (id int, data jsonb)')
  const api = on(db, 'data')
  expect((await api.find('1')).degraded).toHaveLength(1)
  expect(api.logged.at(-1).cause).toContain('a filter needs a single value')
  expect((await api.get('/api/search/sources')).body.categories[0].filters).toEqual([{ name: 'data' }])
})

test.runIf(realServer)('citext ignores case, and a value beyond the encoding finds nothing', async () => {
  const db = await createDatabase(`ENCODING 'LATIN1' LOCALE 'C' TEMPLATE template0`)
  await db.sql(
    `CREATE EXTENSION citext; CREATE TABLE t (id int, name citext); INSERT INTO t VALUES (1, 'Zoë'), (11, 'Ann')`,
  )
  const api = on(db, 'name')
  for (const prepare of [() => {}, () => api.index()]) {
    await prepare()
    const found = []
    for (const name of ['ZOë', 'aNN', '東京']) found.push(await api.titles('rows', '1', { filter: `name:${name}` }))
    expect(found).toEqual([['1'], ['11'], []])
  }
})

test.each([
  [['colour:red'], /filter has no "colour"; it takes tenant_id, region_id.name, status/],
  [['paid'], /a name, a colon and a value/],
  [['status:\0'], /NUL/],
  [Array.from({ length: 51 }, () => 'status:paid'), /at most 50/],
])('%j is refused, with no database to ask', async (filters, message) => {
  const api = startApi({ url: `postgres://127.0.0.1:${await freePort()}/none`, settings: SHOP_SETTINGS })
  expect(await api.get(`/api/search?${query('a', filters)}`)).toMatchObject({
    status: 422,
    body: { error: { message: expect.stringMatching(message) } },
  })
})
