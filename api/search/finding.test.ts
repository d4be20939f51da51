// Declared references, numbers, inactive rows, listing, labels and migrations.
import { describe, expect, test } from 'vitest'
import { startApi } from '../testing/api.ts'
import { runOn } from '../testing/indexed.ts'
import { createTracker, STORES, trackerSettings } from '../testing/tracker.ts'

const ROWS = `INSERT INTO issues (id, seq, project_id, status_id, subject, body, priority, kind, updated) VALUES
  (1, 53, 1, 1, 'Leaking pump', 'It drips', 2, 'Bug', '2026-01-01'),
  (53, 7, 2, 2, 'Stuck pump', 'It hums', 1, 'Bug', '2026-01-03'),
  (3, 8, 9, 1, 'Paint the shed', 'near the pump', 1, NULL, '2026-01-02')`
const smart = (api, q, more) => api.titles('issues', q, { match: 'smart', ...more })
const listed = async (api, parameters) => {
  const { body } = await api.get(`/api/search/list?${new URLSearchParams(parameters)}`)
  expect(body.incomplete).toBeUndefined()
  return [body.results.issues.map(({ title }) => title), body.more]
}

describe.each(STORES)('in %s', store => {
  test('a declared reference gives text, a subtitle and a link, and is followed', async () => {
    const db = await createTracker(store, ROWS)
    const api = db.start()
    expect(await api.results('issues', 'harbour')).toMatchObject([
      { subtitle: 'Harbour · urgent', url: '/projects/Harbour/issues/53' },
    ])
    await db.sql(`INSERT INTO projects VALUES (9, 'Meadow', true); DELETE FROM projects WHERE id = 1`)
    expect([await smart(api, 'meadow'), await smart(api, 'harbour')]).toEqual([['Paint the shed'], []])
  })

  test('a number finds its row, and the id no longer does', async () => {
    const api = (await createTracker(store, ROWS)).start()
    for (const q of ['53', '#53', 'issue 53', 'harbour 53']) expect(await smart(api, q), q).toEqual(['Leaking pump'])
  })

  test.each(['', 'max_index_mb = 0'])(
    'an inactive row comes below those that fit as well, and says so: %s',
    async top => {
      const db = await createTracker(store, ROWS)
      const api = db.start({ top })
      const order = ['Leaking pump', 'Stuck pump', 'Paint the shed']
      for (const match of ['literal', 'smart'])
        for (const [offset, title] of order.entries())
          expect(await smart(api, 'pump', { match, limit: 1, offset })).toEqual([title])
      expect((await api.results('issues', 'pump')).map(({ inactive }) => inactive)).toEqual([
        undefined,
        true,
        undefined,
      ])
      await db.sql('UPDATE statuses SET is_closed = NOT is_closed')
      expect(await smart(api, 'pump', { limit: 1 })).toEqual(['Stuck pump'])
    },
  )

  test.each(['', 'max_index_mb = 0'])('a list has the rows that pass, newest first: %s', async top => {
    const api = (await createTracker(store, ROWS)).start({ top })
    expect(await listed(api, { limit: 2 })).toEqual([['Stuck pump', 'Paint the shed'], ['issues']])
    expect(await listed(api, { limit: 2, offset: 2 })).toEqual([['Leaking pump'], []])
    expect(await listed(api, { filter: 'kind:bUG', before: '2026-01-03' })).toEqual([['Leaking pump'], []])
    expect(await listed(api, { filter: 'priority:Minor', after: '2026-01-03' })).toEqual([['Stuck pump'], []])
    expect((await api.search.list({ limit: 1 })).results.issues).toMatchObject([
      { excerpt: 'It hums', highlights: { excerpt: [] } },
    ])
    expect(await api.titles('issues', 'urgent')).toEqual(['Leaking pump'])
    expect((await api.get('/api/search')).status).toBe(422)
  })

  test("a filter completes from a CHECK, and a caller's own filter still minds the case", async () => {
    const api = (await createTracker(store, ROWS)).start({ issues: '', notes: '' })
    expect((await api.search.sources()).categories[0].filters).toEqual([
      { name: 'kind', values: ['Bug', "it's fine"] },
      { name: 'priority', values: ['minor', 'urgent'] },
    ])
    const total = async kind => (await api.search.list({}, { access: { filters: { kind } } })).total
    expect([await total('Bug'), await total('bug')]).toEqual([2, 0])
  })

  test.each([
    ['a field', 'ALTER TABLE issues RENAME body TO details'],
    ["a path's column", 'ALTER TABLE projects RENAME name TO label'],
    ["a child's column", 'ALTER TABLE notes RENAME body TO details'],
    ['a child table', 'DROP TABLE notes'],
    ['the time', 'ALTER TABLE issues RENAME updated TO changed'],
  ])('a migration that takes %s away costs only that', async (_, migration) => {
    const db = await createTracker(store, ROWS)
    const api = db.start()
    await api.find('leaking')
    expect((await api.get('/ready')).body.status).toBe('ready')
    await db.sql(migration)
    expect((await api.get('/ready')).body.status).toBe('degraded')
    expect(await api.find('leakng', { match: 'smart' })).toMatchObject({ total: 1, incomplete: true, degraded: [] })
    expect(api.logged).toMatchObject([
      { message: 'Some text is not searched', cause: expect.stringMatching(/sources\[0]: .* no (column|table)/) },
    ])
    expect((await runOn(api, 'doctor')).code).toBe(1)
  })

  test.each([
    ['a rule', 'ALTER TABLE members RENAME user_id TO person_id'],
    ["a child's rule", 'ALTER TABLE notes RENAME is_private TO is_secret'],
    ['a filter', 'ALTER TABLE issues RENAME kind TO sort'],
  ])('a migration that takes a column of %s away fails closed', async (_, migration) => {
    const db = await createTracker(store, `${ROWS}; INSERT INTO members VALUES (1, 7)`)
    const api = db.start()
    const find = () => api.search.search({ q: 'leaking' }, { access: { user: { id: 7, teams: [] } } })
    expect((await find()).total).toBe(1)
    await db.sql(migration)
    expect(await find()).toMatchObject({ total: 0, degraded: [{ category: 'issues' }] })
    expect((await api.get('/ready')).body.status).toBe('degraded')
  })
})

test('a reference may have a schema, or no quotes, and a wrong one is named', async () => {
  const { url } = await createTracker('postgres', ROWS)
  const start = line => startApi({ url, settings: trackerSettings().replace(/"issues.project_id" = .*/, line) })
  for (const line of ['"public.issues.project_id" = "public.projects.id"', 'issues.project_id = "projects.id"'])
    expect(await smart(start(line), 'harbour')).toEqual(['Leaking pump'])
  expect(() => start('"issues.project_id" = "projects"')).toThrow(
    /references must have lines such as .*; see issues.project_id/,
  )
  expect((await runOn(start(''), 'doctor')).stdout).toContain('under [references]: "issues.project_id"')
})
