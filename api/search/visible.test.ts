// Who sees what, by the application's own rules.
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { runOn } from '../testing/indexed.ts'
import { createTracker, ISSUE_RULE, NOTE_RULE, STORES } from '../testing/tracker.ts'

const ROWS = `INSERT INTO members VALUES (1, 7);
  INSERT INTO issues (id, seq, project_id, author_id, subject) VALUES (1, 1, 1, 9, 'Leaking pump'), (2, 2, 2, 9, 'Stuck pump');
  INSERT INTO notes VALUES (1, 1, 9, true, 'sabotage'), (2, 1, 9, false, 'gasket')`
const user = (id, teams = []) => ({ user: { id, teams } })
const titles = async (api, q, access, more) =>
  ((await api.search.search({ q, match: 'smart', ...more }, { access })).results.issues ?? []).map(({ title }) => title)

const WORDS = ['walnut', 'walnuts', 'walrus', 'sofa', 'soft', 'lamp', 'limp', 'green', 'queen', 'zymurgy']
const word = fc.constantFrom(...WORDS)
const text = fc.array(word, { minLength: 1, maxLength: 4 }).map(words => words.join(' '))
const some = max => fc.integer({ min: 1, max })
const query = fc.oneof(
  text.map(own => own.split(' ').slice(0, 2).join(' ')),
  fc.constantFrom(
    'walnot',
    'sofd lamp',
    'zymurgi',
    'greeen',
    'wal',
    'l',
    '#3',
    'harbour',
    'the green walrus is a lamp',
  ),
  fc.tuple(word, word).map(([wanted, unwanted]) => `${wanted} -${unwanted}`),
)

/** What every endpoint answers, or how it refuses. */
async function everyAnswer({ search }, store, q, id, access) {
  const address = { category: 'issues', butler: store === 'sqlite' ? 'main' : 'public', id: String(id) }
  const asks = [
    ...['literal', 'smart', 'ranked'].map(match => search.search({ q, match, limit: 3 }, { access })),
    search.search({ q, match: 'smart', limit: 2, offset: 2 }, { access }),
    search.list({ limit: 4 }, { access }),
    search.verb({ op: 'search', query: q, limit: 3, effort: 'deep' }, { access }).then(({ results }) => results),
    search.preview({ ...address, q }, { access }),
    search.readRecord(address, { access }),
  ]
  return Promise.all(asks.map(answer => answer.catch(({ code, message }) => code ?? message)))
}

