// Every way in which a table can change under its index.
import { describe, expect, test, vi } from 'vitest'
import { serverPrograms, startLocalServer } from '../bench/local-server.ts'
import { createButlersDatabase, startButlers } from '../testing/api.ts'
import { cleanUp } from '../testing/clean-up.ts'
import { connect, realServer } from '../testing/database.ts'
import {
  FIRST_THING,
  indexBytes,
  indexedFiles,
  runProgram,
  startIndexed,
  startWatched,
  THINGS,
  thingsSettings,
} from '../testing/indexed.ts'

const add = title => `INSERT INTO things (title, body) VALUES ('${title}', 'a needle')`

test('an insert, an update and a delete show in the next search, and a new word is a correction at once', async () => {
  const { db, api } = await startIndexed()
  await db.sql(add('sideboard'))
  await api.shows('needle', ['sideboard', 'first'])
  await api.shows('sidebaord', ['sideboard'], { match: 'smart' })
  await db.sql(`UPDATE things SET title = 'wardrobe' WHERE title = 'sideboard'`)
  await api.shows('ardro', ['wardrobe'])
  expect(await api.find('sidebaord', { match: 'smart' })).not.toHaveProperty('corrected')
  await db.sql(`DELETE FROM things WHERE title = 'wardrobe'`)
  await api.shows('needle', ['first'])
})

test.each([
  ['DELETE', `DELETE FROM things WHERE id > 1`],
  ['a DELETE that an INSERT makes up for', `DELETE FROM things WHERE id > 1; INSERT INTO things (title) VALUES ('x')`],
  ['TRUNCATE', `TRUNCATE things; ${FIRST_THING}`],
])('after %s, a row leaves the files within 10 s of the next search', async (_, sql) => {
  const { db, api } = await startIndexed()
  await db.sql(add('zymurgy'))
  await api.index()
  expect(indexBytes(api)).toContain('zymurgy')
  await db.sql(sql)
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'], shouldAdvanceTime: true })
  cleanUp(() => vi.useRealTimers())
  await api.shows('needle', ['first'])
  await vi.advanceTimersByTimeAsync(10_000)
  await expect.poll(() => indexBytes(api)).not.toContain('ymurgy')
  expect(indexBytes(api)).toContain('first')
})

test('`index` leaves no text of a redacted row, or of a source that has left the settings', async () => {
  const other = '[[sources]]\ncategory = "others"\ntable = "others"\nid = "id"\ntitle = "title"'
  const { db, api } = await startIndexed(
    `CREATE TABLE ${THINGS}; CREATE TABLE others AS SELECT 1 AS id, 'zymurgy' AS title`,
    { settings: thingsSettings(other) },
  )
  expect(indexBytes(api)).toMatch(/zymurgy[^]*needle|needle[^]*zymurgy/)
  await api.search.close()
  await db.sql(`UPDATE things SET body = 'redacted'`)
  await (await startWatched(db.url, { beside: api })).index()
  expect(indexBytes(api)).toContain('redacted')
  expect(indexBytes(api)).not.toMatch(/zymurgy|needle/)
})

describe.runIf(realServer)('a sync compares all rows only after a delete', () => {
  const PARTITIONED = `CREATE TABLE ${THINGS} PARTITION BY HASH (id);
    CREATE TABLE even PARTITION OF things FOR VALUES WITH (MODULUS 2, REMAINDER 0);
    CREATE TABLE odd PARTITION OF things FOR VALUES WITH (MODULUS 2, REMAINDER 1)`
  const NULL_KEY = `CREATE TABLE ${THINGS}; ALTER TABLE things ALTER id DROP NOT NULL; INSERT INTO things (id) VALUES (NULL)`
  /** Only the comparison that follows a wrong count has this. */
  const COMPARISON = 'sum(sum)'

  test.each([
    ['of a plain table', undefined, ''],
    ['beside some that fail its `where`, or make it null', undefined, `where = "body <> 'left out'"`],
    ['beside one with no key', NULL_KEY, ''],
    ['of partitions', PARTITIONED, ''],
  ])('%s', async (_, sql = `CREATE TABLE ${THINGS}`, where) => {
    const { db, api } = await startIndexed(sql, { settings: thingsSettings(where) })
    await db.sql(`INSERT INTO things (title, body) VALUES ('a', 'left out'), ('b', NULL), ('zymurgy', 'a needle')`)
    await api.shows('needle', ['zymurgy', 'first'])
    expect(api.relay.sent).not.toContain(COMPARISON)
    await db.sql(`DELETE FROM things WHERE title = 'zymurgy'`)
    await api.shows('needle', ['first'])
    expect(api.relay.sent).toContain(COMPARISON)
  })
})

