// Indexes with no files, and tables with no index.
import { readdirSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { startApi } from '../testing/api.ts'
import { createDatabase } from '../testing/database.ts'
import { runOn, startWatched, THINGS, thingsSettings } from '../testing/indexed.ts'
import { createSqlite } from '../testing/sqlite.ts'

const ROWS = `INSERT INTO things (id, title, body, at)
  WITH RECURSIVE own(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM own WHERE n < 9000)
  SELECT n, 'row ' || n, CASE WHEN n % 3000 = 0 THEN 'Walnut, 100% ÉTÉ' ELSE 'oak' END, NULL FROM own`

test('with no flag, a table is indexed within the first search, and nothing is written', async () => {
  const db = await createDatabase()
  await db.sql(`CREATE TABLE ${THINGS}; INSERT INTO things (title) VALUES ('Walnut sofa')`)
  const api = await startWatched(db.url)
  await api.shows('sofa walnot', ['Walnut sofa'], { match: 'smart' })
  expect([readdirSync(api.indexDir), api.logged]).toEqual([[], []])
})

describe.each(['postgres', 'sqlite'])('a table in %s that would not fit into max_index_mb', store => {
  async function start() {
    const db = store === 'sqlite' ? createSqlite('') : await createDatabase()
    await db.sql(`CREATE TABLE ${THINGS.replace(' DEFAULT now()', '').replace('serial', 'int')}; ${ROWS}`)
    const settings = top => thingsSettings('', `timeout_ms = 30000\n${top}`)
    return ['max_index_mb = 1', ''].map(top => startApi({ url: db.url, settings: settings(top) }))
  }

  test('is answered in full for `literal`, and with `incomplete` for other modes', async () => {
    const [small, large] = await start()
    await large.index()
    for (const [q, more] of [['walnut'], ['été'], ['0%'], ['_'], ['row 30', { offset: 7 }], ['w 9', { limit: 100 }]])
      expect(await small.find(q, more), q).toEqual(await large.find(q, more))
    expect(await small.find('walnut', { match: 'smart' })).toMatchObject({ total: 3, incomplete: true, degraded: [] })
    expect(await small.find('walnot', { match: 'smart' })).toMatchObject({ total: 0, incomplete: true })
  })

  test('is named by the log and by doctor, and `index` is the cure', async () => {
    const [api] = await start()
    await api.find('walnut')
    expect(api.logged).toMatchObject([{ cause: expect.stringContaining('Run "butler-search index"') }])
    expect((await runOn(api, 'doctor')).stdout).toMatch(/max_index_mb. Run "butler-search index"/)
    expect((await runOn(api, 'index')).code).toBe(0)
    await expect.poll(() => api.find('walnot', { match: 'smart' })).toMatchObject({ total: 3, corrected: 'walnut' })
  })
})