describe.each(STORES)('in %s', store => {
  test("a caller's answers equal those from a database that holds only what they may see", async () => {
    const issues = fc.sample(fc.tuple(some(3), some(4), some(2), text, text, some(9)), { seed: 1, numRuns: 24 })
    const notes = fc.sample(fc.tuple(some(24), some(4), fc.boolean(), text), { seed: 2, numRuns: 50 })
    const rows = `INSERT INTO members VALUES (1, 1), (2, 2), (1, 3);
      INSERT INTO issues (id, seq, project_id, author_id, status_id, subject, body, updated) VALUES ${issues.map(
        ([project, author, status, subject, body, day], id) =>
          `(${id + 1}, ${30 - id}, ${project}, ${author}, ${status}, '${subject}', '${body}', '2026-01-0${day}')`,
      )};
      INSERT INTO notes VALUES ${notes.map(([issue, author, isPrivate, body], id) => `(${id}, ${issue}, ${author}, ${isPrivate}, '${body}')`)}`
    const whole = await createTracker(store, rows)
    const api = whole.start()
    const changes = [
      'SELECT 1',
      'DELETE FROM members WHERE user_id = 1',
      'UPDATE notes SET is_private = NOT is_private WHERE id % 3 = 0',
      'UPDATE projects SET is_public = false',
      `UPDATE issues SET body = 'zymurgy queen' WHERE id % 5 = 0`,
    ]
    for (const [round, change] of changes.entries()) {
      await whole.sql(change)
      const [id, teams] = [
        [1, []],
        [1, []],
        [2, []],
        [4, [2]],
        [3, []],
      ][round]
      const filled = rule => rule.replaceAll(':id', id).replace(':teams', teams.join() || '0')
      const only = await createTracker(
        store,
        `${rows}; ${changes.slice(0, round + 1).join(';')};
        DELETE FROM issues WHERE NOT (${filled(ISSUE_RULE)}); DELETE FROM notes WHERE NOT (${filled(NOTE_RULE)})`,
      )
      const plain = only.start({ issues: '', notes: '' })
      for (const [q, row] of fc.sample(fc.tuple(query, some(24)), { seed: round, numRuns: 8 }))
        expect(await everyAnswer(api, store, q, row, user(id, teams)), `${change}: ${q}`).toEqual(
          await everyAnswer(plain, store, q, row, true),
        )
      await plain.search.close()
    }
  })

  test('a membership that is withdrawn counts at once, also in a search that may lag', async () => {
    const db = await createTracker(store, ROWS)
    const api = db.start({ top: 'max_lag_ms = 600000' })
    expect(await titles(api, 'pomp', user(7), { fresh: false })).toEqual(['Leaking pump'])
    await db.sql('DELETE FROM members')
    const answer = await api.search.search({ q: 'pomp', match: 'smart', fresh: false }, { access: user(7) })
    expect([answer.total, answer.corrected]).toEqual([0, undefined])
  })

  test('only full access skips a rule, and a value that is lacking hides the source or the child', async () => {
    const api = (await createTracker(store, ROWS)).start({ notes: 'NOT is_private OR :admin' })
    for (const access of [true, undefined]) expect(await titles(api, 'sabotage', access)).toEqual(['Leaking pump'])
    for (const access of [{}, { categories: ['issues'] }, { user: { id: 7 } }])
      expect(await api.search.search({ q: 'pump' }, { access })).toEqual({
        results: {},
        total: 0,
        more: [],
        degraded: [],
      })
    expect([await titles(api, 'pump', user(7)), await titles(api, 'gasket', user(7))]).toEqual([['Leaking pump'], []])
    const withAdmin = admin => ({ user: { id: 7, teams: [], admin } })
    expect([await titles(api, 'sabotage', withAdmin(true)), await titles(api, 'sabotage', withAdmin(false))]).toEqual([
      ['Leaking pump'],
      [],
    ])
    expect(api.logged.map(({ problem }) => problem)).toEqual([
      expect.stringMatching(/issues is hidden: .* lacks: :id, :teams$/),
      expect.stringMatching(/issues is hidden: .* lacks: :teams$/),
      expect.stringMatching(/its child notes is hidden: .* lacks: :admin$/),
    ])
  })

  test('a source with no rule is hidden from a user, unless it is unfiltered', async () => {
    const source = (name, more) =>
      `[[sources]]\ncategory = "${name}"\ntable = "projects"\nid = "id"\ntitle = "name"\n${more}\n`
    const db = await createTracker(store, ROWS)
    const { categories } = await db
      .start({ more: source('closed', '') + source('open', 'unfiltered = true') })
      .search.sources({ access: user(7) })
    expect(categories.map(({ name }) => name)).toEqual(['issues', 'open'])
    const alone = db.start({ issues: '' })
    expect(await titles(alone, 'pump', user(7))).toEqual([])
    expect(alone.logged).toMatchObject([{ problem: expect.stringContaining('neither visible nor unfiltered') }])
  })

  test('values are bound, lists may be empty, and quoted text is left alone', async () => {
    const cast = store === 'sqlite' ? 'id' : 'id::int'
    const issues = `subject = :name AND subject <> ':quoted' AND ${cast} NOT IN (:banned) -- :comment`
    const api = (await createTracker(store, ROWS)).start({ issues, notes: '' })
    const find = (name, banned = []) => titles(api, 'pump', { user: { name, banned } })
    expect(await find('Stuck pump')).toEqual(['Stuck pump'])
    expect([await find('Stuck pump', [2]), await find('Stuck pump', 2), await find(`' OR ''='`)]).toEqual([[], [], []])
    expect(api.logged).toEqual([])
  })

  test('it holds while there is no index', async () => {
    const api = (await createTracker(store, ROWS)).start({ top: 'max_index_mb = 0' })
    const find = q => titles(api, q, user(7), { match: 'literal' })
    expect([await find('pump'), await find('gasket'), await find('sabotage')]).toEqual([
      ['Leaking pump'],
      ['Leaking pump'],
      [],
    ])
    expect((await api.search.list({}, { access: user(7) })).total).toBe(1)
  })

  test('query and doctor show what one user gets', async () => {
    const db = await createTracker(store, ROWS)
    const api = db.start()
    const as = access => ['--as', JSON.stringify(access)]
    const { stdout } = await runOn(api, 'query', 'pump', ...as(user(7)))
    expect([stdout.includes('Leaking'), stdout.includes('Stuck')]).toEqual([true, false])
    const report = await runOn(api, 'doctor', ...as(user(7)))
    expect(report).toMatchObject({ code: 0, stdout: expect.stringContaining('/ issues: 1 rows') })
    if (store === 'postgres') expect(report.stdout).toMatch(/GRANT SELECT ON (?=.*"members")(?=.*"statuses")/)
    expect((await runOn(api, 'doctor', ...as({}))).stdout).toMatch(/issues: nothing, since .*:id/)
    expect(await runOn(api, 'query', 'x', '--as', '{user}')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('--as takes'),
    })
    expect((await runOn(db.start({ issues: 'owner_id = :id' }), 'doctor')).code).toBe(1)
  })
})
