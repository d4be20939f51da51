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
      const openssl = command => execFileSync('openssl', command.split(' '), { cwd: folder, stdio: 'ignore' })
      for (const [name, host] of Object.entries({ own: 'localhost', other: 'other' }))
        openssl(`req -x509 -newkey rsa:2048 -nodes -subj /CN=${host} -keyout ${name}.key -out ${name}.crt`)
      const read = name => readFileSync(join(folder, name))
      writeFiles(folder, {
        'ca.cnf': '[ca]\ndefault_ca = ca\ndatabase = revoked.txt\ndefault_md = sha256',
        'revoked.txt': '',
      })
      const asAuthority = (name, command) =>
        openssl(`ca -config ca.cnf -cert ${name}.crt -keyfile ${name}.key ${command}`)
      asAuthority('other', '-gencrl -crldays 1 -out other.crl')
      asAuthority('own', '-gencrl -crldays 1 -out empty.crl')
      asAuthority('own', '-revoke own.crt')
      asAuthority('own', '-gencrl -crldays 1 -out revoked.crl')
      writeFiles(folder, {
        '.postgresql/root.crt': read('other.crt'),
        'revoking/.postgresql/root.crt': read('own.crt'),
        'revoking/.postgresql/root.crl': read('revoked.crl'),
        'two.crl': read('other.crl') + read('empty.crl'),
      })
      if (unprivileged.uid)
        for (const name of ['.', 'own.key']) chownSync(join(folder, name), unprivileged.uid, unprivileged.gid)
      const files = [`ssl_key_file=${folder}/own.key`, `ssl_cert_file=${folder}/own.crt`, `hba_file=${folder}/hba.conf`]
      server = await startOwnServer([
        'ssl=on',
        'ssl_max_protocol_version=TLSv1.2',
        'password_encryption=scram-sha-256',
        ...files,
      ])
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
    ['either@localhost?sslrootcert=DIR/own.crt&sslcrl=DIR/empty.crl', {}, 'TLS'],
    ['either@localhost?sslrootcert=DIR/own.crt&sslcrl=DIR/two.crl', {}, 'TLS'],
    ['either@localhost?sslrootcert=DIR/own.crt&sslcrl=DIR/revoked.crl', {}, 'unreachable'],
    ['either@localhost?sslrootcert=DIR/own.crt', { PGSSLCRL: 'DIR/revoked.crl' }, 'unreachable'],
    ['either@localhost?sslmode=verify-full', { HOME: 'DIR/revoking' }, 'unreachable'],
    ['either@localhost?sslrootcert=system', { HOME: 'DIR/revoking', SSL_CERT_FILE: 'DIR/own.crt' }, 'TLS'],
    ['encrypted@127.0.0.1?ssl_min_protocol_version=TLSv1.2', {}, 'TLS'],
    ['either@127.0.0.1?sslmode=require&ssl_min_protocol_version=TLSv1.3', {}, 'unreachable'],
    ['either@127.0.0.1?sslmode=require', { PGSSLMINPROTOCOLVERSION: 'tlsv1.3' }, 'unreachable'],
    ['plain@127.0.0.1?ssl=require', {}, 'denied'],
    ['plain@127.0.0.1?sslmode=disable&sslmode=require', {}, 'denied'],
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

  test('ssl_max_protocol_version is obeyed', async () => {
    const own = await startOwnServer(['ssl=on', `ssl_key_file=${folder}/own.key`, `ssl_cert_file=${folder}/own.crt`])
    const versions = []
    for (const [name, more] of Object.entries({ usual: '', capped: '&ssl_max_protocol_version=TLSv1.2' })) {
      await startButlers({ url: `${own.url}?application_name=${name}${more}` }).find('green')
      const where = `application_name = '${name}'`
      versions.push(
        ...(await own.sql(`SELECT DISTINCT version FROM pg_stat_ssl JOIN pg_stat_activity USING (pid) WHERE ${where}`)),
      )
    }
    expect(versions).toEqual([{ version: 'TLSv1.3' }, { version: 'TLSv1.2' }])
  })

  test.each([
    ['sslcrl=DIR/revoked.crl', /sslcrl needs the certificate to be checked/],
    ['sslrootcert=DIR/own.crt&sslcrl=DIR/own.crt', /own.crt: holds no certificate revocation list/],
    ['sslrootcert=DIR/own.crt&sslcrl=DIR/none.crl', /none.crl: cannot be read/],
    ['ssl_min_protocol_version=1.3', /ssl_min_protocol_version must be one of/],
    ['ssl_min_protocol_version=TLSv1.3&ssl_max_protocol_version=TLSv1.2', /must not be below/],
    ['ssl=yes', /ssl, unless it is true or false, must be one of/],
    ['sslmode=disable&sslnegotiation=direct', /needs TLS/],
  ])('%s is refused at the start', (parameters, message) => {
    expect(() => startButlers({ url: urlOf(`either@localhost?${parameters}`) })).toThrow(message)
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
    ['encrypted@127.0.0.1?sslmode=disable', /pg_hba.conf[^]*Fix: .*sslmode/],
    ['either@localhost?sslmode=verify-full', /self-signed[^]*Fix: .*sslrootcert/],
  ])('doctor on %s names the cause, and not the password', async (address, cause) => {
    const { flags, env } = like(startButlers({ url: urlOf(address) }))
    const { stdout } = await runCommand(['doctor', ...flags], { env })
    expect(stdout).toMatch(cause)
    expect(stdout).not.toMatch(/Fix: .*password/)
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
