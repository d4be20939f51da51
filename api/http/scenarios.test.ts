import { beforeAll, describe, expect, test } from 'vitest'
import { createButlersDatabase, startButlers } from '../testing/api.ts'
import { freePort } from '../bench/local-server.ts'

const CATEGORIES = ['sessions', 'contacts', 'entities', 'state', 'skills', 'research']
const files = {
  'health/skills/morning-briefing/SKILL.md': '---\nname: morning-briefing\n---\nGenerate a morning health briefing.\n',
  'general/skills/greeter/SKILL.md': 'Say hello to Alice.',
}
let db, api, alice, vitamin

beforeAll(async () => {
  db = await createButlersDatabase()
  api = startButlers(db, { files })
  for (const butler of ['general', 'health', 'relationship', 'switchboard']) {
    for (const n of [1, 2]) {
      await db.insert(`${butler}.sessions`, { prompt: `Morning round ${n}`, result: 'A test that Alice asked for' })
      await db.insert(`${butler}.state`, { key: `morning_${n}`, value: { test: 'alice' } })
    }
  }
  await db.insert('health.sessions', { prompt: `Check health vitals for this week. ${'Then go on. '.repeat(20)}` })
  await db.insert('general.sessions', { prompt: 'Use the 10%discount code' })
  await db.insert('general.sessions', { prompt: 'A plain discount on a-b' })
  await db.insert('general.sessions', { prompt: 'The a_b flag' })
  await db.insert('switchboard.state', { key: 'telegram_bot_status', value: { up: true } })
  await db.insert('general.state', { key: 'task_queue', value: { items: [{ status: 'pending' }] } })
  alice = await db.insert('relationship.contacts', { first_name: 'Alice', last_name: 'Smith', company: 'Morning Co' })
  const bob = await db.insert('relationship.contacts', { first_name: 'Bob', last_name: 'Jones' })
  await db.insert('relationship.notes', { contact_id: bob.id, body: 'trip to Paris last summer' })
  await db.insert('general.entities', {
    title: 'Lentil soup',
    data: { for: 'Alice, morning' },
    tags: ['recipe', 'cooking'],
  })
  vitamin = await db.insert('health.research', {
    title: 'Vitamin D supplementation guidelines',
    content: 'A morning test, says Alice',
  })
})

const search = async query => (await api.get(`/api/search?${query}`)).body
const sizes = ({ results }) => Object.fromEntries(CATEGORIES.map(name => [name, results[name].length]))

