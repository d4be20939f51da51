import { resolve } from 'node:path'
import { type ConnectionOptions, parse } from 'pg-connection-string'
import { ConfigError, messageOf } from '../core/errors.ts'
import { SSL_MODES, type TlsSettings, tlsSettings } from './tls.ts'
import type { Environment } from './toml-file.ts'
import { checkParameters, FOR_THE_DRIVER, oneOf, parametersOf, valueOf } from './url-parameters.ts'

const TARGETS = ['any', 'read-write', 'read-only', 'primary', 'standby', 'prefer-standby'] as const

/** A database, and how to reach it. */
export interface Connection {
  /** With only the parameters that pg reads itself. */
  url: string
  database?: string
  tls: TlsSettings
  /** The kind of server that it must be: `target_session_attrs`. */
  target: (typeof TARGETS)[number]
}

export const URL_EXPECTED =
  'must be a URL such as postgres://user:password@host:5432/database, ' +
  'with one host, and with any / ? # in the password percent-encoded'

export function isPostgresUrl(url: string): boolean {
  // A socket URL has a user and no host, which URL alone refuses.
  return /^postgres(ql)?:\/\//.test(url) && URL.canParse(url.replace('@/', '@localhost/'))
}

export const SOURCE_URL_EXPECTED = `${URL_EXPECTED}, or sqlite: and the path of a file`

export function isSourceUrl(url: string): boolean {
  return isPostgresUrl(url) || /^sqlite:./.test(url)
}

/** The file that a URL such as `sqlite:data/app.db` names, or undefined for any other URL. */
export function sqlitePath(url: string, folder: string): string | undefined {
  if (!url.startsWith('sqlite:')) return undefined
  const path = url.slice('sqlite:'.length)
  if (path.startsWith('~/')) throw new ConfigError(`${url}: a ~ is not expanded; write \${HOME}`)
  return resolve(folder, path)
}

/** The default server: DATABASE_URL, else the POSTGRES_* variables. */
export function serverUrl(env: Environment): string {
  const url = env.DATABASE_URL?.trim()
  if (url) {
    if (!isSourceUrl(url)) throw new ConfigError(`DATABASE_URL ${SOURCE_URL_EXPECTED}`)
    return url
  }
  if (env.POSTGRES_PORT && !/^\d{1,5}$/.test(env.POSTGRES_PORT)) {
    throw new ConfigError('POSTGRES_PORT must be a port number')
  }
  if (env.POSTGRES_SSLMODE && !SSL_MODES.some(mode => mode === env.POSTGRES_SSLMODE)) {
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
export function connectionTo(whole: string, fallback: string | undefined, env: Environment): Connection {
  if (!isPostgresUrl(whole)) throw new ConfigError(`For butlers, DATABASE_URL ${URL_EXPECTED}`)
  const parameters = parametersOf(whole)
  checkParameters(parameters, env)
  const [, base = '', query = ''] = /^([^?]*)\??(.*)$/s.exec(whole) ?? []
  const forTheDriver = query.split('&').filter(pair => FOR_THE_DRIVER.includes(pair.split('=')[0] ?? ''))
  const url = `${base}?${forTheDriver.join('&')}`
  const { host, database } = parseUrl(url)
  if ((host || env.PGHOST)?.includes(','))
    throw new ConfigError('A database URL or PGHOST names several hosts; give one')
  return {
    url,
    database: valueOf('dbname', parameters, env) || database || fallback,
    tls: tlsSettings(parameters, env),
    target: oneOf('target_session_attrs', valueOf('target_session_attrs', parameters, env) ?? 'any', TARGETS),
  }
}

export function parseUrl(url: string): ConnectionOptions {
  try {
    return parse(url)
  } catch (error) {
    throw new ConfigError(`A database URL cannot be used: ${messageOf(error)}`)
  }
}
