import { serverPrograms, startLocalServer } from '../bench/local-server.ts'

/** Its data need not outlive a crash, and most of its work is to make and drop databases. */
const SETTINGS = [
  'fsync=off',
  'full_page_writes=off',
  'wal_level=minimal',
  'max_wal_senders=0',
  'autovacuum=off',
  'shared_buffers=32MB',
  'max_connections=200',
]

/** Finds a PostgreSQL server for the run: the first of these that works. */
export default async function setup({ provide }) {
  const server = fromEnvironment() ?? (await fromContainer()) ?? (await fromLocalPrograms())
  if (process.env.REQUIRE_POSTGRES && !serverPrograms)
    throw new Error('REQUIRE_POSTGRES is set, and initdb was not found')
  console.log(
    server
      ? `Testing against PostgreSQL from ${server.origin}`
      : 'No PostgreSQL server found: testing against PGlite, and SKIPPING what needs time-outs, roles or a second ' +
          'database. Install PostgreSQL or set TEST_DATABASE_URL to run it all.',
  )
  provide('serverUrl', server?.url ?? '')
  return () => server?.remove?.()
}

function fromEnvironment() {
  return process.env.TEST_DATABASE_URL ? { url: process.env.TEST_DATABASE_URL, origin: 'TEST_DATABASE_URL' } : undefined
}

async function fromContainer() {
  const { getContainerRuntimeClient } = await import('testcontainers')
  // Only the lack of a container runtime is passed over. A container that fails to start fails the run.
  if (!(await getContainerRuntimeClient().catch(() => undefined))) return undefined
  const { PostgreSqlContainer } = await import('@testcontainers/postgresql')
  const container = await new PostgreSqlContainer('postgres:15').withCommand(['-c', 'max_connections=200']).start()
  return { url: container.getConnectionUri(), origin: 'testcontainers', remove: () => container.stop() }
}

async function fromLocalPrograms() {
  return serverPrograms && { ...(await startLocalServer(SETTINGS)), origin: serverPrograms }
}
