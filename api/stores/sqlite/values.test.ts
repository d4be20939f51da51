// Values as applications' drivers store them.
import { describe, expect, test } from 'vitest'
import { startApi } from '../../testing/api.ts'
import { createSqlite } from '../../testing/sqlite.ts'

describe.each(['scanned', 'indexed'])('%s', how => {
  const start = async (sql, settings) => {
    const { url } = createSqlite(sql)
    const source = `[[sources]]\ncategory = "things"\nurl = "${url}"\ntable = "things"\ntitle = "title"\n${settings}`
    const api = startApi({ settings: `timeout_ms = 30000\n${source}` })
    if (how === 'indexed') await api.index()
    return api
  }
  const preview = (api, id) => api.search.preview({ category: 'things', butler: 'main', id })

  test.each(['', 'WITHOUT ROWID'])('each part of a key can be bytes, a number or text %s', async kind => {
    const api = await start(
      `CREATE TABLE things (a blob, b, title text, PRIMARY KEY (a, b)) ${kind};
      INSERT INTO things VALUES (x'00ff', 7, 'oak 1'), (x'00ff', x'0a', 'oak 2'), ('ab', 'cd', 'oak 3'), (1.5, '08', 'oak 4')`,
      'id = ["a", "b"]',
    )
    const found = await api.results('things', 'oak')
    expect(Object.fromEntries(found.map(({ title, id }) => [title, JSON.parse(id)]))).toEqual({
      'oak 1': ['00ff', '7'],
      'oak 2': ['00ff', '0a'],
      'oak 3': ['ab', 'cd'],
      'oak 4': ['1.5', '08'],
    })
    expect(await preview(api, '["00ff","0a"]')).toMatchObject({ title: 'oak 2' })
    await expect(preview(api, '["00ff"')).rejects.toThrow('no such')
  })

  test.each(['UTF-8', 'UTF-16le', 'UTF-16be'])('text goes on after a NUL, in %s', async encoding => {
    const api = await start(
      `PRAGMA encoding = '${encoding}';
      CREATE TABLE things (id integer PRIMARY KEY, title text, body text, team text);
      CREATE TABLE notes (thing integer, note text);
      INSERT INTO things VALUES (1, 'oak' || char(0) || 'café', char(0) || 'elm', 'red' || char(0) || 'dish');
      INSERT INTO notes VALUES (1, 'ash' || char(0) || 'yew')`,
      `id = "id"\nfields = ["body"]\nfilters = ["team"]
      [[sources.children]]\ntable = "notes"\nparent = "thing"\nfields = ["note"]`,
    )
    for (const q of ['café', 'elm', 'yew']) expect(await api.titles('things', q), q).toEqual(['oak café'])
    expect(await api.titles('things', 'oak', { filter: 'team:red' })).toEqual([])
  })

  test('a row whose key has a NUL in its text is found', async () => {
    const api = await start(
      `CREATE TABLE things (id text PRIMARY KEY, title text);
      INSERT INTO things VALUES ('a' || char(0) || '1', 'oak 1'), ('a' || char(0) || '2', 'oak 2')`,
      'id = "id"',
    )
    expect((await api.titles('things', 'oak')).sort()).toEqual(['oak 1', 'oak 2'])
  })

  test("Go's times date a row, pass a filter and order its children", async () => {
    const api = await start(
      `CREATE TABLE things (id integer PRIMARY KEY, title text, at datetime);
      CREATE TABLE notes (thing integer, note text, at datetime);
      INSERT INTO things VALUES (1, 'oak 1', '2026-03-01 09:30:00.123456 +0000 UTC'),
        (2, 'oak 2', '2026-03-01 10:00:00 +0100 CET m=+0.001'), (3, 'oak 3', 1772355600000);
      INSERT INTO notes VALUES (1, 'first', '2026-03-01 10:00:00 +0100 CET'), (1, 'undated', NULL),
        (1, 'second', '2026-03-01 09:30:00 +0000 UTC')`,
      `id = "id"\ntime = "at"\nfilters = ["at"]
      [[sources.children]]\ntable = "notes"\nparent = "thing"\nfields = ["note"]\ntime = "at"`,
    )
    const titles = async parameters => (await api.titles('things', 'oak', parameters)).sort()
    expect((await api.titles('things', 'oak'))[0]).toBe('oak 1')
    expect(await titles({ filter: 'at:2026-03-01T09:00:00Z' })).toEqual(['oak 2', 'oak 3'])
    expect(await titles({ filter: 'at:2026-03-01T09:30:00.123456Z' })).toEqual(['oak 1'])
    expect(JSON.stringify(await preview(api, '1'))).toMatch(/second.*first.*undated/)
  })

  test.each([
    ['char(32)', `'0a1b2c3d00004000800000000000beef'`],
    ['CHAR(36)', `'0A1B2C3D-0000-4000-8000-00000000BEEF'`],
    ['blob', `x'0a1b2c3d00004000800000000000beef'`],
  ])('a filter finds a UUID in %s however it is written, and other text with its hyphens', async (type, stored) => {
    const api = await start(
      `CREATE TABLE things (id integer PRIMARY KEY, title text, team ${type});
      INSERT INTO things VALUES (1, 'oak 1', ${stored}), (2, 'oak 2', 'a-b'), (3, 'oak 3', 'ab'), (4, 'oak 4', 'A-B')`,
      'id = "id"\nfilters = ["team"]',
    )
    const uuid = '0a1b2c3d-0000-4000-8000-00000000beef'
    for (const team of [uuid, uuid.toUpperCase(), uuid.replaceAll('-', '')]) {
      expect(await api.titles('things', 'oak', { filter: `team:${team}` })).toEqual(['oak 1'])
      expect(await api.search.search({ q: 'oak' }, { access: { filters: { team } } })).toMatchObject({ total: 1 })
    }
    expect(await api.titles('things', 'oak', { filter: 'team:a-b' })).toEqual(['oak 2', 'oak 4'])
  })
})
