import { expect, test } from 'vitest'
import { createButlersDatabase, startButlers } from '../testing/api.ts'

test('messages are counted exactly for a piece of too many words to look up', async () => {
  const db = await createButlersDatabase()
  await db.sql(`INSERT INTO health.sessions (prompt, result, started_at)
    SELECT 'aQX' || n, CASE WHEN n % 3 = 0 THEN 'bqx' || n ELSE 'none' END, to_timestamp(n) FROM generate_series(1, 3000) AS n`)
  await db.sql(`INSERT INTO health.sessions (prompt, result) VALUES ('q x', 'cqx'), ('q', 'x')`)
  const api = startButlers(db)
  await api.index()
  expect(await api.search.searchMessages('Qx', { butlers: ['health'] })).toMatchObject({ total: 4001, degraded: [] })
})