describe('Cross-butler search API', () => {
  test('Search across all categories with default limit', async () => {
    const body = await search('q=morning')
    expect(Object.keys(body.results)).toEqual(CATEGORIES)
    expect(sizes(body)).toEqual({ sessions: 5, contacts: 1, entities: 1, state: 5, skills: 1, research: 1 })
    expect(body).toMatchObject({ total: 14, more: ['sessions', 'state'], degraded: [] })
    const { results } = await search('q=morning&limit=100')
    expect(new Set(results.sessions.map(result => result.butler)).size).toBe(4)
    expect(new Set(results.state.map(result => result.butler)).size).toBe(4)
  })

  test('Search returns matching session by prompt content', async () => {
    const [session] = (await search('q=health+vitals')).results.sessions
    expect(session).toMatchObject({
      title: `${`Check health vitals for this week. ${'Then go on. '.repeat(20)}`.slice(0, 97)}...`,
      butler: 'health',
      subtitle: 'health / sessions',
      url: `/butlers/health/sessions/${session.id}`,
    })
    expect(session.snippet).toMatch(/^Check \*\*health vitals\*\* for this week/)
  })

  test('Search returns matching contact by name', async () => {
    expect((await search('q=alice')).results.contacts).toEqual([
      {
        id: alice.id,
        title: 'Alice Smith',
        subtitle: 'relationship / contacts',
        butler: 'relationship',
        category: 'contacts',
        source: 'relationship.contacts',
        url: `/butlers/relationship/contacts/${alice.id}`,
        snippet: '**Alice** Smith',
        excerpt: 'Alice Smith',
        highlights: { title: [[0, 5]], excerpt: [[0, 5]] },
        time: alice.updated_at.toISOString(),
        matchedBy: 'literal',
      },
    ])
  })

  test('Search returns matching contact by associated note', async () => {
    expect((await search('q=trip+to+paris')).results.contacts).toMatchObject([
      { title: 'Bob Jones', snippet: '**trip to Paris** last summer' },
    ])
  })

  test('Search returns matching entity by tag', async () => {
    const [entity] = (await search('q=recipe')).results.entities
    expect(entity).toMatchObject({ title: 'Lentil soup', snippet: '**recipe**, cooking' })
    expect(entity.url).toBe(`/butlers/general/entities/${entity.id}`)
  })

  test('Search returns matching skill by SKILL.md content', async () => {
    expect((await search('q=briefing')).results.skills).toMatchObject([
      {
        id: 'morning-briefing',
        title: 'morning-briefing',
        butler: 'health',
        subtitle: 'health / skills',
        snippet: 'Generate a morning health **briefing**.',
        url: '/butlers/health?tab=skills',
        time: null,
      },
    ])
  })

  test('Search returns matching research by title', async () => {
    expect((await search('q=vitamin+D')).results.research).toMatchObject([
      {
        title: 'Vitamin D supplementation guidelines',
        butler: 'health',
        url: `/butlers/health/research/${vitamin.id}`,
      },
    ])
  })

  test('Search returns matching state by key', async () => {
    expect((await search('q=telegram')).results.state).toMatchObject([
      {
        id: 'telegram_bot_status',
        title: 'telegram_bot_status',
        butler: 'switchboard',
        url: '/butlers/switchboard?tab=state',
      },
    ])
  })

  test('Search returns matching state by value content', async () => {
    expect((await search('q=pending')).results.state).toMatchObject([
      { title: 'task_queue', snippet: '{"items": [{"status": "**pending**"}]}' },
    ])
  })

  test('Filter search to specific categories', async () => {
    expect(Object.values(sizes(await search('q=alice')))).not.toContain(0)
    expect(sizes(await search('q=alice&categories=contacts,sessions'))).toEqual({
      sessions: 5,
      contacts: 1,
      entities: 0,
      state: 0,
      skills: 0,
      research: 0,
    })
  })

  test('Custom per-category limit', async () => {
    expect(sizes(await search('q=morning&limit=3'))).toEqual({
      sessions: 3,
      contacts: 1,
      entities: 1,
      state: 3,
      skills: 1,
      research: 1,
    })
  })

  test('Empty query returns validation error', async () => {
    expect(await api.get('/api/search?q=')).toEqual({
      status: 422,
      body: { error: { code: 'VALIDATION_ERROR', message: expect.stringMatching(/search query.*required/) } },
    })
  })

  test('No matches returns empty arrays', async () => {
    expect(await api.get('/api/search?q=xyznonexistent')).toEqual({
      status: 200,
      body: { results: Object.fromEntries(CATEGORIES.map(name => [name, []])), total: 0, more: [], degraded: [] },
    })
  })

  test('Fan-out tolerates individual database failures', async () => {
    const settings = `[butlers.health]\nurl = "postgres://nobody:sample-password@127.0.0.1:${await freePort()}/health"`
    const partial = startButlers(db, { files, settings })
    const { results, degraded } = await partial.find('test', { limit: 100 })
    expect(results.research).toEqual([])
    for (const found of [results.sessions, results.state]) {
      expect(new Set(found.map(result => result.butler))).toEqual(new Set(['general', 'relationship', 'switchboard']))
    }
    expect(degraded).toEqual(
      ['sessions', 'state', 'research'].map(category => ({ butler: 'health', category, reason: 'unreachable' })),
    )
    expect(partial.logged).toMatchObject(degraded)
    expect(JSON.stringify(partial.logged)).not.toContain('sample-password')
  })

  test('Special characters in query are escaped for ILIKE', async () => {
    expect((await search('q=%25discount')).results.sessions).toMatchObject([
      { snippet: 'Use the 10**%discount** code' },
    ])
    expect((await search('q=a_b')).results.sessions).toMatchObject([{ title: 'The a_b flag' }])
  })
})
