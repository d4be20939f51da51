import fc from 'fast-check'
import { beforeAll, describe, expect, test } from 'vitest'
import { freePort } from '../../bench/local-server.ts'
import { createButlersDatabase, startApi, startButlers } from '../../testing/api.ts'
import { forGroup } from '../../testing/clean-up.ts'
import { createDatabase, lock, realServer } from '../../testing/database.ts'
import { CHATS, preset, saiki } from '../../testing/layouts.ts'

const day = n => new Date(Date.UTC(2026, 0, n)).toISOString()

const SAIKI_STORES = preset('saiki', 'saiki') + preset('saiki', 'other')

async function startStores() {
  const db = await createButlersDatabase()
  await db.sql(CHATS + saiki('saiki') + saiki('other'))
  const api = startButlers(db, { settings: SAIKI_STORES })
  const ask = async (route, q, parameters) => {
    const { body } = await api.get(`/api/search/${route}?${new URLSearchParams({ q, ...parameters })}`)
    expect(body.degraded, JSON.stringify([body, api.logged.at(-1)])).toEqual([])
    return body
  }
  return {
    db,
    api,
    messages: (q, parameters) => ask('messages', q, parameters),
    sessions: (q, parameters) => ask('sessions', q, parameters),
    contexts: async (q, parameters) => (await ask('messages', q, parameters)).results.map(({ context }) => context),
    say: (session, item, n, store = 'saiki') =>
      db.insert(`${store}.lists`, { key: `messages:${session}`, item, created_at: day(n) }),
  }
}

