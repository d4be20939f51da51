import { expect, test, vi } from 'vitest'
import { connectionTo } from '../../config/connection.ts'
import { cleanUp } from '../../testing/clean-up.ts'
import { createDatabase } from '../../testing/database.ts'
import { startRelay } from '../../testing/relay.ts'
import { Pool } from './pool.ts'

const { signal } = new AbortController()

async function startPool(size) {
  const relay = await startRelay((await createDatabase()).url + '?sslmode=disable')
  const pool = new Pool(connectionTo(relay.url, undefined, {}), size, 30_000)
  cleanUp(() => pool.close())
  return { relay, pool }
}

test('those who need it only briefly share one connection', async () => {
  const { relay, pool } = await startPool(10)
  // No time passes, however slow the machine is.
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] })
  cleanUp(() => vi.useRealTimers())
  await Promise.all(Array.from({ length: 30 }, async () => (await pool.borrow(signal)).end()))
  expect(relay.connections).toBe(1)
})

test('those who keep theirs get one each, up to the limit', async () => {
  const { relay, pool } = await startPool(3)
  const loans = await Promise.all([1, 2, 3].map(() => pool.borrow(signal)))
  const fourth = pool.borrow(signal)
  loans[1].end()
  const { link, end } = await fourth
  for (const endLoan of [loans[0].end, loans[2].end, end]) endLoan()
  expect([link === loans[1].link, relay.connections]).toEqual([true, 3])
})
