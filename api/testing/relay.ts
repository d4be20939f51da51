import { once } from 'node:events'
import { connect, createServer } from 'node:net'
import { cleanUp } from './clean-up.ts'
import { withUrl } from './database.ts'

/**
 * Stands between the API and a database, and keeps what each `sent` and `received`. While `silent` it swallows all
 * bytes, and new connections wait for the promise `gate` and go to `port`.
 */
export async function startRelay(url) {
  const { hostname, port } = new URL(url)
  const relay = { silent: false, gate: undefined, connections: 0, sent: '', received: '', port }
  const clients = []
  relay.dropConnections = () => clients.forEach(client => client.destroy())
  const server = createServer(async client => {
    relay.connections++
    clients.push(client)
    client.on('error', () => {})
    cleanUp(() => client.destroy())
    await relay.gate
    const upstream = connect(relay.port, hostname).on('error', () => {})
    for (const [from, to, log] of [
      [client, upstream, 'sent'],
      [upstream, client, 'received'],
    ]) {
      from.setNoDelay().on('close', () => to.destroy())
      from.on('data', bytes => {
        relay[log] += bytes.toString('latin1')
        if (!relay.silent) to.write(bytes)
      })
    }
  }).listen(0, '127.0.0.1')
  await once(server, 'listening')
  cleanUp(() => server.close())
  return Object.assign(relay, { url: withUrl(url, { hostname: '127.0.0.1', port: server.address().port }) })
}
