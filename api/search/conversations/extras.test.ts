// `has`, `tool` and `sessions_limit`.
import { beforeAll, describe, expect, test } from 'vitest'
import { createButlersDatabase, startButlers } from '../../testing/api.ts'
import { forGroup } from '../../testing/clean-up.ts'
import { CHATS } from '../../testing/layouts.ts'
import { call, startSaiki, text } from '../../testing/saiki.ts'

const CHAT = [
  { role: 'user', content: [text('why is the deploy broken?')] },
  { role: 'assistant', content: null, toolCalls: [call('read_logs', { api_key: 'hush', path: 'a.log' }), call('ls')] },
  { role: 'tool', name: 'read_logs', content: '{"line":"deploy refused","token":"hush"}' },
  { role: 'tool', name: 'screenshot', content: [{ type: 'image', image: 'AAdeployAA', mimeType: 'image/png' }] },
  { role: 'user', content: [text('the deploy notes'), { type: 'file', data: 'AA', filename: 'Café Reports.pdf' }] },
  { role: 'assistant', content: 'a "tool" is no "file", and read_logs is no "image"', toolCalls: [] },
]
const ODD = [
  { role: 'user', content: { type: 'file', inner: { type: 'file' } }, toolCalls: { name: 'ls' } },
  { role: 'user', content: ['file', 7, null, [{ type: 'image' }]], toolCalls: ['ls', null] },
  ['tool'],
]

describe.each(['postgres', 'sqlite'])('Saiki on %s', store => {
  describe.each(['scanned', 'indexed'])('%s', how => {
    let api, say
    const find = async parameters => {
      const { body } = await api.get(`/api/search/messages?${new URLSearchParams(parameters)}`)
      expect(body.degraded, JSON.stringify([body, api.logged])).toEqual([])
      return body
    }
    beforeAll(
      forGroup(async () => {
        ;({ api, say } = await startSaiki(store, 'sessions_limit = 1'))
        await say('odd', ODD)
        await say('a', CHAT)
        await say('b', [{ role: 'tool', name: 'ls', content: 'none' }])
        if (how === 'indexed') expect(await api.index()).not.toContain('Skipped')
      }),
    )

    test.each([
      [{ has: 'attachment' }, 'a4 a3'],
      [{ has: 'tool_call' }, 'a1'],
      [{ has: 'tool_result', q: ' ' }, 'b0 a3 a2'],
      [{ tool: 'READ_LOGS', match: 'smart' }, 'a2 a1'],
      [{ tool: 'read' }, ''],
      [{ tool: 'ls', has: 'tool_call' }, 'a1'],
      [{ tool: 'ls', has: 'tool_result' }, 'b0'],
      [{ tool: 'screenshot', has: 'attachment' }, 'a3'],
      [{ tool: 'ls', sessionId: 'b' }, 'b0'],
      [{ has: 'attachment', role: 'user' }, 'a4'],
      [{ has: 'tool_result', before: '2026-01-01T00:00:09Z' }, 'a3 a2'],
      [{ has: 'attachment', q: 'deploy' }, 'a4'],
      [{ has: 'attachment', q: 'reports.PDF' }, 'a4'],
      [{ has: 'attachment', q: 'pdf cafe', match: 'smart' }, 'a4'],
      [{ has: 'attachment', q: 'depoly', match: 'smart' }, 'a4'],
      [{ has: 'attachment', q: 'where is the report', match: 'ranked' }, 'a4'],
      [{ has: 'tool_result', q: 'deploying', match: 'ranked' }, 'a2'],
      [{ has: 'tool_call', q: 'logs' }, 'a1'],
      [{ has: 'tool_call', q: 'hush' }, ''],
      [{ q: 'reports.pdf', has: '', tool: '' }, ''],
      [{ q: 'read_logs' }, 'a5'],
    ])('%j finds %s', async (parameters, expected) => {
      const { results, total } = await find(parameters)
      expect(results.map(own => own.sessionId + own.messageIndex).join(' ')).toBe(expected)
      expect(total).toBe(results.length)
    })

    test('a result names its files and tools, and shows no secret of a call or a result', async () => {
      expect(await find({ has: 'attachment', q: 'café r' })).toMatchObject({
        options: { has: 'attachment' },
        results: [
          { matchedText: 'Café R', context: 'Café Reports.pdf', attachments: [{ filename: 'Café Reports.pdf' }] },
        ],
      })
      const answer = await find({ tool: 'read_logs' })
      expect(answer.results).toMatchObject([
        { tools: ['read_logs'], context: '{"line":"deploy refused","token":"•••"}' },
        { tools: ['read_logs', 'ls'], context: 'read_logs, ls', matchedText: '' },
      ])
      expect(JSON.stringify(answer)).not.toContain('hush')
    })

    test('sessions count what passes, and sessions_limit is their default limit alone', async () => {
      expect((await api.get('/api/search/sessions?has=tool_result')).body).toMatchObject({
        total: 2,
        hasMore: true,
        options: { limit: 1 },
        results: [{ sessionId: 'a', matchCount: 2, firstMatch: { messageIndex: 2 } }],
      })
      expect((await api.get('/api/search/sessions?has=tool_result&limit=2')).body.results).toHaveLength(2)
      expect((await find({ has: 'tool_result' })).options.limit).toBe(20)
    })

    test('a commit shows in the next search', async () => {
      expect((await find({ tool: 'late' })).total).toBe(0)
      await say('c', [{ role: 'assistant', toolCalls: [call('late')] }])
      expect((await find({ tool: 'late' })).total).toBe(1)
    })
  })
})

