// Servers that fail, each a real one on loopback.
import { describe, expect, test } from 'vitest'
import { butlerTables } from '../../../demo/database/schema.ts'
import { serverPrograms, startLocalServer } from '../../bench/local-server.ts'
import { createButlersDatabase, startButlers } from '../../testing/api.ts'
import { cleanUp } from '../../testing/clean-up.ts'
import { connect, lock, waitingStatements } from '../../testing/database.ts'
import { startRelay } from '../../testing/relay.ts'

/** General is on the tests' own server, and health on `url`. */
async function startSplit(url, timeout = 2000) {
  const db = await createButlersDatabase()
  await db.insert('general.sessions', { prompt: 'needle one' })
  const api = startButlers(db, { settings: `timeout_ms = ${timeout}\n[butlers.health]\nurl = "${url}"` })
  return async (q = 'needle', match = 'literal') => {
    const { total, degraded } = await api.find(q, { categories: 'sessions', match })
    return [total, ...degraded.map(({ butler, reason }) => `${butler} ${reason}`)]
  }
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
    const ask = await startSplit(server.url, 20_000)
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
    const ask = await startSplit(server.url, 20_000)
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
      const ask = await startSplit(relay.url)
      if (connections === 'open') await ask()
      relay.silent = true
      expect(await ask()).toEqual([1, expect.stringMatching(/^health (timeout|unreachable)$/)])
      // A search that waited out its deadline would say `timeout`.
      for (const _ of [1, 2, 3]) expect(await ask()).toEqual([1, 'health unreachable'])
      relay.silent = false
      await expect.poll(ask, { timeout: 20_000 }).toEqual([2])
    },
  )

  test('a locked table takes one connection however many search, and smart still takes its next step', async () => {
    const db = await createButlersDatabase()
    await db.insert('general.sessions', { prompt: 'needle one' })
    const api = startButlers(db, { settings: 'timeout_ms = 5000' })
    const unlock = await lock(db, 'health.research')
    const answers = Promise.all(
      Array.from({ length: 14 }, () => api.find('one needle', { match: 'smart', categories: 'research,sessions' })),
    )
    await expect.poll(() => waitingStatements(db)).toBe(1)
    for (const answer of await answers)
      expect(answer).toMatchObject({ total: 1, degraded: [{ category: 'research', reason: 'timeout' }] })
    await expect.poll(() => waitingStatements(db)).toBe(0)
    await unlock()
    expect((await api.find('x')).degraded).toEqual([])
  })
})
