// Saiki's and MemoGarden's own files.
import { beforeAll, describe, expect, test } from 'vitest'
import { startApi } from '../../testing/api.ts'
import { createDatabase } from '../../testing/database.ts'
import { preset, saiki } from '../../testing/layouts.ts'
import { createSqlite, GARDEN_FILES, SAIKI_FILE } from '../../testing/sqlite.ts'

const entry = (name, { url }, more = '') => `[[sources]]\npreset = "${name}"\nurl = "${url}"\n${more}\n`
const start = async (how, settings, url) => {
  const api = startApi({ url, settings: `timeout_ms = 30000\n${settings}` })
  if (how === 'indexed') await api.index()
  return api
}
const text = words => ({ type: 'text', text: words })

describe.each(['scanned', 'indexed'])('Saiki, %s', how => {
  let file, api
  const say = (session, sequence, value, at = 1000) =>
    file.insert('list_store', { key: `messages:${session}`, sequence, value, created_at: 1_772_000_000 + at })
  const places = async (q, options) =>
    (await api.search.searchMessages(q, options)).results.map(own => `${own.sessionId} ${own.messageIndex}`).sort()

  beforeAll(async () => {
    file = createSqlite(SAIKI_FILE)
    file.insert('kv_store', { key: 'session:a:1', value: { createdAt: 5, lastActivity: 6, messageCount: 7 } })
    // Out of order, and one second for all, so that only `sequence` orders them.
    say('a:1', 10, { role: 'assistant', content: 'ÜBER "deploy" done' })
    for (let n = 2; n < 10; n++) say('a:1', n, { role: 'tool', content: ['bare', { name: 'no type' }, 7] })
    say('a:1', 1, {
      role: 'user',
      content: [text('first half'), { type: 'image', image: 'AAdeployAA' }, text('second')],
    })
    say('expired', 1, { role: 'user', content: [text('deploy again')] }, 0)
    say('broken', 1, '{"role": "user", "content": "deploy')
    file.insert('list_store', { key: 'other:1', sequence: 1, value: { role: 'user', content: 'deploy' } })
    api = await start(how, entry('saiki', file, 'link = "/chat/{conversation}"'))
  })

  test('finds the text of messages as Saiki does, with their places', async () => {
    expect(await places('deploy')).toEqual(['a:1 9', 'expired 0'])
    expect(await places('half second')).toEqual(['a:1 0'])
    expect(await places('über "dep')).toEqual(['a:1 9'])
    expect(await places('depoly', { match: 'smart', role: 'user' })).toEqual(['expired 0'])
    expect(await places('deploy', { sessionId: 'a:1', match: 'ranked' })).toEqual(['a:1 9'])
  })

  test("a session has Saiki's figures, or else those of its messages", async () => {
    const { results } = await api.search.searchSessions('deploy')
    expect(Object.fromEntries(results.map(({ sessionId, metadata }) => [sessionId, metadata]))).toEqual({
      'a:1': { createdAt: 5, lastActivity: 6, messageCount: 7 },
      'expired': { createdAt: 1_772_000_000_000, lastActivity: 1_772_000_000_000, messageCount: 1 },
    })
  })

  test('the palette links and previews a message', async () => {
    const [{ id, url, butler }] = await api.results('messages', 'über')
    const { body } = await api.get(`/api/search/preview?${new URLSearchParams({ category: 'messages', butler, id })}`)
    expect([url, body.title]).toEqual(['/chat/a%3A1', 'ÜBER "deploy" done'])
  })

  test('a conversation that is cleared and begun again shows only its new text', async () => {
    file.sql(`DELETE FROM list_store WHERE key = 'messages:expired'`)
    say('expired', 1, { role: 'user', content: [text('yodel again!')] }, 0)
    expect([await places('deploy'), await places('yodel')]).toEqual([['a:1 9'], ['expired 0']])
  })

  test('it makes one order with a store in PostgreSQL', async () => {
    const db = await createDatabase()
    await db.sql(saiki('chat'))
    say('both', 1, { role: 'user', content: 'zither 1' }, 1)
    say('both', 2, { role: 'user', content: 'zither 3' }, 3)
    const item = { role: 'user', content: 'zither 2' }
    await db.insert('chat.lists', { key: 'messages:x', item, created_at: new Date(1_772_000_002_000).toJSON() })
    const both = await start(how, entry('saiki', file) + preset('saiki', 'chat'), db.url)
    expect(await both.titles('messages', 'zither')).toEqual(['zither 3', 'zither 2', 'zither 1'])
    expect((await both.search.searchMessages('zither')).total).toBe(3)
  })
})

