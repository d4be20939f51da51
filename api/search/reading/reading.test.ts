import { randomUUID } from 'node:crypto'
import fc from 'fast-check'
import { beforeAll, describe, expect, test } from 'vitest'
import { createButlersDatabase, startButlers } from '../../testing/api.ts'
import { forGroup } from '../../testing/clean-up.ts'
import { realServer } from '../../testing/database.ts'
import { CHATS, preset, saiki } from '../../testing/layouts.ts'
import { call, startSaiki, text } from '../../testing/saiki.ts'
import { stretchFrom } from '../../text/paging.ts'

const notFound = { code: 'NOT_FOUND' }

test('the stretches of any text fit, split no character, and join up to it', () => {
  const texts = fc.array(fc.constantFrom('a', ' ', '😀', '"', '\x01', '\n'), { size: 'large' }).map(all => all.join(''))
  const joinsUp = (whole, room) => {
    let read = ''
    while (read.length < whole.length) {
      const stretch = stretchFrom(whole, read.length, room)
      expect([stretch !== '', stretch.isWellFormed(), JSON.stringify(stretch).length <= room]).toEqual([
        true,
        true,
        true,
      ])
      read += stretch
    }
    expect(read).toBe(whole)
  }
  fc.assert(fc.property(texts, fc.integer({ min: 20, max: 200 }), joinsUp), { seed: 1 })
})

describe.each(['postgres', 'sqlite'])('a Saiki session on %s', store => {
  let api, say
  const read = async parameters => (await api.get(`/api/search/session?${new URLSearchParams(parameters)}`)).body
  beforeAll(forGroup(async () => ({ api, say } = await startSaiki(store))))

  test('reads as text, without the data of attachments or any secret', async () => {
    await say('a/1', [
      { role: 'user', content: [text('see'), { type: 'file', data: 'AAAA', filename: 'a.pdf' }, { type: 'image' }] },
      { role: 'assistant', content: 'wait', toolCalls: [call('login', { user: 'u', password: 'hush' })] },
      { role: 'tool', name: 'login', content: `${JSON.stringify({ body: '{"token":"hush"}' })} and so on` },
      { role: 'tool', content: ['bare', { api_key: 'hush' }, 7] },
      { role: 'assistant', content: '{"a":  1} stays as it is' },
    ])
    const { messages, ...rest } = await read({ sessionId: 'a/1' })
    expect(rest).toMatchObject({ sessionId: 'a/1', total: 5, hasMore: false, degraded: [] })
    expect(messages.map(({ content }) => content)).toEqual([
      'see\n[file: a.pdf]\n[image]',
      'wait\n[tool call: login {"user":"u","password":"•••"}]',
      '{"body":"{\\"token\\":\\"•••\\"}"} and so on',
      'bare\n{"api_key":"•••"}\n7',
      '{"a":  1} stays as it is',
    ])
    const [{ id, category, butler }] = await api.results('messages', 'wait')
    expect(await api.search.readRecord({ id, category, butler })).toMatchObject({
      sessionId: 'a/1',
      text: `assistant:\n${messages[1].content}`,
    })
  })

  test('following next gives every message whole, in small pages', async () => {
    const contents = Array.from({ length: 30 }, (_, n) => `${n} "😀"\n`.repeat([0, 3, 500][n % 3]))
    contents[7] = 'long '.repeat(50_000)
    await say(
      'b',
      contents.map(content => ({ role: 'user', content })),
    )
    const joined = []
    for (let next = {}; next;) {
      const page = await read({ sessionId: 'b', ...next })
      expect(JSON.stringify(page).length).toBeLessThan(13_000)
      for (const { messageIndex, content } of page.messages)
        joined[messageIndex] = (joined[messageIndex] ?? '') + content
      next = page.next
    }
    expect(joined).toEqual(contents)
    expect(await read({ sessionId: 'b', offset: 1, limit: 1 })).toMatchObject({ messages: [{}], next: { offset: 2 } })
    expect((await read({ sessionId: 'b', start: 1 })).error.message).toMatch(/^start must be at most 0/)
    expect((await read({ sessionId: 'B' })).error).toMatchObject(notFound)
  })
})

