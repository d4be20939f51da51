import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js'
import { beforeAll, expect, test } from 'vitest'
import { freePort } from '../bench/local-server.ts'
import { packagePath } from '../package-path.ts'
import { createButlersDatabase, startButlers } from '../testing/api.ts'
import { cleanUp } from '../testing/clean-up.ts'
import { like, startCommand } from '../testing/command.ts'
import { call as callOf, startSaiki, text } from '../testing/saiki.ts'

async function connect(api) {
  const { flags, env } = like(api)
  const client = new Client({ name: 'test', version: '1' })
  await client.connect(
    new StdioClientTransport({
      command: process.execPath,
      args: [packagePath('dist/cli.mjs'), 'mcp', ...flags],
      env,
      stderr: 'ignore',
    }),
  )
  cleanUp(() => client.close())
  // From now on the client checks each answer against its tool's output schema.
  const { tools } = await client.listTools()
  const call = (name, input) => client.callTool({ name, arguments: input })
  const ask = async (name, input) => {
    const { isError, content, structuredContent } = await call(name, input)
    expect(isError, content[0].text).toBe(false)
    return structuredContent
  }
  return { tools, call, ask }
}

const NOTES = `
  [[sources]]
  category = "notes"
  table = "public.notes"
  id = "id"
  title = "title"
  fields = ["body"]
  subtitle = ["is_done"]
  filters = ["is_done"]`

let db, mcp
beforeAll(async () => {
  db = await createButlersDatabase()
  await db.insert('health.sessions', { prompt: 'deploy it', result: 'deploy done' })
  await db.insert('health.state', { key: 'deploy', value: { token: 'hush' } })
  await db.sql(
    `INSERT INTO general.sessions (prompt, result) SELECT repeat('long ', 5000), n FROM generate_series(1, 150) AS n`,
  )
  await db.sql(`CREATE TABLE notes (id int PRIMARY KEY, title text, body text, is_done boolean);
    INSERT INTO notes VALUES (1, 'Paint fence', repeat('brush ', 5000) || 'end', true), (2, 'Paint door', '', false)`)
  mcp = await connect(startButlers(db, { settings: NOTES }))
})

test("offers read-only tools, with their parameters and this server's categories", () => {
  expect(mcp.tools).toMatchObject([
    {
      name: 'search_history',
      annotations: { readOnlyHint: true },
      inputSchema: {
        properties: {
          limit: { type: 'integer', default: 10 },
          role: { enum: ['user', 'assistant', 'system', 'tool'] },
        },
      },
    },
    {
      name: 'search',
      annotations: { readOnlyHint: true },
      description: expect.stringMatching(
        /, notes \(filter by is_done:true\|false\)\. Its butlers are: general, health/,
      ),
      inputSchema: { properties: { q: {}, query: {}, categories: { type: 'array' }, filter: { type: 'array' } } },
    },
    { name: 'read_record', inputSchema: { required: ['category', 'butler', 'id'] } },
    { name: 'read_session', inputSchema: { required: ['sessionId'] } },
  ])
})

test('an agent finds a message in a Saiki file, and reads the reply to it', async () => {
  const { api, say } = await startSaiki('sqlite')
  await say('chat:1', [
    { role: 'user', content: [text('hello')] },
    { role: 'user', content: [text('Which port does the staging server use?')] },
    { role: 'assistant', content: null, toolCalls: [callOf('read_config', { password: 'hush' })] },
    { role: 'tool', name: 'read_config', content: '{"port":8443}' },
    { role: 'assistant', content: 'It is 8443.' },
  ])
  const { ask, tools } = await connect(api)
  expect(tools[1].description).toMatch(/Its categories are: messages\.$/)
  expect((await ask('search_history', { q: 'stagign port' })).notes).toEqual([
    'Nothing has exactly this text. With match "smart" you would find 1 for "staging port": "Which port does the staging server use?".',
  ])
  const [{ sessionId, butler, messageIndex }] = (await ask('search_history', { q: 'stagign port', match: 'smart' }))
    .results
  expect(await ask('read_session', { sessionId, butler, offset: messageIndex + 1 })).toMatchObject({
    hasMore: false,
    messages: [
      { role: 'assistant', content: '[tool call: read_config {"password":"•••"}]' },
      { role: 'tool', tool: 'read_config', content: '{"port":8443}' },
      { role: 'assistant', messageIndex: 4, content: 'It is 8443.' },
    ],
  })
  expect((await ask('search_history', { tool: 'read_config' })).total).toBe(2)
  expect((await ask('search_history', { q: 'read_config' })).notes.at(-1)).toMatch(/only with has or tool/)
  expect((await ask('search_history', { tool: 'config' })).notes).toEqual([
    expect.stringMatching(/^tool takes a whole/),
  ])
  expect((await ask('read_session', { sessionId, offset: 5 })).notes).toEqual(['The session ends with messageIndex 4.'])
})

