import { once } from 'node:events'
import { createServer, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import type { ArgsDef } from 'citty'
import type { H3 } from 'h3'
import { toNodeHandler } from 'h3/node'
import { ConfigError, messageOf } from '../core/errors.ts'

export const portArgs = {
  port: { type: 'string', valueHint: 'N', default: '4180', description: 'The port; 0 takes any that is free' },
} satisfies ArgsDef

/** For a client to send its request, which is small. */
const REQUEST_TIMEOUT_MS = 30_000

export interface Listener {
  url: string
  /** Answers with `app` until SIGINT or SIGTERM, and resolves when the running requests have finished. */
  serve(app: H3): Promise<void>
  close(): void
}

/** Takes the port at once, so that a port in use is reported before anything slow is started. */
export async function listen(portText: string, host: string): Promise<Listener> {
  const port = Number(portText)
  if (!/^\d+$/.test(portText) || port > 65_535) throw new ConfigError('--port must be a number from 0 to 65535')

  let start: (app: H3) => void
  const handler = new Promise<H3>(resolve => (start = resolve)).then(toNodeHandler)
  const running = new Set<ServerResponse>()
  const server = createServer(
    { requestTimeout: REQUEST_TIMEOUT_MS, connectionsCheckingInterval: 1000 },
    (request, response) => {
      // Closing stops only new connections, and one that is kept alive could go on asking.
      if (!server.listening) return void response.destroy()
      running.add(response.once('close', () => running.delete(response)))
      void handler.then(handle => handle(request, response))
    },
  )
  await once(server.listen(port, host.replace(/^\[|\]$/g, '')), 'listening').catch((error: NodeJS.ErrnoException) => {
    throw new ConfigError(
      error.code === 'EADDRINUSE'
        ? `Port ${port} is already in use on ${host}. Stop what is using it, or choose another with --port.`
        : `Cannot listen on ${host}, port ${port}: ${messageOf(error)}`,
    )
  })

  const { address, family, port: taken } = server.address() as AddressInfo
  return {
    url: `http://${family === 'IPv6' ? `[${address}]` : address}:${taken}`,
    async serve(app) {
      start(app)
      // The listeners stay: under npm, one Ctrl+C arrives twice.
      await new Promise(resolve => process.on('SIGINT', resolve).on('SIGTERM', resolve))
      server.close()
      // A request that has not fully arrived is not running yet, and may never be.
      await Promise.allSettled([...running].filter(({ req }) => req.complete).map(response => once(response, 'close')))
    },
    close: () => server.close().closeAllConnections(),
  }
}
