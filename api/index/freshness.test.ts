// When a search waits for a sync, and what the database is asked.
import { setTimeout as sleep } from 'node:timers/promises'
import { expect, test, vi } from 'vitest'
import { cleanUp } from '../testing/clean-up.ts'
import { moveClock } from '../testing/clock.ts'
import { connect, realServer } from '../testing/database.ts'
import { startIndexed, THINGS, thingsSettings } from '../testing/indexed.ts'

/** Only a sync sets this. */
const SYNC = 'row_security'

test('fresh=false skips the sync while the last is recent enough, says as of when, and still reads the rows', async () => {
  const { db, api } = await startIndexed(undefined, { settings: thingsSettings('', 'max_lag_ms = 600000') })
  expect(await api.find('needle')).not.toHaveProperty('asOf')
  const checked = Date.now()
  await db.sql(`INSERT INTO things (title, body) VALUES ('new', 'needle')`)

  await api.shows('needle', ['first'], { fresh: false })
  expect(api.relay.sent).not.toContain(SYNC)
  expect(Date.parse((await api.find('needle', { fresh: false })).asOf)).toBeLessThanOrEqual(checked)
  moveClock(600_000)
  await api.shows('needle', ['new', 'first'], { fresh: false })
  expect(api.relay.sent).toContain(SYNC)
  await db.sql(`DELETE FROM things WHERE title = 'new'`)
  await api.shows('needle', ['first'], { fresh: false })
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

test.runIf(realServer)('a sync that misses the deadline leaves the answer `incomplete`, with `asOf`', async () => {
  // The source's `where` has an operator that makes a sync wait for an advisory lock.
  const { db, api } = await startIndexed(
    `CREATE TABLE ${THINGS};
    CREATE FUNCTION brake(text, int) RETURNS boolean LANGUAGE sql AS $$ SELECT current_query() NOT LIKE '%xmin%'
      OR pg_advisory_xact_lock_shared(7) IS NOT NULL $$ SET lock_timeout = 0;
    CREATE OPERATOR === (LEFTARG = text, RIGHTARG = int, FUNCTION = brake)`,
    { settings: thingsSettings('where = "title === 0"', 'timeout_ms = 2000') },
  )
  const holder = await connect(db.url)
  await holder.query('SELECT pg_advisory_lock(7)')
  await db.sql(`INSERT INTO things (title, body) VALUES ('new', 'needle')`)
  expect(await api.find('needle')).toMatchObject({ total: 1, degraded: [], incomplete: true, asOf: expect.any(String) })
  await holder.query('SELECT pg_advisory_unlock(7)')
  await expect.poll(() => api.look('needle')).toEqual({ titles: ['new', 'first'], by: 'index' })
})

test('a sync for a moment that is older than the index is no sign of a restore', async () => {
  const { db, api } = await startIndexed()
  const { installation } = api.search
  const [source] = installation.sources()
  const [table] = await source.open()
  const earlier = await table.tracking.store.now()
  await db.sql(`INSERT INTO things (title, body) VALUES ('new', 'needle')`)
  const index = await installation.indexes.complete(source, table)
  await index.follower.catchUp(earlier)
  await api.shows('needle', ['new', 'first'])
  expect(api.logged).toEqual([])
})
