// What the owner of a current installation finds, with and without `more_categories`.
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { beforeAll, describe, expect, test } from 'vitest'
import { BUTLERS, butlerTables } from '../../../demo/database/schema.ts'
import { startApi } from '../../testing/api.ts'
import { createDatabase } from '../../testing/database.ts'
import { butlerFiles } from '../../testing/files.ts'
import { CHATS, LAYOUTS } from '../../testing/layouts.ts'

const OTHERS = ['finance', 'travel', 'chronicler']
const ID = 'id uuid PRIMARY KEY DEFAULT gen_random_uuid()'
const [ANN, GONE, CONTACT, GONE_CONTACT, FIRM, CHAT, ASKED, TRIP] = [...'12345678'].map(
  digit => `00000000-0000-4000-8000-00000000010${digit}`,
)

// Whatever must never be found has a word that starts with `hush`.
const DATABASE = `${LAYOUTS.current} ${CHATS} ${OTHERS.map(name => butlerTables(name)).join('')}
  ALTER TABLE general.sessions ADD error text;
  INSERT INTO general.sessions (prompt, result, error) VALUES ('Dim the hall', NULL, 'Dimmer offline at https://me:hushurl@hub.example');

  INSERT INTO dashboard_conversations VALUES ('${CHAT}', 'general', 'Attic insulation'), ('${ASKED}', 'health', 'Is rhubarb…');
  INSERT INTO dashboard_messages (conversation_id, role, content)
    VALUES ('${CHAT}', 'user', 'Wool or foam?'), ('${CHAT}', 'assistant', 'Wool.'), ('${ASKED}', 'user', 'Is rhubarb a fruit?');

  INSERT INTO public.entities (id, canonical_name, entity_type, listed) VALUES ('${ANN}', 'Ann', 'person', true),
    ('${GONE}', 'hushgone', 'person', false), ('${FIRM}', 'Quarry Ltd', 'organization', true), (DEFAULT, 'Tannery Inc', 'organization', true),
    (DEFAULT, 'Lido', 'place', true), (DEFAULT, 'hushplace', 'place', false);
  INSERT INTO relationship.contact_entity_map VALUES ('${CONTACT}', '${ANN}'), ('${GONE_CONTACT}', '${GONE}'), (DEFAULT, '${FIRM}');
  INSERT INTO relationship.facts (entity_id, subject, predicate, content, sensitivity) VALUES
    ('${ANN}', 'Ann', 'allergy', 'Avoids sesame', 'normal'), ('${ANN}', 'entity:${ANN}', 'interaction_call', 'Spoke of canoes', 'normal'),
    (NULL, 'contact:${CONTACT}:task:1', 'contact_task', 'Lend the drill', 'normal'),
    (NULL, 'contact:${CONTACT}:task:2', 'contact_task', 'hushtask', 'pii'), ('${ANN}', 'Ann', 'passport', 'hushpii', 'pii'),
    ('${ANN}', 'Ann', 'gift', 'hushgift', 'confidential'), ('${ANN}', 'Ann', 'door_pin', 'hushpin', 'normal'),
    ('${GONE}', 'Gone', 'hobby', 'unlisted', 'normal'), (NULL, 'contact:${GONE_CONTACT}:task:3', 'contact_task', 'unlisted', 'normal');
  CREATE TABLE relationship.addresses (${ID}, contact_id uuid, local_entity_id uuid, line_1 text, city text);
  INSERT INTO relationship.addresses VALUES (DEFAULT, '${CONTACT}', NULL, '3 Sorrel Way', 'Leeds'), (DEFAULT, NULL, '${ANN}', '9 Teasel Row', 'York');

  CREATE TABLE general.rules (${ID}, content text, metadata jsonb, sensitivity text DEFAULT 'normal');
  INSERT INTO general.rules (content, metadata, sensitivity) VALUES ('No calls at dawn', NULL, 'normal'),
    ('hushforgotten', '{"forgotten": true}', 'normal'), ('hushrule', NULL, 'pii');
  CREATE TABLE chronicler.episodes (${ID}, title text);
  CREATE SCHEMA chronicler_mem;
  CREATE TABLE chronicler_mem.episodes (${ID}, content text, expires_at timestamptz, sensitivity text);
  INSERT INTO chronicler_mem.episodes (content, expires_at, sensitivity) VALUES ('Heard a nightjar', 'infinity', 'normal'),
    ('expired', '2020-01-01', 'normal'), ('hushepisode', NULL, 'confidential');
  CREATE TABLE general.calendar_events (${ID}, title text, location text, status text, visibility text, starts_at timestamptz);
  INSERT INTO general.calendar_events (title, location, status, visibility) VALUES ('Eye test', 'Opticians', 'confirmed', 'default'),
    ('hushcancelled', NULL, 'cancelled', 'default'), ('hushevent', NULL, 'confirmed', 'private');
  CREATE TABLE health.scheduled_tasks (${ID}, name text, prompt text, enabled boolean);
  INSERT INTO health.scheduled_tasks (name, prompt, enabled) VALUES ('stretch', 'Remind me of hamstrings', true);

  CREATE TABLE finance.transactions (${ID}, merchant text, amount numeric(8, 2), currency text, deleted_at timestamptz);
  INSERT INTO finance.transactions (merchant, amount, currency, deleted_at) VALUES ('Ironmonger', 18.5, 'EUR', NULL), ('hushdeleted', 1, 'EUR', now());
  CREATE TABLE finance.facts (LIKE health.facts INCLUDING ALL);
  INSERT INTO finance.facts (predicate, content) VALUES ('transaction_debit', 'Ironmonger 18.50 EUR');
  CREATE TABLE finance.bills (${ID}, payee text, status text, due_date date);
  INSERT INTO finance.bills (payee, status, due_date) VALUES ('Gasworks', 'pending', '2026-01-01');
  CREATE TABLE finance.subscriptions (${ID}, service text, status text);
  INSERT INTO finance.subscriptions (service, status) VALUES ('Gazette', 'cancelled');
  INSERT INTO health.facts (predicate, content, metadata, sensitivity) VALUES ('medication', 'Zinc 10mg', '{"name": "Zinc"}', 'normal'),
    ('condition', 'Eczema: active', '{"name": "Eczema"}', 'normal'), ('condition', 'hushcondition', '{"name": "hushname"}', 'pii');
  CREATE TABLE health.medications (${ID}, name text);
  INSERT INTO health.medications (name) VALUES ('Iodine');
  CREATE TABLE travel.trips (${ID}, name text, destination text);
  CREATE TABLE travel.accommodations (${ID}, trip_id uuid, name text, confirmation_number text);
  INSERT INTO travel.trips VALUES ('${TRIP}', 'Spring break', 'Porto');
  INSERT INTO travel.accommodations VALUES (DEFAULT, '${TRIP}', 'Pension Azul', 'hushcode')`

