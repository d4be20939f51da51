// What becomes of each parameter of a PostgreSQL URL. pg drops those that it does not know, so one that asks for more
// safety would only seem to work.
import { ConfigError } from '../core/errors.ts'
import type { Environment } from './toml-file.ts'

/** By name. Of a repeated one the last counts, as in psql. */
export type UrlParameters = Map<string, string>

const names = (list: string): string[] => list.split(/\s+/)

/** pg reads these itself, and their variables. */
export const FOR_THE_DRIVER = names(`host port user password options application_name fallback_application_name
  lock_timeout idle_in_transaction_session_timeout`)

/** Those that `connection.ts` and `tls.ts` read, each with psql's variable if it has one. */
const HONOURED = {
  dbname: undefined,
  target_session_attrs: 'PGTARGETSESSIONATTRS',
  ssl: undefined,
  uselibpqcompat: undefined,
  sslmode: 'PGSSLMODE',
  sslrootcert: 'PGSSLROOTCERT',
  sslcrl: 'PGSSLCRL',
  sslcert: 'PGSSLCERT',
  sslkey: 'PGSSLKEY',
  sslpassword: undefined,
  sslnegotiation: 'PGSSLNEGOTIATION',
  ssl_min_protocol_version: 'PGSSLMINPROTOCOLVERSION',
  ssl_max_protocol_version: 'PGSSLMAXPROTOCOLVERSION',
  channel_binding: 'PGCHANNELBINDING',
}

/** Other settings decide these, and none is about safety. So an application's own URL can be used as it is. */
const IGNORED = [
  // Waiting and pooling, which go by `timeout_ms` and `max_connections` here.
  'connect_timeout statement_timeout query_timeout socket_timeout timeout tcp_user_timeout reconnect',
  'keepalives keepalives_idle keepalives_interval keepalives_count',
  'pool pool_size pool_timeout connection_limit max_connections checkout_timeout idle_timeout reaping_frequency',
  'max_connection_lifetime max_idle_connection_lifetime conn_max_age',
  'pool_max_conns pool_min_conns pool_max_conn_lifetime pool_max_conn_idle_time',
  // Hints about a pooler, which is noticed without them.
  'pgbouncer prepared_statements prepareThreshold statement_cache_size default_query_exec_mode binary_parameters',
  'supa workaround',
  // A source names its own schema.
  'schema currentSchema search_path schema_search_path',
  // Text always travels as UTF-8.
  'client_encoding encoding charset',
  // For features that are never used here.
  'advisory_locks min_messages serverVersion sslcompression max_protocol_version krbsrvname gsslib gssdelegation',
  'load_balance_hosts',
].flatMap(names)

interface Unsupported {
  /** psql's variable, where it asks for safety. */
  variable?: string
  /** The values that ask for what happens anyway. */
  except?: string[]
  instead?: string
}

const UNSUPPORTED: Record<string, Unsupported> = {
  hostaddr: { instead: 'give the address as the host' },
  service: { instead: "write the service's host, user and other parameters in the URL" },
  passfile: { instead: 'name the file in PGPASSFILE' },
  require_auth: { variable: 'PGREQUIREAUTH', instead: 'use channel_binding=require to insist on SCRAM' },
  requirepeer: { variable: 'PGREQUIREPEER', instead: 'use TCP with sslmode=verify-full to check the server' },
  requiressl: { variable: 'PGREQUIRESSL', except: ['0'], instead: 'use sslmode=require' },
  gssencmode: { variable: 'PGGSSENCMODE', except: ['disable', 'prefer'], instead: 'use sslmode=verify-full' },
  sslcrldir: { variable: 'PGSSLCRLDIR', instead: 'put the lists in one file, and name it in sslcrl' },
  sslcertmode: { variable: 'PGSSLCERTMODE', except: ['allow'] },
  sslsni: { variable: 'PGSSLSNI', except: ['1'] },
  // Prisma's and JDBC's.
  sslaccept: { except: ['accept_invalid_certs'], instead: 'use sslmode=verify-full' },
  sslidentity: { instead: 'give the client certificate as PEM files in sslcert and sslkey' },
  sslfactory: { except: ['org.postgresql.ssl.NonValidatingFactory'], instead: 'use sslmode=verify-full' },
}

const TAKEN = [...FOR_THE_DRIVER, ...Object.keys(HONOURED)]

export function parametersOf(url: string): UrlParameters {
  return new Map(new URLSearchParams(/\?(.*)/s.exec(url)?.[1]))
}

/** Throws if the URL or the environment asks for something that would not happen. It quotes no value. */
export function checkParameters(parameters: UrlParameters, env: Environment): void {
  const known = [...TAKEN, ...IGNORED, ...Object.keys(UNSUPPORTED)]
  const unknown = [...parameters.keys()].find(name => !known.includes(name))
  if (unknown !== undefined) {
    // After a ? or & in a password, the rest of it looks like a parameter.
    const mayBePassword = parameters.has('password') || [...parameters].join().includes('@')
    const which = mayBePassword
      ? 'an unknown parameter, or a ? or & in its password that is not percent-encoded'
      : `the unknown parameter ${unknown}`
    throw new ConfigError(`A database URL has ${which}. Remove or correct it; expected one of ${TAKEN.join(', ')}`)
  }
  for (const [name, { variable, except = [], instead }] of Object.entries(UNSUPPORTED)) {
    const value = parameters.get(name) || (variable && env[variable])
    if (!value || except.includes(value)) continue
    const where = parameters.get(name) ? `${name} in a database URL` : `The variable ${variable}`
    const unless = except.length > 0 ? `, except as ${except.join(' or ')}` : ''
    throw new ConfigError(`${where} is not supported${unless}. Remove it${instead ? `, and ${instead}` : ''}`)
  }
}

/** From the URL, or else from its variable. */
export function valueOf(name: keyof typeof HONOURED, parameters: UrlParameters, env: Environment): string | undefined {
  const variable = HONOURED[name]
  return parameters.get(name) || (variable && env[variable]) || undefined
}

export function oneOf<Option extends string>(name: string, value: string, options: readonly Option[]): Option {
  const option = options.find(option => option.toLowerCase() === value.toLowerCase())
  if (!option) throw new ConfigError(`${name} must be one of ${options.join(', ')}`)
  return option
}