test("Butlers' calls are its replies', in the tables that keep them", async () => {
  const db = await createButlersDatabase()
  await db.sql(`${CHATS}
    ALTER TABLE health.sessions ADD IF NOT EXISTS tool_calls jsonb;
    ALTER TABLE dashboard_messages ADD IF NOT EXISTS tool_calls jsonb`)
  const calls = (...list) => JSON.stringify(list)
  await db.insert('general.sessions', { prompt: 'weigh', result: 'weighed' })
  await db.insert('health.sessions', { prompt: 'weigh', result: 'no need', tool_calls: calls() })
  await db.insert('health.sessions', { prompt: 'weigh', tool_calls: calls({ name: 'scale', input: { a: 'hush' } }) })
  const chat = await db.insert('dashboard_conversations', { butler_name: 'general' })
  const reply = { role: 'assistant', content: 'weighed', tool_calls: calls({ name: 'scale', result: { kg: 1 } }) }
  await db.insert('dashboard_messages', { conversation_id: chat.id, ...reply })
  const { search } = startButlers(db)
  const found = async (q, parameters, access) => {
    const answer = await search.searchMessages(q, parameters, { access })
    expect([answer.degraded, JSON.stringify(answer).includes('hush')]).toEqual([[], false])
    return answer.results.map(({ butler, messageIndex, tools }) => `${butler} ${messageIndex} ${tools}`)
  }
  expect(await found('', { tool: 'scale' })).toEqual(['general 0 scale', 'health 1 scale'])
  expect(await found('', { has: 'tool_result' })).toEqual(['general 0 scale'])
  expect(await found('weigh', { has: 'tool_call' })).toEqual(['general 0 scale'])
  expect(await found('', { has: 'tool_call' }, { butlers: ['health'] })).toEqual(['health 1 scale'])
  expect(await found('', { has: 'attachment' })).toEqual([])
})

test('a query is still required without them, and sessions_limit may exceed the usual maximum', async () => {
  const { api } = await startSaiki('sqlite', 'sessions_limit = 500')
  expect((await api.get('/api/search/messages?has=&tool=&limit=0')).status).toBe(400)
  expect((await api.get('/api/search/messages?has=file')).body.error.message).toBe(
    'has must be attachment, tool_call or tool_result',
  )
  expect((await api.get('/api/search/sessions?q=a')).body.options.limit).toBe(500)
  expect((await api.get('/api/search/messages?q=a&limit=500')).status).toBe(422)
})
