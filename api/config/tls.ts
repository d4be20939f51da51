// A URL's TLS parameters, with the meanings that psql gives them. pg's own reading of them differs.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { SecureVersion } from 'node:tls'
import { ConfigError } from '../core/errors.ts'
import { readTextFile } from '../core/text-file.ts'
import type { Environment } from './toml-file.ts'
import { oneOf, type UrlParameters, valueOf } from './url-parameters.ts'

export interface TlsSettings {
  /** Whether each attempt to connect uses TLS, in order. */
  attempts: boolean[]
  verify: 'nothing' | 'authority' | 'authority and host'
  /** The authorities to trust; without them, those that Node trusts. */
  ca?: string
  /** Lists of the certificates that those have revoked. */
  crl?: string[]
  cert?: string
  key?: string
  passphrase?: string
  minVersion?: SecureVersion
  maxVersion?: SecureVersion
  /** `direct` starts the handshake without asking the server first. */
  negotiation?: 'postgres' | 'direct'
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

/** pg's own parameter, `ssl`, which may also name a mode. */
const MODE_OF_SSL: Record<string, SslMode> = {
  'true': 'verify-full',
  '1': 'verify-full',
  'false': 'disable',
  '0': 'disable',
}

/** Oldest first. */
const VERSIONS: SecureVersion[] = ['TLSv1', 'TLSv1.1', 'TLSv1.2', 'TLSv1.3']

export function tlsSettings(parameters: UrlParameters, env: Environment): TlsSettings {
  const given = (name: Parameters<typeof valueOf>[0]): string | undefined => valueOf(name, parameters, env)
  const rootCert = given('sslrootcert')
  const mode = modeOf(parameters, env, rootCert)
  const channelBinding = oneOf('channel_binding', given('channel_binding') ?? 'prefer', [
    'disable',
    'prefer',
    'require',
  ])
  const negotiation = oneOf('sslnegotiation', given('sslnegotiation') ?? 'postgres', ['postgres', 'direct'])
  const needsTls =
    (channelBinding === 'require' && 'channel_binding=require') || (negotiation === 'direct' && 'sslnegotiation=direct')
  if (mode === 'disable') {
    if (needsTls) throw new ConfigError(`${needsTls} needs TLS, and sslmode is disable`)
    return { attempts: ATTEMPTS.disable, verify: 'nothing', channelBinding }
  }

  const ca = rootCert === 'system' ? readIfGiven(env.SSL_CERT_FILE) : readIfGiven(rootCert ?? inHome(env, 'root.crt'))
  if (mode === 'verify-ca' && !ca) {
    throw new ConfigError("sslmode=verify-ca needs the authority's certificate: give sslrootcert, or use verify-full")
  }
  const verifiesAuthority = ca !== undefined && mode !== 'no-verify'
  const hasOwnAuthority = verifiesAuthority && rootCert !== 'system'
  const verify = mode === 'verify-full' ? 'authority and host' : verifiesAuthority ? 'authority' : 'nothing'
  if (verify === 'nothing' && given('sslcrl')) {
    throw new ConfigError(
      'sslcrl needs the certificate to be checked: use sslmode=verify-full, or verify-ca with sslrootcert',
    )
  }
  return {
    attempts: needsTls ? [true] : ATTEMPTS[mode],
    verify,
    ca,
    crl: revocationListsIn(given('sslcrl') ?? (hasOwnAuthority ? inHome(env, 'root.crl') : undefined)),
    cert: readIfGiven(given('sslcert') ?? inHome(env, 'postgresql.crt')),
    key: readIfGiven(given('sslkey') ?? inHome(env, 'postgresql.key')),
    passphrase: given('sslpassword'),
    ...versionRange(given('ssl_min_protocol_version'), given('ssl_max_protocol_version')),
    negotiation,
    channelBinding,
  }
}

function modeOf(parameters: UrlParameters, env: Environment, rootCert: string | undefined): SslMode {
  // Whoever names a certificate in the URL means it to be checked.
  const namesCertificate = ['sslrootcert', 'sslcert'].some(name => parameters.get(name))
  const fallback = namesCertificate || rootCert === 'system' ? 'verify-full' : 'prefer'
  const ssl = parameters.get('ssl')?.toLowerCase()
  const modeOfSsl = ssl && (MODE_OF_SSL[ssl] ?? oneOf('ssl, unless it is true or false,', ssl, SSL_MODES))
  const mode = oneOf('sslmode', parameters.get('sslmode') || modeOfSsl || env.PGSSLMODE || fallback, SSL_MODES)
  if (rootCert === 'system' && mode !== 'verify-full') {
    throw new ConfigError(
      `sslrootcert=system needs sslmode=verify-full, not ${mode}: anyone can get such a certificate`,
    )
  }
  const asksForPgMeaning = parameters.get('uselibpqcompat') === 'false'
  return asksForPgMeaning && mode !== 'disable' && mode !== 'no-verify' ? 'verify-full' : mode
}

function versionRange(
  oldest: string | undefined,
  newest: string | undefined,
): Pick<TlsSettings, 'minVersion' | 'maxVersion'> {
  const minVersion = oldest ? oneOf('ssl_min_protocol_version', oldest, VERSIONS) : undefined
  const maxVersion = newest ? oneOf('ssl_max_protocol_version', newest, VERSIONS) : undefined
  if (maxVersion && VERSIONS.indexOf(maxVersion) < VERSIONS.indexOf(minVersion ?? 'TLSv1.2')) {
    throw new ConfigError(
      'ssl_max_protocol_version must not be below ssl_min_protocol_version, which is TLSv1.2 by default',
    )
  }
  return { minVersion, maxVersion }
}

/** One by one, since Node reads only the first list of a text. */
function revocationListsIn(path: string | undefined): string[] | undefined {
  if (!path) return undefined
  const lists = readTextFile(path).match(/-----BEGIN X509 CRL-----.*?-----END X509 CRL-----/gs)
  if (!lists)
    throw new ConfigError(`${path}: holds no certificate revocation list; expected "BEGIN X509 CRL", as in PEM`)
  return lists
}

/** One of the files that psql uses without being told, if it is there. */
function inHome({ APPDATA, HOME }: Environment, name: string): string | undefined {
  const folder = APPDATA ? join(APPDATA, 'postgresql') : HOME && join(HOME, '.postgresql')
  return folder && existsSync(join(folder, name)) ? join(folder, name) : undefined
}

function readIfGiven(path: string | undefined): string | undefined {
  return path ? readTextFile(path) : undefined
}