describe.each(['plain', 'indexed'])('%s', how => {
  let stores, chat, run
  const stored = {
    role: 'assistant',
    content: [
      { type: 'text', text: 'Look:' },
      { type: 'image', image: 'pixels', text: 'pixels' },
      { type: 'text', text: 'a "Zebra"\nherd' },
    ],
    toolCalls: [{ name: 'fetch', api_key: 'hush' }],
  }
  beforeAll(
    forGroup(async () => {
      stores = await startStores()
      const { db, say } = stores
      run = await db.insert('health.sessions', {
        prompt: 'Deploy the app',
        result: 'Redeployed after a deploy error',
        started_at: day(10),
      })
      chat = await db.insert('dashboard_conversations', { butler_name: 'general', created_at: day(1) })
      for (const [n, role, content] of [
        [2, 'user', 'hello'],
        [3, 'assistant', 'the deployment is done'],
        [4, 'user', 'Café for João'],
      ]) {
        await db.insert('dashboard_messages', { conversation_id: chat.id, role, content, created_at: day(n) })
      }
      await say('s1', { role: 'system', content: 'never deploy on Fridays' }, 5)
      await say('s1', { role: 'assistant', content: null }, 6)
      await say('s1', stored, 6)
      await say('s1', { role: 'user', content: 'deploying now' }, 7)
      await say('s1', { role: 'tool', content: 'deploys: 3' }, 8)
      await say(
        's2',
        { role: 'user', content: `${'far '.repeat(200)}redeploy, then DEPLOY${' off'.repeat(200)}` },
        9,
        'other',
      )
      await db.insert('saiki.lists', { key: 'queue:s1', item: { role: 'user', content: 'deploy' } })
      await db.insert('saiki.kv', {
        key: 'session:s1',
        value: { createdAt: 1000, lastActivity: 2000, messageCount: 9 },
      })
      if (how === 'indexed') expect(await stores.api.index()).not.toContain('Skipped')
    }),
  )

  test('every store is in one order: exact matches first, then by score', async () => {
    const { results, ...rest } = await stores.messages('deploy')
    expect(rest).toEqual({
      total: 7,
      hasMore: false,
      query: 'deploy',
      options: { limit: 20, offset: 0, match: 'literal' },
      degraded: [],
    })
    expect(results.map(({ butler, messageIndex, matchedText }) => `${butler} ${messageIndex} ${matchedText}`)).toEqual([
      'health 0 Deploy',
      'health 1 deploy',
      'other 0 DEPLOY',
      'saiki 0 deploy',
      'saiki 3 deploy',
      'general 1 deploy',
      'saiki 4 deploy',
    ])
    expect(results[2].context).toMatch(/^\.\.\.far .* redeploy, then DEPLOY off .*off\.\.\.$/)
  })

  test('the score is the documented formula', async () => {
    await stores.db.sql(`DELETE FROM saiki.lists WHERE key = 'queue:s1'`)
    const scores = (await stores.messages('deploy')).results.map(({ score }) => score)
    const formula = (match, days, length, role) =>
      expect.closeTo(match + 0.3 / (1 + days / 30) + (0.2 * length) / (length + 10) + role, 5)
    expect([scores[0], scores[3], scores[5]]).toEqual([
      formula(1, 0, 2, 0.1),
      formula(1, 5, 5, 0),
      formula(0.7, 7, 3, 0.1),
    ])
  })

  test('filters narrow the results and the total, and leave messageIndex alone', async () => {
    for (const [filter, expected] of [
      [{ role: 'assistant' }, ['health 1', 'general 1']],
      [{ sessionId: 's1', role: 'tool' }, ['saiki 4']],
      [{ sessionId: run.id }, ['health 0', 'health 1']],
      [{ sessionId: chat.id, role: '' }, ['general 1']],
      [{ butlers: 'General,other' }, ['other 0', 'general 1']],
      [{ butlers: 'relationship' }, []],
      [{ after: day(7), before: day(9) }, ['saiki 3', 'saiki 4']],
    ]) {
      const { results, total } = await stores.messages('deploy', filter)
      expect([results.map(({ butler, messageIndex }) => `${butler} ${messageIndex}`), total]).toEqual([
        expected,
        expected.length,
      ])
    }
  })

  test('a message comes whole, without its secrets, and only its text is searched', async () => {
    expect((await stores.messages('"zebra"\nh')).results).toMatchObject([
      {
        sessionId: 's1',
        messageIndex: 2,
        time: day(6),
        matchedText: '"Zebra"\nh',
        message: { ...stored, toolCalls: [{ name: 'fetch', api_key: '•••' }] },
      },
    ])
    for (const match of ['literal', 'smart', 'ranked']) {
      for (const q of ['pixels', 'hush', 'fetch', 'assistant']) expect(await stores.contexts(q, { match })).toEqual([])
    }
  })

  test('smart finds words, then typos; ranked finds stems', async () => {
    expect(await stores.contexts('joao cafe')).toEqual([])
    expect((await stores.messages('joao cafe', { match: 'smart' })).results).toMatchObject([{ matchedText: 'Café' }])
    expect(await stores.messages('firdays', { match: 'smart' })).toMatchObject({
      total: 1,
      corrected: 'fridays',
      results: [{ matchedText: 'Fridays' }],
    })
    expect(await stores.contexts('the app', { match: 'smart' })).toEqual(['Deploy the app'])
    const ranked = await stores.messages('which errors came from deploying?', {
      match: 'ranked',
      butlers: 'health,saiki',
    })
    expect([ranked.total, ranked.results[0].context, ranked.results[0].matchedText]).toEqual([
      5,
      'Redeployed after a deploy error',
      'deploy',
    ])
  })

  test("sessions go by their number of matches, then by activity; metadata is the store's or worked out", async () => {
    const { results, total } = await stores.sessions('deploy')
    expect([
      total,
      results.map(({ sessionId, matchCount, firstMatch, metadata }) => [
        sessionId,
        matchCount,
        firstMatch.messageIndex,
        metadata,
      ]),
    ]).toEqual([
      4,
      [
        ['s1', 3, 0, { createdAt: 1000, lastActivity: 2000, messageCount: 9 }],
        [run.id, 2, 0, { createdAt: Date.parse(day(10)), lastActivity: Date.parse(day(10)), messageCount: 2 }],
        ['s2', 1, 0, { createdAt: Date.parse(day(9)), lastActivity: Date.parse(day(9)), messageCount: 1 }],
        [chat.id, 1, 1, { createdAt: Date.parse(day(1)), lastActivity: Date.parse(day(4)), messageCount: 3 }],
      ],
    ])
    expect(await stores.sessions('deploy', { limit: 2, offset: 1 })).toMatchObject({
      total: 4,
      hasMore: true,
      results: [{ sessionId: run.id }, { sessionId: 's2' }],
    })
    expect((await stores.sessions('deployed', { match: 'ranked' })).total).toBe(4)
  })

  test("the palette gets a Messages category, with each chat's own butler, link and preview", async () => {
    const { api, db } = stores
    expect((await api.get('/api/search/sources')).body.categories.at(-1)).toEqual({
      name: 'messages',
      label: 'Messages',
      icon: 'message',
    })
    const [{ id, ...found }] = await api.results('messages', 'deployment')
    expect(found).toMatchObject({ butler: 'general', url: '/butlers/general' })
    const withChatRoute = startButlers(db, { settings: '[categories.messages]\nlink = "/chat/{conversation}#m-{id}"' })
    expect(await withChatRoute.results('messages', 'deployment')).toMatchObject([{ url: `/chat/${chat.id}#m-${id}` }])
    expect(await api.titles('messages', 'deploy', { butlers: 'health,saiki' })).toEqual([
      'deploys: 3',
      'deploying now',
      'never deploy on Fridays',
    ])
    const statuses = ['general', 'health'].map(
      async butler => (await api.get(`/api/search/preview?category=messages&butler=${butler}&id=${id}`)).status,
    )
    expect(await Promise.all(statuses)).toEqual([200, 404])
  })

  test('the library has both', async () => {
    expect(await stores.api.search.searchMessages('deploy', { role: 'user', limit: 1 })).toEqual(
      await stores.messages('deploy', { role: 'user', limit: 1 }),
    )
    expect((await stores.api.search.searchSessions('deploy')).total).toBe(4)
  })
})

