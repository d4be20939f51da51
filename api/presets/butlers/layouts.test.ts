import { afterEach, describe, expect, test, vi } from 'vitest'
import { butlerTables } from '../../../demo/database/schema.ts'
import { startApi, startButlers } from '../../testing/api.ts'
import { createDatabase, realServer } from '../../testing/database.ts'
import { butlerFiles, writeFiles } from '../../testing/files.ts'
import { EARLY_TO_BETWEEN, LAYOUTS, SPEC_TO_CURRENT } from '../../testing/layouts.ts'
import { freePort } from '../../bench/local-server.ts'

const files = { 'health/.agents/skills/needle/SKILL.md': '' }

async function start(layout, options) {
  const db = await createDatabase()
  await db.sql(LAYOUTS[layout])
  return { db, api: startButlers(db, { files, ...options }) }
}

function aMinuteLater() {
  vi.setSystemTime(Date.now() + 60_000)
}
afterEach(() => vi.useRealTimers())

describe.each(['early', 'between'])('the %s layout', layout => {
  test('an archived contact is hidden, notes and all', async () => {
    const { db, api } = await start(layout)
    for (const [name, archived_at] of [
      ['Ann kept', null],
      ['Ann archived', '2026-01-01'],
    ]) {
      const { id } = await db.insert('relationship.contacts', { name, archived_at })
      await db.insert('relationship.notes', { contact_id: id, content: 'tennis' })
    }
    for (const q of ['ann', 'tennis']) expect(await api.titles('contacts', q)).toEqual(['Ann kept'])
  })

  test("an entity's title is data.title, else data.name, else its collection's name", async () => {
    const { db, api } = await start(layout)
    for (const data of [{ title: 'T', name: 'x' }, { title: '', name: 'N' }, { title: { token: 'x' } }]) {
      await db.insert('general.entities', { data, tags: ['needle'] })
    }
    expect(await api.titles('entities', 'needle')).toEqual(['Shelf', 'N', 'T'])
    expect(await api.titles('entities', 'shelf')).toEqual(['Shelf'])
  })
})

