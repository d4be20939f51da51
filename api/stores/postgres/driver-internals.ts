// What pg has no public way to do. Its version is held in package.json for the sake of this file.
import { once } from 'node:events'
import { connect, type Socket } from 'node:net'
import type pg from 'pg'
import { SourceError } from '../../core/errors.ts'

/** pg keeps the server's cancellation key on the client, but its types leave it out. */
type KeyedClient = pg.Client & { processID: number; secretKey: number }

const CANCEL_REQUEST_CODE = 80_877_102
const CANCEL_TIMEOUT_MS = 500

/** The process id that the server announced. A pooler makes one up. */
export function announcedProcessId(client: pg.Client): number {
  return (client as KeyedClient).processID
}

/** Resolves to whether the server has taken it. pg's own Client.cancel reports neither failure nor delivery. */
export async function sendCancelRequest(client: pg.Client): Promise<boolean> {
  const { host, port, processID, secretKey, connection } = client as KeyedClient
  const request = Buffer.alloc(16)
  for (const [index, value] of [request.length, CANCEL_REQUEST_CODE, processID, secretKey].entries()) {
    request.writeInt32BE(value, index * 4)
  }
  // A name may stand for several servers, and only this one knows the key.
  const { remoteAddress = host } = connection.stream as Socket
  const socket = host.startsWith('/') ? connect(`${host}/.s.PGSQL.${port}`) : connect(port, remoteAddress)
  socket.setTimeout(CANCEL_TIMEOUT_MS, () => socket.destroy(new Error('The cancel request was not taken')))
  socket.resume().write(request)
  // The server hangs up once it has signalled the statement.
  return once(socket, 'close').then(
    () => true,
    () => false,
  )
}

/** Fails a connection that is being made, before any password is sent, unless its login is bound to its TLS channel. */
export function requireChannelBinding(client: pg.Client): void {
  let isProven = false
  const refuse = (): void => {
    const message = 'channel_binding=require, but the server did not offer SCRAM with channel binding'
    const fix =
      'give the user a SCRAM password and scram-sha-256 in pg_hba.conf, or take channel_binding out of the URL.'
    client.connection.emit('error', new SourceError('denied', message, { fix }))
    client.connection.stream.destroy()
  }
  client.connection
    .on('authenticationCleartextPassword', refuse)
    .on('authenticationMD5Password', refuse)
    .on('authenticationSASL', ({ mechanisms }: { mechanisms: string[] }) => {
      if (!mechanisms.includes('SCRAM-SHA-256-PLUS')) refuse()
    })
    // pg checks the server's proof in this message, and fails the connection if it is wrong.
    .on('authenticationSASLFinal', () => (isProven = true))
    .once('readyForQuery', () => isProven || refuse())
}

/** pg itself ends a login for which it has no password, with an error that has no code. */
export function onPasswordRequest(client: pg.Client, listener: () => void): void {
  client.connection.on('authenticationSASL', listener)
}
