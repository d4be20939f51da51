// Runs `init` on a new database, and searches with what it prints.
import { parse } from 'smol-toml'
import { expect } from 'vitest'
import { startApi } from './api.ts'
import { runCommand } from './command.ts'
import { createDatabase } from './database.ts'
import { createSqlite } from './sqlite.ts'

export async function init(store, sql, ...args) {
  const db = store === 'SQLite' ? createSqlite('') : await createDatabase()
  await db.sql(sql)
  return { db, ...(await initOn(db.url, args)) }
}

export async function initOn(url, args = []) {
  const { stdout, stderr } = await runCommand(['init', ...args], { env: { DATABASE_URL: url } })
  const start = (settings, app) => startApi({ url, settings: `timeout_ms = 30000\n${settings}`, app })
  const api = start(stdout)
  const config = parse(stdout)
  return {
    api,
    config,
    text: stdout,
    stderr,
    sources: Object.fromEntries(config.sources.map(source => [source.category, source])),
    best: async q => (await api.find(q, { match: 'smart' })).best,
    /** The titles that are found, in all categories. */
    found: async (q, more) => titlesIn(await api.find(q, more)),
    foundBy: async (user, q, settings = stdout) =>
      titlesIn(await start(settings, { authorize: () => ({ user }) }).find(q)),
  }
}

function titlesIn({ results, degraded }) {
  expect(degraded).toEqual([])
  return Object.values(results)
    .flat()
    .map(({ title }) => title)
    .sort()
}
