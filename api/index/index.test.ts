import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { serverPrograms } from '../bench/local-server.ts'
import { createButlersDatabase, startApi, startButlers } from '../testing/api.ts'
import { like, runCommand } from '../testing/command.ts'
import { connect, createDatabase, realServer } from '../testing/database.ts'

const settings = (table = 'things') => `timeout_ms = 30000
  [[sources]]\ncategory = "things"\ntable = "${table}"\nid = "id"\ntitle = "title"\nfields = ["body", "data"]\ntime = "at"`
const THINGS = 'things (id serial, title text, body text, data json, at timestamptz DEFAULT now())'
const ONLY_WORDS = /\[1\/1] public.things: words$/

async function startThings(sql = `CREATE TABLE ${THINGS}`, table = undefined) {
  const db = await createDatabase()
  await db.sql(`${sql}; INSERT INTO things (title, body) VALUES ('first', 'a needle')`)
  return { db, api: startApi({ url: db.url, settings: settings(table) }) }
}

function run(api, ...args) {
  const { flags, env } = like(api)
  return runCommand([...args, ...flags], { env })
}

const ours = db =>
  db.sql(`SELECT relname AS name, indisvalid AS valid FROM pg_index JOIN pg_class ON oid = indexrelid
  WHERE relname LIKE 'butler\\_search%' ORDER BY 1`)
const program = (name, args, input) => execFileSync(join(serverPrograms, name), args, { input, encoding: 'utf8' })
const dump = db => program('pg_dump', [db.url]).replace(/^\\(un)?restrict.*/gm, '')

test('it can be run again, and replaces the indexes of an earlier config', async () => {
  const { db, api } = await startThings()
  expect(await api.index()).toMatch(/\[\d\/5] public.things: text/)
  const built = await ours(db)
  expect(await api.index()).toMatch(ONLY_WORDS)
  expect(await ours(db)).toEqual(built)

  await startApi({ url: db.url, settings: settings().replace(', "data"', '') }).index()
  expect(await ours(db)).toHaveLength(built.length)
  expect(await ours(db)).not.toEqual(built)
})

test('a view is skipped with the reason, and is still searched', async () => {
  const { api } = await startThings(`CREATE TABLE ${THINGS}; CREATE VIEW seen AS SELECT * FROM things`, 'seen')
  expect(await api.index()).toContain('Skipped: public.seen is a view')
  expect(await api.titles('things', 'needle')).toEqual(['first'])
})

