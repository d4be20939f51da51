import { once } from 'node:events'
import { connect } from 'node:net'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { freePort } from '../bench/local-server.ts'
import { createButlersDatabase, startApi, startButlers } from '../testing/api.ts'
import { like, runCommand, startServer } from '../testing/command.ts'
import { lock, realServer, waitingStatements } from '../testing/database.ts'
import { CHATS } from '../testing/layouts.ts'

const nowhere = async () => `postgres://sample:hunter2@127.0.0.1:${await freePort()}/none`

test('/ready says whether all, some or none of the databases answer', async () => {
  const db = await createButlersDatabase()
  const apis = [
    startButlers(db),
    startButlers(db, { settings: `[butlers.health]\nurl = "${await nowhere()}"` }),
    startButlers({ url: await nowhere() }),
  ]
  expect(await Promise.all(apis.map(api => api.get('/ready')))).toEqual(
    [
      [200, 'ready'],
      [200, 'degraded'],
      [503, 'unavailable'],
    ].map(([status, word]) => ({ status, body: { status: word } })),
  )
  expect((await apis[2].get('/health')).status).toBe(200)
})

test('/metrics counts latency, failures and cache hits by source, and searches that found nothing', async () => {
  const db = await createButlersDatabase()
  await db.sql('DROP TABLE health.state')
  await db.insert('health.sessions', { prompt: 'found' })
  const api = startButlers(db)
  for (const q of ['found', 'found', 'private words']) await api.find(q)
  const text = await (await api.request('/metrics')).text()
  expect(text.split('\n')).toEqual(
    expect.arrayContaining([
      'butler_search_duration_seconds_count{door="search"} 3',
      'butler_search_empty_total{door="search"} 1',
      'butler_search_source_duration_seconds_count{butler="health",category="sessions"} 3',
      'butler_search_source_failures_total{butler="health",category="state",reason="missing"} 3',
      'butler_search_in_flight 0',
    ]),
  )
  // A commit by another test, anywhere on the server, makes a miss.
  const reads = [...text.matchAll(/cache_(?:hits|misses)_total\{butler="health",category="sessions"\} (\d+)/g)]
  expect([reads.reduce((sum, [, count]) => sum + Number(count), 0), text.includes('private')]).toEqual([3, false])
})

describe('logs', () => {
  async function logOf(api, ...queries) {
    const { flags, env } = like(api)
    const server = await startServer(['serve', ...flags], { env })
    const answers = await Promise.all(
      queries.map(async q => (await fetch(`${server.url}/api/search?${new URLSearchParams({ q })}`)).text()),
    )
    const { stderr } = await server.stop()
    return {
      stderr,
      answers,
      lines: stderr
        .trim()
        .split('\n')
        .map(line => JSON.parse(line)),
    }
  }

  test('are JSON lines, with no password and no query; neither do answers and commands show a password', async () => {
    const api = startButlers({ url: await nowhere() })
    const { stderr, answers, lines } = await logOf(api, 'private words')
    expect(lines).toContainEqual(expect.objectContaining({ level: 'error', butler: 'health', reason: 'unreachable' }))
    const { flags, env } = like(api)
    const commands = await Promise.all(
      [['doctor'], ['query', 'a'], ['index']].map(args => runCommand([...args, ...flags], { env })),
    )
    expect(JSON.stringify([stderr, answers, commands])).not.toMatch(/hunter2|private/)
  })

  test('hold no stored text that PostgreSQL quotes in an error', async () => {
    const db = await createButlersDatabase()
    await db.insert('health.research', { title: 'private words', content: '' })
    const api = startApi({
      url: db.url,
      settings:
        '[[sources]]\ncategory = "a"\ntable = "health.research"\nid = "id"\ntitle = "title"\nwhere = "title::int > 0"',
    })
    await api.find('private')
    expect(api.logged.at(-1).cause).toMatch(/type integer: "…"$/)
    expect(JSON.stringify(api.logged)).not.toContain('private')
  })

  test('with log_queries, a query is logged and can neither start a line nor drive a terminal', async () => {
    const query = 'a\n{"level":"fatal"}\u001B[2J\u009B\u2028\u202Eb'
    const { stderr, lines } = await logOf(
      startButlers(await createButlersDatabase(), { settings: 'log_queries = true' }),
      query,
    )
    expect(lines).toMatchObject([{ level: 'info', door: 'search', query, results: 0 }])
    expect(stderr.trim()).toMatch(/^[ -~]+$/)
  })
})