test.each([
  ['the row', `DELETE FROM things WHERE id = 2`],
  ['the word', `UPDATE things SET title = 'edited', at = now() WHERE id = 2; DELETE FROM things WHERE id = 3`],
])('a row that has moved on in time is found once, and leaves no trace of a word when %s goes', async (_, sql) => {
  const { db, api } = await startIndexed()
  await db.sql(`${add('zymurgy')}; ${add('other')}`)
  await api.shows('zymurgy', ['zymurgy'])
  for (const more of [' and', ' thread']) {
    await db.sql(`UPDATE things SET body = body || '${more}', at = now() WHERE id = 2`)
    await api.shows('needle', ['zymurgy', 'other', 'first'])
  }
  await db.sql(sql)
  await api.shows('zymurgy', [])
  expect(indexBytes(api)).toContain('first')
  expect(indexBytes(api)).not.toContain('ymurgy')
})

test('a word inside a very long token is found, also one that comes after the build', async () => {
  const long = word => `${'0f'.repeat(60)}${word}${'a1'.repeat(60)}`
  const { db, api } = await startIndexed(`CREATE TABLE ${THINGS};
    INSERT INTO things (title, body) VALUES ('built', '${long('Zürich')}')`)
  await api.shows('züri', ['built'])
  await api.shows('zurich', ['built'], { match: 'smart' })
  await api.shows('geneva', [])
  await db.sql(`INSERT INTO things (title, body) VALUES ('added', '${long('geneva')}')`)
  await api.shows('geneva', ['added'])
  await db.sql(`DELETE FROM things WHERE title = 'added'`)
  await api.shows('0f0f', ['built'])
})

test('a partition that is attached, detached or truncated', async () => {
  const { db, api } = await startIndexed(`CREATE TABLE ${THINGS} PARTITION BY RANGE (id);
    CREATE TABLE low PARTITION OF things FOR VALUES FROM (0) TO (10);
    CREATE TABLE high (LIKE things); INSERT INTO high VALUES (20, 'old', 'a needle', '2020-01-01')`)
  await api.shows('needle', ['first'])
  // One goes as the other comes, so that the count stays, and no row is new.
  await db.sql('ALTER TABLE things ATTACH PARTITION high DEFAULT; ALTER TABLE things DETACH PARTITION low')
  await api.shows('needle', ['old'])
  await db.sql('TRUNCATE high')
  await api.shows('needle', [])
})

test('rows that come out of order, or with a null, infinite or equal time, stand in the order of the contract', async () => {
  const { db, api } = await startIndexed()
  const times = ['2020-01-01', null, 'infinity', '2022-01-01', '-infinity', '2021-01-01', '2022-01-01', null]
  for (const [place, at] of times.entries()) {
    await db.insert('things', { title: `t${place}`, body: 'needle', at })
    await api.find('needle')
  }
  const order = ['t2', 'first', 't3', 't6', 't5', 't0', 't4', 't1', 't7']
  await api.shows('needle', order)
  for (const offset of order.keys()) await api.shows('needle', [order[offset]], { limit: 1, offset })
})

test("a child's insert, change, move and delete", async () => {
  const { db, api } = await startIndexed(`CREATE TABLE ${THINGS}; CREATE TABLE notes (thing int, note text)`, {
    settings: thingsSettings('[[sources.children]]\ntable = "notes"\nparent = "thing"\nfields = ["note"]'),
  })
  await db.sql(`${add('second')}; INSERT INTO notes VALUES (1, 'walnut')`)
  await api.shows('walnut', ['first'])
  await db.sql(`UPDATE notes SET note = 'cherry'`)
  await api.shows('cherry', ['first'])
  await db.sql(`UPDATE notes SET thing = 2`)
  await api.shows('cherry', ['second'])
  await db.sql('DELETE FROM notes')
  await api.shows('cherry', [])
})