test('totals are exact, and pages neither repeat nor skip, with or without indexes', async () => {
  const { db, api, messages, say } = await startStores()
  const text = fc
    .array(fc.constantFrom('tea', 'Tea,', 'steam', 'teas', 'pot', 'é', '100%', '_'), { minLength: 1, maxLength: 3 })
    .map(words => words.join(' '))
  const texts = fc.sample(text, { seed: 7, numRuns: 120 })
  const { id } = await db.insert('dashboard_conversations', { butler_name: 'travel' })
  for (let n = 0; n < texts.length; n += 4) {
    // Few times, so that many scores are equal.
    await db.insert(`${n % 8 ? 'health' : 'general'}.sessions`, {
      prompt: texts[n],
      result: texts[n + 1],
      started_at: day(n % 3),
    })
    await db.insert('dashboard_messages', { conversation_id: id, content: texts[n + 2], created_at: day(n % 3) })
    await say(`s${n % 5}`, { role: 'user', content: texts[n + 3] }, n % 3)
  }
  const answers = []
  for (const indexed of [false, true]) {
    if (indexed) await api.index()
    for (const q of ['tea', 'a p', '%', 'É']) {
      const { results, total } = await messages(q, { limit: 100 })
      const paged = []
      for (let offset = 0; offset < total; offset += 7) paged.push(...(await messages(q, { limit: 7, offset })).results)
      expect(paged).toEqual(results)
      expect(results.map(({ message }) => message.content).sort()).toEqual(
        texts.filter(text => text.toLowerCase().includes(q.toLowerCase())).sort(),
      )
      answers.push(results)
    }
  }
  expect(answers.slice(4)).toEqual(answers.slice(0, 4))
})

