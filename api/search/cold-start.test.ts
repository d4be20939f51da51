// The first search of a process, while nothing is known about the database yet.
import { setTimeout as sleep } from 'node:timers/promises'
import { beforeAll, expect, test } from 'vitest'
import { freePort } from '../bench/local-server.ts'
import { createButlersDatabase, startButlers } from '../testing/api.ts'
import { createDatabase } from '../testing/database.ts'
import { CHATS, LAYOUTS } from '../testing/layouts.ts'
import { startRelay } from '../testing/relay.ts'

const files = { 'health/skills/needle/SKILL.md': '' }
let db
beforeAll(async () => {
  db = await createDatabase()
  await db.sql(LAYOUTS.current + CHATS)
  const chat = await db.insert('dashboard_conversations', { butler_name: 'general' })
  await db.insert('dashboard_messages', { conversation_id: chat.id, content: 'needle in a chat' })
  await db.insert('health.state', { key: 'needle', value: '1' })
})

/** The first connection takes over a quarter of the deadline. */
async function startSlowly(url) {
  const relay = await startRelay(url)
  relay.gate = sleep(1000)
  return startButlers(relay, { files, settings: 'timeout_ms = 3600' })
}

test('message search waits for the chats', async () => {
  const api = await startSlowly(db.url)
  expect(await api.search.searchMessages('needle')).toMatchObject({ total: 1, degraded: [] })
})

test("a search has the chats, and the links of the dashboard's own version", async () => {
  const api = await startSlowly(db.url)
  const [{ results, degraded }, { categories }] = await Promise.all([api.find('needle'), api.search.sources()])
  expect(degraded).toEqual([])
  expect(categories.at(-1).name).toBe('messages')
  expect(Object.values(results).flatMap(found => found.map(({ url }) => url))).toEqual([
    '/butlers/health?tab=system&section=state',
    '/butlers/health?tab=system&section=skills',
    '/butlers/general',
  ])
})

test('an installation without chats gets no category for them', async () => {
  const api = await startSlowly((await createButlersDatabase()).url)
  expect(await api.find('needle')).toSatisfy(({ results, degraded }) => !results.messages && degraded.length === 0)
})

test('chats that cannot be looked for are not taken for absent', async () => {
  const api = startButlers({ url: `postgres://127.0.0.1:${await freePort()}/none` })
  expect((await api.find('needle', { categories: 'messages' })).degraded).toEqual([
    { butler: 'dashboard', category: 'messages', reason: 'unreachable' },
  ])
})

test("while the dashboard's version cannot be learnt, links lead to a page that every version has", async () => {
  await db.insert('general.sessions', { prompt: 'thread' })
  const down = `postgres://127.0.0.1:${await freePort()}/none`
  const api = startButlers(db, { settings: `[butlers.relationship]\nurl = "${down}"` })
  expect(await api.results('sessions', 'thread', { butlers: 'general' })).toMatchObject([{ url: '/butlers/general' }])
})
