import { describe, expect, test } from 'vitest'
import { createButlersDatabase, startApi, startButlers } from '../testing/api.ts'
import { createDatabase } from '../testing/database.ts'

const source = (rest = '') =>
  `[[sources]]\ncategory = "things"\ntable = "things"\nid = "id"\ntitle = "title"\n${rest}\n`

async function start(sql, settings) {
  const db = await createDatabase()
  await db.sql(sql)
  return startApi({ url: db.url, settings })
}

test('with no butlers there are only the configured categories, labelled and with a fitting icon', async () => {
  const settings =
    ['open_invoices', 'things'].map(name => source().replace('"things"', `"${name}"`)).join('') +
    source('label = "Folk"\nicon = "book"\nbutler = "crm"').replace('"things"', '"users"')
  const api = await start('CREATE TABLE things (id int, title text)', settings)
  expect(await api.search.sources()).toEqual({
    categories: [
      { name: 'open_invoices', label: 'Open invoices', icon: 'receipt' },
      { name: 'things', label: 'Things', icon: 'table' },
      { name: 'users', label: 'Folk', icon: 'book' },
    ],
    butlers: ['public', 'crm'],
  })
  expect((await api.find('x')).results).toEqual({ open_invoices: [], things: [], users: [] })
})

test('a source can have a server of its own, beside butlers', async () => {
  const [butlers, other] = [await createButlersDatabase(), await createDatabase()]
  await butlers.insert('general.sessions', { prompt: 'needle' })
  await other.sql(`CREATE TABLE things AS SELECT 1 AS id, 'needle' AS title`)
  const api = startButlers(butlers, { settings: source('url = "${OTHER}"'), env: { OTHER: other.url } })
  expect(await api.find('needle')).toMatchObject({
    total: 2,
    results: { things: [{ url: null, time: null }] },
    degraded: [],
  })
})

test.each([
  ['bigint', '9007199254740993'],
  ['numeric', '1.50'],
  ['text', 'a/b c'],
  ['date', '2026-01-02'],
  ['inet', '192.0.2.0/24'],
  ['bytea', '\\x00ff'],
])('a %s key comes out whole', async (type, id) => {
  const api = await start(
    `CREATE TABLE things AS SELECT '${id}'::${type} AS id, 'x' AS title`,
    source('link = "/t/{id}"'),
  )
  expect(await api.results('things', 'x')).toMatchObject([{ id, url: `/t/${encodeURIComponent(id)}` }])
})

test('with no time column, rows go by id and drop out of a period', async () => {
  const api = await start(
    `CREATE TABLE things AS SELECT id, 'x' AS title FROM unnest('{10,9,100}'::int[]) AS id`,
    source(),
  )
  expect((await api.results('things', 'x')).map(result => result.id)).toEqual(['9', '10', '100'])
  expect(await api.results('things', 'x', { after: '2000-01-01' })).toEqual([])
})

test('where filters, links take any column, and a title can be several', async () => {
  const api = await start(
    `CREATE TABLE things (id int, a text, b int, slug text, gone boolean);
     INSERT INTO things VALUES (1, 'No', 7, 'a&b', false), (2, 'No', 7, NULL, false), (3, 'No', 7, 'c', true)`,
    source('where = "NOT things.gone OR false -- live ones"\nlink = "/{butler}/{slug}"').replace(
      'title = "title"',
      'title = ["a", "b"]',
    ),
  )
  expect(await api.results('things', 'no 7')).toMatchObject([{ title: 'No 7', url: '/public/a%26b' }, { url: null }])
})

test("columns named as the statement's own are no trouble", async () => {
  const names = ['rank', 'value', 'key', 'content', 'at', 'parent', 'element', 'n']
  const api = await start(
    `CREATE TABLE things AS SELECT 1 AS id, 't' AS title, ${names.map(name => `'{"token": 1, "a": "in ${name}!"}'::jsonb AS ${name}`)}`,
    source(`fields = ${JSON.stringify(names)}`),
  )
  for (const name of names)
    expect(await api.results('things', `in ${name}!`)).toMatchObject([
      { excerpt: `{"a": "in ${name}!", "token": •••}` },
    ])
})