let db
beforeAll(async () => {
  db = await createDatabase()
  await db.sql(DATABASE)
})

const start = (settings = '') =>
  startApi({ url: db.url, files: butlerFiles([...BUTLERS, ...OTHERS]), settings: `timeout_ms = 30000\n${settings}` })

/** Each result as its category, title and link. */
async function found(api, q, match = 'smart') {
  const { results, degraded } = await api.find(q, { match })
  expect(degraded).toEqual([])
  return Object.values(results)
    .flat()
    .map(({ category, title, url, id }) => `${category}: ${title} ${url.replace(id, 'ID')}`)
}

const AS_CONTACT = 'contacts: Ann /entities/ID'
const BY_DEFAULT = [
  ['attic', 'messages: Attic insulation /butlers/general'],
  ['rhubarb', 'messages: Is rhubarb a fruit? /butlers/health'],
  ['sesame', AS_CONTACT],
  ['canoes', AS_CONTACT],
  ['drill', AS_CONTACT],
  ['offline', 'sessions: Dim the hall /sessions/ID'],
  ['quarry', 'contacts: Quarry Ltd /entities/ID'],
]
const WITH_MORE = [
  ['sorrel', AS_CONTACT],
  ['teasel', AS_CONTACT],
  ['dawn', 'memory: No calls at dawn /memory/rules/ID'],
  ['nightjar', 'memory: Heard a nightjar /memory/episodes/ID'],
  ['opticians', 'calendar: Eye test /calendar'],
  ['hamstrings', 'schedules: stretch /butlers/health?tab=system&section=schedules'],
  ['ironmonger', 'transactions: Ironmonger /butlers/finance'],
  ['gasworks', 'bills: Gasworks /butlers/finance'],
  ['gazette', 'subscriptions: Gazette /butlers/finance'],
  ['zinc', 'medications: Zinc /memory/facts/ID'],
  ['iodine', 'medications: Iodine /health/medications'],
  ['eczema', 'conditions: Eczema /memory/facts/ID'],
  ['azul', 'trips: Spring break /butlers/travel'],
  ['lido', 'places: Lido /entities/ID'],
  ['tannery', 'organizations: Tannery Inc /entities/ID'],
]