describe('the current layout', () => {
  test('contacts are listed people who are neither merged nor deleted, once each', async () => {
    const { db, api } = await start('current')
    const { id } = await db.insert('public.entities', { canonical_name: 'Ann shown', metadata: { merged_into: null } })
    for (const _ of [1, 2]) await db.insert('relationship.contact_entity_map', { entity_id: id })
    for (const hidden of [
      { listed: false },
      { entity_type: 'organization' },
      { metadata: { merged_into: id } },
      { metadata: { deleted_at: '2026-01-01' } },
    ]) {
      const other = await db.insert('public.entities', { canonical_name: 'Ann hidden', ...hidden })
      await db.insert('relationship.facts', { entity_id: other.id, predicate: 'contact_note', content: 'Ann' })
      expect((await api.get(`/api/search/preview?category=contacts&butler=relationship&id=${other.id}`)).status).toBe(
        404,
      )
    }
    await db.insert('relationship.contacts', { first_name: 'Ann in the old table' })
    await db.insert('public.entity_info', { value: 'Ann' })
    await db.insert('general.butler_secrets', { secret_value: 'Ann' })
    expect(await api.find('ann')).toMatchObject({
      total: 1,
      results: { contacts: [{ title: 'Ann shown' }] },
      degraded: [],
    })
  })

  test('an Unknown contact goes by company or nickname; aliases and the profile are searched, other metadata is not', async () => {
    const { db, api } = await start('current')
    for (const profile of [{ company: 'Acme', nickname: 'x' }, { nickname: 'Nick' }, {}]) {
      await db.insert('public.entities', {
        canonical_name: 'Unknown',
        aliases: '{Al,Bo}',
        metadata: { profile, internal: 'needle' },
      })
    }
    expect(await api.titles('contacts', 'bo')).toEqual(['Unknown', 'Nick', 'Acme'])
    expect(await api.titles('contacts', 'needle')).toEqual([])
  })

  test('a contact with only a company is found', async () => {
    const { db, api } = await start('current')
    const { id } = await db.insert('public.entities', { canonical_name: 'Acme Ltd', entity_type: 'organization' })
    await db.insert('relationship.contact_entity_map', { entity_id: id })
    await db.insert('public.entities', { canonical_name: 'Acme Airlines', entity_type: 'organization' })
    expect(await api.titles('contacts', 'acme')).toEqual(['Acme Ltd'])
  })

  test.each(['literal', 'smart', 'ranked'])(
    "%s finds a contact's details and quick facts by their values alone",
    async match => {
      const { db, api } = await start('current')
      const metadata = {
        profile: { first_name: 'Ann' },
        contact_metadata: { hobby: { outdoors: ['rowing'] }, token: 'hush' },
      }
      const { id: entity_id } = await db.insert('public.entities', { canonical_name: 'Ann', metadata })
      const { contact_id } = await db.insert('relationship.contact_entity_map', { entity_id })
      for (const fact of [
        { entity_id, predicate: 'favourite_drink', content: 'oolong' },
        { predicate: 'pet', content: 'tortoise' },
        { entity_id, predicate: 'wifi_password', content: 'hush' },
        { entity_id, predicate: 'car', content: 'hush', validity: 'superseded' },
      ]) {
        await db.insert('relationship.facts', { subject: `contact:${contact_id}`, ...fact })
      }
      for (const q of ['rowing', 'oolong', 'tortoise'])
        expect(await api.results('contacts', q, { match })).toMatchObject([{ title: 'Ann', excerpt: q }])
      for (const q of ['first_name', 'outdoors', 'hush']) expect(await api.titles('contacts', q, { match })).toEqual([])
    },
  )

  test('e-mail, phone, handle and website are found while they are live', async () => {
    const { db, api } = await start('current')
    const { id: subject } = await db.insert('public.entities', { canonical_name: 'Ann' })
    for (const [predicate, validity, found] of [
      ['has-email', 'active', 1],
      ['has-phone', 'fading', 1],
      ['has-handle', 'active', 1],
      ['has-website', 'active', 1],
      ['has-email', 'retracted', 0],
      ['knows', 'active', 0],
    ]) {
      const object = `${predicate} ${validity}`
      await db.insert('relationship.entity_facts', { subject, predicate, validity, object })
      expect(await api.titles('contacts', object)).toHaveLength(found)
    }
  })

  test.each([
    [{ validity: 'fading' }, '', 2],
    [{ validity: 'superseded' }, '', 0],
    [{ validity: 'expired' }, 'include_confidential = true', 0],
    [{ predicate: 'other' }, '', 1],
    [{ sensitivity: 'confidential' }, '', 0],
    [{ sensitivity: 'pii' }, '', 0],
    [{ sensitivity: 'confidential' }, 'include_confidential = true', 2],
  ])('a note and research that are %j, with "%s": %i found', async (fact, settings, total) => {
    const { db, api } = await start('current', { settings })
    const { id } = await db.insert('public.entities', { canonical_name: 'Ann' })
    await db.insert('relationship.facts', { entity_id: id, predicate: 'contact_note', content: 'tennis', ...fact })
    await db.insert('health.facts', { predicate: 'research', metadata: { title: 'T', tags: ['tennis'] }, ...fact })
    expect(await api.find('tennis')).toMatchObject({ total, degraded: [] })
  })

  test('a hidden note is not the excerpt of a contact that is found otherwise', async () => {
    const { db, api } = await start('current')
    const { id } = await db.insert('public.entities', { canonical_name: 'Ann' })
    await db.insert('relationship.facts', {
      entity_id: id,
      predicate: 'contact_note',
      content: 'Ann owes',
      sensitivity: 'confidential',
    })
    expect(await api.results('contacts', 'ann')).toMatchObject([{ excerpt: 'Ann' }])
    expect(
      (await api.get(`/api/search/preview?category=contacts&butler=relationship&id=${id}&q=owes`)).body,
    ).toMatchObject({ title: 'Ann', text: '', fields: [] })
  })

  test.each([true, false])('private collections are never searched (custody_private exists: %s)', async marked => {
    const { db, api } = await start('current')
    const add = async (collection, ...items) => {
      const { id } = await db.insert('general.collections', collection)
      for (const data of items) await db.insert('general.collection_items', { collection_id: id, data })
    }
    await add({ name: 'watch list' }, { title: 'watch shown' })
    await add({ name: 'watch box' }, { title: 'watch strap' }, { possession_profile: {} })
    if (marked) await add({ name: 'watch safe', custody_private: true }, { title: 'watch hidden' }, {})
    else await db.sql('ALTER TABLE general.collections DROP custody_private')
    expect(await api.titles('entities', 'watch')).toEqual(['watch shown'])
  })

  test("links are today's dashboard's", async () => {
    const { db, api } = await start('current')
    const session = await db.insert('health.sessions', { prompt: 'needle' })
    const person = await db.insert('public.entities', { canonical_name: 'needle' })
    await db.insert('health.state', { key: 'needle', value: '1' })
    await db.insert('general.collection_items', { data: { name: 'needle' } })
    await db.insert('health.research', { title: 'needle', content: '' })
    const fact = await db.insert('health.facts', { predicate: 'research', content: 'needle' })
    expect(
      Object.values((await api.find('needle')).results)
        .flat()
        .map(result => result.url),
    ).toEqual([
      `/sessions/${session.id}`,
      `/entities/${person.id}`,
      '/butlers/general?tab=entities',
      '/butlers/health?tab=system&section=state',
      '/butlers/health?tab=system&section=skills',
      '/health/research',
      `/memory/facts/${fact.id}`,
    ])
  })
})

