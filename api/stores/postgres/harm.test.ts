// What must hurt neither the application nor the search: a suspended process, a crash, and a huge row.
import { describe, expect, test } from 'vitest'
import { serverPrograms, startLocalServer } from '../../bench/local-server.ts'
import { startApi } from '../../testing/api.ts'
import { cleanUp } from '../../testing/clean-up.ts'
import { like, startCommand } from '../../testing/command.ts'
import { connect, createDatabase, realServer } from '../../testing/database.ts'
import { FIRST_THING, runOn, startWatched, THINGS, thingsSettings } from '../../testing/indexed.ts'

test.runIf(realServer)('`index` that is suspended while it reads holds up no migration', async () => {
  const db = await createDatabase()
  await db.sql(`CREATE TABLE ${THINGS};
    INSERT INTO things (title, body) SELECT n, repeat(md5(n::text) || ' ', 30) FROM generate_series(1, 60000) AS n`)
  const { flags, env } = like(startApi({ url: db.url, settings: thingsSettings() }))
  const { child, ended } = startCommand(['index', ...flags], { env })
  cleanUp(() => child.kill('SIGKILL'))
  const locks = () =>
    db.sql(
      `SELECT FROM pg_locks WHERE relation = 'things'::regclass AND database = (SELECT oid FROM pg_database WHERE datname = current_database())`,
    )
  for (let round = 0; round < 3; round++) {
    await expect.poll(async () => (await locks()).length, { interval: 2 }).toBeGreaterThan(0)
    child.kill('SIGSTOP')
    // It fails if the lock is not given up.
    await db.sql(`BEGIN; SET LOCAL lock_timeout = '20s'; ALTER TABLE things ADD more${round} int; COMMIT`)
    child.kill('SIGCONT')
  }
  expect(await ended).toMatchObject({ code: 0, stdout: expect.stringContaining('built, 60000 rows') })
})

test.runIf(serverPrograms)('an edit is found after a crash has made its transaction id come again', async () => {
  const server = await startLocalServer([
    'synchronous_commit=off',
    'wal_writer_delay=10s',
    'autovacuum=off',
    'bgwriter_lru_maxpages=0',
  ])
  cleanUp(server.remove)
  const sql = async text => {
    const client = await connect(server.url)
    return (await client.query(text).finally(() => client.end())).rows
  }
  await sql(`CREATE TABLE ${THINGS}; ${FIRST_THING}`)
  const api = await startWatched(server.url)
  await api.shows('needle', ['first'])
  const victim = await connect(server.url)
  const [{ pid }] = (await victim.query('SELECT pg_backend_pid() AS pid')).rows
  await sql('CHECKPOINT')
  const edit = title => sql(`UPDATE things SET title = '${title}' RETURNING xmin::text`)
  const lost = await edit('walnut')
  await api.shows('walnut', ['walnut'])

  process.kill(pid, 'SIGKILL')
  await expect.poll(() => sql('SELECT title FROM things').catch(() => {})).toEqual([{ title: 'first' }])
  expect(await edit('mahogany')).toEqual(lost)
  await api.shows('mahogany', ['mahogany'])
})

describe.runIf(realServer)('a value of 20 MB', () => {
  test.each([
    [
      'Markdown',
      'text',
      `'# Start of it' || repeat(E'\\n\\n- *one* [two](three)', 900000) || ' ending'`,
      'formats.body = "markdown"',
    ],
    [
      'JSON',
      'jsonb',
      `('{"a": "Start of it", "b": [' || repeat('{"one": "two three"}, ', 900000) || '"ending"]}')::jsonb`,
      '',
    ],
  ])('of %s is found by its title and start, and is named', async (_, type, value, more) => {
    const db = await createDatabase()
    await db.sql(`CREATE TABLE ${THINGS.replace('body text', `body ${type}`)};
      INSERT INTO things (id, title, body) VALUES (77, 'Huge', ${value})`)
    const api = await startWatched(db.url, { settings: thingsSettings(more) })
    for (const q of ['huge', 'start of it']) await api.shows(q, ['Huge'])
    await api.shows('ending', [])
    const { body } = await api.get('/api/search/preview?category=things&butler=public&id=77')
    expect(body.text).toContain('Start of it')
    expect(api.logged).toMatchObject([{ id: '77', message: expect.stringContaining('only its start is searched') }])
    expect((await runOn(api, 'doctor')).stdout).toMatch(/start[^\n]*77|77[^\n]*start/)
  })
})
