import fc from 'fast-check'
import { beforeAll, describe, expect, test } from 'vitest'
import { freePort } from '../../bench/local-server.ts'
import { createButlersDatabase, startButlers } from '../../testing/api.ts'
import { forGroup } from '../../testing/clean-up.ts'
import { lock, realServer, waitingStatements } from '../../testing/database.ts'
import { GARDEN, preset } from '../../testing/layouts.ts'

async function start(settings = '') {
  const db = await createButlersDatabase()
  await db.sql(GARDEN)
  const files = {
    'health/skills/brew-tea/SKILL.md': 'Boil the kettle.',
    'health/skills/pot/SKILL.md': 'A green cup, steamed.',
  }
  const api = startButlers(db, { files, settings: settings + preset('memogarden', 'garden') })
  const result = async (query, rest) => {
    const { body } = await api.verb({ query, ...rest })
    expect(body, JSON.stringify(api.logged.at(-1))).toMatchObject({ ok: true, result: { degraded: [] } })
    return body.result
  }
  return { db, api, result, types: async (query, rest) => (await result(query, rest)).results.map(({ type }) => type) }
}

describe.each(['plain', 'indexed'])('%s', how => {
  let verb
  beforeAll(
    forGroup(async () => {
      verb = await start()
      const { db } = verb
      await db.insert('garden.entity', {
        uuid: 'a1',
        type: 'Transaction',
        data: { memo: 'morning coffee', card_token: 'hush' },
        derived_from: 'origin7',
      })
      await db.insert('garden.entity', { type: 'Transaction', data: { memo: 'coffee' }, superseded_by: 'a1' })
      await db.insert('garden.item', {
        uuid: 'soil_b2',
        _type: 'Note',
        data: { text: 'buy coffee beans' },
        metadata: { source: 'mailbox' },
      })
      await db.insert('garden.item', { _type: 'Note', data: { text: 'coffee' }, superseded_by: 'soil_b2' })
      await db.insert('health.research', { title: 'Caffeine', content: 'sleeping badly', tags: ['stimulants'] })
      const { id } = await db.insert('relationship.contacts', { first_name: 'Alice' })
      await db.insert('relationship.notes', { contact_id: id, body: 'plays tennis' })
      if (how === 'indexed') await verb.api.index()
    }),
  )

  test('search entities by type', async () => {
    expect(await verb.result('transaction', { target_type: 'entity', coverage: 'names' })).toEqual({
      query: 'transaction',
      target_type: 'entity',
      coverage: 'names',
      strategy: 'auto',
      effort: 'standard',
      count: 1,
      results: [
        {
          kind: 'entity',
          created_at: expect.any(String),
          updated_at: expect.any(String),
          derived_from: 'core_origin7',
          uuid: 'core_a1',
          type: 'Transaction',
          data: { memo: 'morning coffee', card_token: '•••' },
          score: 1,
        },
      ],
      continuation_token: null,
      degraded: [],
    })
  })

  test('search entities by data content', async () => {
    expect(await verb.types('coffee', { target_type: 'entity' })).toEqual(['Transaction'])
    expect(await verb.types('hush', { coverage: 'full', effort: 'deep' })).toEqual([])
  })

  test('search facts by content', async () => {
    expect((await verb.result('coffee', { target_type: 'fact' })).results).toMatchObject([
      { kind: 'fact', uuid: 'soil_b2', type: 'Note' },
    ])
  })

  test('search all target type', async () => {
    expect(await verb.types('coffee')).toEqual(['Note', 'Transaction'])
  })

  test('search with limit', async () => {
    expect(await verb.result('coffee', { limit: 1 })).toMatchObject({
      count: 1,
      continuation_token: expect.any(String),
    })
    expect(await verb.result('coffee', { limit: 2 })).toMatchObject({ count: 2, continuation_token: null })
  })

  test('search empty results', async () => {
    expect(await verb.result('xyznonexistent')).toMatchObject({ count: 0, results: [], continuation_token: null })
  })

  test('search fuzzy matching', async () => {
    for (const query of ['ansact', 'coffee morning', 'transactoin'])
      expect(await verb.types(query, { strategy: 'fuzzy' })).toEqual(['Transaction'])
  })

  test.each([
    ['origin7', 'full', 'Transaction'],
    ['mailbox', 'full', 'Note'],
    ['stimulants', 'full', 'research'],
    ['beans', 'content', 'Note'],
    ['tennis', 'content', 'contacts'],
    ['kettle', 'content', 'skills'],
    ['brew', 'names', 'skills'],
    ['caffeine', 'names', 'research'],
  ])('search full coverage: %s takes %s', async (query, least, type) => {
    const levels = ['names', 'content', 'full']
    for (const effort of ['standard', 'deep']) {
      const found = await Promise.all(levels.map(coverage => verb.types(query, { coverage, effort })))
      expect(found).toEqual(levels.map((_, level) => (level >= levels.indexOf(least) ? [type] : [])))
    }
  })

  test('outside MemoGarden, data is the result of /api/search', async () => {
    const [data] = await verb.api.results('contacts', 'alice')
    expect((await verb.result('alice')).results).toEqual([
      { kind: 'entity', uuid: data.id, type: 'contacts', data, score: 1 },
    ])
  })

  test('deep adds what only stems find, and threshold cuts by score', async () => {
    const query = 'why do I sleep so little'
    expect([await verb.types(query), await verb.types(query, { effort: 'deep' })]).toEqual([[], ['research']])
    expect([await verb.types('coffee', { threshold: 0.7 }), await verb.types('coffee', { threshold: 0.71 })]).toEqual([
      ['Note', 'Transaction'],
      [],
    ])
  })
})

