// When a search waits for a check, and what the database is asked.
import { setTimeout as sleep } from 'node:timers/promises'
import { describe, expect, test, vi } from 'vitest'
import { cleanUp } from '../testing/clean-up.ts'
import { moveClock } from '../testing/clock.ts'
import { connect, realServer } from '../testing/database.ts'
import { SCAN, startIndexed, THINGS, thingsSettings } from '../testing/indexed.ts'

/** Only a check sets this. */
const CHECK = 'row_security'

test('fresh=false skips the check while the last is recent enough, says as of when, and still reads the rows', async () => {
  const { db, api } = await startIndexed(undefined, { settings: thingsSettings('', 'max_lag_ms = 600000') })
  await db.sql(`INSERT INTO things (title, body) VALUES ('doomed', 'needle')`)
  expect(await api.find('needle')).not.toHaveProperty('asOf')
  const checked = Date.now()
  await db.sql(`INSERT INTO things (title, body) VALUES ('new', 'needle'); DELETE FROM things WHERE title = 'doomed'`)

  await api.shows('needle', ['first'], { fresh: false })
  expect(api.relay.sent).not.toContain(CHECK)
  expect(Date.parse((await api.find('needle', { fresh: false })).asOf)).toBeLessThanOrEqual(checked)
  moveClock(600_000)
  await api.shows('needle', ['new', 'first'], { fresh: false })
  expect(api.relay.sent).toContain(CHECK)
})

test('with no searches the database is sent nothing, however much it changes', async () => {
  const { db, api } = await startIndexed()
  await api.find('needle')
  vi.useFakeTimers({ toFake: ['setTimeout', 'setInterval', 'Date'], shouldAdvanceTime: true })
  cleanUp(() => vi.useRealTimers())
  await api.find('needle', { fresh: false })
  api.relay.sent = ''
  await db.sql(`INSERT INTO things (title) VALUES ('new')`)
  await vi.advanceTimersByTimeAsync(86_400_000)
  await sleep(200)
  // An idle connection says goodbye.
  expect(api.relay.sent.replaceAll('X\0\0\0\x04', '')).toBe('')
})

describe.runIf(realServer)('a check that misses the deadline', () => {
  /** The source's `where` has an operator that makes a check wait for an advisory lock. */
  async function startSlow(rows) {
    const { db, api } = await startIndexed(
      `CREATE TABLE ${THINGS}; INSERT INTO things (title) SELECT n FROM generate_series(1, ${rows}) AS n;
      CREATE FUNCTION brake(text, int) RETURNS boolean LANGUAGE sql AS $$ SELECT current_query() NOT LIKE '%AS MATERIALIZED%'
        OR pg_advisory_xact_lock_shared(7) IS NOT NULL $$ SET lock_timeout = 0;
      CREATE OPERATOR === (LEFTARG = text, RIGHTARG = int, FUNCTION = brake)`,
      { settings: thingsSettings('where = "title === 0"', 'timeout_ms = 4000') },
    )
    const holder = await connect(db.url)
    await holder.query('SELECT pg_advisory_lock(7)')
    await db.sql(`INSERT INTO things (title, body) VALUES ('new', 'needle')`)
    return { api, release: () => holder.query('SELECT pg_advisory_unlock(7)') }
  }

  test('on a large table the file answers, with `incomplete` and `asOf`', async () => {
    const { api, release } = await startSlow(20_001)
    expect(await api.find('needle')).toMatchObject({
      total: 1,
      degraded: [],
      incomplete: true,
      asOf: expect.any(String),
    })
    await release()
    await expect.poll(() => api.look('needle')).toEqual({ titles: ['new', 'first'], by: 'index' })
  })

  test('a small table is scanned', async () => {
    const { api } = await startSlow(1)
    const answer = await api.find('needle')
    expect([answer.total, answer.incomplete, api.relay.sent.includes(SCAN)]).toEqual([2, undefined, true])
  })
})
