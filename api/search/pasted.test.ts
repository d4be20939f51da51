// What people paste, other notations, and queries that are nearly right.
import { beforeAll, describe, expect, test } from 'vitest'
import { startApi, startButlers, createButlersDatabase } from '../testing/api.ts'
import { forGroup } from '../testing/clean-up.ts'
import { createDatabase } from '../testing/database.ts'
import cases from '../testing/pasted-cases.json'
import { createSqlite } from '../testing/sqlite.ts'
import { createTracker, STORES } from '../testing/tracker.ts'

const marked = (text, highlights) => highlights.map(([start, end]) => text.slice(start, end))

test.each(cases)(
  'not so: $kind',
  async ({ sql, toml, q, match, expect: { first, includes = [first], excludes = [] } }) => {
    const db = await createDatabase()
    await db.sql(sql)
    const { best, results } = await startApi({ url: db.url, settings: toml }).find(q, { match })
    const titles = Object.values(results).flatMap(own => own.map(({ title }) => title))
    expect(titles).toEqual(expect.arrayContaining(includes))
    expect(titles.filter(title => excludes.includes(title))).toEqual([])
    if (first) expect(best.title).toBe(first)
  },
)

describe('among other rows', () => {
  const THINGS = [
    ['Roof repair', 'paid 1249.50 in cash'],
    ['Fence', 'cost $3,400.00'],
    ['Paint', 'paid 249.05 and 124950'],
    ['Hall hire', 'on 2026-04-03'],
    ['Boat hire', 'on 2026-03-04'],
    ['Van hire', 'on 24/12/2026'],
    ['Switch', 'at 02-5e-a1-7c-3b-9d'],
    ['INV-000482', ''],
    ['INV-004821', ''],
    ['PO-77', ''],
    ['OrderExportJob', ''],
    ['Send weekly digest', ''],
    ['J. T. Marlow', ''],
    ['Salt and Pepper', ''],
    ['R and D', ''],
    ['Παπαδόπουλος', ''],
    ['Moskva office', ''],
    ['Harbour Tools', 'https://www.htools.example/about/ or ht@example.org'],
    ['Bob Jones', ''],
    ['Paris in May', ''],
    ['Walnut sofa', ''],
    ['Blue lamp', ''],
    ['Vitamin D', ''],
  ]
  let api
  beforeAll(
    forGroup(async () => {
      const db = createSqlite('CREATE TABLE things (id integer PRIMARY KEY, title text, body text)')
      for (const [at, [title, body]] of THINGS.entries()) db.insert('things', { id: 9001 + at, title, body })
      const settings = `timeout_ms = 30000\n[[sources]]\ncategory = "things"\ntable = "things"\nid = "id"\ntitle = "title"\nfields = ["body"]`
      api = startApi({ url: db.url, settings })
    }),
  )

  test.each([
    ['$1,249.50', ['Roof repair'], '1249.50'],
    ['cash 1.249,5 €', ['Roof repair'], '1249.50'],
    ['1 249,50', ['Roof repair'], '1249.50'],
    ['3400.00', ['Fence'], '3,400.00'],
    ['03/04/2026', ['Hall hire', 'Boat hire'], '2026-04-03'],
    ['2026-12-24', ['Van hire'], '24/12/2026'],
    ['025e.a17c.3b9d', ['Switch'], '02-5e-a1-7c-3b-9d'],
    ['inv-482', ['INV-000482'], 'INV-000482'],
    ['PO-00077', ['PO-77'], 'PO-77'],
    ['order export job', ['OrderExportJob'], 'OrderExportJob'],
    ['exprot job', ['OrderExportJob'], 'ExportJob'],
    ['sendWeeklyDigest', ['Send weekly digest'], 'Send weekly digest'],
    ['JT Marlow', ['J. T. Marlow'], 'J. T'],
    ['salt & pepper', ['Salt and Pepper'], 'Salt'],
    ['R&D', ['R and D'], 'R and D'],
    ['papadopoulos', ['Παπαδόπουλος'], 'Παπαδόπουλος'],
    ['Москва', ['Moskva office'], 'Moskva'],
    ['http://htools.example/about', ['Harbour Tools'], 'htools.example/about'],
    ['mailto:ht@example.org?subject=Hello', ['Harbour Tools'], 'ht@example.org'],
    ['PO-77; INV-000482', ['INV-000482', 'PO-77'], 'INV-000482'],
    ['9001 9002', ['Roof repair', 'Fence'], '9001'],
    ['nob jones', ['Bob Jones'], 'Bob'],
    ['bobj ones', ['Bob Jones'], 'Bob'],
    ['paris im may', ['Paris in May'], 'in'],
  ])('%s', async (q, titles, highlight) => {
    const results = await api.results('things', q, { match: 'smart' })
    expect(results.map(({ title }) => title)).toEqual(titles)
    const [{ title, excerpt, highlights }] = results
    expect([...marked(title, highlights.title), ...marked(excerpt, highlights.excerpt)]).toContain(highlight)
    expect((await api.find(q)).total, 'literal').toBe(0)
    const { body } = await api.verb({ query: q })
    if (q !== '9001 9002') expect(body.result.results.map(({ data }) => data.title).sort()).toEqual(titles.toSorted())
  })

  test.each(['exporting jobs', 'SendWeeklyDigest', 'papadopoulos'])('`ranked` finds %s', async q => {
    expect(await api.titles('things', q, { match: 'ranked' })).toHaveLength(1)
  })

  test('with one word too many, the rows that have the other are shown as a guess', async () => {
    expect(await api.results('things', 'sofa blue', { match: 'smart' })).toMatchObject([
      { title: 'Walnut sofa', matchedBy: 'ranked' },
      { title: 'Blue lamp', matchedBy: 'ranked' },
    ])
    expect(await api.find('vitamin k', { match: 'smart' })).not.toHaveProperty('corrected')
  })

  test.each(['qzxv wkjh', 'nut qzxv', '1249.05', '12.495', '05/04/2026', 'INV-483', '025ea17c3b9e'])(
    '%s finds nothing',
    async q => {
      expect(await api.titles('things', q, { match: 'smart' })).toEqual([])
    },
  )
})