test.each(['plain', 'indexed'])('pages neither repeat nor skip while rows are added, %s', async how => {
  const { db, api, result } = await start()
  const text = fc
    .array(fc.constantFrom('green tea', 'tea', 'green', 'steam', 'greens', 'teas', 'cup'), {
      minLength: 1,
      maxLength: 2,
    })
    .map(words => words.join(' '))
  const rows = fc.sample(fc.tuple(fc.nat(3), text, text, fc.nat(2)), { seed: 11, numRuns: 400 })
  const add = async () => {
    const [table, title, body, day] = rows.pop()
    const at = `2026-01-0${day + 1}`
    if (table === 0) await db.insert('health.sessions', { prompt: title, result: body, started_at: at })
    if (table === 1) await db.insert('health.research', { title, content: body, updated_at: at })
    if (table === 2) await db.insert('garden.item', { _type: title, data: { body }, canonical_at: at })
    if (table === 3) {
      const { id } = await db.insert('relationship.contacts', { first_name: title, updated_at: day ? at : null })
      await db.insert('relationship.notes', { contact_id: id, body })
    }
  }
  for (let n = 0; n < 40; n++) await add()
  if (how === 'indexed') await api.index()

  for (const [query, effort] of [
    ['green tea', 'deep'],
    ['gren', 'standard'],
    ['"tea"', 'standard'],
  ]) {
    const all = await result(query, { effort })
    const before = all.results.map(({ uuid }) => uuid)
    const paged = []
    for (let continuation_token; continuation_token !== null; await add()) {
      const page = await result(query, { effort, limit: 4, continuation_token })
      paged.push(...page.results)
      continuation_token = page.continuation_token
    }
    const ids = paged.map(({ uuid }) => uuid)
    expect([all.continuation_token, before.length > 15, new Set(ids).size]).toEqual([null, true, ids.length])
    expect(ids.filter(id => before.includes(id))).toEqual(before)
    expect(paged.map(({ score }) => score)).toEqual(paged.map(({ score }) => score).sort((a, b) => b - a))
  }
})

