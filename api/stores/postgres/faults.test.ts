import { once } from 'node:events'
import { createServer } from 'node:net'
import pg from 'pg'
import { describe, expect, test } from 'vitest'
import { butlerTables } from '../../../demo/database/schema.ts'
import { createButlersDatabase, startApi, startButlers } from '../../testing/api.ts'
import { cleanUp } from '../../testing/clean-up.ts'
import { like, startServer } from '../../testing/command.ts'
import { connect, createDatabase, lock, realServer, waitingStatements, withUrl } from '../../testing/database.ts'
import { butlerFiles } from '../../testing/files.ts'
import { serverPrograms, startLocalServer } from '../../bench/local-server.ts'
import { connectionTo } from '../../config/connection.ts'
import { Database } from './database.ts'

test('a database without the core tables is `missing`, not empty; the other tables are optional', async () => {
  const { degraded } = await startButlers(await createDatabase()).find('x', { butlers: 'health' })
  expect(degraded).toEqual(['sessions', 'state'].map(category => ({ butler: 'health', category, reason: 'missing' })))
})

test('the type parsers of an application in the same process change nothing', async () => {
  const db = await createButlersDatabase()
  await db.insert('health.sessions', { prompt: 'x', started_at: '2026-01-01T00:00Z' })
  for (const type of ['BOOL', 'FLOAT8', 'INT4', 'JSON'].map(name => pg.types.builtins[name])) {
    const usual = pg.types.getTypeParser(type)
    pg.types.setTypeParser(type, String)
    cleanUp(() => pg.types.setTypeParser(type, usual))
  }
  expect(await startButlers(db).results('sessions', 'x')).toMatchObject([{ time: '2026-01-01T00:00:00.000Z' }])
})

test('statements cannot write', async () => {
  const db = await createButlersDatabase()
  const database = new Database(connectionTo(db.url, undefined, {}), { timeoutMs: 5000, maxConnections: 1 })
  cleanUp(() => database.close())
  await expect(database.read({ text: 'DELETE FROM health.state' })).rejects.toThrow(/read-only/)
})

test('a server that accepts and never answers costs only its own sources', async () => {
  const db = await createButlersDatabase()
  await db.insert('general.sessions', { prompt: 'x' })
  const silent = createServer(socket => socket.resume()).listen(0, '127.0.0.1')
  cleanUp(() => silent.close())
  await once(silent, 'listening')
  const settings = `[butlers.health]\nurl = "postgres://127.0.0.1:${silent.address().port}/health"`
  const { total, degraded } = await startButlers(db, { settings }).find('x', { categories: 'sessions' })
  expect(total).toBe(1)
  expect(degraded).toMatchObject([{ butler: 'health', reason: expect.stringMatching(/timeout|unreachable/) }])
})

