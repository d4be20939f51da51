// A URL's TLS parameters, with the meanings that psql gives them. pg's own reading of them differs.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { ConfigError } from '../core/errors.ts'
import { readTextFile } from '../core/text-file.ts'
import type { Environment } from './toml-file.ts'

export interface TlsSettings {
  /** Whether each attempt to connect uses TLS, in order. */
  attempts: boolean[]
  verify: 'nothing' | 'authority' | 'authority and host'
  /** The authorities to trust; without them, those that Node trusts. */
  ca?: string
  cert?: string
  key?: string
  passphrase?: string
  channelBinding: 'disable' | 'prefer' | 'require'
}

const ATTEMPTS = {
  'disable': [false],
  'allow': [false, true],
  'prefer': [true, false],
  'require': [true],
  'no-verify': [true],
  'verify-ca': [true],
  'verify-full': [true],
}
type SslMode = keyof typeof ATTEMPTS
export const SSL_MODES = Object.keys(ATTEMPTS) as SslMode[]

/** pg's own parameter, `ssl`. */
const MODE_OF_SSL: Record<string, SslMode> = {
  'true': 'verify-full',
  '1': 'verify-full',
  'no-verify': 'no-verify',
  'false': 'disable',
  '0': 'disable',
}

export const TLS_PARAMETERS = [
  'ssl',
  'sslmode',
  'sslrootcert',
  'sslcert',
  'sslkey',
  'sslpassword',
  'channel_binding',
  'uselibpqcompat',
]

export function tlsSettings(parameters: URLSearchParams, env: Environment): TlsSettings {
  const given = (name: string, variable: string): string | undefined =>
    parameters.get(name) || env[variable] || undefined
  const rootCert = given('sslrootcert', 'PGSSLROOTCERT')
  const mode = modeOf(parameters, env, rootCert)
  const channelBinding = oneOf('channel_binding', given('channel_binding', 'PGCHANNELBINDING') ?? 'prefer', [
    'disable',
    'prefer',
    'require',
  ])
  if (mode === 'disable') {
    if (channelBinding === 'require') throw new ConfigError('channel_binding=require needs TLS, and sslmode is disable')
    return { attempts: ATTEMPTS.disable, verify: 'nothing', channelBinding }
  }

  const ca = rootCert === 'system' ? readIfGiven(env.SSL_CERT_FILE) : readIfGiven(rootCert ?? inHome(env, 'root.crt'))
  if (mode === 'verify-ca' && !ca) {
    throw new ConfigError("sslmode=verify-ca needs the authority's certificate: give sslrootcert, or use verify-full")
  }
  const verifiesAuthority = ca !== undefined && mode !== 'no-verify'
  return {
    attempts: channelBinding === 'require' ? [true] : ATTEMPTS[mode],
    verify: mode === 'verify-full' ? 'authority and host' : verifiesAuthority ? 'authority' : 'nothing',
    ca,
    cert: readIfGiven(given('sslcert', 'PGSSLCERT') ?? inHome(env, 'postgresql.crt')),
    key: readIfGiven(given('sslkey', 'PGSSLKEY') ?? inHome(env, 'postgresql.key')),
    passphrase: parameters.get('sslpassword') ?? undefined,
    channelBinding,
  }
}

function modeOf(parameters: URLSearchParams, env: Environment, rootCert: string | undefined): SslMode {
  // Whoever names a certificate in the URL means it to be checked.
  const namesCertificate = ['sslrootcert', 'sslcert'].some(name => parameters.get(name))
  const fallback = namesCertificate || rootCert === 'system' ? 'verify-full' : 'prefer'
  const named = parameters.get('sslmode') || MODE_OF_SSL[parameters.get('ssl') ?? ''] || env.PGSSLMODE
  const mode = oneOf('sslmode', named || fallback, SSL_MODES)
  if (rootCert === 'system' && mode !== 'verify-full') {
    throw new ConfigError(
      `sslrootcert=system needs sslmode=verify-full, not ${mode}: anyone can get such a certificate`,
    )
  }
  const asksForPgMeaning = parameters.get('uselibpqcompat') === 'false'
  return asksForPgMeaning && mode !== 'disable' && mode !== 'no-verify' ? 'verify-full' : mode
}

function oneOf<Option extends string>(name: string, value: string, options: Option[]): Option {
  const option = options.find(option => option === value)
  if (!option) throw new ConfigError(`${name} must be one of ${options.join(', ')}`)
  return option
}

/** One of the files that psql uses without being told, if it is there. */
function inHome({ APPDATA, HOME }: Environment, name: string): string | undefined {
  const folder = APPDATA ? join(APPDATA, 'postgresql') : HOME && join(HOME, '.postgresql')
  return folder && existsSync(join(folder, name)) ? join(folder, name) : undefined
}

function readIfGiven(path: string | undefined): string | undefined {
  return path ? readTextFile(path) : undefined
}