describe.each([
  ['with an index', ''],
  ['without one', 'max_index_mb = 0'],
])('%s', (_, settings) => {
  test('by default, each of these is found once, and nothing of the further categories', async () => {
    const api = start(settings)
    for (const [q, result] of BY_DEFAULT) expect(await found(api, q, 'literal'), q).toEqual([result])
    for (const [q] of WITH_MORE) expect(await found(api, q, 'literal'), q).toEqual([])
  })

  test('more_categories finds the rest, in whichever tables a butler has', async () => {
    const api = start(`${settings}\nmore_categories = true`)
    for (const [q, result] of [...WITH_MORE, BY_DEFAULT.at(-1)])
      expect(await found(api, q, 'literal'), q).toEqual([result])
    expect(await found(api, 'sesame', 'literal')).toEqual([AS_CONTACT, 'memory: Avoids sesame /memory/facts/ID'])
    for (const q of ['hush', 'unlisted', 'expired']) expect(await found(api, q, 'literal'), q).toEqual([])
  })
})

test.each([false, true])('no secret is in a result, a preview or an index file (more_categories: %s)', async more => {
  const api = start(`more_categories = ${more}`)
  await api.index()
  for (const match of ['literal', 'smart', 'ranked']) expect(await found(api, 'hush', match)).toEqual([])
  const results = Object.values((await api.search.list({ limit: 20 })).results).flat()
  const previews = await Promise.all(
    results.map(({ category, butler, id }) => api.search.preview({ category, butler, id })),
  )
  const files = readdirSync(api.indexDir, { recursive: true, withFileTypes: true })
    .filter(entry => entry.isFile())
    .map(entry => readFileSync(join(entry.parentPath, entry.name), 'latin1'))
  for (const shown of [JSON.stringify([results, previews]), files.join('')]) {
    expect(shown).toContain('sesame')
    expect(shown.match(/hush\w*/g)).toBeNull()
  }
})

test('include_confidential opens confidential rows, and no secret', async () => {
  const api = start('more_categories = true\ninclude_confidential = true')
  for (const q of ['hushrule', 'hushepisode', 'hushevent', 'hushcondition', 'hushtask'])
    expect(await found(api, q, 'literal'), q).toHaveLength(1)
  for (const q of ['hushpin', 'hushurl', 'hushforgotten']) expect(await found(api, q, 'literal'), q).toEqual([])
})

test("neither a chat's title nor a session's error is a message", async () => {
  const { search } = start()
  for (const q of ['attic', 'offline']) expect((await search.searchMessages(q)).results).toEqual([])
  expect((await search.searchMessages('wool')).results).toHaveLength(2)
})

test('a chat belongs to its butler, and is found by a new title at once', async () => {
  const api = start()
  const titles = async (q, access) =>
    (await api.search.search({ q }, { access })).results.messages.map(({ title }) => title)
  expect([await titles('attic', { butlers: ['general'] }), await titles('attic', { butlers: ['health'] })]).toEqual([
    ['Attic insulation'],
    [],
  ])
  const { id } = await db.insert('dashboard_conversations', { butler_name: 'general' })
  expect(await titles('gutters')).toEqual([])
  await db.sql(`UPDATE dashboard_conversations SET title = 'Gutters' WHERE id = $1`, [id])
  expect(await titles('gutters')).toEqual(['Gutters'])
})

test.each([
  ['/chat/{conversation}#m-{id}', `/chat/${CHAT}#m-${CHAT}`],
  ['/chat/{conversation_id}', `/chat/${CHAT}`],
  ['/messages/{id}', '/butlers/general'],
  ['/chat/{conversation}/{role}', '/butlers/general'],
])("with the link %s for messages, a chat's title leads to %s", async (link, url) => {
  const api = start(`[categories.messages]\nlink = "${link}"`)
  expect(await api.results('messages', 'attic')).toMatchObject([{ url }])
})

test('a subtitle has those of its columns that the table has', async () => {
  expect(await start('more_categories = true').results('transactions', 'ironmonger')).toMatchObject([
    { subtitle: '18.50 EUR' },
  ])
})

test('a category is offered only if its butler is there', async () => {
  const api = startApi({ url: db.url, files: butlerFiles(['travel']), settings: 'more_categories = true' })
  const names = (await api.search.sources()).categories.map(({ name }) => name)
  expect(names.slice(names.indexOf('messages') + 1)).toEqual(['memory', 'calendar', 'schedules', 'trips'])
})
