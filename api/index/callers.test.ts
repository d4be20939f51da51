// The index holds rows that a caller may not see.
import { describe, expect, test } from 'vitest'
import { createButlersDatabase, startButlers } from '../testing/api.ts'
import { moveClock } from '../testing/clock.ts'
import { createDatabase, realServer } from '../testing/database.ts'
import { indexedFiles, SCAN, startIndexed, startWatched, THINGS, thingsSettings } from '../testing/indexed.ts'

const MANY = `CREATE TABLE ${THINGS}; INSERT INTO things (title, body, at)
  SELECT 'row ' || n, CASE WHEN n % 1000 = 0 THEN 'tea walnut' ELSE 'tea zymurgy' END, to_timestamp(n) FROM generate_series(1, 3000) AS n`

async function restrict(db, table = 'things', policy = 'id % 1000 = 0') {
  const reader = await db.createRole()
  await db.sql(`GRANT SELECT ON ALL TABLES IN SCHEMA public TO ${reader.role};
    ALTER TABLE ${table} ENABLE ROW LEVEL SECURITY; CREATE POLICY few ON ${table} USING (${policy})`)
  return reader
}

describe.runIf(realServer)('under row-level security', () => {
  test('one row in a thousand: results, `more` and corrections count only those, and hide none from others', async () => {
    const { db, api } = await startIndexed(MANY)
    const { role } = await restrict(db)
    const ask = (q, more) => api.search.search({ q, ...more }, { access: { role } })
    api.relay.sent = ''
    for (const match of ['literal', 'smart', 'ranked']) {
      const { results, more } = await ask('tea', { match, limit: 3 })
      expect([results.things.map(({ title }) => title), more]).toEqual([['row 3000', 'row 2000', 'row 1000'], []])
    }
    expect((await ask('tea', { limit: 2 })).more).toEqual(['things'])
    expect(await ask('walnot', { match: 'smart' })).toMatchObject({ total: 3, corrected: 'walnut' })
    expect(await ask('zymurgi', { match: 'smart' })).toEqual(await ask('qqqqqqq', { match: 'smart' }))
    expect(api.relay.sent).not.toContain(SCAN)
    await api.shows('zymurgy', ['row 2999'], { limit: 1 })
  })

  test('a caller who sees few rows has the others skipped, and not asked for by key', async () => {
    const { db, api } = await startIndexed(MANY)
    const { role } = await restrict(db, 'things', 'id % 100 = 0')
    api.relay.sent = ''
    const ask = offset => api.search.search({ q: 'tea', match: 'smart', limit: 2, offset }, { access: { role } })
    expect((await ask(0)).results.things.map(({ title }) => title)).toEqual(['row 3000', 'row 2900'])
    expect(['"2900"', '"2999"'].map(key => api.relay.sent.includes(key))).toEqual([true, false])
    expect(await ask(28)).toMatchObject({ results: { things: [{ title: 'row 200' }, { title: 'row 100' }] }, more: [] })
  })

  test("which rows a caller sees is known anew after a commit, and is never another caller's", async () => {
    const { db, api } = await startIndexed(MANY)
    const { role } = await restrict(db, 'things', `id % 1000 = current_setting('app.rest')::int`)
    const first = async rest => {
      const access = { role, settings: { 'app.rest': rest } }
      return (await api.search.search({ q: 'tea', limit: 1 }, { access })).results.things[0].title
    }
    expect([await first('1'), await first('1'), await first('2')]).toEqual(['row 2001', 'row 2001', 'row 2002'])
    await db.sql(`INSERT INTO things (id, title, body) VALUES (9001, 'new', 'tea')`)
    expect([await first('1'), await first('2')]).toEqual(['new', 'row 2002'])
    await db.sql(`ALTER POLICY few ON things USING (id = 500)`)
    expect(await first('1')).toBe('row 500')
  })

  test('totals of conversations count only what the caller sees', async () => {
    const db = await createButlersDatabase()
    await db.sql(`INSERT INTO health.sessions (prompt) SELECT 'tea ' || n FROM generate_series(1, 50) AS n`)
    const api = startButlers(db)
    await api.index()
    const { role } = await restrict(db, 'health.sessions', `prompt LIKE '%7'`)
    await db.sql(`GRANT USAGE ON SCHEMA health TO ${role}; GRANT SELECT ON health.sessions TO ${role}`)
    const total = async access => (await api.search.searchMessages('tea', { butlers: ['health'] }, { access })).total
    expect([await total({ role }), await total({})]).toEqual([5, 50])
  })

  test('a role that is restricted has an index of its own in memory, and with index_url is served by files', async () => {
    const db = await createDatabase()
    await db.sql(MANY)
    const { url } = await restrict(db)
    const alone = await startWatched(url)
    expect(await alone.index()).toMatch(/skipped.*row-level security.*index_url/)
    expect([indexedFiles(alone), await alone.look('row 1')]).toEqual([[], { titles: ['row 1000'], by: 'index' }])
    await alone.shows('walnot', ['row 3000', 'row 2000', 'row 1000'], { match: 'smart' })

    const helped = await startWatched(url, { settings: thingsSettings('', `index_url = "${db.url}"`) })
    await helped.index()
    await db.sql(`INSERT INTO things (id, title) VALUES (10000, 'row 1 again'), (10001, 'row 1 hidden')`)
    await helped.shows('row 1', ['row 1 again', 'row 1000'])
  })

  test('an index_url that leads to other data is not used', async () => {
    const [db, other] = [await createDatabase(), await createDatabase()]
    for (const own of [db, other]) await own.sql(`CREATE TABLE ${THINGS}`)
    const api = await startWatched(db.url, { settings: thingsSettings('', `index_url = "${other.url}"`) })
    await expect(api.index()).rejects.toThrow('index_url leads to another database')
  })

  test('a policy that comes later does not thin the file out', async () => {
    const db = await createDatabase()
    await db.sql(MANY)
    const { role, url } = await db.createRole()
    await db.sql(`GRANT SELECT ON things TO ${role}`)
    const api = await startWatched(url)
    await api.index()
    await db.sql('ALTER TABLE things ENABLE ROW LEVEL SECURITY; CREATE POLICY few ON things USING (id = 29)')
    expect((await api.look('row 29')).titles).toEqual(['row 29'])
    await db.sql('ALTER TABLE things DISABLE ROW LEVEL SECURITY')
    moveClock(10_000)
    await api.shows('row 2999', ['row 2999'])
  })

  test('a child that the caller may not see neither finds its parent nor corrects a word', async () => {
    const { db, api } = await startIndexed(
      `CREATE TABLE ${THINGS}; CREATE TABLE notes (thing int, note text); INSERT INTO notes VALUES (1, 'walnut'), (1, 'zymurgy')`,
      { settings: thingsSettings('[[sources.children]]\ntable = "notes"\nparent = "thing"\nfields = ["note"]') },
    )
    const { role } = await restrict(db, 'notes', `note = 'walnut'`)
    const totals = []
    for (const q of ['walnut', 'zymurgy', 'zymurgi'])
      totals.push((await api.search.search({ q, match: 'smart' }, { access: { role } })).total)
    expect(totals).toEqual([1, 0, 0])
  })

  test('a caller who may not read the table is denied, whether or not it has a match', async () => {
    const { db, api } = await startIndexed()
    const { role } = await db.createRole()
    for (const q of ['needle', 'absent']) {
      expect(await api.search.search({ q }, { access: { role } })).toMatchObject({
        total: 0,
        degraded: [{ reason: 'denied' }],
      })
    }
  })
})

