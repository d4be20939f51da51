// Each way of asking for TLS, against a server that has it.
import { execFileSync } from 'node:child_process'
import { chownSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { beforeAll, describe, expect, test } from 'vitest'
import { serverPrograms, unprivileged } from '../../bench/local-server.ts'
import { startButlers } from '../../testing/api.ts'
import { forGroup } from '../../testing/clean-up.ts'
import { like, runCommand } from '../../testing/command.ts'
import { uniqueName } from '../../testing/database.ts'
import { createFolder, writeFiles } from '../../testing/files.ts'
import { hasProgram, startOwnServer } from '../../testing/own-server.ts'
import { startRelay } from '../../testing/relay.ts'

const HBA = `host all postgres 127.0.0.1/32 trust
hostssl all encrypted 127.0.0.1/32 scram-sha-256
hostnossl all plain 127.0.0.1/32 scram-sha-256
host all cleartext 127.0.0.1/32 password
host all either 127.0.0.1/32 scram-sha-256`

describe.runIf(serverPrograms && hasProgram('openssl'))('a server with TLS', () => {
  let server, folder
  const urlOf = (address, port = new URL(server.url).port) =>
    `postgres://${address
      .replace('@', ':sample@')
      .replace(/(\?|$)/, `:${port}/postgres$1`)
      .replaceAll('DIR', folder)}`

  beforeAll(
    forGroup(async () => {
      folder = createFolder({ 'hba.conf': HBA })
      for (const name of ['own', 'other']) {
        const command = `req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout ${name}.key -out ${name}.crt`
        execFileSync('openssl', command.split(' '), { cwd: folder, stdio: 'ignore' })
      }
      writeFiles(folder, { '.postgresql/root.crt': readFileSync(join(folder, 'other.crt')) })
      if (unprivileged.uid)
        for (const name of ['.', 'own.key']) chownSync(join(folder, name), unprivileged.uid, unprivileged.gid)
      const files = [`ssl_key_file=${folder}/own.key`, `ssl_cert_file=${folder}/own.crt`, `hba_file=${folder}/hba.conf`]
      server = await startOwnServer(['ssl=on', 'password_encryption=scram-sha-256', ...files])
      for (const role of ['encrypted', 'plain', 'cleartext', 'either']) {
        await server.sql(`CREATE ROLE ${role} SUPERUSER LOGIN PASSWORD 'sample'`)
      }
    }),
  )

  test.each([
    ['either@127.0.0.1', {}, 'TLS'],
    ['encrypted@127.0.0.1', {}, 'TLS'],
    ['plain@127.0.0.1', {}, 'plain'],
    ['either@127.0.0.1?sslmode=disable', {}, 'plain'],
    ['either@127.0.0.1?sslmode=allow', {}, 'plain'],
    ['encrypted@127.0.0.1?sslmode=allow', {}, 'TLS'],
    ['either@127.0.0.1?sslmode=require', {}, 'TLS'],
    ['plain@127.0.0.1?sslmode=require', {}, 'denied'],
    ['either@127.0.0.1?sslmode=no-verify', {}, 'TLS'],
    ['either@127.0.0.1?ssl=no-verify', {}, 'TLS'],
    ['either@127.0.0.1?ssl=true', {}, 'unreachable'],
    ['either@127.0.0.1', { PGSSLMODE: 'disable' }, 'plain'],
    ['either@127.0.0.1?sslmode=require', { PGSSLMODE: 'disable' }, 'TLS'],
    ['either@127.0.0.1?sslmode=require&sslrootcert=DIR/other.crt', {}, 'unreachable'],
    ['either@127.0.0.1?sslmode=require', { HOME: 'DIR' }, 'unreachable'],
    ['either@127.0.0.1?sslmode=verify-ca&sslrootcert=DIR/own.crt', {}, 'TLS'],
    ['either@127.0.0.1?sslmode=verify-full&sslrootcert=DIR/own.crt', {}, 'unreachable'],
    ['either@localhost?sslmode=verify-full&sslrootcert=DIR/own.crt', {}, 'TLS'],
    ['either@localhost?sslmode=verify-full', {}, 'unreachable'],
    ['either@localhost', { PGSSLMODE: 'verify-full', PGSSLROOTCERT: 'DIR/own.crt' }, 'TLS'],
    ['either@localhost?sslrootcert=system', {}, 'unreachable'],
    ['either@localhost?sslrootcert=system', { SSL_CERT_FILE: 'DIR/own.crt' }, 'TLS'],
    ['either@127.0.0.1?channel_binding=require', {}, 'TLS'],
    ['plain@127.0.0.1?channel_binding=require', {}, 'denied'],
    ['cleartext@127.0.0.1?channel_binding=require', {}, 'denied'],
    ['postgres@127.0.0.1?channel_binding=require', {}, 'denied'],
  ])('%s with %j: %s', async (address, variables, expected) => {
    const name = uniqueName('client')
    const env = Object.fromEntries(Object.entries(variables).map(([key, value]) => [key, value.replace('DIR', folder)]))
    const url = `${urlOf(address)}${address.includes('?') ? '&' : '?'}application_name=${name}`
    const { degraded } = await startButlers({ url }, { env }).find('green', { categories: 'research' })
    const seen = await server.sql(
      `SELECT DISTINCT ssl FROM pg_stat_ssl JOIN pg_stat_activity USING (pid) WHERE application_name = '${name}'`,
    )
    expect(degraded[0]?.reason ?? seen.map(({ ssl }) => (ssl ? 'TLS' : 'plain')).join()).toBe(expected)
  })

  test('POSTGRES_SSLMODE is obeyed', async () => {
    const env = { POSTGRES_HOST: '127.0.0.1', POSTGRES_PORT: new URL(server.url).port, POSTGRES_DB: 'postgres' }
    const login = { POSTGRES_USER: 'plain', POSTGRES_PASSWORD: 'sample', POSTGRES_SSLMODE: 'require' }
    const { degraded } = await startButlers({}, { env: { ...env, ...login } }).find('x', { categories: 'research' })
    expect(degraded).toMatchObject([{ reason: 'denied' }])
  })

  test('once a server is known to want it plain, further connections do not try TLS first', async () => {
    const relay = await startRelay(server.url)
    const api = startButlers(
      { url: urlOf('plain@127.0.0.1', new URL(relay.url).port) },
      { settings: 'max_connections = 3' },
    )
    expect((await api.find('green')).degraded).toEqual([])
    expect(relay.connections).toBeLessThanOrEqual(4)
  })

  test.each([
    ['encrypted@127.0.0.1?sslmode=disable', /pg_hba.conf[^]*Mend: .*sslmode/],
    ['either@localhost?sslmode=verify-full', /self-signed[^]*Mend: .*sslrootcert/],
  ])('doctor on %s names the cause, and not the password', async (address, cause) => {
    const { flags, env } = like(startButlers({ url: urlOf(address) }))
    const { stdout } = await runCommand(['doctor', ...flags], { env })
    expect(stdout).toMatch(cause)
    expect(stdout).not.toMatch(/Mend: .*password/)
  })
})

test.each([
  ['sslmode=yes', /sslmode must be one of/],
  ['sslmode=verify-ca', /give sslrootcert/],
  ['sslmode=require&sslrootcert=system', /needs sslmode=verify-full/],
  ['sslmode=disable&channel_binding=require', /needs TLS/],
  ['sslrootcert=/no/such/file', /no.such.file: cannot be read/],
])('%s is refused at the start', (parameters, message) => {
  expect(() => startButlers({ url: `postgres://127.0.0.1/db?${parameters}` })).toThrow(message)
})