describe.runIf(realServer)('on a real server', () => {
  test('no text makes an INSERT fail, for a role with no rights of its own, and all of it is found', async () => {
    const { db, api } = await startThings()
    await db.sql('ALTER DEFAULT PRIVILEGES REVOKE EXECUTE ON FUNCTIONS FROM PUBLIC')
    await api.index()
    const { role, url } = await db.createRole()
    await db.sql(`GRANT INSERT ON things TO ${role}; GRANT USAGE ON things_id_seq TO ${role}`)
    await db.sql('REVOKE ALL ON SCHEMA butler_search FROM PUBLIC')
    const application = await connect(url)
    const varied = (count, first) =>
      `(SELECT string_agg(chr(${first} + (hashint4(n) & 16383)), '') FROM generate_series(1, ${count}) AS n)`
    const rows = {
      'nothing': ['NULL', 'NULL'],
      'ten megabytes': [`repeat('word ', 2000000) || 'marker'`, 'NULL'],
      'too many grams': [`${varied(200_000, 20_000)} || 'marker'`, 'NULL'],
      'nearly too many': [`${varied(32_000, 20_000)} || 'marker'`, 'NULL'],
      'growing when folded': [`repeat('ﷺ ', 100000) || 'marker'`, 'NULL'],
      'piled marks': [`'a' || repeat(chr(3954) || chr(3953), 100000) || ' marker'`, 'NULL'],
      'a secret': ['NULL', `'{"a": [{"token": 1}], "b": "marker"}'`],
      'escapes that jsonb refuses': ['NULL', String.raw`'["\u0000 \ud800 marker"]'`],
    }
    for (const [title, [body, data]] of Object.entries(rows)) {
      await application.query(`INSERT INTO things (title, body, data) VALUES ($1, ${body}, ${data})`, [title])
    }
    expect((await api.titles('things', 'marker', { limit: 20 })).sort()).toEqual(Object.keys(rows).slice(1).sort())
    await application.query(`INSERT INTO things (title, data, at) VALUES
      (NULL, '[1e999999]', 'infinity'), ('', NULL, '-infinity'), (repeat('x', 3000000), 'null', '294276-01-01')`)
  })

  test('writers are not blocked, and an interrupted build is repaired', async () => {
    const { db, api } = await startThings()
    const holder = await connect(db.url)
    await holder.query(`BEGIN; INSERT INTO things (title) VALUES ('open')`)
    const building = api.index().catch(error => error.message)
    const waiting = `SELECT pid FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'virtualxid'`
    await expect.poll(() => db.sql(waiting)).toHaveLength(1)
    await db.sql(`SET lock_timeout = 1000; INSERT INTO things (title) VALUES ('meanwhile')`)
    await db.sql(`SELECT pg_terminate_backend(pid) FROM (${waiting}) AS builder`)
    await holder.query('COMMIT')
    expect(await building).toContain('terminating connection')
    expect(await ours(db)).toMatchObject([{ valid: false }])
    expect(await api.titles('things', 'meanwhile')).toEqual(['meanwhile'])

    await api.index()
    expect(await ours(db)).toMatchObject([{ valid: true }, { valid: true }, { valid: true }])
  })

  test('a partitioned table is indexed partition by partition, later ones too', async () => {
    const { db, api } = await startThings(`CREATE TABLE ${THINGS} PARTITION BY RANGE (id);
      CREATE TABLE low PARTITION OF things FOR VALUES FROM (0) TO (10) PARTITION BY HASH (id);
      CREATE TABLE low_0 PARTITION OF low FOR VALUES WITH (MODULUS 1, REMAINDER 0)`)
    expect(await api.index()).toContain('public.low_0: text')
    await db.sql(`CREATE TABLE high PARTITION OF things DEFAULT; INSERT INTO things (id, title) VALUES (20, 'needle')`)
    expect(await api.index()).toMatch(ONLY_WORDS)
    expect(await api.titles('things', 'needle')).toEqual(['needle', 'first'])
    await api.index({ drop: true })
    expect(await db.sql(`SELECT FROM pg_indexes WHERE schemaname = 'public'`)).toEqual([])
  })

  test("another role's table is skipped; an owner who may not create a schema is told what to ask for", async () => {
    const { db } = await startThings()
    const { role, url } = await db.createRole()
    await db.sql(`GRANT SELECT ON things TO ${role}`)
    const api = startApi({ url, settings: settings() })
    expect(await api.index()).toContain(`Skipped: ${role} does not own public.things`)
    expect(await api.titles('things', 'needle')).toEqual(['first'])

    await db.sql(`ALTER TABLE things OWNER TO ${role}; GRANT CREATE ON SCHEMA public TO ${role}`)
    const { code, stderr } = await run(api, 'index')
    expect(code).toBe(1)
    await db.sql(/Ask an administrator for: (.*)/.exec(stderr)[1])
    expect((await run(api, 'index')).code).toBe(0)
  })

  test("under row-level security the results are the role's own", async () => {
    const { db, api } = await startThings()
    await api.index()
    const { role, url } = await db.createRole()
    await db.sql(`INSERT INTO things (title, body) VALUES ('hidden', 'a needle'); GRANT SELECT ON things TO ${role};
      ALTER TABLE things ENABLE ROW LEVEL SECURITY; CREATE POLICY own ON things USING (title <> 'hidden')`)
    const guarded = startApi({ url, settings: settings() })
    expect(await guarded.titles('things', 'needle')).toEqual(['first'])
    expect((await run(guarded, 'doctor')).stdout).toContain('row-level security')
  })

  test('two characters are found without reading every row', async () => {
    const { db, api } = await startThings(`CREATE TABLE ${THINGS}; INSERT INTO things (body, at)
      SELECT CASE n WHEN 7 THEN 'aqzb 한검색어' ELSE md5(n::text) END, now() - n * interval '1 hour' FROM generate_series(5000, 1, -1) AS n`)
    await api.index()
    await api.search.close()
    const rowsRead = async () => {
      await expect.poll(() => db.sql(`SELECT FROM pg_stat_activity WHERE datname = $1`, [db.name])).toHaveLength(1)
      return Number(
        (
          await db.sql(`SELECT seq_tup_read + idx_tup_fetch AS rows FROM pg_stat_user_tables WHERE relname = 'things'`)
        )[0].rows,
      )
    }
    await db.sql('VACUUM things')
    const before = await rowsRead()
    const searching = startApi({ url: db.url, settings: settings() })
    for (const q of ['qz', '검색']) expect(await searching.results('things', q)).toHaveLength(1)
    await searching.search.close()
    await expect.poll(rowsRead).toBeGreaterThan(before)
    expect((await rowsRead()) - before).toBeLessThan(1000)
  })

  test('a running server goes on through index and --drop, and doctor says which it is', async () => {
    const db = await createButlersDatabase()
    await db.insert('health.state', { key: 'needle', value: {} })
    const api = startButlers(db)
    expect(await run(api, 'doctor')).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/health.state \(not indexed\)[^]*Tip:/),
    })
    expect(await api.titles('state', 'needle')).toEqual(['needle'])
    await run(api, 'index')
    expect((await run(api, 'doctor')).stdout).not.toMatch(/not indexed|Tip:/)
    const usesIndexes = async () => {
      await api.find(String(Math.random()))
      return api.search.installation
        .inventory()
        .sources[0].describe()
        .then(({ catalog }) => JSON.stringify(catalog.tables))
    }
    await expect.poll(usesIndexes, { interval: 500 }).toContain('butler_search_state')
    await run(api, 'index', '--drop')
    expect(await api.titles('state', 'needl')).toEqual(['needle'])
  })

  test('among indexed tables too, a locked one costs the others nothing', async () => {
    const db = await createButlersDatabase()
    for (const butler of ['general', 'health', 'relationship', 'switchboard'])
      await db.insert(`${butler}.state`, { key: 'x', value: {} })
    const api = startButlers(db)
    await api.index()
    await api.find('warm')
    await (await connect(db.url)).query('BEGIN; LOCK general.sessions')
    expect(await api.find('x')).toMatchObject({
      total: 4,
      degraded: [{ butler: 'general', category: 'sessions', reason: 'timeout' }],
    })
  })
})

describe.runIf(realServer && serverPrograms)('with psql and pg_dump', () => {
  test('--dry-run changes nothing and prints SQL that does the work; --drop leaves the database as it was', async () => {
    const { db, api } = await startThings()
    const before = dump(db)
    const { stdout } = await run(api, 'index', '--dry-run')
    expect(dump(db)).toBe(before)
    program('psql', ['-v', 'ON_ERROR_STOP=1', db.url], stdout)
    expect(await api.index()).toMatch(ONLY_WORDS)
    expect((await run(api, 'index', '--drop')).code).toBe(0)
    expect(dump(db)).toBe(before)
  })

  test('an indexed database dumps and restores', async () => {
    const { db, api } = await startThings()
    await db.insert('things', { title: 'João', data: ['a "needle"'] })
    await api.index()
    const copy = await createDatabase()
    program('psql', ['-v', 'ON_ERROR_STOP=1', copy.url], dump(db))
    const restored = startApi({ url: copy.url, settings: settings() })
    expect(await restored.index()).toMatch(ONLY_WORDS)
    expect(await restored.titles('things', 'needle')).toEqual(['João', 'first'])
  })
})
