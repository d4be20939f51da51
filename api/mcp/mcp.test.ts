import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js'
import { beforeAll, expect, test } from 'vitest'
import { freePort } from '../bench/local-server.ts'
import { packagePath } from '../package-path.ts'
import { createButlersDatabase, startButlers } from '../testing/api.ts'
import { cleanUp } from '../testing/clean-up.ts'
import { like, startCommand } from '../testing/command.ts'

async function connect(db) {
  const { flags, env } = like(startButlers(db))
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
  return { tools, call: (name, input) => client.callTool({ name, arguments: input }) }
}

let db, mcp
beforeAll(async () => {
  db = await createButlersDatabase()
  await db.insert('health.sessions', { prompt: 'deploy it', result: 'deploy done' })
  await db.insert('health.state', { key: 'deploy', value: { token: 'hush' } })
  await db.sql(
    `INSERT INTO general.sessions (prompt, result) SELECT repeat('long ', 5000), n FROM generate_series(1, 150) AS n`,
  )
  mcp = await connect(db)
})

test('offers two read-only tools, with their parameters', () => {
  expect(mcp.tools).toMatchObject([
    {
      name: 'search_history',
      annotations: { readOnlyHint: true },
      inputSchema: {
        required: ['query'],
        properties: {
          limit: { type: 'integer', default: 10 },
          role: { enum: ['user', 'assistant', 'system', 'tool'] },
        },
      },
    },
    {
      name: 'search',
      annotations: { readOnlyHint: true },
      inputSchema: { required: ['q'], properties: { categories: { type: 'array' } } },
    },
  ])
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
  const down = await connect({ url: `postgres://127.0.0.1:${await freePort()}/none` })
  for (const [name, input] of [
    ['search', { q: 'a' }],
    ['search_history', { query: 'a' }],
  ]) {
    expect(await down.call(name, input)).toMatchObject({
      isError: true,
      content: [{ text: expect.stringContaining('unreachable') }],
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
