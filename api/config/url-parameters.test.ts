// The parameters of a database URL, other than those of TLS.
import { beforeAll, describe, expect, test } from 'vitest'
import { serverPrograms, startLocalServer } from '../bench/local-server.ts'
import { startButlers } from '../testing/api.ts'
import { cleanUp, forGroup } from '../testing/clean-up.ts'
import { startOwnServer } from '../testing/own-server.ts'

describe.runIf(serverPrograms)('a database URL', () => {
  const servers = {}
  beforeAll(
    forGroup(async () => {
      servers.primary = await startOwnServer()
      servers.standby = await startLocalServer([], { replicaOf: servers.primary.url })
      cleanUp(servers.standby.remove)
    }),
  )
  async function outcome(url, env) {
    const { total, degraded } = await startButlers({ url }, { env }).find('green', { categories: 'sessions' })
    return degraded[0]?.reason ?? total
  }

  test.each([
    ['any', 1, 1],
    ['prefer-standby', 1, 1],
    ['primary', 1, 'unreachable'],
    ['read-write', 1, 'unreachable'],
    ['standby', 'unreachable', 1],
    ['read-only', 'unreachable', 1],
    ['read-only&options=-c%20default_transaction_read_only%3Don', 1, 1],
  ])('with target_session_attrs=%s gives %s on a primary and %s on a standby', async (target, ...expected) => {
    const on = ({ url }) => outcome(`${url}?target_session_attrs=${target}`)
    expect([await on(servers.primary), await on(servers.standby)]).toEqual(expected)
  })

  test("comes before psql's variables, which fill in what it leaves out", async () => {
    const { url } = servers.primary
    const env = { PGTARGETSESSIONATTRS: 'standby', PGSERVICE: 'other' }
    expect([await outcome(url, env), await outcome(`${url}?target_session_attrs=any`, env)]).toEqual(['unreachable', 1])
  })

  test('may name its database in dbname', async () => {
    expect(await outcome(servers.primary.url.replace(/postgres$/, '?dbname=postgres'))).toBe(1)
  })

  test.each([
    ['Prisma', 'schema=shop&connection_limit=5&pool_timeout=2&pgbouncer=true&sslaccept=accept_invalid_certs'],
    ['Rails', 'pool=5&encoding=unicode&prepared_statements=false&timeout=5000'],
    ['Doctrine', 'serverVersion=16&charset=utf8'],
    ['Supabase', 'supa=base-pooler.x'],
    ['libpq', 'connect_timeout=10&keepalives=1&gssencmode=disable&client_encoding=LATIN1&'],
  ])('works as it is written for %s', async (_, parameters) => {
    expect(await outcome(`${servers.primary.url}?${parameters}`)).toBe(1)
  })

  test.each([
    ['sslmod=require', {}, /unknown parameter sslmod\. .*sslmode/],
    ['SSLMODE=require', {}, /unknown parameter SSLMODE/],
    ['password=a&hunter2=b', {}, /& in its password that is not percent-encoded/],
    ['target_session_attrs=replica', {}, /target_session_attrs must be one of any, /],
    ['require_auth=hunter2', {}, /require_auth in a database URL is not supported.*channel_binding/],
    ['gssencmode=require', {}, /gssencmode .* except as disable or prefer/],
    ['sslaccept=strict', {}, /sslaccept .*sslmode=verify-full/],
    ['service=shop', {}, /service in a database URL is not supported/],
    ['host=127.0.0.1,localhost', {}, /several hosts/],
    ['', { PGREQUIRESSL: '1' }, /The variable PGREQUIRESSL is not supported.*sslmode=require/],
  ])('with %j and %j is refused, naming the cause and no password', (parameters, env, message) => {
    const start = () => startButlers({ url: `${servers.primary.url}?${parameters}` }, { env })
    expect(start).toThrow(message)
    expect(start).not.toThrow('hunter2')
  })
})
