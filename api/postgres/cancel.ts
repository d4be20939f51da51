import { once } from 'node:events'
import { connect, type Socket } from 'node:net'
import { setTimeout as sleep } from 'node:timers/promises'
import type pg from 'pg'

/** pg keeps the server's cancellation key on the client, but its types leave it out. */
export type KeyedClient = pg.PoolClient & { processID: number; secretKey: number }

const CANCEL_REQUEST_CODE = 80_877_102
/** A request is lost if it arrives just before the statement starts, so it is repeated. */
const WAITS_MS = [5, 100, 400]
const LAST_WAIT_MS = 500

/**
 * Asks the server to stop the client's statement until `finished` settles.
 * Resolves to whether the connection can be used again: no request may still be on its way to it.
 */
export async function cancelStatement(client: pg.PoolClient, finished: Promise<unknown>): Promise<boolean> {
  const finishesWithin = (ms: number): Promise<boolean> =>
    Promise.race([finished.then(() => true), sleep(ms, false, { ref: false })])

  for (const wait of WAITS_MS) {
    if (await finishesWithin(wait)) return true
    if (!(await sendCancelRequest(client as KeyedClient))) return false
  }
  return finishesWithin(LAST_WAIT_MS)
}

// pg's own Client.cancel reports neither failure nor delivery.
async function sendCancelRequest({ host, port, processID, secretKey, connection }: KeyedClient): Promise<boolean> {
  const request = Buffer.alloc(16)
  for (const [index, value] of [request.length, CANCEL_REQUEST_CODE, processID, secretKey].entries()) {
    request.writeInt32BE(value, index * 4)
  }
  // A name may stand for several servers, and only this one knows the key.
  const { remoteAddress = host } = connection.stream as Socket
  const socket = host.startsWith('/') ? connect(`${host}/.s.PGSQL.${port}`) : connect(port, remoteAddress)
  socket.setTimeout(LAST_WAIT_MS, () => socket.destroy(new Error('The cancel request was not taken')))
  socket.resume().write(request)
  // The server hangs up once it has signalled the statement.
  return once(socket, 'close').then(
    () => true,
    () => false,
  )
}
