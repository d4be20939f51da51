import { beforeEach, describe, expect, test } from 'vitest'
import { freePort } from '../bench/local-server.ts'
import { createButlersDatabase, startApi, startButlers } from '../testing/api.ts'

const db = await createButlersDatabase()
const api = startButlers(db, {
  files: {
    'health/skills/walk/SKILL.md': `---\nname: walk\n---\nTake a walk.\n${'Step. '.repeat(2000)}Rest at the fountain.`,
  },
})
const preview = (parameters, from = api) => from.get(`/api/search/preview?${new URLSearchParams(parameters)}`)
const marked = ({ text, highlights }) => highlights.text.map(range => text.slice(...range))
beforeEach(db.empty)

test('gives the text with its matches, the time and the other fields', async () => {
  const { id } = await db.insert('health.research', {
    title: 'Sleep and light',
    content: 'Morning light helps.\nEvening LIGHT does not.',
    tags: ['sleep', 'habits'],
    updated_at: '2026-03-01T09:30Z',
  })
  expect((await preview({ category: 'research', butler: 'health', id, q: 'light' })).body).toEqual({
    title: 'Sleep and light',
    text: 'Morning light helps.\nEvening LIGHT does not.',
    textName: 'content',
    highlights: {
      title: [[10, 15]],
      text: [
        [8, 13],
        [29, 34],
      ],
    },
    time: '2026-03-01T09:30:00.000Z',
    fields: [{ name: 'tags', value: 'sleep, habits' }],
  })
})

test("shows a contact's notes, and marks words in any order and without accents", async () => {
  const { id } = await db.insert('relationship.contacts', { first_name: 'Bob', company: 'Sample Ltd' })
  await db.insert('relationship.notes', { contact_id: id, body: 'Met João in Paris' })
  const { body } = await preview({ category: 'contacts', butler: 'relationship', id, q: 'paris joao' })
  expect([marked(body), body.fields]).toEqual([['João', 'Paris'], [{ name: 'company', value: 'Sample Ltd' }]])
})

test.each(['word ', '😀', 'é'])('a long text of "%s" is cut to 4,000 units around its match', async filler => {
  for (const before of [0, 1000, 3000, 50_000]) {
    const { id } = await db.insert('health.sessions', {
      prompt: 'Go',
      result: `${filler.repeat(before)}needle${filler.repeat(9000)}`,
    })
    const { body } = await preview({ category: 'sessions', butler: 'health', id, q: 'needle' })
    expect([marked(body), body.text.length <= 4000, body.text.isWellFormed(), body.text.endsWith('...')]).toEqual([
      ['needle'],
      true,
      true,
      true,
    ])
  }
})

test('a skill has its body and its front matter', async () => {
  const { body } = await preview({ category: 'skills', butler: 'health', id: 'walk', q: 'fountain' })
  expect([marked(body), body.fields]).toEqual([['fountain'], [{ name: 'front matter', value: 'name: walk' }]])
})

test('secrets stay hidden, whatever the query', async () => {
  await db.insert('health.state', {
    key: 'bot',
    value: { name: 'say "hi"', api_key: 'hush', deep: [{ Token: 'hush' }] },
  })
  await db.insert('health.state', { key: 'bot_token', value: { value: 'hush' } })
  const [bot, token] = await Promise.all(
    ['bot', 'bot_token'].map(id => preview({ category: 'state', butler: 'health', id, q: 'hush' })),
  )
  expect([bot.body.text, token.body]).toMatchObject([
    'deep: [{"Token": •••}]\nname: say "hi"\napi_key: •••',
    { text: '', fields: [] },
  ])
})

describe('what search would not show is a 404', () => {
  test.each([
    ['contacts', 'relationship', 'not a uuid'],
    ['contacts', 'relationship', '00000000-0000-4000-8000-000000000000'],
    ['contacts', 'health', 'x'],
    ['skills', 'health', '../skills/walk'],
    ['nothing', 'health', 'x'],
  ])('%s of %s with the id %s', async (category, butler, id) => {
    expect(await preview({ category, butler, id })).toMatchObject({
      status: 404,
      body: { error: { code: 'NOT_FOUND' } },
    })
  })

  test('a row that a filter hides, and a column that is not searched is not shown', async () => {
    await db.sql(`CREATE TABLE bills (id int, name text, memo text, pin text, gone bool);
      INSERT INTO bills VALUES (1, 'One', 'kept', '1234', false), (2, 'Two', 'hidden', '1234', true)`)
    const own = startApi({
      url: db.url,
      settings:
        '[[sources]]\ncategory = "bills"\ntable = "bills"\nid = "id"\ntitle = "name"\nfields = ["memo"]\nwhere = "NOT gone"',
    })
    const answers = await Promise.all(
      ['1', '2', '01', '9'.repeat(30)].map(id => preview({ category: 'bills', butler: 'public', id }, own)),
    )
    expect(answers.map(({ status }) => status)).toEqual([200, 404, 404, 404])
    expect(answers[0].body).toMatchObject({ text: 'kept', fields: [] })
  })
})

test('a missing parameter is named, and a source that is down is no 404', async () => {
  expect((await preview({ category: 'state', butler: 'health' })).body.error).toEqual({
    code: 'VALIDATION_ERROR',
    message: 'id is required',
  })
  const down = startButlers({ url: `postgres://nobody@127.0.0.1:${await freePort()}/none` })
  expect(await preview({ category: 'state', butler: 'health', id: 'a' }, down)).toEqual({
    status: 503,
    body: { error: { code: 'UNAVAILABLE', message: 'No answer from health / state: unreachable' } },
  })
})
