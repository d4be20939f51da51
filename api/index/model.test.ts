// Whatever happens to a database and to its index, every door answers as it does by scanning.
import { rmSync, writeFileSync } from 'node:fs'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { startApi } from '../testing/api.ts'
import { AWKWARD_SETTINGS, AWKWARD_TABLES, awkwardQuery, awkwardRow, sample, storeAwkward } from '../testing/awkward.ts'
import { connect, createDatabase, realServer } from '../testing/database.ts'
import { butlerFiles, createFolder } from '../testing/files.ts'
import { indexedFiles, SCAN } from '../testing/indexed.ts'
import { startRelay } from '../testing/relay.ts'

const STEPS = 70
const FIRST_ROWS = 60

const everyDoor = ({ search }, q) =>
  Promise.all([
    ...['literal', 'smart', 'ranked'].flatMap(match => [
      search.search({ q, match, limit: 7 }),
      search.searchMessages(q, { match, limit: 7 }),
    ]),
    search.search({ q: 'staem tae', match: 'smart' }),
    search.searchSessions(q),
    search.verb({ op: 'search', query: q, effort: 'deep', limit: 7 }),
  ])

test.runIf(realServer).each([1, 2])(
  'seed %i',
  async seed => {
    const db = await createDatabase()
    const late = await connect(db.url)
    const relay = await startRelay(db.url)
    const rows = sample(awkwardRow, FIRST_ROWS + 3 * STEPS, seed).map((row, id) => ({ ...row, id }))
    const options = { configDir: createFolder(butlerFiles(['general'])), settings: AWKWARD_SETTINGS }
    const start = indexDir => startApi({ ...options, url: relay.url, indexDir, index: true })
    await db.sql(AWKWARD_TABLES)
    await storeAwkward(db, rows.splice(0, FIRST_ROWS))
    // Tables that seem large are checked by another statement.
    if (seed === 2) await db.sql(`UPDATE pg_class SET relpages = 1000 WHERE relname IN ('things', 'notes', 'sessions')`)
    let api = start()
    await api.index()

    let isOpen = false
    const endLate = async how => {
      if (isOpen) await late.query(how)
      isOpen = false
    }
    const restart = async meanwhile => {
      await api.search.close()
      await meanwhile()
      api = start(api.indexDir)
    }
    const some = n => `id % 13 = ${n % 13}`
    const happenings = {
      insert: () => storeAwkward(db, rows.splice(0, 3)),
      async update(n) {
        const { title, body, at } = rows.shift()
        const values = [title, body, n % 2 ? null : new Date(at)]
        await db.sql(`UPDATE things SET title = $1, body = $2, at = coalesce($3, at) WHERE ${some(n)}`, values)
        await db.sql(
          `UPDATE general.sessions SET prompt = $1, result = $2, started_at = coalesce($3, started_at) WHERE ${some(n)}`,
          values,
        )
      },
      // The text only grows, and the time moves to either end or in between.
      touch: n =>
        db.sql(`UPDATE things SET body = body || ' tea', at = to_timestamp(${(n % 4) * 8.6e8 + n}) WHERE ${some(n)};
          UPDATE general.sessions SET started_at = to_timestamp(${(n % 4) * 8.6e8 + n}) WHERE ${some(n)}`),
      delete: n => db.sql(`DELETE FROM things WHERE ${some(n)}; DELETE FROM general.sessions WHERE ${some(n)}`),
      changeChildren: n =>
        db.sql(
          `UPDATE notes SET thing = thing + 1 WHERE thing % 7 = ${n % 7}; DELETE FROM notes WHERE thing % 11 = ${n % 11}`,
        ),
      async beginLate() {
        await late.query(isOpen ? 'SAVEPOINT inner_work' : 'BEGIN')
        isOpen = true
        await storeAwkward({ sql: (text, values) => late.query(text, values) }, rows.splice(0, 3))
      },
      commitLate: () => endLate('COMMIT'),
      rollBackLate: () => endLate('ROLLBACK'),
      async truncate(n) {
        await endLate('COMMIT')
        await db.sql(`TRUNCATE ${['notes', 'things', 'general.sessions'][n % 3]}`)
      },
      async migrate() {
        await endLate('COMMIT')
        await db.sql(
          'ALTER TABLE things RENAME title TO spare; ALTER TABLE things RENAME body TO title; ALTER TABLE things RENAME spare TO body',
        )
      },
      restart: () => restart(() => happenings.insert()),
      damage: n =>
        restart(() =>
          indexedFiles(api)
            .slice(n % 3)
            .forEach(path => writeFileSync(path, 'damaged'.repeat(1000))),
        ),
      lose: n =>
        indexedFiles(api)
          .slice(n % 3)
          .forEach(path => rmSync(path, { force: true })),
    }
    const everyday = ['insert', 'update', 'touch', 'delete', 'changeChildren', 'beginLate', 'commitLate']
    const step = fc.tuple(
      fc.constantFrom(...Object.keys(happenings), ...everyday, ...everyday),
      fc.nat(1000),
      awkwardQuery([...rows]),
    )

    const scanning = startApi({ ...options, url: db.url })
    let unscanned = 0
    for (const [place, [name, n, q]] of sample(step, STEPS, seed).entries()) {
      await happenings[name](n)
      relay.sent = ''
      const answers = await everyDoor(api, q)
      if (!relay.sent.includes(SCAN)) unscanned++
      expect(answers, `step ${place}: ${name}, then ${JSON.stringify(q)}`).toEqual(await everyDoor(scanning, q))
      expect(answers.flatMap(answer => answer.degraded)).toEqual([])
    }
    expect(unscanned).toBeGreaterThan(STEPS / 3)
  },
  120_000,
)