describe('without a restart', () => {
  test('new columns are searched', async () => {
    const { db, api } = await start('early')
    expect(await api.titles('contacts', 'ann lee')).toEqual([])
    await db.sql(EARLY_TO_BETWEEN)
    await db.insert('relationship.contacts', { name: 'Annie', first_name: 'Ann', last_name: 'Lee' })
    aMinuteLater()
    expect(await api.titles('contacts', 'ann lee')).toEqual(['Annie'])
  })

  test('a new layout brings its tables and links', async () => {
    const { db, api } = await start('spec')
    expect((await api.find('needle')).results.skills).toMatchObject([{ url: '/butlers/health?tab=skills' }])
    await db.sql(SPEC_TO_CURRENT)
    await db.insert('public.entities', { canonical_name: 'needle' })
    aMinuteLater()
    expect(await api.find('needle')).toMatchObject({
      total: 2,
      results: { skills: [{ url: expect.stringContaining('section=skills') }] },
      degraded: [],
    })
  })

  test('a new butler joins', async () => {
    const { db, api } = await start('spec')
    await api.find('x')
    await db.sql(`${butlerTables('travel')} INSERT INTO travel.sessions (prompt) VALUES ('x')`)
    writeFiles(api.configDir, butlerFiles(['travel']))
    aMinuteLater()
    expect(await api.results('sessions', 'x', { butlers: 'travel' })).toMatchObject([{ butler: 'travel' }])
  })

  test.runIf(realServer)('a database that is not there at start joins when it is', async () => {
    const { db } = await start('spec')
    const admin = await createDatabase()
    await admin.sql(`ALTER DATABASE ${db.name} ALLOW_CONNECTIONS false`)
    const api = startButlers(db)
    expect((await api.find('x')).degraded).toHaveLength(11)
    await admin.sql(`ALTER DATABASE ${db.name} ALLOW_CONNECTIONS true`)
    expect((await api.find('x')).degraded).toEqual([])
  })
})

test('skills are found while every database is down', async () => {
  const api = startButlers({ url: `postgres://127.0.0.1:${await freePort()}/none` }, { files })
  expect(await api.titles('skills', 'needle')).toEqual(['needle'])
})

test.runIf(realServer)('twelve butlers in one database share one pool', async () => {
  const db = await createDatabase()
  const names = [...'abcdefghijkl'].map(letter => `butler_${letter}`)
  await db.sql(names.map(name => butlerTables(name)).join(''))
  const api = startApi({ url: db.url, files: butlerFiles(names), settings: 'timeout_ms = 30000' })
  const answers = await Promise.all(['a', 'b', 'c'].map(q => api.find(q)))
  expect(answers.flatMap(answer => answer.degraded)).toEqual([])
  const connections = await db.sql(
    `SELECT FROM pg_stat_activity WHERE datname = $1 AND application_name = 'butler-search'`,
    [db.name],
  )
  expect(connections.length).toBeGreaterThan(0)
  expect(connections.length).toBeLessThanOrEqual(10)
})