test('an agent finds a record by a filter, and reads it page by page', async () => {
  const { results } = await mcp.ask('search', { query: 'paint', filter: ['is_done:true'], after: null })
  expect(results.notes).toMatchObject([{ title: 'Paint fence', subtitle: 'true' }])
  const [{ category, butler, id, source }] = results.notes
  let whole = ''
  for (let next = {}; next;) {
    const page = await mcp.ask('read_record', { category, butler, id: Number(id), source, ...next })
    whole += page.text
    next = page.next
  }
  expect(whole).toBe(`is_done: true\n\nbody: ${'brush '.repeat(5000)}end`)
})

test('a search that finds nothing literally says what smart would find', async () => {
  expect(await mcp.ask('search', { q: 'fence paint', filter: 'is_done:true' })).toMatchObject({
    total: 0,
    notes: ['Nothing has exactly this text. With match "smart" you would find 1: "Paint fence".'],
  })
  expect((await mcp.ask('search', { q: 'zzqq' })).notes).toEqual([expect.stringContaining('finds nothing either')])
  expect((await mcp.ask('search', { q: 'zzqq', match: 'smart' })).notes).toBeUndefined()
})

test.each([
  ['search_history', 'session_id', 'sessionId'],
  ['search_history', 'session', 'sessionId'],
  ['search_history', 'tool_name', 'tool'],
  ['search_history', 'butler', 'butlers'],
  ['search', 'category', 'categories'],
  ['search', 'filters', 'filter'],
  ['search', 'limti', 'limit'],
  ['read_session', 'ofset', 'offset'],
])('%s refuses %s, and names %s', async (tool, given, meant) => {
  expect(await mcp.call(tool, { query: 'deploy', [given]: 'x' })).toMatchObject({
    isError: true,
    content: [{ text: `"${given}" is no argument: write ${meant}` }],
  })
})

test('other unknown arguments are named in the answer, and q and query may not differ', async () => {
  expect(await mcp.ask('search_history', { query: 'deploy', q: 'deploy', sort: 'new', k: 1 })).toMatchObject({
    total: 2,
    notes: [expect.stringMatching(/^Ignored "sort", "k": search_history takes only query, /)],
  })
  expect((await mcp.call('search', { q: 'a', query: 'b' })).isError).toBe(true)
})

test('search_history finds messages and sessions', async () => {
  const messages = await mcp.call('search_history', { query: 'deploy', mode: 'messages', role: 'assistant' })
  expect(messages.structuredContent).toMatchObject({
    total: 1,
    results: [{ message: { role: 'assistant', content: 'deploy done' } }],
  })
  expect(JSON.parse(messages.content[0].text)).toEqual(messages.structuredContent)
  expect(
    (await mcp.call('search_history', { query: 'deploy', mode: 'sessions' })).structuredContent.results,
  ).toMatchObject([{ matchCount: 2 }])
})

test('search finds records, and no secret', async () => {
  const { structuredContent } = await mcp.call('search', { q: 'delpoy', match: 'smart', categories: ['state'] })
  expect(structuredContent).toMatchObject({
    corrected: 'deploy',
    results: { state: [{ id: 'deploy', butler: 'health' }] },
  })
  expect((await mcp.call('search', { q: 'hush' })).structuredContent.total).toBe(0)
})

test.each([
  ['search', { q: 'long' }, { more: ['sessions'] }],
  ['search_history', { query: 'long' }, { hasMore: true, total: 150 }],
])('%s stays small, and says that it left results out', async (name, input, expected) => {
  const { content, structuredContent } = await mcp.call(name, { ...input, limit: 100 })
  expect(structuredContent).toMatchObject({ truncated: true, ...expected })
  expect(content[0].text.length).toSatisfy(length => length > 10_000 && length < 17_000)
})

test('a bad parameter is named, and a database that is down is an error', async () => {
  expect(await mcp.call('search_history', { query: 'a', mode: 'all' })).toMatchObject({
    isError: true,
    content: [{ text: 'mode must be messages or sessions' }],
  })
  await expect(mcp.call('write', {})).rejects.toThrow(/no such tool/)
  const down = await connect(startButlers({ url: `postgres://127.0.0.1:${await freePort()}/none` }))
  for (const [name, input] of [
    ['search', { q: 'a' }],
    ['search_history', { query: 'a' }],
    ['read_session', { sessionId: 'a' }],
    ['read_record', { category: 'state', butler: 'health', id: 'a' }],
  ]) {
    expect(await down.call(name, input)).toMatchObject({
      isError: true,
      content: [{ text: expect.stringMatching(/^[^.{]{20,250}unreachable[^.{]{1,60}\.$/) }],
    })
  }
})

test('it answers what it was asked and ends when its input does', async () => {
  const { flags, env } = like(startButlers(db))
  const { child, ended } = startCommand(['mcp', ...flags], { env })
  child.stdin.end(
    `${JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name: 'search', arguments: { q: 'deploy' } } })}\n`,
  )
  const { code, stdout } = await ended
  expect([code, JSON.parse(stdout).result.structuredContent.total]).toEqual([0, 2])
})