test("a common word's best messages and total are those of a scan, however old the best are", async () => {
  const { db, api, messages } = await startStores()
  // `tea` is mostly a word, `ea` is one only in a few old rows, and `am` never. Some old sessions are long.
  const text = `CASE WHEN n % 170 = 0 THEN 'an EA game' WHEN n % 3 = 0 THEN 'steam' WHEN n % 7 = 0 THEN 'pot' ELSE 'tea[*?] n' || n END`
  const time = `'2026-01-01'::timestamptz - (n / 2) * interval '5 hours'`
  const role = `CASE WHEN n < 60 OR n % 5 = 0 THEN 'tool' ELSE 'user' END`
  const rows = (from, to) => `FROM generate_series(${from}, ${to}) AS n`
  const addChats = among => `INSERT INTO saiki.lists (key, item, created_at) SELECT
    'messages:' || CASE WHEN n > 300 THEN 0 ELSE n END, jsonb_build_object('role', ${role}, 'content', ${text}), ${time} ${among}`
  await db.sql(`${addChats(rows(1, 900))};
    INSERT INTO health.sessions (prompt, result, started_at) SELECT ${text}, 'some steam', ${time} ${rows(1, 600)}`)
  await api.index()
  // These come out of order.
  await db.sql(addChats(rows(320, 340)))
  const builtAtOnce = startButlers(db, { settings: SAIKI_STORES })
  for (const q of ['tea', 'ea', 'am', 'a', 'A[*?] N', '?', 'a*'])
    for (const page of [{ limit: 1 }, { limit: 20 }, { limit: 30, offset: 110 }, { butlers: 'health' }]) {
      const { body } = await builtAtOnce.get(`/api/search/messages?${new URLSearchParams({ q, ...page })}`)
      expect(await messages(q, page)).toEqual(body)
    }
})

test('a match is exact if any of its places is on word boundaries', async () => {
  const { messages, say } = await startStores()
  const exact = ['aa', 'aa.', '(aa)', 'x\nAA', 'é aa—', 'aaa, aa', 'baa aab "aa"']
  const partial = ['aaa', 'aaaa b', 'baa.', '(aab', 'éaa', 'aaé', 'baa aab']
  for (const content of [...partial, ...exact]) await say('s', { role: 'user', content }, 1)
  const { results } = await messages('aa')
  const scoring = least => results.filter(({ score }) => score >= least).map(({ message }) => message.content)
  expect(scoring(results[0].score)).toEqual(exact)
  expect(scoring(0)).toEqual([...exact, ...partial])
})

test('without a store of chats there is no Messages category, and a Saiki store needs no butlers', async () => {
  expect(Object.keys((await startButlers(await createButlersDatabase()).find('x')).results)).toHaveLength(6)
  const db = await createDatabase()
  await db.sql(saiki('saiki'))
  await db.insert('saiki.lists', { key: 'messages:a/b', item: { role: 'user', content: 'x' } })
  const api = startApi({ url: db.url, settings: `${preset('saiki', 'saiki')}link = "/s/{conversation}"` })
  expect((await api.find('x')).results).toMatchObject({ messages: [{ url: '/s/a%2Fb' }] })
})

describe.each(['messages', 'sessions'])('/api/search/%s', route => {
  test('names a bad parameter, and a source that is down', async () => {
    const api = startButlers({ url: `postgres://127.0.0.1:${await freePort()}/none` })
    for (const query of ['', 'q=%20']) {
      expect(await api.get(`/api/search/${route}?${query}`)).toEqual({
        status: 400,
        body: { error: 'Search query is required' },
      })
    }
    for (const [name, value] of [
      ['role', 'robot'],
      ['limit', '0'],
      ['offset', '10001'],
      ['sessionId', '%00'],
      ['butlers', 'x'],
      ['after', 'soon'],
    ]) {
      expect(await api.get(`/api/search/${route}?q=a&${name}=${value}`)).toMatchObject({
        status: 422,
        body: { error: { message: expect.stringMatching(`^${name} `) } },
      })
    }
    expect((await api.get(`/api/search/${route}?q=a&butlers=health`)).body).toMatchObject({
      total: 0,
      degraded: [{ butler: 'health', category: 'sessions', reason: 'unreachable' }],
    })
  })

  test.runIf(realServer)('a locked table does not cost the others their page', async () => {
    const db = await createButlersDatabase()
    await db.insert('general.sessions', { prompt: 'x' })
    await lock(db, 'health.sessions')
    expect((await startButlers(db).get(`/api/search/${route}?q=x`)).body).toMatchObject({
      total: 1,
      results: [{}],
      degraded: [{ butler: 'health', reason: 'timeout' }],
    })
  })
})
