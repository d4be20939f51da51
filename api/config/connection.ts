import { type ConnectionOptions, parse } from 'pg-connection-string'
import { ConfigError, messageOf } from '../errors.ts'
import type { Environment } from './toml-file.ts'

/** A server, and the database on it when that is not the URL's. */
export interface Connection {
  url: string
  database?: string
}

export const URL_EXPECTED =
  'must be a URL such as postgres://user:password@host:5432/database, ' +
  'with any / ? # in the password percent-encoded'

const SSL_MODES = ['disable', 'allow', 'prefer', 'require', 'verify-ca', 'verify-full']

export function isPostgresUrl(url: string): boolean {
  // A socket URL has a user and no host, which URL alone refuses.
  return /^postgres(ql)?:\/\//.test(url) && URL.canParse(url.replace('@/', '@localhost/'))
}

/** The default server: DATABASE_URL, else the POSTGRES_* variables. */
export function serverUrl(env: Environment): string {
  const url = env.DATABASE_URL?.trim()
  if (url) {
    if (!isPostgresUrl(url)) throw new ConfigError(`DATABASE_URL ${URL_EXPECTED}`)
    return url
  }
  if (env.POSTGRES_PORT && !/^\d{1,5}$/.test(env.POSTGRES_PORT)) {
    throw new ConfigError('POSTGRES_PORT must be a port number')
  }
  if (env.POSTGRES_SSLMODE && !SSL_MODES.includes(env.POSTGRES_SSLMODE)) {
    throw new ConfigError(`POSTGRES_SSLMODE must be one of ${SSL_MODES.join(', ')}`)
  }
  const parameters = new URLSearchParams()
  for (const name of ['host', 'port', 'user', 'password', 'sslmode']) {
    const value = env[`POSTGRES_${name.toUpperCase()}`]
    if (value) parameters.set(name, value)
  }
  return `postgres://?${parameters}`
}

/** The URL's own database, else the fallback. */
export function connectionTo(url: string, fallback: string | undefined): Connection {
  return { url, database: parseUrl(url).database || fallback }
}

export function parseUrl(url: string): ConnectionOptions {
  try {
    // With this, sslmode means what it means to psql. The parser refuses to be told twice.
    return parse(url, { useLibpqCompat: !url.includes('uselibpqcompat') })
  } catch (error) {
    throw new ConfigError(`A database URL cannot be used: ${messageOf(error)}`)
  }
}