describe('Butlers', () => {
  let db, search, run, chat
  const role = `reader_${randomUUID().slice(0, 8)}`
  const note = id => ({ category: 'notes', butler: 'public', id })
  beforeAll(
    forGroup(async () => {
      db = await createButlersDatabase()
      await db.sql(`${CHATS} ${saiki('one')} ${saiki('two')}
        ALTER TABLE health.sessions ADD IF NOT EXISTS tool_calls jsonb;
        CREATE TABLE notes (id int PRIMARY KEY, title text, body jsonb, unlisted text, tenant int, is_deleted boolean);
        INSERT INTO notes VALUES (1, 'One', '{"a": 1, "token": "hush"}', 'hush', 7, false), (2, 'Two', '{}', '', 7, true)`)
      const calls = JSON.stringify([{ name: 'scale', input: { a: 'hush' } }])
      run = await db.insert('health.sessions', { prompt: 'weigh', result: 'weighed', tool_calls: calls })
      chat = await db.insert('dashboard_conversations', { butler_name: 'general' })
      await db.insert('dashboard_messages', { conversation_id: chat.id, role: 'user', content: 'hello' })
      for (const store of ['one', 'two'])
        await db.insert(`${store}.lists`, { key: 'messages:default', item: { role: 'user', content: store } })
      const notes = `[[sources]]
        category = "notes"
        table = "public.notes"
        id = "id"
        title = "title"
        fields = ["body"]
        filters = ["tenant"]
        where = "NOT is_deleted"`
      ;({ search } = startButlers(db, { settings: preset('saiki', 'one') + preset('saiki', 'two') + notes }))
    }),
  )

  test('a run is its prompt and its reply, with only the names of its calls', async () => {
    expect(await search.readSession({ sessionId: run.id })).toMatchObject({
      butler: 'health',
      total: 2,
      messages: [
        { role: 'user', content: 'weigh' },
        { role: 'assistant', content: '[tool call: scale]\nweighed' },
      ],
      degraded: [],
    })
    expect((await search.readRecord({ category: 'sessions', butler: 'health', id: run.id })).text).toBe(
      'user: weigh\n\nassistant: weighed',
    )
  })

  test('a session that two stores have needs its butler', async () => {
    await expect(search.readSession({ sessionId: 'default' })).rejects.toThrow(/^butler is required.*: one, two$/)
    expect(await search.readSession({ sessionId: 'default', butler: 'two' })).toMatchObject({
      messages: [{ content: 'two' }],
      degraded: [],
    })
  })

  test('a session is not there for a caller who may not find it', async () => {
    expect((await search.readSession({ sessionId: chat.id }, { access: { butlers: ['general'] } })).total).toBe(1)
    for (const [parameters, access] of [
      [{ sessionId: chat.id }, { butlers: ['health'] }],
      [{ sessionId: chat.id, butler: 'general' }, { butlers: ['health'] }],
      [{ sessionId: chat.id, butler: 'health' }, {}],
      [{ sessionId: chat.id }, { categories: ['sessions'] }],
      [{ sessionId: run.id }, { butlers: ['general'] }],
      [{ sessionId: run.id }, { filters: { tenant: 7 } }],
    ]) {
      await expect(search.readSession(parameters, { access })).rejects.toMatchObject(notFound)
    }
  })

  test('a record has only what search has, and only for a caller who may find it', async () => {
    expect(await search.readRecord(note('1'), { access: { filters: { tenant: 7 } } })).toMatchObject({
      title: 'One',
      text: 'body:\na: 1\ntoken: •••',
    })
    for (const [id, access] of [
      ['2', {}],
      ['x', {}],
      ['1', { filters: { tenant: 8 } }],
      ['1', { categories: ['state'] }],
      ['1', { butlers: ['health'] }],
    ]) {
      await expect(search.readRecord(note(id), { access })).rejects.toMatchObject(notFound)
    }
  })

  test.runIf(realServer)("the caller's role decides, and needs no right to the calls", async () => {
    await db.sql(`CREATE ROLE ${role}; GRANT USAGE ON SCHEMA health TO ${role};
      GRANT SELECT (id, prompt, result, started_at) ON health.sessions TO ${role};
      GRANT SELECT ON notes, dashboard_messages, dashboard_conversations TO ${role};
      ALTER TABLE notes ENABLE ROW LEVEL SECURITY; ALTER TABLE dashboard_messages ENABLE ROW LEVEL SECURITY`)
    const options = { access: { role } }
    try {
      await expect(search.readRecord(note('1'), options)).rejects.toMatchObject(notFound)
      const inChats = { access: { role, butlers: ['general'], categories: ['messages'] } }
      await expect(search.readSession({ sessionId: chat.id }, inChats)).rejects.toMatchObject(notFound)
      expect(await search.readSession({ sessionId: run.id, butler: 'health', offset: 1 }, options)).toMatchObject({
        messages: [{ content: 'weighed' }],
        incomplete: true,
      })
    } finally {
      await db.sql(`DROP OWNED BY ${role}; DROP ROLE ${role}`)
    }
  })
})
