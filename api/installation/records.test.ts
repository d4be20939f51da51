// Sources that describe records: subtitles, paths through foreign keys, and keys of several columns.
import { beforeAll, describe, expect, test } from 'vitest'
import { startApi } from '../testing/api.ts'
import { createDatabase } from '../testing/database.ts'
import { SCAN } from '../testing/indexed.ts'
import { startRelay } from '../testing/relay.ts'
import { SHOP_ROWS, SHOP_SETTINGS, SHOP_TABLES } from '../testing/shop.ts'
import { createSqlite } from '../testing/sqlite.ts'

const smart = { match: 'smart' }

describe.each(['scanned', 'indexed'])('%s', how => {
  let db, api, relay
  const previewOf = ({ category, butler, id }) =>
    api.get(`/api/search/preview?${new URLSearchParams({ category, butler, id })}`)

  beforeAll(async () => {
    db = await createDatabase()
    await db.sql(SHOP_TABLES + SHOP_ROWS)
    relay = await startRelay(db.url)
    api = startApi({ url: relay.url, settings: SHOP_SETTINGS })
    if (how === 'indexed') await api.index()
  })

  test('a subtitle tells namesakes apart, and is searched only if it is in fields too', async () => {
    expect((await api.results('customers', 'quill')).map(({ subtitle }) => subtitle)).toEqual([
      'Leeds',
      'Porto · Leeds',
    ])
    expect(await api.results('customers', 'leeds')).toMatchObject([{ id: '1' }])
    expect(await api.results('customers', 'marsh')).toMatchObject([{ subtitle: '' }])
    expect(await api.results('articles', 'walnut')).toMatchObject([{ subtitle: 'public / articles' }])
  })

  test("a row is found by its parent's words beside its own, and linked by them", async () => {
    expect((await api.find('quill refunded', smart)).best).toMatchObject({
      title: '10248',
      subtitle: 'Tova Quill · refunded',
      url: '/1/orders/1',
    })
    expect(await api.titles('orders', 'northlands')).toEqual(['10250', '10248'])
    expect(await api.results('orders', 'walk-in')).toMatchObject([{ subtitle: 'open', url: null }])
  })

  test("a secret in a parent's JSON stays hidden", async () => {
    expect(await api.titles('customers', 'frosty')).toHaveLength(2)
    expect(await api.titles('customers', 'hush')).toEqual([])
    expect(JSON.stringify(await previewOf({ category: 'customers', butler: 'public', id: '1' }))).not.toContain('hush')
  })

  test("the preview has the subtitle's columns, once", async () => {
    expect((await previewOf({ category: 'orders', butler: 'public', id: '2' })).body).toMatchObject({
      text: 'replaces order 10248',
      fields: [
        { name: 'customer_id.name', value: 'Tova Quill' },
        { name: 'status', value: 'paid' },
        { name: 'customer_id.region_id.name', value: 'Southlands' },
      ],
    })
  })

  test.each(['10248', 'order 10248', 'Order #10248', 'orders no. 10248', 'order: 10248'])(
    '%s opens that order',
    async q => {
      expect((await api.find(q, smart)).best).toMatchObject({ category: 'orders', title: '10248' })
    },
  )

  test('the name of a category narrows what follows it, and hides no row that has every word', async () => {
    expect(await api.titles('orders', 'order 10248', smart)).toEqual(['10248', '10249'])
    expect((await api.find('order line walnut stool', smart)).best.title).toBe('Walnut stool')
    expect((await api.find('customer marsh', smart)).best).toMatchObject({ title: 'Ivo Marsh', matchedBy: 'words' })
    expect(await api.titles('orders', 'order 10248')).toEqual(['10249'])
  })

  test('a key of several columns names its row, for children, links and previews', async () => {
    const found = await api.results('order_lines', 'walnut')
    expect(found.map(({ id, url }) => [JSON.parse(id), url])).toEqual([
      [['1', 'A,"1"'], '/orders/1/lines/A_2C_221_22'],
      [['1', 'SALE_25'], '/orders/1/lines/SALE_5F25'],
      [['2', 'SALE_25'], '/orders/2/lines/SALE_5F25'],
    ])
    for (const result of found) expect((await previewOf(result)).body.title).toBe(result.title)
    expect(await api.titles('order_lines', 'wobbly')).toEqual(['Walnut stool'])
    for (const id of ['1', 'x', '["x","y"]', '{}', '["1"]', '["99999999999","y"]'])
      expect((await previewOf({ ...found[0], id })).status).toBe(404)
  })

  test('the next search follows a change at any step of the way', async () => {
    const steps = [
      [`UPDATE customers SET name = 'Tova Reed' WHERE id = 1`, 'orders', 'reed', ['10248']],
      ['SELECT 1', 'orders', 'quill', ['10249']],
      [`UPDATE regions SET name = 'Uplands' WHERE id = 2`, 'orders', 'uplands', ['10249']],
      ['UPDATE customers SET region_id = 2 WHERE id = 3', 'orders', 'uplands', ['10250', '10249']],
      ['UPDATE orders SET customer_id = 1 WHERE id = 2', 'orders', 'reed', ['10249', '10248']],
      ['DELETE FROM customers WHERE id = 3', 'orders', 'uplands', []],
      [
        `UPDATE order_lines SET code = 'B', item = 'Oak shelf' WHERE order_id = 2`,
        'order_lines',
        'shelf',
        ['Oak shelf'],
      ],
      [`INSERT INTO line_notes VALUES (2, 'B', 'wobbly')`, 'order_lines', 'wobbly', ['Walnut stool', 'Oak shelf']],
      ['DELETE FROM line_notes WHERE order_id = 1', 'order_lines', 'wobbly', ['Oak shelf']],
    ]
    relay.sent = ''
    for (const [change, category, q, titles] of steps) {
      await db.sql(change)
      expect(await api.titles(category, q), change).toEqual(titles)
    }
    expect(relay.sent).not.toContain(SCAN)
  })
})

