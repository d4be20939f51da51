import { expect, test } from 'vitest'
import { seededRandom } from '../bench/random.ts'
import { createButlersDatabase, startButlers } from '../testing/api.ts'

test.each(['literal', 'smart'])('%s finds a text that starts with a mark, as a scan does', async match => {
  const db = await createButlersDatabase()
  await db.sql(`INSERT INTO health.sessions (prompt) VALUES ('खेल'), ('मेला'), ('หรือใคร'), ('x ेल'), ('ल')`)
  const api = startButlers(db)
  const found = () => Promise.all(['ेल', 'ือใค', 'े'].map(q => api.titles('sessions', q, { match })))
  const scanned = await found()
  expect(scanned.map(titles => titles.length)).toEqual([3, 1, 3])
  await api.index()
  expect(await found()).toEqual(scanned)
})

test('messages are counted exactly for a piece of too many words to look up', async () => {
  const db = await createButlersDatabase()
  await db.sql(`INSERT INTO health.sessions (prompt, result, started_at)
    SELECT 'aQX' || n, CASE WHEN n % 3 = 0 THEN 'bqx' || n ELSE 'none' END, to_timestamp(n) FROM generate_series(1, 3000) AS n`)
  await db.sql(`INSERT INTO health.sessions (prompt, result) VALUES ('q x', 'cqx'), ('q', 'x')`)
  const api = startButlers(db)
  await api.index()
  expect(await api.search.searchMessages('Qx', { butlers: ['health'] })).toMatchObject({ total: 4001, degraded: [] })
})

test.each(['literal', 'smart'])('%s finds runs of symbols and letters as a scan does', async match => {
  const { pick } = seededRandom()
  const textOf = length => Array.from({ length }, () => pick([...'..--?>(+# …–？😀ah1é'])).join('')
  const db = await createButlersDatabase()
  const rows = Array.from({ length: 150 }, (_, at) => `('${textOf(10)}', to_timestamp(${at}))`)
  await db.sql(`INSERT INTO health.sessions (prompt, started_at) VALUES ${rows}`)
  const api = startButlers(db)
  const queries = Array.from({ length: 60 }, (_, at) => textOf(2 + (at % 2)))
  const found = async () => {
    const titles = []
    for (const q of queries) titles.push([q, await api.titles('sessions', q, { match, limit: 100 })])
    return titles
  }
  const scanned = await found()
  expect(scanned.filter(([, titles]) => titles.length > 0).length).toBeGreaterThan(30)
  await api.index()
  expect(await found()).toEqual(scanned)
})