test('quick may be stale, and standard never is', async () => {
  const { db, types } = await start()
  await types('coffee', { effort: 'quick' })
  await db.insert('garden.item', { _type: 'Note', data: { text: 'coffee' } })
  expect([await types('coffee', { effort: 'quick' }), await types('coffee')]).toEqual([[], ['Note']])
})

test.runIf(realServer)('deep outlasts the deadline at which standard gives up', async () => {
  const { db, api } = await start('timeout_ms = 1000\n')
  await db.insert('garden.item', { _type: 'Note', data: {} })
  const unlock = await lock(db, 'garden.item')
  const deep = api.verb({ query: 'note', effort: 'deep' })
  await expect.poll(() => waitingStatements(db)).toBe(1)
  for (const _ of [1, 2])
    expect((await api.verb({ query: 'note' })).body.result.degraded).toMatchObject([
      { category: 'facts', reason: 'timeout' },
    ])
  await unlock()
  expect((await deep).body.result).toMatchObject({ count: 1, degraded: [] })
})

describe('bad requests', () => {
  let verb, token
  const refusal = pattern => ({
    status: 400,
    body: { ok: false, error: { type: 'ValidationError', message: expect.stringMatching(pattern) } },
  })
  beforeAll(
    forGroup(async () => {
      verb = await start()
      token = (await verb.result('e', { limit: 1 })).continuation_token
    }),
  )

  test.each([
    [{ op: 'get' }, /^op /],
    [{ query: undefined }, /^query, .*required/],
    [{ query: 5 }, /^query /],
    [{ strategy: 'semantic' }, /semantic search is not offered/],
    ...['target_type', 'coverage', 'effort', 'limit', 'threshold'].map(name => [{ [name]: 101 }, `^${name} `]),
    [{ continuation_token: '' }, /damaged/],
  ])('%j is a 400 that names the cause', async (body, message) => {
    expect(await verb.api.verb({ query: 'a', ...body })).toMatchObject(refusal(message))
  })

  test.each([
    ['', /JSON/],
    ['{', /JSON/],
    ['null', /object/],
  ])('so is the body "%s"', async (body, message) => {
    expect(await verb.api.get('/mg', { method: 'POST', body })).toMatchObject(refusal(message))
  })

  test('a token is refused for another query, and after any damage', async () => {
    for (const change of [{ query: 'a' }, { coverage: 'full' }, { target_type: 'fact' }]) {
      expect(await verb.api.verb({ query: 'e', continuation_token: token, ...change })).toMatchObject(
        refusal(/another query/),
      )
    }
    await fc.assert(
      fc.asyncProperty(
        fc.nat(token.length - 1),
        fc.nat(3),
        fc.string({ unit: 'binary', maxLength: 3 }),
        async (at, gone, put) => {
          const continuation_token = token.slice(0, at) + put + token.slice(at + gone)
          fc.pre(continuation_token !== token)
          expect(await verb.api.verb({ query: 'e', continuation_token })).toMatchObject(refusal(/damaged/))
        },
      ),
      { seed: 3, numRuns: 200 },
    )
  })

  test('a body over 64 kB is a 413, with or without a length', async () => {
    const text = JSON.stringify({ op: 'search', query: 'a', padding: 'x'.repeat(66_000) })
    for (const init of [
      { body: text, headers: { 'content-length': text.length } },
      { body: new Blob([text]).stream(), duplex: 'half' },
    ]) {
      expect(await verb.api.get('/mg', { method: 'POST', ...init })).toMatchObject({
        status: 413,
        body: { error: { code: 'TOO_LARGE' } },
      })
    }
  })
})

test('a source that is down is named', async () => {
  const { body } = await startButlers({ url: `postgres://127.0.0.1:${await freePort()}/none` }).verb({
    query: 'a',
    target_type: 'fact',
  })
  expect(body.result.degraded).toContainEqual({ butler: 'health', category: 'research', reason: 'unreachable' })
})