test('a `where` that names another table or the time is applied on reading', async () => {
  const where = 'where = "at < now() AND id NOT IN (SELECT id FROM hidden)"'
  const { db, api } = await startIndexed(`CREATE TABLE ${THINGS}; CREATE TABLE hidden AS SELECT 1 AS id`, {
    settings: thingsSettings(where),
  })
  await api.shows('needle', [])
  expect(await api.find('neelde', { match: 'smart' })).not.toHaveProperty('corrected')
  await db.sql(`DELETE FROM hidden; INSERT INTO things (title, body, at) VALUES ('due', 'needle', now() + '0.3 s')`)
  await expect.poll(() => api.look('needle')).toEqual({ titles: ['due', 'first'], by: 'index' })
})

test('exact totals of conversations follow deletes', async () => {
  const db = await createButlersDatabase()
  await db.sql(
    `INSERT INTO health.sessions (prompt, result) SELECT 'tea ' || n, 'more tea' FROM generate_series(1, 60) AS n`,
  )
  const api = startButlers(db)
  await api.index()
  expect((await api.search.searchMessages('tea')).total).toBe(120)
  await db.sql(`DELETE FROM health.sessions WHERE prompt LIKE 'tea 1%'`)
  expect((await api.search.searchMessages('tea')).total).toBe(98)
})

describe('a migration shows in the very next search, and the index is renewed', () => {
  test.each([
    [
      'swapped columns',
      `CREATE TABLE ${THINGS}; ALTER TABLE things ADD spare text DEFAULT 'walnut'`,
      'ALTER TABLE things RENAME body TO old; ALTER TABLE things RENAME spare TO body',
    ],
    [
      'a renamed enum label',
      `CREATE TYPE wood AS ENUM ('a needle'); CREATE TABLE ${THINGS.replace('body text', 'body wood')}`,
      `ALTER TYPE wood RENAME VALUE 'a needle' TO 'walnut'`,
    ],
    [
      'a table that takes the place of the other',
      `CREATE TABLE ${THINGS}; CREATE TABLE next AS SELECT 1 AS id, 'first'::text AS title, 'walnut'::text AS body, now() AS at`,
      'DROP TABLE things; ALTER TABLE next RENAME TO things',
    ],
    ['a new type', `CREATE TABLE ${THINGS}`, `ALTER TABLE things ALTER body TYPE jsonb USING '["walnut"]'`],
    ['a rewrite to the same type', `CREATE TABLE ${THINGS}`, `ALTER TABLE things ALTER body TYPE text USING 'walnut'`],
    [
      'a new type of id',
      `CREATE TABLE ${THINGS}`,
      `ALTER TABLE things ALTER id TYPE text; UPDATE things SET body = 'walnut'`,
    ],
  ])('%s', async (_, before, migration) => {
    const { db, api } = await startIndexed(before)
    await api.shows('walnut', [])
    await db.sql(migration)
    await api.recovers('walnut', ['first'])
    await api.shows('needle', [])
    await expect.poll(() => indexedFiles(api)).toHaveLength(1)
  })
})

test('a file of other secret names or another language is not used', async () => {
  const { db, api } = await startIndexed(
    `CREATE TABLE ${THINGS.replace('body text', `body text, data jsonb DEFAULT '{"locker": "4711"}'`)}`,
    { settings: thingsSettings('meta = ["data"]') },
  )
  await api.shows('4711', ['first'])
  for (const [setting, titles] of [
    ['secret_names = ["locker"]', []],
    ['language = "german"', ['first']],
  ]) {
    const [before] = indexedFiles(api)
    const settings = thingsSettings('meta = ["data"]', setting)
    const other = await startWatched(db.url, { settings, beside: api })
    await other.recovers('4711', titles)
    await expect.poll(() => indexedFiles(api)).not.toContain(before)
  }
})