test('a title or a number comes before a key, in any category', async () => {
  const db =
    createSqlite(`CREATE TABLE orders (id int, title text); INSERT INTO orders VALUES (200, 'Order 1200'), (1200, 'Order 2200');
    CREATE TABLE people (id int, title text); INSERT INTO people VALUES (1200, 'Sample person')`)
  const settings = ['people', 'orders'].map(
    name => `[[sources]]\ncategory = "${name}"\ntable = "${name}"\nid = "id"\ntitle = "title"\n`,
  )
  const api = startApi({ url: db.url, settings: settings.join('') })
  for (const q of ['1200', '#1200', 'order 1200', 'orders 1200'])
    expect((await api.find(q, { match: 'smart' })).best.title, q).toBe('Order 1200')
  expect((await api.find('people 1200', { match: 'smart' })).best.title).toBe('Sample person')
})

test.each(STORES)('in %s, a link with no id finds its row, and so does a code before a number', async store => {
  const db = await createTracker(
    store,
    `INSERT INTO issues (id, seq, project_id, subject) VALUES
    (1, 12, 1, 'Leaking pump'), (2, 12, 2, 'Stuck pump'), (3, 13, 1, 'Same as Orchard-12')`,
  )
  const api = db.start()
  for (const q of [
    'https://tracker.example/projects/Orchard/issues/12/?tab=notes#end',
    '/projects/Orchard/issues/12',
    'Orchard-12',
    'orchard#12',
  ])
    expect((await api.find(q, { match: 'smart' })).best.title, q).toBe('Stuck pump')
  expect((await api.verb({ query: '/projects/Orchard/issues/12' })).body.result.count).toBe(1)
  const access = { user: { id: 7, teams: [] } }
  expect((await api.search.search({ q: '/projects/Orchard/issues/12', match: 'smart' }, { access })).total).toBe(0)
})

test("a butler's own link finds its session, and pasted things find messages", async () => {
  const db = await createButlersDatabase()
  await db.insert('health.sessions', { prompt: 'Write to ht@example.org about the 1249.50' })
  const api = startButlers(db)
  const [{ id, url }] = await api.results('sessions', 'write')
  expect((await api.find(`http://localhost:8000${url}`, { match: 'smart' })).best.id).toBe(id)
  for (const [q, matchedText] of [
    ['"Tools, Harbour" <ht@example.org>', 'ht@example.org'],
    ['€1.249,50', '1249.50'],
  ])
    expect((await api.search.searchMessages(q, { match: 'smart' })).results).toMatchObject([{ matchedText }])
})
