import { randomUUID } from 'node:crypto'
import pg from 'pg'
import { inject } from 'vitest'
import { startEmbeddedDatabase } from '../../demo/database/embedded.ts'
import { cleanUp } from './clean-up.ts'

const serverUrl = inject('serverUrl')

/** False on PGlite, which is one session of one database and has no roles or time-outs to speak of. */
export const realServer = serverUrl !== ''

export function uniqueName(prefix) {
  return `${prefix}_${randomUUID().slice(0, 8)}`
}

export function withUrl(url, parts) {
  return Object.assign(new URL(url), parts).href
}

export async function connect(url) {
  const client = new pg.Client(url).on('error', () => {})
  await client.connect()
  cleanUp(() => client.end())
  return client
}

/** An empty database, dropped after the test or the file that made it. */
export async function createDatabase(options = '') {
  const name = uniqueName('test')
  let url
  if (realServer) {
    await administrator.query(`CREATE DATABASE ${name} ${options}`)
    cleanUp(() => administrator.query(`DROP DATABASE ${name} WITH (FORCE)`))
    url = withUrl(serverUrl, { pathname: name })
  } else {
    const embedded = await startEmbeddedDatabase()
    cleanUp(embedded.stop)
    url = embedded.url
  }
  const client = await connect(url)
  const sql = async (text, values) => (await client.query(text, values)).rows
  return {
    name,
    url,
    client,
    sql,
    /** Objects and arrays go in as JSON. */
    async insert(table, row) {
      const columns = Object.keys(row).map(pg.escapeIdentifier)
      const values = Object.values(row).map(value =>
        value && typeof value === 'object' ? JSON.stringify(value) : value,
      )
      const places = values.map((_, index) => `$${index + 1}`)
      return (await sql(`INSERT INTO ${table} (${columns}) VALUES (${places}) RETURNING *`, values))[0]
    },
    /** A role that may log in and nothing else. */
    async createRole() {
      const role = uniqueName('role')
      await sql(`CREATE ROLE ${role} LOGIN PASSWORD 'sample'`)
      cleanUp(() => sql(`REASSIGN OWNED BY ${role} TO CURRENT_USER; DROP OWNED BY ${role} CASCADE; DROP ROLE ${role}`))
      return { role, url: withUrl(url, { username: role, password: 'sample' }) }
    },
  }
}

/** Starting a connection takes the server as long as making a database. */
const administrator = new pg.Pool({ connectionString: serverUrl, allowExitOnIdle: true }).on('error', () => {})

/** Holds the tables until the test ends, or until what it returns is called. */
export async function lock(db, tables) {
  const holder = await connect(db.url)
  await holder.query(`BEGIN; LOCK ${tables}`)
  return () => holder.query('ROLLBACK')
}

export async function waitingStatements(db) {
  return (
    await db.sql(`SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'`)
  ).length
}
