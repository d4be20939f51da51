// One new connection, made as psql would make it.
import { Socket } from 'node:net'
import type { ConnectionOptions } from 'node:tls'
import pg from 'pg'
import { toClientConfig } from 'pg-connection-string'
import { type Connection, parseUrl } from '../../config/connection.ts'
import type { TlsSettings } from '../../config/tls.ts'
import { messageOf, SourceError } from '../../core/errors.ts'
import { announcedProcessId, onPasswordRequest, requireChannelBinding } from './driver-internals.ts'
import { toSourceError } from './failure.ts'

export type { Connection }

export interface Link {
  client: pg.Client
  socket: Socket
  usesTls: boolean
  /** There is no pooler in between, so the session stays ours. */
  isDirect: boolean
  isStandby: boolean
  encoding: string
}

/** Who connects, and to what; never the password. */
export interface Address {
  user: string
  host: string
  port: number
  name: string
}

/** The server took the connection, or the network swallowed it, and nothing came back. */
export class NoAnswer extends SourceError {}

/** The server turned this attempt away, and may take one with TLS switched the other way. */
class TurnedAway extends SourceError {}

const OLDEST_VERSION = 13
/** What pg_hba.conf answers with, and what PgBouncer does. */
const NOT_THIS_WAY = ['28000', '08P01']
const GREETING = `SELECT current_setting('server_version') AS version, pg_backend_pid()::text AS pid,
  pg_is_in_recovery()::text AS standby, current_setting('transaction_read_only') AS read_only,
  getdatabaseencoding() AS encoding`

const { BOOL, FLOAT8, INT4, JSON: JSON_TYPE } = pg.types.builtins
/** pg's own are global, and an application that mounts the API may have changed them. All else comes as text. */
const PARSERS = new Map<number, (text: string) => unknown>([
  [BOOL, text => text === 't'],
  [FLOAT8, Number],
  [INT4, Number],
  [JSON_TYPE, JSON.parse],
])

export function addressOf(connection: Connection): Address {
  // A client that never connects fills in the driver's defaults.
  const { user = '', host, port, database: name = '' } = new pg.Client(clientConfig(connection, true))
  return { user, host, port, name }
}

/** `firstTry` says whether the connections that are open use TLS, which spares a failed attempt for each new one. */
export async function connect(connection: Connection, timeoutMs: number, firstTry?: boolean): Promise<Link> {
  const isUnixSocket = addressOf(connection).host.startsWith('/')
  const attempts = isUnixSocket ? [false] : connection.tls.attempts
  const refusals: SourceError[] = []
  for (const usesTls of attempts.toSorted((a, b) => Number(b === firstTry) - Number(a === firstTry))) {
    try {
      return await attempt(connection, usesTls, timeoutMs)
    } catch (error) {
      if (!(error instanceof TurnedAway)) throw error
      refusals.push(error)
    }
  }
  // What the server said tells more than a handshake that failed.
  const said = refusals.filter(({ code }) => code !== undefined)
  const telling = said.length > 0 ? said : refusals
  const messages = new Set(telling.map(({ message }) => message))
  throw new SourceError(telling[0]?.reason ?? 'unreachable', [...messages].join('; '), telling[0])
}

async function attempt(connection: Connection, usesTls: boolean, timeoutMs: number): Promise<Link> {
  const socket = new Socket()
  const client = new pg.Client({ ...clientConfig(connection, usesTls), stream: () => socket })
  // Unheard, a broken connection ends the process. A statement on it fails by itself.
  client.on('error', () => {})
  let stage = 'reaching' as 'reaching' | 'negotiating' | 'logging in'
  socket.once('connect', () => (stage = 'negotiating'))
  onPasswordRequest(client, () => (stage = 'logging in'))
  if (connection.tls.channelBinding === 'require') requireChannelBinding(client)
  const noAnswer = new NoAnswer('unreachable', `no connection within ${timeoutMs} ms`)
  const timer = setTimeout(() => socket.destroy(noAnswer), timeoutMs)

  try {
    await client.connect()
    const { rows } = await client.query<Record<string, string>>(GREETING)
    const { version = '', pid, standby, read_only: readOnly, encoding = '' } = rows[0] ?? {}
    if (Number.parseInt(version) < OLDEST_VERSION) {
      const message = `the server is PostgreSQL ${version}, and search needs ${OLDEST_VERSION} or later`
      throw new SourceError('error', message, { fix: `upgrade the server to PostgreSQL ${OLDEST_VERSION} or later.` })
    }
    checkTarget(connection.target, standby === 'true', readOnly === 'on')
    const isDirect = Number(pid) === announcedProcessId(client)
    return { client, socket, usesTls, isDirect, isStandby: standby === 'true', encoding }
  } catch (error) {
    socket.destroy()
    if (error instanceof SourceError) throw error
    if (error instanceof pg.DatabaseError) {
      const failure = toSourceError(error)
      throw NOT_THIS_WAY.includes(error.code ?? '') ? new TurnedAway(failure.reason, failure.message, failure) : failure
    }
    if (stage === 'negotiating' && usesTls) {
      const fix = 'check that the server has TLS, and that sslmode and sslrootcert fit its certificate and host name.'
      throw new TurnedAway('unreachable', messageOf(error), { fix })
    }
    throw new SourceError(stage === 'logging in' ? 'denied' : 'unreachable', messageOf(error))
  } finally {
    clearTimeout(timer)
  }
}

function checkTarget(target: Connection['target'], isStandby: boolean, isReadOnly: boolean): void {
  const kinds = [isStandby ? 'standby' : 'primary', isReadOnly ? 'read-only' : 'read-write']
  // With one host, there is no other to prefer.
  if (['any', 'prefer-standby', ...kinds].includes(target)) return
  throw new SourceError(
    'unreachable',
    `target_session_attrs is ${target}, but this is a ${kinds[1]} session on a ${kinds[0]}`,
    { fix: 'point the URL at such a server, or take target_session_attrs out: search only reads.' },
  )
}

function clientConfig({ url, database, tls }: Connection, usesTls: boolean): pg.ClientConfig {
  const config = toClientConfig(parseUrl(url))
  return {
    fallback_application_name: 'butler-search',
    keepAlive: true,
    pipeline: true,
    types: { getTypeParser: (type: number) => PARSERS.get(type) ?? String },
    ...config,
    database: database ?? config.database,
    ssl: usesTls && tlsOptions(tls),
    sslnegotiation: (usesTls && tls.negotiation) || 'postgres',
    enableChannelBinding: usesTls && tls.channelBinding !== 'disable',
  }
}

function tlsOptions(tls: TlsSettings): ConnectionOptions {
  const { verify, ca, crl, cert, key, passphrase, minVersion, maxVersion } = tls
  return {
    ca,
    crl,
    cert,
    key,
    passphrase,
    minVersion,
    maxVersion,
    rejectUnauthorized: verify !== 'nothing',
    ...(verify === 'authority' && { checkServerIdentity: () => undefined }),
  }
}
