// PostgreSQL's own means of going beyond one machine, each tried on loopback.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { chmodSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { freePort, serverPrograms, startLocalServer, unprivileged } from '../../bench/local-server.ts'
import { createButlersDatabase, startButlers } from '../../testing/api.ts'
import { cleanUp } from '../../testing/clean-up.ts'
import { like, runCommand, startServer } from '../../testing/command.ts'
import { lock, waitingStatements, withUrl } from '../../testing/database.ts'
import { createFolder } from '../../testing/files.ts'
import { everyCount, hasProgram, PATH, startOwnServer } from '../../testing/own-server.ts'
import { startRelay } from '../../testing/relay.ts'

test("two copies of the API take each other's continuation tokens", async () => {
  const db = await createButlersDatabase()
  await db.sql(`INSERT INTO health.sessions (prompt) SELECT 'tea ' || n FROM generate_series(1, 7) AS n`)
  const { flags, env } = like(startButlers(db))
  const copies = await Promise.all([1, 2].map(() => startServer(['serve', ...flags], { env })))
  const titles = []
  for (let continuation_token, page = 0; continuation_token !== null; page++) {
    const body = JSON.stringify({ op: 'search', query: 'tea', limit: 2, continuation_token })
    const { result } = await (await fetch(`${copies[page % 2].url}/mg`, { method: 'POST', body })).json()
    titles.push(...result.results.map(({ data }) => data.title))
    continuation_token = result.continuation_token
  }
  expect(titles.sort()).toEqual([1, 2, 3, 4, 5, 6, 7].map(n => `tea ${n}`))
})

describe.runIf(serverPrograms)('on servers of their own', () => {
  test('a streaming replica answers, and its cache follows the stream', async () => {
    const primary = await startOwnServer()
    const replica = await startLocalServer([], { replicaOf: primary.url })
    cleanUp(replica.remove)
    const api = startButlers(replica)
    expect(await everyCount(api)).toEqual([1, 1, 1, 1, 1])
    await primary.sql(`INSERT INTO general.sessions (prompt) VALUES ('green tea')`)
    await expect.poll(() => everyCount(api)).toEqual([2, 2, 2, 2, 2])
  })

  test.runIf(hasProgram('pgbouncer'))(
    'PgBouncer in transaction mode serves every endpoint and `index`, and passes cancellation on',
    async () => {
      const server = await startOwnServer()
      await server.sql('CREATE ROLE stranger')
      const port = await freePort()
      const cwd = createFolder({
        'users.txt': '"postgres" ""',
        'pgbouncer.ini': `[databases]\n* = host=127.0.0.1 port=${new URL(server.url).port}\n[pgbouncer]\nlisten_addr = 127.0.0.1
listen_port = ${port}\nunix_socket_dir =\nauth_type = trust\nauth_file = users.txt\npool_mode = transaction\ndefault_pool_size = 2`,
      })
      chmodSync(cwd, 0o755)
      const bouncer = spawn('pgbouncer', ['pgbouncer.ini'], { ...unprivileged, cwd, env: { PATH }, stdio: 'ignore' })
      cleanUp(() => bouncer.kill('SIGKILL') && once(bouncer, 'exit'))
      const api = startButlers({ url: withUrl(server.url, { port }) }, { settings: 'timeout_ms = 60000' })
      await expect.poll(async () => (await api.get('/ready')).status).toBe(200)

      expect((await api.search.search({ q: 'green' }, { access: { role: 'stranger' } })).degraded[0].reason).toBe(
        'denied',
      )
      expect(await Promise.all([1, 2, 3].map(() => everyCount(api)))).toEqual([1, 2, 3].map(() => [1, 1, 1, 1, 1]))
      await api.index()
      await server.sql(`INSERT INTO general.sessions (prompt) VALUES ('green tea')`)
      expect(await everyCount(api)).toEqual([2, 2, 2, 2, 2])
      await server.sql(`INSERT INTO health.research (title, content) VALUES ('x', '')`)
      await api.find('x')
      await lock(server, 'health.research')
      const caller = new AbortController()
      const dropped = api.search.search({ q: 'x' }, { signal: caller.signal }).catch(() => {})
      await expect.poll(() => waitingStatements(server)).toBe(1)
      await (caller.abort(), dropped)
      await expect.poll(() => waitingStatements(server)).toBe(0)
    },
  )

  test('where the replay position is refused, a primary never asks and a standby caches nothing', async () => {
    const primary = await startOwnServer()
    await primary.sql(`CREATE ROLE reader LOGIN; GRANT USAGE ON SCHEMA health TO reader;
      GRANT SELECT ON health.sessions TO reader; REVOKE EXECUTE ON FUNCTION pg_last_wal_replay_lsn FROM PUBLIC`)
    const standby = await startLocalServer([], { replicaOf: primary.url })
    cleanUp(standby.remove)
    const [onPrimary, onStandby] = await Promise.all(
      [primary, standby].map(async server => {
        const relay = await startRelay(withUrl(server.url, { username: 'reader' }))
        const api = startButlers(relay)
        const ask = async () => {
          const response = await api.request('/api/search?q=green&categories=sessions&butlers=health')
          return [(await response.json()).total, /(\d) of 1/.exec(response.headers.get('server-timing'))[1]]
        }
        return { relay, ask }
      }),
    )
    expect([await onPrimary.ask(), await onPrimary.ask()]).toEqual([
      [1, '0'],
      [1, '1'],
    ])
    expect(onPrimary.relay.sent).not.toContain('pg_last_wal_replay_lsn')
    expect([await onStandby.ask(), await onStandby.ask()]).toEqual([
      [1, '0'],
      [1, '0'],
    ])
    await primary.sql(`INSERT INTO health.sessions (prompt) VALUES ('green tea')`)
    await expect.poll(onStandby.ask).toEqual([2, '0'])
  })

  test.each([1, 3])('with max_connections = %i every endpoint works, also beside locked tables', async most => {
    const server = await startOwnServer()
    const relay = await startRelay(server.url + '?sslmode=disable')
    const api = startButlers(relay, { settings: `max_connections = ${most}\ntimeout_ms = 30000` })
    expect(await everyCount(api)).toEqual([1, 1, 1, 1, 1])
    const unlock = await lock(server, 'health.research, health.state, general.state')
    const waiting = api.find('tea')
    expect(await api.titles('sessions', 'green tea')).toEqual(['green tea'])
    await unlock()
    expect(await waiting).toMatchObject({ total: 1, degraded: [] })
    expect(relay.connections).toBeLessThanOrEqual(most)
  })

  test.runIf(process.env.OLD_POSTGRES_PROGRAMS)('doctor says that PostgreSQL 12 is too old', async () => {
    const server = await startLocalServer([], { programs: process.env.OLD_POSTGRES_PROGRAMS })
    cleanUp(server.remove)
    const { flags, env } = like(startButlers(server))
    const { code, stdout } = await runCommand(['doctor', ...flags], { env })
    expect([code, stdout]).toEqual([
      1,
      expect.stringMatching(/is PostgreSQL 12[^]*Fix: upgrade the server to PostgreSQL 13/),
    ])
  })
})
