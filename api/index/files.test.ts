// The `index` command, and what can happen to its files.
import { readdirSync, readFileSync, rmSync, statSync, truncateSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { serverPrograms } from '../bench/local-server.ts'
import { createButlersDatabase, startButlers } from '../testing/api.ts'
import { like, startCommand, startServer } from '../testing/command.ts'
import { createDatabase, lock, realServer } from '../testing/database.ts'
import { createFolder } from '../testing/files.ts'
import {
  dump,
  FIRST_THING,
  indexBytes,
  indexedFiles,
  runOn,
  startIndexed,
  startWatched,
  THINGS,
  thingsSettings,
} from '../testing/indexed.ts'

async function startPlain(sql = '', options = {}) {
  const db = await createDatabase()
  await db.sql(`CREATE TABLE ${THINGS}; ${FIRST_THING}; ${sql}`)
  return { db, api: await startWatched(db.url, options) }
}

test('the files are private, and hold no secret', async () => {
  const db = await createButlersDatabase()
  const api = startButlers(db)
  await db.insert('general.state', { key: 'settings', value: { api_key: 'qzvfirst', note: 'plainword' } })
  await api.index()
  await db.insert('general.state', { key: 'bot_token', value: '"qzvsecond"' })
  expect(await api.titles('state', 'bot_token')).toEqual(['bot_token'])
  expect(indexBytes(api)).toContain('plainword')
  expect(indexBytes(api)).not.toContain('qzv')
  expect(new Set(readdirSync(api.indexDir).map(name => statSync(join(api.indexDir, name)).mode & 0o777))).toEqual(
    new Set([0o600]),
  )
})

test('enums, JSON titles and generated columns are indexed', async () => {
  const { db, api } = await startIndexed(
    `CREATE TYPE wood AS ENUM ('walnut'); CREATE TABLE things (id serial, title text, body text, at date,
      wood wood DEFAULT 'walnut', name json DEFAULT '{"en": "Oak"}', loud text GENERATED ALWAYS AS (reverse(body)) STORED)`,
    { settings: thingsSettings('meta = ["wood", "loud"]').replace('title = "title"', 'title = "name"') },
  )
  for (const q of ['walnut', 'oak', 'eldeen']) await api.shows(q, ['{"en": "Oak"}'])
  await db.sql(`UPDATE things SET body = 'abc'`)
  await api.shows('cba', ['{"en": "Oak"}'])
})

test('a view is indexed, and followed', async () => {
  const { db, api } = await startPlain('ALTER TABLE things RENAME TO stored; CREATE VIEW things AS TABLE stored')
  expect(await api.index()).toContain('built, 1 rows')
  await db.sql(`UPDATE stored SET title = 'second'`)
  await api.shows('nedle', ['second'], { match: 'smart' })
})

test('no text is too large or too odd', async () => {
  const { db, api } = await startIndexed()
  const bodies = {
    'two megabytes': `repeat('word ', 400000) || 'marker'`,
    'one long word': `repeat('x', 500000) || 'marker'`,
    'growing when folded': `repeat('ﷺ ', 20000) || 'marker'`,
    'piled marks': `'a' || repeat(chr(3954) || chr(3953), 20000) || ' marker'`,
    'operators': `'"NEAR(a OR *) ^marker'`,
  }
  for (const [title, body] of Object.entries(bodies))
    await db.sql(`INSERT INTO things (title, body) VALUES ('${title}', ${body})`)
  await api.shows('marker', Object.keys(bodies).reverse())
  await api.shows('"NEAR(a OR *', ['operators'])
})

test.each([
  ['overwritten', path => writeFileSync(path, 'x'.repeat(9000))],
  ['emptied', path => truncateSync(path, 0)],
  ['cut short', path => truncateSync(path, statSync(path).size >> 1)],
  ['zeroed in the middle', path => writeFileSync(path, readFileSync(path).fill(0, 500, 1000))],
])('a file that is %s gives no wrong answer, and is built again', async (_, damage) => {
  const { db, api } = await startIndexed()
  await api.search.close()
  const [path] = indexedFiles(api)
  damage(path)
  const next = await startWatched(db.url, { beside: api })
  await next.recovers('needle', ['first'])
  await expect.poll(() => indexedFiles(api)).not.toContain(path)
})

test('a folder that cannot be written is said so, and search goes on', async () => {
  const indexDir = join(createFolder({ file: '' }), 'file', 'below')
  const { api } = await startPlain('', { indexDir, index: true })
  expect(await api.titles('things', 'needle')).toEqual(['first'])
  await expect
    .poll(() => api.logged)
    .toMatchObject([{ message: 'An index was not merged or saved', cause: expect.stringContaining(indexDir) }])
})

describe.runIf(realServer)('on a real server', () => {
  test.each([
    ['LATIN1', 'Café', 'CAFÉ'],
    ['WIN1251', 'Кафе', 'кафе'],
    ['EUC_JP', '喫茶店', '茶'],
    ['SQL_ASCII', 'Café', 'CAFÉ'],
  ])('a database in %s', async (encoding, title, q) => {
    const { db, api } = await startIndexed(undefined, {
      database: `TEMPLATE template0 ENCODING '${encoding}' LOCALE 'C'`,
    })
    await db.insert('things', { title })
    await api.shows(q, [title])
    await api.shows('한국어', [])
  })

  test('a running server follows --dry-run, index and --drop, and doctor says which it is', async () => {
    const { db, api } = await startPlain()
    const state = async () => /\((.*)\)/.exec((await runOn(api, 'doctor')).stdout)[1]
    expect((await runOn(api, 'index', '--dry-run')).stdout).toContain('(public.things): would be built')
    await api.shows('needle', ['first'])
    expect([readdirSync(api.indexDir), await state()]).toEqual([
      [],
      expect.stringMatching(/^indexed in memory: 1 rows/),
    ])

    expect((await runOn(api, 'index')).stdout).toContain('built, 1 rows')
    expect(await state()).toMatch(/^indexed in files: 1 rows, [\d.]+ MB, a sync takes \d+ ms$/)
    await db.sql(`UPDATE things SET title = 'second'`)
    await api.shows('needl', ['second'])

    expect((await runOn(api, 'index', '--drop')).code).toBe(0)
    await api.shows('need', ['second'])
    expect(readdirSync(api.indexDir)).toEqual([])
  })

  test.runIf(serverPrograms)('a role that may only read builds it, and the dump stays the same', async () => {
    const { db } = await startPlain()
    const { role, url } = await db.createRole()
    await db.sql(`GRANT SELECT ON things TO ${role}; ALTER ROLE ${role} SET default_transaction_read_only = on`)
    const before = dump(db)
    const api = await startWatched(url, { settings: thingsSettings('', 'max_connections = 1') })
    expect((await runOn(api, 'index')).code).toBe(0)
    await api.shows('needle', ['first'])
    expect(dump(db)).toBe(before)
  })

  test('a grant on single columns is enough', async () => {
    const { db } = await startPlain()
    const { role, url } = await db.createRole()
    await db.sql(`GRANT SELECT (id, title, body, at) ON things TO ${role}`)
    const api = await startWatched(url)
    await api.index()
    await db.sql(`UPDATE things SET title = 'second'`)
    await api.shows('needle', ['second'])
  })

  test.each(['SIGINT', 'SIGKILL'])('a build that gets %s leaves nothing that gives a wrong answer', async signal => {
    const { db, api } = await startPlain(
      'INSERT INTO things (body) SELECT md5(n::text) FROM generate_series(1, 200000) AS n',
    )
    const { flags, env } = like(api)
    const command = startCommand(['index', ...flags], { env })
    await expect.poll(() => readdirSync(api.indexDir).length, { interval: 5, timeout: 45_000 }).toBeGreaterThan(0)
    expect((await command.stop(signal)).code).toBe(signal === 'SIGINT' ? 130 : null)
    if (signal === 'SIGINT') expect(readdirSync(api.indexDir).join()).not.toContain('unfinished')
    await db.sql('DELETE FROM things WHERE id > 1')
    await api.index()
    await api.shows('needle', ['first'])
  })

  test('two servers share the files of `serve --index`, also when one is killed', async () => {
    const { db, api } = await startPlain()
    const { flags, env } = like(api)
    const other = await startServer(['serve', '--index', ...flags], { env })
    await expect.poll(() => indexedFiles(api)).toHaveLength(1)
    const askOther = async q => (await (await fetch(`${other.url}/api/search?q=${q}`)).json()).total
    for (let round = 0; round < 20; round++) {
      await db.sql(`UPDATE things SET title = 'round${round}z' WHERE id = 1`)
      const [total] = await Promise.all([askOther(`und${round}z`), api.shows(`und${round}z`, [`round${round}z`])])
      expect(total).toBe(1)
    }
    await db.sql(`INSERT INTO things (title) SELECT 'bulk ' || n FROM generate_series(1, 4000) AS n`)
    await Promise.all([askOther('bulk'), api.index()])
    await other.stop('SIGKILL')
    await api.recovers('bulk 4000', ['bulk 4000'])
  })

  test('a folder that is deleted under a server with `index` is filled again', async () => {
    const { api } = await startPlain('', { index: true })
    await api.recovers('needle', ['first'])
    for (const name of readdirSync(api.indexDir)) rmSync(join(api.indexDir, name))
    await api.recovers('needl', ['first'])
  })

  test('among indexed tables, a locked one costs the others nothing', async () => {
    const db = await createButlersDatabase()
    for (const butler of ['general', 'health']) await db.insert(`${butler}.sessions`, { prompt: 'x' })
    const api = startButlers(db)
    await api.index()
    await db.insert('health.sessions', { prompt: 'x' })
    await lock(db, 'general.sessions')
    expect(await api.find('x')).toMatchObject({
      total: 2,
      degraded: [{ butler: 'general', category: 'sessions', reason: 'timeout' }],
    })
  })
})