describe.runIf(realServer)('with SQL that reads a setting', () => {
  const totals = async (api, tenant, queries) => {
    const access = { settings: { 'app.tenant': tenant } }
    api.relay.sent = ''
    const answers = await Promise.all(queries.map(q => api.search.search({ q, match: 'smart' }, { access })))
    expect(api.relay.sent).not.toContain(SCAN)
    return answers.map(({ total }) => total)
  }
  const NOTES = `CREATE TABLE notes (id int PRIMARY KEY, thing int, tenant text, note text);
    INSERT INTO notes VALUES (1, 1, 'a', 'walnut'), (2, 1, 'b', 'zymurgy')`
  const IS_OWN = `tenant = current_setting('app.tenant', true)`

  test("a child's where leaves the source indexed, and each caller finds their own", async () => {
    const child = `[[sources.children]]\ntable = "notes"\nparent = "thing"\nfields = ["note"]\nwhere = "${IS_OWN}"`
    const { api } = await startIndexed(`CREATE TABLE ${THINGS}; ${NOTES}`, { settings: thingsSettings(child) })
    const queries = ['walnot', 'zymurgi', 'needle -zymurgy']
    expect([await totals(api, 'a', queries), await totals(api, 'b', queries)]).toEqual([
      [1, 0, 1],
      [0, 1, 0],
    ])
  })

  test('a view gives each caller an index of their own', async () => {
    const db = await createDatabase()
    await db.sql(
      `${NOTES}; CREATE VIEW things AS SELECT id, note AS title, '' AS body, NULL::date AS at FROM notes WHERE ${IS_OWN}`,
    )
    const api = await startWatched(db.url)
    const queries = ['walnot', 'zymurgi']
    expect([await totals(api, 'a', queries), await totals(api, 'b', queries)]).toEqual([
      [1, 0],
      [0, 1],
    ])
    await db.sql(`UPDATE notes SET tenant = 'a'`)
    expect([await totals(api, 'a', queries), await totals(api, 'b', queries)]).toEqual([
      [1, 1],
      [0, 0],
    ])
  })
})