test('json that jsonb would refuse costs no row, and secrets hide in every kind of JSON', async () => {
  const api = await start(
    String.raw`CREATE DOMAIN inner_doc AS jsonb; CREATE DOMAIN doc AS inner_doc;
      CREATE TABLE things (id int, title text, a json, b doc, c jsonb[]);
      INSERT INTO things VALUES (1, 'x', '{"t": "nul\u0000 half\ud800 \ud83d\ude00 \\u0000 \u00e9", "token": "hunter2"}',
        '{"token": "hunter2"}', ARRAY['{"token": "hunter2"}'::jsonb])`,
    source('fields = ["a", "b", "c"]'),
  )
  expect(await api.titles('things', '😀 \\u0000 é')).toEqual(['x'])
  expect(await api.titles('things', 'hunter2')).toEqual([])
})

describe('mistakes', () => {
  test.each([
    [source('feilds = []'), /butler-search.toml: sources\[0].feilds is not a known key; expected one of .*fields/],
    [source().replace('id = "id"', ''), /sources\[0].id is required/],
    [source('fields = 3'), /sources\[0].fields must be a column's name or a list/],
    [source('kind = "thing"'), /sources\[0].kind must be "entity" or "fact"/],
    [source().replace('"things"', '"a,b"'), /sources\[0].category must start with a letter/],
    [source().replace('[[sources]]', '[sources]'), /sources must be written \[\[sources]]/],
    [source('[[sources.children]]\ntable = "c"\nfields = ["a"]'), /sources\[0].children\[0].parent is required/],
    ['', /Nothing to search: expected \[\[sources]] in /],
  ])('%#: a wrong key is refused at start', (settings, message) => {
    expect(() => startApi({ settings })).toThrow(message)
  })

  test.each([
    [source().replace('table = "things"', 'table = "Things"'), 'missing', 'there is no table or view public.Things'],
    [
      source().replace('id = "id"', 'id = "key"'),
      'missing',
      'public.things has no column "key"; expected one of id, title',
    ],
    [source('time = "title"'), 'error', '"title" is no time; expected a timestamp'],
    [source('where = "gone"'), 'missing', 'column "gone" does not exist'],
    [source('where = "id >"'), 'error', 'syntax error'],
  ])('%#: a wrong name costs that source alone, and the log says where it is', async (wrong, reason, cause) => {
    const api = await start(
      `CREATE TABLE things AS SELECT 1 AS id, 'x' AS title`,
      source().replace('"things"', '"good"') + wrong,
    )
    expect(await api.find('x')).toMatchObject({
      total: 1,
      degraded: [{ butler: 'public', category: 'things', reason }],
    })
    expect(api.logged[0].cause).toMatch(/butler-search.toml: sources\[1]: /)
    expect(api.logged[0].cause).toContain(cause)
  })
})

test('sources that share a category and an id keep their rows apart on every endpoint', async () => {
  const db = await createDatabase()
  await db.sql(`CREATE TABLE buyers (id int, name text, alias text); CREATE TABLE sellers (id int, name text);
    INSERT INTO buyers VALUES (1, 'Zoë Buyer', 'Zoë Alias'); INSERT INTO sellers VALUES (1, 'Zoë Seller')`)
  const entries = [
    ['buyers', 'name'],
    ['buyers', 'alias'],
    ['sellers', 'name'],
  ].map(([table, title]) => `[[sources]]\ncategory = "people"\ntable = "${table}"\nid = "id"\ntitle = "${title}"\n`)
  const api = startApi({ url: db.url, settings: entries.join('') })
  const found = await api.results('people', 'zoe', { match: 'smart' })
  expect(found.map(({ title }) => title).sort()).toEqual(['Zoë Alias', 'Zoë Buyer', 'Zoë Seller'])
  for (const { category, butler, source, id, title } of found) {
    expect(
      (await api.get(`/api/search/preview?${new URLSearchParams({ category, butler, source, id })}`)).body.title,
    ).toBe(title)
  }
  const reordered = startApi({ url: db.url, settings: entries.toReversed().join('') })
  expect(await reordered.results('people', 'zoe', { match: 'smart' })).toEqual(found)

  const paged = []
  for (let continuation_token; continuation_token !== null;) {
    const { result } = (await api.verb({ query: 'zoe', limit: 1, continuation_token })).body
    paged.push(...result.results.map(({ data }) => data.title))
    continuation_token = result.continuation_token
  }
  expect(paged).toEqual(found.map(({ title }) => title))
})
