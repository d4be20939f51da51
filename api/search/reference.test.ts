// With and without indexes, search gives what the contract gives when it is worked out by hand in memory.
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { startApi } from '../testing/api.ts'
import { AWKWARD_SETTINGS, AWKWARD_TABLES, awkwardQuery, awkwardRow, sample, storeAwkward } from '../testing/awkward.ts'
import { createDatabase } from '../testing/database.ts'
import { butlerFiles } from '../testing/files.ts'

const lowered = new Map()

function lower(text) {
  if (!lowered.has(text)) lowered.set(text, [...text].map(letter => [...letter.toLowerCase()][0]).join(''))
  return lowered.get(text)
}

function rankOf(row, category, needle) {
  const holds = text => text !== null && lower(text).includes(needle)
  if (category === 'sessions') return [row.title, row.body].findIndex(holds)
  if (!holds(row.title)) {
    const json = row.data === null ? [] : [JSON.stringify(row.data), `"${row.data}"`]
    return [row.body, ...json, ...row.tags, ...row.notes].some(holds) ? 3 : -1
  }
  const title = lower(row.title)
  if (title === needle) return 0
  const starts = [...Array(title.length).keys()].filter(at => title.startsWith(needle, at))
  return starts.some(at => !/[\p{L}\p{N}]$/u.test(title.slice(0, at))) ? 1 : 2
}

function reference(rows, category, { q, limit, offset, after }) {
  const needle = lower(q)
  return rows
    .filter(row => after === undefined || (row.at !== null && row.at >= after.getTime()))
    .map(row => ({ id: row.id, at: row.at, rank: rankOf(row, category, needle) }))
    .filter(row => row.rank >= 0)
    .sort((a, b) => a.rank - b.rank || (b.at ?? 0) - (a.at ?? 0) || a.id - b.id)
    .slice(offset, offset + limit)
    .map(row => String(row.id))
}

test('plain and indexed search agree with the reference', async () => {
  const db = await createDatabase()
  const rows = sample(awkwardRow, 1800, 1).map((row, id) => ({ ...row, id }))
  await db.sql(AWKWARD_TABLES)
  await storeAwkward(db, rows)
  const api = startApi({ url: db.url, files: butlerFiles(['general']), settings: AWKWARD_SETTINGS })
  const request = fc.record({
    q: awkwardQuery(rows),
    limit: fc.constantFrom(1, 5, 100),
    offset: fc.constantFrom(0, 0, 3, 150),
    after: fc.constantFrom(undefined, undefined, new Date('2025-06-01')),
  })
  const check = (numRuns, seed) =>
    fc.assert(
      fc.asyncProperty(request, async parameters => {
        const { results, degraded } = await api.search.search(parameters)
        expect(degraded).toEqual([])
        for (const category of ['things', 'sessions']) {
          expect(results[category].map(result => result.id)).toEqual(reference(rows, category, parameters))
        }
      }),
      { numRuns, seed, endOnFailure: true },
    )

  // Shuffled pieces of a row's text, for the modes that have no reference here.
  const sentences = sample(fc.array(awkwardQuery(rows), { minLength: 1, maxLength: 3 }), 60, 6).map(words =>
    words.join(' '),
  )
  const others = async () => {
    const found = []
    for (const q of sentences) {
      const { results, degraded, incomplete } = await api.search.search({
        q,
        match: 'smart',
        limit: 20,
        categories: 'things,sessions',
      })
      expect([degraded, incomplete]).toEqual([[], undefined])
      found.push([
        q,
        Object.values(results)
          .flat()
          .map(({ id, matchedBy }) => `${matchedBy} ${id}`),
      ])
    }
    return found
  }

  await check(100, 2)
  const plain = await others()
  expect(plain.flat(2).filter(hit => hit.startsWith('words')).length).toBeGreaterThan(100)
  await api.index()
  await check(300, 3)
  expect(await others()).toEqual(plain)

  // Rows that come after the build, and out of order.
  const later = sample(awkwardRow, 100, 4).map((row, n) => ({ ...row, id: 5000 + n, at: Date.UTC(2040 + (n % 9), 0) }))
  await storeAwkward(db, later)
  rows.push(...later)
  await check(80, 5)
})