describe.runIf(realServer)('under load', () => {
  test('past max_in_flight every endpoint refuses at once, and answers again afterwards', async () => {
    const db = await createButlersDatabase()
    const api = startButlers(db, { settings: 'max_in_flight = 1\ntimeout_ms = 60000' })
    const unlock = await lock(db, 'health.research')
    const first = api.find('a')
    await expect.poll(() => waitingStatements(db)).toBe(1)
    const paths = ['?q=a', '/messages?q=a', '/sessions?q=a', '/preview?category=state&butler=health&id=a']
    const refused = await Promise.all([
      ...paths.map(path => api.request(`/api/search${path}`)),
      api.request('/mg', { method: 'POST', body: '{}' }),
    ])
    for (const response of refused) {
      expect([response.status, response.headers.get('retry-after'), (await response.json()).error.code]).toEqual([
        503,
        '1',
        'BUSY',
      ])
    }
    expect((await api.get('/health')).status).toBe(200)
    await unlock()
    expect([(await first).degraded, (await api.find('a')).degraded]).toEqual([[], []])
  })

  test('SIGTERM lets a running request finish, takes no new one, and leaves no connection', async () => {
    const db = await createButlersDatabase()
    await db.insert('health.research', { title: 'a', content: '' })
    const { flags, env } = like(startButlers(db, { settings: 'timeout_ms = 60000' }))
    const server = await startServer(['serve', ...flags], { env })
    await fetch(`${server.url}/api/search?q=warm`)
    // A client that has sent half a request must not keep the server alive.
    const idler = connect(new URL(server.url).port, '127.0.0.1').on('error', () => {})
    await once(idler, 'connect')
    idler.write('POST /mg HTTP/1.1\r\nHost: localhost\r\nContent-Length: 50\r\n\r\n{')
    const latecomer = connect(new URL(server.url).port, '127.0.0.1').on('error', () => {})
    latecomer.write('GET /health HTTP/1.1\r\n')
    const unlock = await lock(db, 'health.research')
    const answer = fetch(`${server.url}/api/search?q=a`)
    await expect.poll(() => waitingStatements(db)).toBe(1)
    const ended = server.stop('SIGTERM')
    await expect
      .poll(() =>
        fetch(`${server.url}/health`).then(
          () => 'open',
          () => 'closed',
        ),
      )
      .toBe('closed')
    latecomer.write('Host: localhost\r\n\r\n')
    // It is closed or reset, and gets no answer either way.
    expect(await latecomer.toArray().catch(() => [])).toEqual([])
    await unlock()
    expect(await (await answer).json()).toMatchObject({ total: 1, degraded: [] })
    expect((await ended).code).toBe(0)
    await expect
      .poll(() =>
        db.sql(`SELECT 1 FROM pg_stat_activity WHERE datname = $1 AND application_name = 'butler-search'`, [db.name]),
      )
      .toEqual([])
  })
})

test.each(['plain', 'indexed'])(
  'no parameters make an endpoint fail or break a character, %s',
  async how => {
    const db = await createButlersDatabase()
    await db.sql(CHATS)
    const piece = fc.constantFrom(
      'tea',
      ' ',
      '"',
      '\\',
      "'",
      '%',
      '(',
      '[',
      '*',
      ':',
      '&',
      '|',
      '!',
      '😀',
      '👩‍👩‍👧',
      'é',
      'e\u0301',
      '\u0301',
      'İ',
      'ß',
      'ﬃ',
      '한',
      '\u200B',
      '\u00A0',
      '\n',
      '\u001F',
      '\u007F',
    )
    const text = most => fc.array(piece, { minLength: 1, maxLength: most, size: 'max' }).map(pieces => pieces.join(''))
    const { id: conversation_id } = await db.insert('dashboard_conversations', { butler_name: 'health' })
    for (const content of fc.sample(text(400), { seed: 1, numRuns: 8 })) {
      await db.insert('health.sessions', { prompt: content, result: content })
      await db.insert('dashboard_messages', { conversation_id, content })
    }
    await db.insert('health.state', { key: 'tea', value: { tea: '😀'.repeat(5000) } })
    const api = startButlers(db, {
      settings: 'timeout_ms = 20000',
      files: { 'health/skills/tea/SKILL.md': `${'😀'.repeat(3000)}tea${'😀'.repeat(3000)}` },
    })
    if (how === 'indexed') await api.index()

    const wild = fc.oneof(
      text(3),
      fc.string({ unit: 'binary' }),
      fc.constantFrom('', '\0', '\uD83D', '-1', '1e9', '9999-12-31T23:59:59-23:59', 'tea '.repeat(128)),
    )
    const often = (...values) =>
      fc.oneof({ arbitrary: fc.constantFrom(...values), weight: 12 }, { arbitrary: wild, weight: 1 })
    const parameters = fc.record({
      q: fc.oneof(text(4), text(4), wild),
      match: often('literal', 'smart', 'ranked'),
      limit: often('1', '100'),
      offset: often('0', '1'),
      after: often('', '0001-01-01'),
      sessionId: often(''),
      butlers: often('', 'health'),
      category: often('state', 'skills', 'sessions'),
      butler: often('health'),
      id: often('tea'),
      effort: often('standard', 'deep'),
      coverage: often('names', 'full'),
    })
    const statuses = new Set()
    await fc.assert(
      fc.asyncProperty(
        fc.constantFrom('', '/messages', '/sessions', '/preview', 'verb'),
        parameters,
        async (door, asked) => {
          const { status, body } = await (door === 'verb'
            ? api.verb({ ...asked, query: asked.q })
            : api.get(`/api/search${door}?${new URLSearchParams(asked)}`))
          statuses.add(status)
          expect([api.logged, JSON.stringify(body).match(/(?<!\\)\\ud[89a-f]/)]).toEqual([[], null])
        },
      ),
      { seed: 5, numRuns: 300 },
    )
    expect([...statuses].sort()).toEqual([200, 400, 404, 422])
  },
  120_000,
)
