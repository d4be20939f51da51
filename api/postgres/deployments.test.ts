// PostgreSQL's own means of going beyond one machine, each tried on loopback.
import { execFileSync, spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { chmodSync, chownSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { BUTLERS, butlerTables } from '../../demo/database/schema.ts'
import { freePort, serverPrograms, startLocalServer, unprivileged } from '../bench/local-server.ts'
import { createButlersDatabase, startButlers } from '../testing/api.ts'
import { cleanUp } from '../testing/clean-up.ts'
import { like, startServer } from '../testing/command.ts'
import { connect, lock, waitingStatements, withUrl } from '../testing/database.ts'
import { createFolder } from '../testing/files.ts'

const PATH = `${process.env.PATH}:/usr/sbin`
const has = program =>
  Boolean(process.env.REQUIRE_POSTGRES) || !spawnSync(program, ['--version'], { env: { PATH } }).error

async function startOwnServer(settings) {
  const server = await startLocalServer(settings)
  cleanUp(server.remove)
  const client = await connect(server.url)
  const sql = async text => (await client.query(text)).rows
  await sql(
    `${BUTLERS.map(butler => butlerTables(butler)).join('')} INSERT INTO health.sessions (prompt) VALUES ('green tea')`,
  )
  return { ...server, sql }
}

/** How many results each mode and door gives, when no source fails. */
async function everyCount(api) {
  const answers = await Promise.all([
    api.find('green'),
    api.find('geren', { match: 'smart' }),
    api.find('teas', { match: 'ranked' }),
    api.search.searchMessages('green'),
    api.search.verb({ op: 'search', query: 'green' }),
  ])
  return answers.map(({ total, count = total, degraded }) => (degraded.length > 0 ? api.logged.at(-1) : count))
}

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
  test("a streaming replica answers from the primary's indexes, and its cache follows the stream", async () => {
    const primary = await startOwnServer()
    await startButlers(primary).index()
    const replica = await startLocalServer([], { replicaOf: primary.url })
    cleanUp(replica.remove)
    const api = startButlers(replica)
    expect(await everyCount(api)).toEqual([1, 1, 1, 1, 1])
    await primary.sql(`INSERT INTO general.sessions (prompt) VALUES ('green tea')`)
    await expect.poll(() => everyCount(api)).toEqual([2, 2, 2, 2, 2])
  })

  test.runIf(has('pgbouncer'))(
    'PgBouncer in transaction mode serves every door, and passes cancellation on',
    async () => {
      const server = await startOwnServer()
      await server.sql('CREATE ROLE stranger')
      await startButlers(server).index()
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
      await lock(server, 'health.research')
      const caller = new AbortController()
      const dropped = api.search.search({ q: 'x', match: 'ranked' }, { signal: caller.signal }).catch(() => {})
      await expect.poll(() => waitingStatements(server)).toBe(1)
      await (caller.abort(), dropped)
      await expect.poll(() => waitingStatements(server)).toBe(0)
    },
  )

  test.runIf(has('openssl'))('TLS settings reach the driver', async () => {
    const cwd = createFolder({})
    const [key, certificate] = ['key.pem', 'certificate.pem'].map(name => join(cwd, name))
    execFileSync(
      'openssl',
      ['req', '-x509', '-newkey', 'rsa:2048', '-nodes', '-subj', '/CN=localhost', '-keyout', key, '-out', certificate],
      { stdio: 'ignore' },
    )
    if (unprivileged.uid) for (const path of [cwd, key]) chownSync(path, unprivileged.uid, unprivileged.gid)
    const server = await startOwnServer(['ssl=on', `ssl_key_file=${key}`, `ssl_cert_file=${certificate}`])
    const overTls = async (url, env) => {
      const api = startButlers({ url }, { env })
      const { total } = await api.find('green')
      const seen = await server.sql(
        `SELECT DISTINCT ssl FROM pg_stat_ssl JOIN pg_stat_activity USING (pid) WHERE application_name = 'butler-search'`,
      )
      await api.search.close()
      await expect
        .poll(() => server.sql(`SELECT 1 FROM pg_stat_activity WHERE application_name = 'butler-search'`))
        .toEqual([])
      return total ? seen.map(({ ssl }) => ssl).join() : 'refused'
    }
    const { port } = new URL(server.url)
    const named = withUrl(server.url, { hostname: 'localhost' })
    expect([
      await overTls(`${server.url}?sslmode=disable`),
      await overTls(`${server.url}?sslmode=require`),
      await overTls(undefined, {
        POSTGRES_HOST: '127.0.0.1',
        POSTGRES_PORT: port,
        POSTGRES_USER: 'postgres',
        POSTGRES_DB: 'postgres',
        POSTGRES_SSLMODE: 'require',
      }),
      await overTls(`${named}?sslmode=verify-full&sslrootcert=${certificate}`),
      await overTls(`${named}?sslmode=verify-full`),
      await overTls(`${server.url}?sslmode=verify-full&sslrootcert=${certificate}`),
    ]).toEqual(['false', 'true', 'true', 'true', 'refused', 'refused'])
  })
})
