// Servers that fail, each a real one on loopback.
import { describe, expect, test, vi } from 'vitest'
import { butlerTables } from '../../../demo/database/schema.ts'
import { serverPrograms, startLocalServer } from '../../bench/local-server.ts'
import { createButlersDatabase, startButlers } from '../../testing/api.ts'
import { cleanUp } from '../../testing/clean-up.ts'
import { skippableTime } from '../../testing/clock.ts'
import { connect, lock, waitingStatements } from '../../testing/database.ts'
import { startOwnServer } from '../../testing/own-server.ts'
import { startRelay } from '../../testing/relay.ts'
import { PostgresTable } from './table.ts'

const TIMEOUT_MS = 100_000
/** A search stops waiting for its sources at nine tenths of its time. */
const PAST_FIRST_STEP_MS = 0.91 * TIMEOUT_MS

/** How many tables have given their candidates so far. */
async function tablesAnswered({ search: { metrics } }) {
  const counts = await Promise.all([metrics.cacheHits.get(), metrics.cacheMisses.get()])
  return counts.flatMap(({ values }) => values).reduce((sum, { value }) => sum + value, 0)
}

/** General is on the tests' own server, and health on `url`. */
async function startSplit(url) {
  const db = await createButlersDatabase()
  await db.insert('general.sessions', { prompt: 'needle one' })
  const api = startButlers(db, { settings: `timeout_ms = ${TIMEOUT_MS}\n[butlers.health]\nurl = "${url}"` })
  const ask = async (q = 'needle') => {
    const { total, degraded } = await api.find(q, { categories: 'sessions' })
    return [total, ...degraded.map(({ butler, reason }) => `${butler} ${reason}`)]
  }
  return { api, ask }
}

const HEALTH = `${butlerTables('health')} INSERT INTO health.sessions (prompt) VALUES ('needle one');`

describe.runIf(serverPrograms)('the others answer, `degraded` names it, and it comes back by itself', () => {
  async function startHealth(settings) {
    const server = await startLocalServer(settings)
    cleanUp(server.remove)
    const client = await connect(server.url)
    await client.query(HEALTH)
    return { ...server, client }
  }

  test('a server that is stopped, also in the middle of a statement', async () => {
    const server = await startHealth()
    const { ask } = await startSplit(server.url)
    await lock(server, 'health.sessions')
    const during = ask()
    await expect.poll(() => waitingStatements({ sql: async text => (await server.client.query(text)).rows })).toBe(1)
    await server.stop()
    expect([await during, await ask()]).toEqual([
      [1, 'health unreachable'],
      [1, 'health unreachable'],
    ])
    await server.start()
    expect(await ask()).toEqual([2])
  })

  test('a server that is out of connections; one of them is enough', async () => {
    const server = await startHealth(['max_connections=4', 'superuser_reserved_connections=0'])
    const { ask } = await startSplit(server.url)
    const others = [await connect(server.url), await connect(server.url), await connect(server.url)]
    expect(await ask()).toEqual([1, 'health unreachable'])
    await others[0].end()
    await expect.poll(ask).toEqual([2])
    expect(await Promise.all(['n', 'ne', 'nee', 'need', 'needl'].map(q => ask(q)))).toEqual(
      Array.from({ length: 5 }, () => [2]),
    )
  })

  test.each(['new', 'open'])(
    'a server that never answers on %s connections is soon not waited for',
    async connections => {
      const relay = await startRelay((await startHealth()).url)
      const skip = skippableTime()
      const { api, ask } = await startSplit(relay.url)
      if (connections === 'open') await ask()
      relay.silent = true
      const before = await tablesAnswered(api)
      const first = ask()
      await expect.poll(() => tablesAnswered(api)).toBe(before + 3)
      skip(PAST_FIRST_STEP_MS)
      expect(await first).toEqual([1, expect.stringMatching(/^health (timeout|unreachable)$/)])
      skip(TIMEOUT_MS)
      // A search that waited out its deadline would say `timeout`.
      for (const _ of [1, 2, 3]) expect(await ask()).toEqual([1, 'health unreachable'])
      relay.silent = false
      skip(TIMEOUT_MS)
      await expect.poll(ask).toEqual([2])
    },
  )

  test.runIf(serverPrograms)(
    'a locked table takes one connection however many search, and the others answer meanwhile',
    async () => {
      // Where nothing else commits, so that the searches get as far as reading their rows.
      const db = await startOwnServer(['autovacuum=off'])
      await db.sql(`INSERT INTO general.sessions (prompt) VALUES ('needle one');
      INSERT INTO health.research (title, content) VALUES ('needle one', '')`)
      const skip = skippableTime()
      const api = startButlers(db, { settings: `timeout_ms = ${TIMEOUT_MS}` })
      await api.find('needle')
      const reads = vi.spyOn(PostgresTable.prototype, 'read')
      cleanUp(() => reads.mockRestore())
      const unlock = await lock(db, 'health.research')
      const answers = Promise.all(
        Array.from({ length: 14 }, () => api.find('one needle', { match: 'smart', categories: 'research,sessions' })),
      )
      await expect.poll(() => reads.mock.settledResults.filter(({ type }) => type === 'fulfilled').length).toBe(14)
      await expect.poll(() => waitingStatements(db)).toBe(1)
      skip(PAST_FIRST_STEP_MS)
      for (const answer of await answers)
        expect(answer).toMatchObject({ total: 1, degraded: [{ category: 'research', reason: 'timeout' }] })
      await expect.poll(() => waitingStatements(db)).toBe(0)
      await unlock()
      expect((await api.find('x')).degraded).toEqual([])
    },
  )
})