describe.each(['scanned', 'indexed'])('MemoGarden, %s', how => {
  let core, soil, api
  const uuids = async (body, on = api) => (await on.verb(body)).body.result.results.map(({ uuid }) => uuid)

  beforeAll(async () => {
    core = createSqlite(GARDEN_FILES.core)
    soil = createSqlite(GARDEN_FILES.soil)
    const entity = (uuid, updated_at, data, more) =>
      core.insert('entity', {
        uuid,
        type: 'Artifact',
        hash: 'h',
        created_at: '2026-03-01T09:00:00Z',
        updated_at,
        data,
        ...more,
      })
    entity('1', '2026-03-01T09:30:00.123456Z', { name: 'Sample invoice', api_token: 'hush' }, { group_id: '7' })
    // As text, its time sorts before the other's.
    entity('2', '2026-03-01 18:00:00', String.raw`{"name": "Sample Caf\u00e9 menu", "score": NaN}`, { version: 2 })
    entity('3', '2026-03-01 09:00:00', { name: 'Sample walrus' }, { superseded_by: '4' })
    entity('4', '2026-03-01 09:00:00', {}, { type: 'Tombstone' })
    const item = (uuid, _type, data, metadata = null) =>
      soil.insert('item', {
        uuid,
        _type,
        data,
        metadata,
        realized_at: '2026-03-02T10:00:00Z',
        canonical_at: '2026-02-01T10:00:00Z',
      })
    item('soil_1', 'Note', { description: 'Budget for the sample invoice' }, { source: 'mailbox', password: 'hush' })
    item('soil_2', 'Action', { params: { name: 'Sample walrus' } })
    item('soil_3', 'ActionResult', { result: { name: 'Sample walrus' } })
    api = await start(how, entry('memogarden', core) + entry('memogarden', soil))
  })

  test('both files make one list, with escapes undone and times of either form', async () => {
    expect(await uuids({ query: 'sample' })).toEqual(['core_2', 'core_1', 'soil_1'])
    expect(await uuids({ query: 'café' })).toEqual(['core_2'])
    expect(await uuids({ query: 'hush', coverage: 'full' })).toEqual([])
  })

  test('a forgotten record comes back through its audit facts only if a setting asks', async () => {
    expect(await uuids({ query: 'walrus' })).toEqual([])
    const audited = await start(how, entry('memogarden', soil, 'include_audit = true'))
    expect(await uuids({ query: 'walrus' }, audited)).toEqual(['soil_2', 'soil_3'])
  })

  test('the tombstone of a forgotten record is not found, in SQLite or in PostgreSQL', async () => {
    const db = await createDatabase()
    await db.sql(`CREATE TABLE entity (uuid text PRIMARY KEY, type text, updated_at timestamptz, superseded_by text,
        derived_from text, data jsonb);
      INSERT INTO entity (uuid, type, data) VALUES ('4', 'Tombstone', '{}'), ('5', 'Artifact', '{"name": "Tombstone pizza"}');
      CREATE TABLE item (uuid text PRIMARY KEY, _type text, canonical_at timestamptz, superseded_by text, data jsonb, metadata jsonb)`)
    const postgres = await start(how, preset('memogarden', 'public'), db.url)
    expect([await uuids({ query: 'tombstone' }), await api.titles('entities', 'tombstone')]).toEqual([[], []])
    expect(await uuids({ query: 'tombstone' }, postgres)).toEqual(['core_5'])
    expect(await postgres.titles('entities', 'tombstone')).toEqual(['Tombstone pizza'])
  })

  test('a record is called by its own name, and names still covers its type alone', async () => {
    expect((await api.find('sample invoice', { match: 'smart' })).best).toMatchObject({ title: 'Sample invoice' })
    expect(await api.titles('facts', 'note')).toEqual(['Budget for the sample invoice'])
    expect(await uuids({ query: 'note', coverage: 'names' })).toEqual(['soil_1'])
    expect(await uuids({ query: 'budget', coverage: 'names' })).toEqual([])
  })

  test("/mg has what MemoGarden's clients read", async () => {
    const { body } = await api.verb({ query: 'invoice' })
    expect(Date.parse(body.timestamp)).toBeCloseTo(Date.now(), -5)
    expect(body.result.results).toMatchObject([
      {
        type: 'Artifact',
        hash: 'h',
        version: 1,
        group_id: 'core_7',
        derived_from: null,
        created_at: '2026-03-01T09:00:00Z',
        updated_at: '2026-03-01T09:30:00.123456Z',
      },
      {
        type: 'Note',
        metadata: { source: 'mailbox' },
        realized_at: '2026-03-02T10:00:00Z',
        canonical_at: '2026-02-01T10:00:00Z',
      },
    ])
    expect(JSON.stringify(body)).not.toContain('hush')
  })

  test('deep allows a limit of 1,000', async () => {
    soil.sql(`WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 1001)
      INSERT INTO item (uuid, _type, data) SELECT 'many_' || i, 'Message', '{"text": "zither"}' FROM n`)
    const ask = (effort, limit) => api.verb({ query: 'zither', effort, limit })
    expect((await ask('deep', 1000)).body.result).toMatchObject({ count: 1000, continuation_token: expect.any(String) })
    expect([(await ask('deep', 1001)).status, (await ask('standard', 101)).status]).toEqual([400, 400])
  })
})
