import { serverPrograms, startLocalServer } from '../bench/local-server.ts'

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
  return serverPrograms && { ...(await startLocalServer(['fsync=off', 'max_connections=200'])), origin: serverPrograms }
}