describe.runIf(realServer)('beside other transactions', () => {
  test('one that began before the last sync and commits after it, with savepoints', async () => {
    const { db, api } = await startIndexed()
    const late = await connect(db.url)
    await late.query(`BEGIN; ${add('late')}; SAVEPOINT a; ${add('undone')}; ROLLBACK TO a; ${add('saved')}`)
    for (const title of ['b', 'c']) {
      await db.sql(`UPDATE things SET title = '${title}' WHERE id = 1`)
      await api.shows('needle', [title])
    }
    // As many go as come, so that the count tells nothing.
    await late.query(`DELETE FROM things WHERE id = 1; DELETE FROM things WHERE title = 'late'; COMMIT`)
    await api.shows('needle', ['saved'])
  })

  test('a long one does not make the same rows be read again and again', async () => {
    const { db, api } = await startIndexed()
    await (await connect(db.url)).query('BEGIN; SELECT pg_current_xact_id()')
    await db.sql(add('zymurgy'))
    await api.find('x')
    await db.sql(add('other'))
    api.relay.received = ''
    await api.shows('other', ['other'])
    expect(api.relay.received).not.toContain('zymurgy')
  })

  test('a row is found by the first search after its commit, while many others search and write', async () => {
    const { db, api } = await startIndexed()
    const missed = await Promise.all(
      [...'abcd'].map(async writer => {
        const client = await connect(db.url)
        const own = []
        for (let round = 0; round < 25; round++) {
          const title = `${writer}${round}z`
          await client.query(add(title))
          if (!(await api.titles('things', title)).includes(title)) own.push(title)
        }
        return own
      }),
    )
    expect(missed.flat()).toEqual([])
  })
})

describe.runIf(serverPrograms)('on a server of its own', () => {
  async function startOwn() {
    const server = await startLocalServer(['fsync=off', 'autovacuum=off'])
    cleanUp(server.remove)
    const sql = async (text, on = server) => {
      const client = await connect(on.url)
      await client.query(text).finally(() => client.end())
    }
    await sql(`CREATE TABLE ${THINGS}; ${FIRST_THING}`)
    const api = await startWatched(server.url)
    await api.index()
    return { server, sql, api }
  }

  test('changes around a restart', async () => {
    const { server, sql, api } = await startOwn()
    await sql(add('before'))
    await server.stop()
    await server.start()
    await sql(add('after'))
    await api.shows('needle', ['after', 'before', 'first'])
  })

  test('transaction ids that go round, with frozen rows', async () => {
    const { server, sql, api } = await startOwn()
    // In steps of under 2^31, with all frozen between them, as a real server gets there.
    for (const [epoch, next] of [
      [0, 0x70000000],
      [0, 0xe0000000],
      [1, 0x00100000],
    ]) {
      await sql('UPDATE pg_database SET datallowconn = true')
      runProgram('vacuumdb', ['--all', '--freeze', '--maintenance-db', server.url])
      await server.stop()
      await server.run('pg_resetwal', '-e', String(epoch), '-x', String(next), server.data)
      await server.start()
      await api.find('x')
      await sql(`UPDATE things SET title = 'at ${next}'`)
      await api.shows(`at ${next}`, [`at ${next}`])
    }
  })

  test('a failover to a copy that has other rows under the same keys and transaction ids', async () => {
    const { server, sql, api } = await startOwn()
    const copy = await startLocalServer([], { replicaOf: server.url })
    cleanUp(copy.remove)
    await sql('SELECT pg_promote()', copy)
    await sql(`UPDATE things SET body = 'walnut'`)
    await sql(`UPDATE things SET body = 'cherry'`, copy)
    await api.shows('walnut', ['first'])
    api.relay.port = new URL(copy.url).port
    await server.stop()
    await api.recovers('cherry', ['first'])
  })

  test('another database under the same URL', async () => {
    const { server, sql, api } = await startOwn()
    const admin = { url: server.url.replace(/postgres$/, 'template1') }
    await sql('DROP DATABASE postgres WITH (FORCE)', admin)
    await sql('CREATE DATABASE postgres', admin)
    await sql(`CREATE TABLE ${THINGS}; INSERT INTO things (title) VALUES ('walnut')`)
    await api.recovers('walnut', ['walnut'])
  })

  test('a replica is indexed by itself, and its index follows the stream', async () => {
    const { server, sql } = await startOwn()
    const replica = await startLocalServer([], { replicaOf: server.url })
    cleanUp(replica.remove)
    const api = await startWatched(replica.url)
    await api.index()
    await api.shows('needle', ['first'])
    await sql(`UPDATE things SET title = 'walnut'`)
    await expect.poll(() => api.look('walnut')).toEqual({ titles: ['walnut'], by: 'index' })
  })
})
