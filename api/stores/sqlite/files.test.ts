// Files as applications keep them: written to, migrated, locked, replaced and damaged.
import { copyFileSync, existsSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import fc from 'fast-check'
import { describe, expect, test, vi } from 'vitest'
import { startApi } from '../../testing/api.ts'
import { cleanUp } from '../../testing/clean-up.ts'
import { runCommand } from '../../testing/command.ts'
import { createFolder } from '../../testing/files.ts'
import { runOn } from '../../testing/indexed.ts'
import { SHOP_ROWS, SHOP_SETTINGS, SHOP_TABLES } from '../../testing/shop.ts'
import { createSqlite } from '../../testing/sqlite.ts'
import { SqliteFiles } from './files.ts'
import { SqliteTable } from './table.ts'
import { SqliteTracking } from './tracking.ts'

const things = title =>
  `CREATE TABLE things (id integer PRIMARY KEY, title text); INSERT INTO things (title) VALUES ('${title}');`
const source = (category, { url }, more = '') =>
  `[[sources]]\ncategory = "${category}"\nurl = "${url}"\ntable = "things"\nid = "id"\ntitle = "title"\n${more}\n`
const start = (settings, timeout = 30_000) => startApi({ settings: `timeout_ms = ${timeout}\n${settings}` })

const SHOP = (SHOP_TABLES + SHOP_ROWS)
  .replace(/CREATE TYPE.*/, '')
  .replaceAll('serial PRIMARY', 'integer PRIMARY')
  .replace(
    'INSERT INTO customers VALUES',
    'INSERT INTO customers (id, tenant_id, name, city, region_id, referrer_id) VALUES',
  )

describe.each(['scanned', 'indexed'])('%s', how => {
  const prepare = api => how === 'indexed' && api.index()

  test('paths, subtitles, keys of several columns, filters and tenants hold as in PostgreSQL', async () => {
    const file = createSqlite(SHOP)
    const api = startApi({ url: file.url, settings: SHOP_SETTINGS })
    await prepare(api)
    const smart = { match: 'smart' }
    expect((await api.find('quill refunded', smart)).best).toMatchObject({
      title: '10248',
      subtitle: 'Tova Quill · refunded',
      url: '/1/orders/1',
      date: '2026-01-05',
    })
    expect(await api.results('order_lines', 'wobbly')).toMatchObject([{ id: '["1","SALE_25"]', subtitle: '10248' }])
    expect([await api.titles('customers', 'frosty'), await api.titles('customers', 'hush')]).toEqual([
      ['Tova Quill', 'Ivo Marsh'],
      [],
    ])
    expect(await api.titles('orders', 'quill', { filter: 'is_gift:false' })).toEqual(['10249', '10248'])

    const access = { filters: { tenant_id: 2 } }
    expect(await api.search.search({ q: 'marsk', ...smart }, { access })).toMatchObject({ total: 0 })
    expect(await api.search.search({ q: 'quill' }, { access })).toMatchObject({ total: 2 })
    await expect(api.search.preview({ category: 'orders', butler: 'main', id: '1' }, { access })).rejects.toThrow(
      'no such',
    )

    file.sql(`UPDATE regions SET name = 'Lowerlands' WHERE id = 2; UPDATE line_notes SET note = 'sturdy'`)
    expect([await api.titles('orders', 'lower'), await api.titles('order_lines', 'sturdy')]).toEqual([
      ['10249'],
      ['Walnut stool'],
    ])
  })

  test('a file that is locked, gone, damaged or replaced fails alone, and is searched again once it is back', async () => {
    const [steady, file, other] = ['tea one', 'tea two', 'tea six'].map(title => createSqlite(things(title)))
    const api = start(source('steady', steady) + source('frail', file), 1500)
    const look = async () => {
      const { results, degraded } = await api.find('tea')
      return [...results.steady, ...results.frail]
        .map(({ title }) => title)
        .concat(degraded.map(({ reason }) => reason))
    }
    await expect.poll(look).toEqual(['tea one', 'tea two'])
    await prepare(api)
    const sound = readFileSync(file.path)

    file.sql('BEGIN EXCLUSIVE')
    expect(await look()).toEqual(['tea one', 'timeout'])
    file.sql('COMMIT')
    file.close()
    rmSync(file.path)
    expect([await look(), existsSync(file.path)]).toEqual([['tea one', 'missing'], false])
    expect((await api.get('/ready')).body).toEqual({ status: 'degraded' })
    writeFileSync(file.path, 'not a database'.repeat(100))
    expect(await look()).toEqual(['tea one', 'error'])
    writeFileSync(file.path, sound)
    expect(await look()).toEqual(['tea one', 'tea two'])
    // Of the same size, and with the same count of changes.
    copyFileSync(other.path, file.path)
    expect(await look()).toEqual(['tea one', 'tea six'])
    writeFileSync(`${file.path}.new`, sound)
    renameSync(`${file.path}.new`, file.path)
    expect(await look()).toEqual(['tea one', 'tea two'])
    expect(readFileSync(file.path)).toEqual(sound)
  })
})

test.each(['WAL', 'DELETE'])('in %s mode, the index answers as SQL does after any write', async mode => {
  const file =
    createSqlite(`PRAGMA journal_mode = ${mode}; CREATE TABLE things (id integer PRIMARY KEY, title text, at integer);
    WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 60) INSERT INTO things SELECT i * 997 / 3, 'oak', i FROM n`)
  const settings = source('things', file, 'time = "at"')
  const indexed = start(settings)
  await indexed.index()
  const word = fc.constantFrom('oak', 'elm', 'ash')
  const some = fc.nat(6).map(n => `id % 7 = ${n}`)
  const write = fc.oneof(
    fc
      .tuple(fc.nat(25_000), word)
      .map(([id, own]) => `REPLACE INTO things (id, title, at) VALUES (${id}, '${own}', ${id % 70})`),
    fc.tuple(word, some).map(([own, where]) => `UPDATE things SET title = '${own}' WHERE ${where}`),
    some.map(where => `UPDATE things SET at = at + 9 WHERE ${where}`),
    fc.nat(28).map(n => `DELETE FROM things WHERE id % 29 = ${n}`),
    fc.constantFrom(
      'VACUUM',
      `BEGIN; DELETE FROM things; ROLLBACK`,
      'ALTER TABLE things ADD more; ALTER TABLE things DROP more',
      'PRAGMA wal_checkpoint(TRUNCATE)',
    ),
  )
  const scans = vi.spyOn(SqliteTable.prototype, 'containing')
  for (const [sql, q] of fc.sample(fc.tuple(write, word), { seed: 3, numRuns: 30 })) {
    file.sql(sql)
    scans.mockClear()
    const answer = await indexed.find(q, { limit: 100 })
    expect(scans).not.toHaveBeenCalled()
    const ids = file.rows(`SELECT id FROM things WHERE title = '${q}' ORDER BY at DESC, id`).map(({ id }) => String(id))
    expect(
      answer.results.things.map(({ id }) => id),
      sql,
    ).toEqual(ids)
  }
  scans.mockRestore()
})

test('a row that changes while the index reads it, and then changes back, is found', async () => {
  const file = createSqlite(things('oak'))
  const api = start(source('things', file))
  const { startSync } = SqliteTracking.prototype
  const reads = vi.spyOn(SqliteTracking.prototype, 'startSync').mockImplementationOnce(function (...args) {
    const sync = startSync.apply(this, args)
    const read = async ids => {
      file.sql(`UPDATE things SET title = 'elm'`)
      return sync.read(ids).finally(() => file.sql(`UPDATE things SET title = 'oak'`))
    }
    return { ...sync, read }
  })
  await api.index()
  reads.mockRestore()
  expect(await api.titles('things', 'oak')).toEqual(['oak'])
})

test('a change is found in a row whose key is bytes with a NUL', async () => {
  const file = createSqlite(
    `CREATE TABLE things (id blob PRIMARY KEY, title text); INSERT INTO things VALUES (x'00ff01', 'oak')`,
  )
  const api = start(source('things', file))
  await api.index()
  file.sql(`UPDATE things SET title = 'elm'`)
  expect(await api.results('things', 'elm')).toMatchObject([{ id: '00ff01' }])
})

test('a statement waits for a lock that is taken after the search has begun', async () => {
  const file = createSqlite(things('oak'))
  const files = new SqliteFiles(30_000)
  cleanUp(() => files.close())
  const own = files.get(file.path)
  const read = () => own.read('SELECT title FROM things', [], own.ownCall())
  await read()
  file.sql(`BEGIN EXCLUSIVE; UPDATE things SET title = 'elm'`)
  setTimeout(() => file.sql('COMMIT'), 200)
  expect(await read()).toEqual([['elm']])
})

test('a statement that never ends holds up neither the server nor another file', async () => {
  const steady = createSqlite(things('tea'))
  const endless = createSqlite(`CREATE VIEW things AS
    WITH RECURSIVE n(id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM n) SELECT id, 'x' AS title FROM n WHERE id < 0`)
  const api = start(source('steady', steady) + source('endless', endless), 700)
  await expect
    .poll(() => api.find('tea'))
    .toMatchObject({ total: 1, degraded: [{ category: 'endless', reason: 'timeout' }] })
})

test('secrets are hidden in a column that a check holds to JSON, and bytes are no text', async () => {
  const file =
    createSqlite(`CREATE TABLE things (id integer PRIMARY KEY, title text, "da""ta" text CHECK (JSON_VALID("da""ta")), bytes);
    INSERT INTO things VALUES (1, 'oak', '{"password": "hush", "a": "elm"}', CAST('ash' AS blob))`)
  const api = start(source('things', file, `fields = ['da"ta', 'bytes']`))
  const totals = []
  for (const q of ['elm', 'hush', 'ash']) totals.push((await api.find(q)).total)
  expect(totals).toEqual([1, 0, 0])
})

test('init, index, query and doctor work on a file, from any folder and with no PostgreSQL', async () => {
  const cwd = createFolder({ 'settings/.keep': '' })
  createSqlite(SHOP, join(cwd, 'my app.db'))
  const config = join(cwd, 'settings/butler-search.toml')
  const init = await runCommand(['init', '--output', config], { cwd, env: { DATABASE_URL: 'sqlite:my app.db' } })
  expect([init.code, readFileSync(config, 'utf8')]).toEqual([0, expect.stringContaining('url = "sqlite:../my app.db"')])

  const api = { options: { config, env: { BUTLER_SEARCH_INDEX_DIR: createFolder() } } }
  expect(await runOn(api, 'index')).toMatchObject({ code: 0 })
  const found = JSON.parse((await runOn(api, 'query', 'order 10248', '--match', 'smart', '--json')).stdout)
  expect(found.best).toMatchObject({ title: '10248', subtitle: expect.stringContaining('Tova Quill') })
  const { code, stdout } = await runOn(api, 'doctor')
  expect([code, stdout]).toEqual([0, expect.stringMatching(/^File .*my app\.db.*indexed in files: 4 rows/s)])
  expect(stdout).not.toContain('GRANT')

  const missing = await runCommand(['init'], { cwd: dirname(config), env: { DATABASE_URL: 'sqlite:my app.db' } })
  expect([missing.code, missing.stderr]).toEqual([1, expect.stringContaining('there is no file')])
})
