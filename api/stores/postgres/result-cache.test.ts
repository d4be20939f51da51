import { describe, expect, test } from 'vitest'
import { serverPrograms } from '../../bench/local-server.ts'
import { createButlersDatabase, startApi, startButlers } from '../../testing/api.ts'
import { connect, createDatabase, realServer } from '../../testing/database.ts'
import { writeFiles } from '../../testing/files.ts'
import { startOwnServer } from '../../testing/own-server.ts'
import { startRelay } from '../../testing/relay.ts'

const timing = async (api, q) => (await api.request(`/api/search?q=${q}`)).headers.get('server-timing')

// On a server of its own, since a commit in any database of a server empties the cache.
test.runIf(serverPrograms)(
  'a repeat is served from the cache until the next commit, as Server-Timing says',
  async () => {
    const server = await startOwnServer(['autovacuum=off'])
    const relay = await startRelay(server.url)
    const api = startButlers(relay)
    expect(await timing(api, 'tea')).toMatch(/^search;dur=[\d.]+, cache;desc="0 of 11 tables"$/)
    expect(relay.sent).toContain('UNION ALL')
    relay.sent = ''
    expect(await timing(api, 'TEA')).toContain('"11 of 11 tables"')
    expect(relay.sent).not.toContain('UNION ALL')
    await server.sql(`INSERT INTO health.sessions (prompt) VALUES ('black tea')`)
    expect(await timing(api, 'tea')).toContain('"0 of 11 tables"')
  },
)

describe.each(['plain', 'indexed'])('%s', how => {
  async function start(options) {
    const db = await createButlersDatabase()
    const api = startButlers(db, options)
    if (how === 'indexed') await api.index()
    return { db, api }
  }

  test('it is never stale, for rows or skills', async () => {
    const { db, api } = await start({ files: { 'health/skills/a/SKILL.md': 'tea' } })
    const total = async () => (await api.find('tea')).total
    expect([await total(), await total()]).toEqual([1, 1])
    await db.insert('health.state', { key: 'tea', value: {} })
    expect(await total()).toBe(2)
    await db.sql(`UPDATE health.state SET key = 'coffee'`)
    expect(await total()).toBe(1)
    writeFiles(api.configDir, { 'health/skills/a/SKILL.md': 'pea' })
    expect(await total()).toBe(0)
  })

  test.runIf(realServer)('a row is found when a transaction that was open all along commits', async () => {
    const { db, api } = await start()
    const writer = await connect(db.url)
    await writer.query(`BEGIN; INSERT INTO health.sessions (prompt) VALUES ('tea')`)
    expect(await api.titles('sessions', 'tea')).toEqual([])
    await writer.query('COMMIT')
    expect(await api.titles('sessions', 'tea')).toEqual(['tea'])
  })

  test('a row of 10 MB costs a few kilobytes of transfer', async () => {
    const { db } = await start()
    const huge = `repeat('filler ', 750000) || 'needle' || repeat(' filler', 750000)`
    await db.sql(`INSERT INTO health.sessions (prompt, result) VALUES (${huge}, ${huge});
      INSERT INTO health.state (key, value) VALUES ('big', jsonb_build_object('a', ${huge}))`)
    const relay = await startRelay(db.url)
    expect(
      (await startButlers(relay, { settings: 'timeout_ms = 50000' }).find('needle', { butlers: 'health' })).total,
    ).toBe(2)
    expect(relay.received.length).toBeLessThan(50_000)
  })
})

test("a filter of the user's own is not cached, since it may depend on the time", async () => {
  const db = await createDatabase()
  await db.sql('CREATE TABLE offers (id text, ends timestamptz)')
  const settings = '[[sources]]\ncategory = "offers"\ntable = "offers"\nid = "id"\ntitle = "id"\nwhere = "ends > now()"'
  const api = startApi({ url: db.url, settings })
  const timings = []
  for (let n = 0; n < 20; n++) timings.push(await timing(api, 'tea'))
  expect(timings.filter(header => !header.includes('0 of 1'))).toEqual([])
})

test.runIf(realServer)(
  'a policy is cached only if it reads no more than its row, the role and the settings',
  async () => {
    const isVolatile = {
      "owner = current_setting('app.user', true)": false,
      "id = nullif(current_setting('app.id', true), '')::int OR owner IN ('a', 'b') OR owner = current_user": false,
      "(current_setting('claims', true)::jsonb ->> 'sub') = owner AND hashtext(id::text) % 2 = 0 AND ends IS NULL": false,
      'ends > now()': true,
      'ends > current_timestamp': true,
      "ends > 'now'::text::timestamptz": true,
      'random() < 0.5': true,
      "owner = (SELECT max(usename) FROM pg_stat_activity WHERE state = 'active')": true,
      'is_open(id)': true,
      'id ### 1': true,
    }
    const policies = Object.keys(isVolatile)
    const db = await createDatabase()
    await db.sql(`CREATE FUNCTION is_open(int, int = 0) RETURNS bool STABLE LANGUAGE sql AS $$ SELECT now() < '2030-01-01' $$;
    CREATE OPERATOR ### (LEFTARG = int, RIGHTARG = int, FUNCTION = is_open)`)
    for (const [place, policy] of policies.entries()) {
      await db.sql(`CREATE TABLE t${place} (id int, owner text, ends timestamptz); ALTER TABLE t${place} ENABLE ROW LEVEL SECURITY;
      CREATE POLICY fixed ON t${place} USING (id = 1); CREATE POLICY own ON t${place} USING (${policy});
      CREATE POLICY writing ON t${place} FOR UPDATE USING (ends > now())`)
    }
    const settings = '[[sources]]\ncategory = "things"\ntable = "t0"\nid = "id"\ntitle = "owner"'
    const [{ postgres }] = startApi({ url: db.url, settings }).search.installation.sources()
    const tables = policies.map((_, place) => ({ schema: 'public', name: `t${place}` }))
    const catalog = await postgres.server.catalogs.get(tables)
    expect(tables.map(table => catalog.table(table).hasVolatilePolicy)).toEqual(Object.values(isVolatile))
  },
)