describe.runIf(realServer)('on a real server', () => {
  test('butlers with a database each are searched beside those with a schema', async () => {
    const shared = await createDatabase()
    const own = await createDatabase()
    await shared.sql(butlerTables('general', '"Mixed Case"'))
    await own.sql(butlerTables('health', 'public'))
    await shared.insert('"Mixed Case".sessions', { prompt: 'needle' })
    await own.insert('research', { title: 'needle', content: '' })
    const api = startApi({
      url: shared.url,
      files: {
        'a/butler.toml': '[butler]\nname = "general"\n[butler.db]\nname = "ignored"\nschema = "Mixed Case"',
        'b/butler.toml': `[butler]\nname = "health"\n[butler.db]\nname = "${own.name}"`,
      },
    })
    expect(await api.find('needle')).toMatchObject({
      results: { sessions: [{ butler: 'general' }], research: [{ butler: 'health' }] },
      degraded: [],
    })
  })

  test('the POSTGRES_ variables stand in for DATABASE_URL', async () => {
    const db = await createButlersDatabase()
    const { hostname, port, username, password } = new URL(db.url)
    const env = {
      POSTGRES_HOST: hostname,
      POSTGRES_PORT: port,
      POSTGRES_USER: username,
      POSTGRES_PASSWORD: password,
      POSTGRES_DB: db.name,
      POSTGRES_SSLMODE: 'prefer',
    }
    expect((await startButlers({}, { env }).find('x')).degraded).toEqual([])
  })

  test('sources are asked at the same time', async () => {
    const db = await createButlersDatabase()
    const unlock = await lock(db, 'general.sessions, health.sessions, health.research, relationship.contacts')
    const answer = startButlers(db, { settings: 'timeout_ms = 30000' }).find('x')
    await expect.poll(() => waitingStatements(db)).toBe(4)
    await unlock()
    expect((await answer).degraded).toEqual([])
  })

  test('a locked table times out alone, and its statement does not stay behind', async () => {
    const db = await createButlersDatabase()
    await db.insert('health.sessions', { prompt: 'x' })
    const api = startButlers(db)
    await lock(db, 'health.research')
    expect(await api.find('x')).toMatchObject({
      total: 1,
      degraded: [{ butler: 'health', category: 'research', reason: 'timeout' }],
    })
    await expect.poll(() => waitingStatements(db)).toBe(0)
  })

  test('a search that is dropped stops its statements', async () => {
    const db = await createButlersDatabase()
    const api = startButlers(db, { settings: 'timeout_ms = 600000' })
    const unlock = await lock(db, 'health.research')
    const caller = new AbortController()
    const answer = api.search.search({ q: 'x' }, { signal: caller.signal })
    await expect.poll(() => waitingStatements(db)).toBe(1)
    caller.abort()
    await expect(answer).rejects.toMatchObject({ name: 'AbortError' })
    await expect.poll(() => waitingStatements(db)).toBe(0)
    await unlock()
    expect((await api.find('x')).degraded).toEqual([])
    expect(api.logged).toEqual([])
  })

  test('a request that the client drops stops its statements', async () => {
    const db = await createButlersDatabase()
    const { flags, env } = like(startButlers(db, { settings: 'timeout_ms = 600000' }))
    // The server tries its sources as it starts. It names this one when it has tried them all.
    await db.sql('DROP TABLE general.state')
    await db.insert('health.research', { title: 'x', content: '' })
    const { url, output } = await startServer(['serve', ...flags], { env })
    await expect.poll(() => output.stderr).toContain('A source is not ready')
    await fetch(`${url}/api/search?q=x`)
    await lock(db, 'health.research')
    const caller = new AbortController()
    const answer = fetch(`${url}/api/search?q=x`, { signal: caller.signal }).catch(() => {})
    await expect.poll(() => waitingStatements(db)).toBe(1)
    caller.abort()
    await answer
    await expect.poll(() => waitingStatements(db)).toBe(0)
  })

  test('a table that the role may not read is `denied`, even an optional one', async () => {
    const db = await createButlersDatabase()
    const { role, url } = await db.createRole()
    await db.sql(`GRANT USAGE ON SCHEMA health TO ${role}; GRANT SELECT ON health.sessions, health.state TO ${role}`)
    expect((await startButlers({ url }).find('x', { butlers: 'health' })).degraded).toEqual([
      { butler: 'health', category: 'research', reason: 'denied' },
    ])
  })

  test.each([
    [{ pathname: 'no_such_database' }, 'missing'],
    [{ username: 'no_such_role' }, 'denied'],
  ])('a URL with %j is `%s`', async (parts, reason) => {
    const url = withUrl((await createDatabase()).url, parts)
    expect((await startButlers({ url }).find('x', { categories: 'research' })).degraded).toMatchObject([{ reason }])
  })
})

test.runIf(serverPrograms)('the database restarts under idle connections, and the next search works', async () => {
  const server = await startLocalServer()
  cleanUp(server.remove)
  await (
    await connect(server.url)
  ).query(`${butlerTables('general')} INSERT INTO general.sessions (prompt) VALUES ('x')`)
  const api = startApi({ url: server.url, files: butlerFiles(['general']) })
  expect(await api.titles('sessions', 'x')).toEqual(['x'])
  await server.stop()
  await server.start()
  expect(await api.find('x')).toMatchObject({ total: 1, degraded: [] })

  await server.stop()
  expect((await api.find('x')).degraded.map(source => source.reason)).toEqual(Array(3).fill('unreachable'))
  await server.start()
  expect(await api.find('x')).toMatchObject({ total: 1, degraded: [] })
})