describe('paths', () => {
  let db
  const on = (table, more) =>
    startApi({
      url: db.url,
      settings: `timeout_ms = 30000\n[[sources]]\ncategory = "rows"\ntable = "${table}"\n${more}`,
    })

  beforeAll(async () => {
    db = await createDatabase()
    await db.sql(`
      CREATE TABLE teams (org int, id int, name text, PRIMARY KEY (org, id));
      CREATE TABLE tasks (org int, id int, team int, "team.name" text, loose int, PRIMARY KEY (org, id), FOREIGN KEY (org, team) REFERENCES teams);
      CREATE TABLE chores (id int, org int, team int, FOREIGN KEY (org, team) REFERENCES teams);
      INSERT INTO teams VALUES (1, 1, 'Alpha'), (2, 1, 'Beta');
      INSERT INTO tasks VALUES (2, 77, 1, 'Own column', 1); INSERT INTO chores VALUES (5, 2, 1)`)
  })

  test('a column with a dot in its name wins, and the column id of a longer key finds and links its row', async () => {
    const api = on('tasks', 'id = ["org", "id"]\ntitle = "team.name"\nlink = "/{id}"')
    expect(await api.results('rows', '77', smart)).toMatchObject([{ title: 'Own column', url: '/77' }])
  })

  test('a foreign key of several columns is followed by all of them, in the index too', async () => {
    const api = on('chores', 'id = "id"\ntitle = "team.name"')
    await api.index()
    expect(await api.titles('rows', 'a')).toEqual(['Beta'])
    await db.sql(`UPDATE teams SET name = 'Gamma' WHERE org = 2`)
    expect(await api.titles('rows', 'gamma')).toEqual(['Gamma'])
  })

  test.each([
    ['loose.name', 'no foreign key of its own on "loose"'],
    ['team.nome', 'public.teams has no column "nome"'],
    ['teem.name', 'public.tasks has no column "teem.name"'],
  ])('%s leaves the answer incomplete, and the log says why', async (path, cause) => {
    const api = on('tasks', `id = "id"\ntitle = "${path}"`)
    expect(await api.find('a')).toMatchObject({ incomplete: true, degraded: [] })
    expect(api.logged.at(-1).cause).toContain(cause)
  })
})

describe.each([
  ['PostgreSQL', 'scanned'],
  ['PostgreSQL', 'indexed'],
  ['SQLite', 'scanned'],
  ['SQLite', 'indexed'],
])("a child's path on %s, %s", (store, how) => {
  test('finds the parent, and follows every change on the way', async () => {
    const db = store === 'SQLite' ? createSqlite('') : await createDatabase()
    await db.sql(`
      CREATE TABLE makers (id int PRIMARY KEY, name text);
      CREATE TABLE goods (id int PRIMARY KEY, name text, maker_id int REFERENCES makers);
      CREATE TABLE sales (id int PRIMARY KEY, number text);
      CREATE TABLE lines (sale_id int, good_id int REFERENCES goods);
      INSERT INTO makers VALUES (1, 'Acme'), (2, 'Bolt'); INSERT INTO goods VALUES (1, 'Tofu', 1), (2, 'Rice', 2);
      INSERT INTO sales VALUES (1, 'A'), (2, 'B'); INSERT INTO lines VALUES (1, 1), (1, 2), (2, 2), (NULL, 1), (2, NULL)`)
    const api = startApi({
      settings: `[[sources]]\ncategory = "sales"\nurl = "${db.url}"\ntable = "sales"\nid = "id"\ntitle = "number"
        [[sources.children]]\ntable = "lines"\nparent = "sale_id"\nfields = ["good_id.name", "good_id.maker_id.name"]`,
    })
    if (how === 'indexed') await api.index()
    for (const [change, q, titles] of [
      ['SELECT 1', 'tofu', ['A']],
      [`UPDATE goods SET name = 'Miso' WHERE id = 1`, 'miso', ['A']],
      [`UPDATE makers SET name = 'Crane' WHERE id = 2`, 'crane', ['A', 'B']],
      ['UPDATE goods SET maker_id = 1', 'acme', ['A', 'B']],
      ['UPDATE lines SET good_id = 1 WHERE sale_id = 2', 'miso', ['A', 'B']],
      ['DELETE FROM lines WHERE sale_id = 1', 'miso', ['B']],
    ]) {
      await db.sql(change)
      expect((await api.titles('sales', q)).sort(), change).toEqual(titles)
    }
  })
})
