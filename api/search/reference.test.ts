// With and without indexes, search gives what the contract gives when it is worked out by hand in memory.
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { startApi } from '../testing/api.ts'
import { AWKWARD_SETTINGS, AWKWARD_TABLES, awkwardQuery, awkwardRow, sample, storeAwkward } from '../testing/awkward.ts'
import { createDatabase } from '../testing/database.ts'
import { butlerFiles } from '../testing/files.ts'
import { read, settingsFor, store, TABLES } from '../testing/reference/application.ts'
import { referenceFor } from '../testing/reference/expect.ts'
import { ordinaryQuery, ordinaryRow, SYNONYMS } from '../testing/reference/ordinary.ts'
import { referenceRow } from '../testing/reference/rows.ts'

const asThing = ({ id, at, title, body, data, tags, notes }) =>
  referenceRow({ id, at, title, body: [body, ...notes], json: data === null ? [] : [JSON.stringify(data)], tags })
const asSession = ({ id, at, title, body }) => referenceRow({ id, at, title, body: [body], isProse: true })

test('on awkward text, search agrees with the reference', async () => {
  const { expectSearch } = referenceFor()
  const db = await createDatabase()
  const rows = sample(awkwardRow, 1800, 1).map((row, id) => ({ ...row, id }))
  await db.sql(AWKWARD_TABLES)
  await storeAwkward(db, rows)
  const api = startApi({ url: db.url, files: butlerFiles(['general']), settings: AWKWARD_SETTINGS })
  const pieces = awkwardQuery(rows)
  const sentences = fc.array(pieces, { minLength: 1, maxLength: 3 }).map(words => words.join(' '))
  const check = async (match, count, seed) => {
    const visible = { things: rows.map(asThing), sessions: rows.map(asSession) }
    const request = fc.record({
      q: match === 'literal' ? pieces : sentences,
      limit: fc.constantFrom(1, 5, 100),
      offset: fc.constantFrom(0, 0, 3, 150),
      after: fc.constantFrom(undefined, undefined, new Date('2025-06-01')),
    })
    for (const asked of sample(request, count, seed)) await expectSearch(api, visible, { ...asked, match })
  }

  await check('literal', 40, 2)
  await api.index()
  await check('literal', 200, 3)
  await check('smart', 40, 6)
  await check('ranked', 20, 7)

  // Rows that come after the build, and out of order.
  const later = sample(awkwardRow, 100, 4).map((row, n) => ({ ...row, id: 5000 + n, at: Date.UTC(2040 + (n % 9), 0) }))
  await storeAwkward(db, later)
  rows.push(...later)
  await check('literal', 50, 5)
})

test('on ordinary text, `smart`, `ranked` and the totals of messages agree with the reference', async () => {
  const { expectSearch, expectTotals } = referenceFor(SYNONYMS)
  const db = await createDatabase()
  const rows = sample(ordinaryRow, 200, 1).map((row, id) => ({ ...row, id }))
  await db.sql(TABLES)
  await store(db.client, rows)
  const api = startApi({ url: db.url, files: butlerFiles(['general']), settings: settingsFor('things') })
  await api.index()
  const { messages, ...visible } = await read(db, 'things')

  const seen = []
  for (const q of new Set(sample(ordinaryQuery(rows), 150, 2))) {
    const { results } = await expectSearch(api, visible, { q, match: 'smart', limit: 100 })
    await expectSearch(api, visible, { q, match: 'ranked', limit: 30 })
    await expectTotals(api, messages, q, 'smart')
    seen.push(...results.things.map(({ matchedBy }) => matchedBy))
  }
  for (const way of ['literal', 'words', 'typo'])
    expect(seen.filter(own => own === way).length, way).toBeGreaterThan(100)
})
