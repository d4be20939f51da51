import { spawnSync } from 'node:child_process'
import { BUTLERS, butlerTables } from '../../demo/database/schema.ts'
import { startLocalServer } from '../bench/local-server.ts'
import { cleanUp } from './clean-up.ts'
import { connect } from './database.ts'

export const PATH = `${process.env.PATH}:/usr/sbin`

export const hasProgram = program =>
  Boolean(process.env.REQUIRE_POSTGRES) || !spawnSync(program, ['--version'], { env: { PATH } }).error

/** A server that the test may stop or reconfigure, with butlers' tables and one session about green tea. */
export async function startOwnServer(settings = []) {
  const server = await startLocalServer(['fsync=off', ...settings])
  cleanUp(server.remove)
  const client = await connect(server.url)
  const sql = async text => (await client.query(text)).rows
  await sql(
    `${BUTLERS.map(butler => butlerTables(butler)).join('')} INSERT INTO health.sessions (prompt) VALUES ('green tea')`,
  )
  return { ...server, sql }
}

/** How many results each mode and endpoint gives for that session, when no source fails. */
export async function everyCount(api) {
  const answers = await Promise.all([
    api.find('green'),
    api.find('geren', { match: 'smart' }),
    api.find('teas', { match: 'ranked' }),
    api.search.searchMessages('green'),
    api.search.verb({ op: 'search', query: 'green' }),
  ])
  return answers.map(({ total, count = total, degraded }) => (degraded.length > 0 ? api.logged.at(-1) : count))
}
