// A child process, so that a statement does not hold up the server that is waiting for it.
import { PGlite } from '@electric-sql/pglite'
import { PGLiteSocketServer } from '@electric-sql/pglite-socket'

// The parent decides when to stop. However it ends, the channel closes.
process.on('SIGINT', () => {}).on('disconnect', () => process.exit())

const db = await PGlite.create()
const server = new PGLiteSocketServer({ db, host: '127.0.0.1', port: 0, maxConnections: 100 })
await server.start()
process.send?.(`postgres://postgres@${server.getServerConn()}/postgres?sslmode=disable`)
