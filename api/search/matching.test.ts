import { beforeAll, beforeEach, describe, expect, test } from 'vitest'
import { createButlersDatabase, highlighted, startButlers } from '../testing/api.ts'

let db, api
beforeAll(async () => {
  db = await createButlersDatabase()
  api = startButlers(db)
})
beforeEach(() => db.empty())

describe('literal matching', () => {
  test.each(['c:\\windows', 'ends in \\', '100%', 'a_b', "it's", '$1', '(a+)*[', "'; DROP TABLE x; --", '😀'])(
    '%s matches itself and nothing else',
    async text => {
      await db.insert('health.research', { title: `see ${text} here`, content: '' })
      await db.insert('health.research', { title: 'c:windows ends in 100 axb its 1 aa', content: '' })
      const results = await api.results('research', text)
      expect(results.map(highlighted)).toEqual([[text]])
    },
  )

  test.each(['say "hi"', 'C:\\temp', 'C:\\\\new', 'one\ttwo', 'two\nlines', 'bell\u0007here', '\\u0041'])(
    '%j inside JSON is found and shown unescaped',
    async text => {
      await db.insert('general.state', { key: 'k', value: { note: `we ${text} often` } })
      await db.insert('general.entities', { title: 'e', tags: [text] })
      const { results } = await api.find(text)
      expect(results.state).toMatchObject([{ excerpt: `{"note": "we ${text} often"}` }])
      expect([...results.state, ...results.entities].map(highlighted)).toEqual([[text], [text]])
    },
  )

  test('JSON is also found as PostgreSQL prints it', async () => {
    await db.insert('general.state', { key: 'k', value: { status: 'say "hi"' } })
    for (const text of ['"status": "say', 'say \\"hi']) {
      expect((await api.results('state', text)).map(highlighted)).toEqual([[text]])
    }
  })

  test.each(['null', '"soup"', '{"a": "soup"}', '[null, 3, ["soup"]]', '7'])('tags of %s cost no row', async tags => {
    await db.insert('general.entities', { title: 'odd', tags })
    await db.insert('general.entities', { title: 'plain', tags: ['soup'] })
    expect((await api.titles('entities', 'soup')).sort()).toEqual(tags.includes('soup') ? ['odd', 'plain'] : ['plain'])
  })

  test('the punctuation between tags is not text', async () => {
    await db.insert('general.entities', { title: 'x', data: '1', tags: ['red', 'blue'] })
    for (const text of ['", "', 'red, blue', '[']) expect(await api.titles('entities', text)).toEqual([])
  })

  test('a full name is found across its two columns', async () => {
    await db.insert('relationship.contacts', { first_name: 'Alice', last_name: 'Smith' })
    expect(await api.titles('contacts', 'alice smith')).toEqual(['Alice Smith'])
  })

  test.each([
    [{ first_name: 'Sam' }, 'Sam'],
    [{ first_name: 'Sam', last_name: '' }, 'Sam'],
    [{ last_name: 'Sams' }, 'Sams'],
    [{ company: 'Sample Ltd' }, 'Sample Ltd'],
  ])('the contact %j is titled %s', async (contact, title) => {
    await db.insert('relationship.contacts', contact)
    expect(await api.titles('contacts', 'sam')).toEqual([title])
  })

  test('a contact with three matching notes is listed once, with the newest', async () => {
    const { id } = await db.insert('relationship.contacts', { first_name: 'Bob' })
    for (const day of [1, 3, 2]) {
      await db.insert('relationship.notes', { contact_id: id, body: `tennis ${day}`, created_at: `2026-01-0${day}` })
    }
    expect(await api.results('contacts', 'tennis')).toMatchObject([{ title: 'Bob', excerpt: 'tennis 3' }])
  })

  test('a row with no title is shown by its id', async () => {
    const { id } = await db.insert('general.entities', { data: { a: 'needle' } })
    expect(await api.titles('entities', 'needle')).toEqual([id])
  })

  test.each([
    ['Ünïcödé 😀 İİİ ẞ — ', 'Африка', 'африка'],
    ['😀'.repeat(300), 'Африка', 'АФРИКА'],
    ['', 'ΟΔΟΣ', 'οδοσ'],
    ['한국어 ', '검색', '검색'],
  ])('the highlight covers exactly the word after %#', async (lead, word, q) => {
    await db.insert('general.sessions', { prompt: 'p', result: `${lead}${word} и далее` })
    expect((await api.results('sessions', q)).map(highlighted)).toEqual([[word]])
  })

  test('a match deep in a long text is in the middle of its snippet', async () => {
    await db.insert('general.sessions', {
      prompt: 'p',
      result: `${'before '.repeat(9000)}needle${' after'.repeat(9000)}`,
    })
    const [{ snippet }] = await api.results('sessions', 'needle')
    expect(snippet).toMatch(/^\.\.\.(before ){12,14}\*\*needle\*\*( after){14,16}\.\.\.$/)
  })

  test('values in a link are encoded', async () => {
    const linked = startButlers(db, { settings: '[categories.state]\nlink = "/s/{id}?of={butler}&key={key}"' })
    await db.insert('general.state', { key: 'a/b?c#d é', value: '1' })
    expect(await linked.results('state', 'a/b')).toMatchObject([
      { url: '/s/a%2Fb%3Fc%23d%20%C3%A9?of=general&key=a%2Fb%3Fc%23d%20%C3%A9' },
    ])
  })
})

describe('order', () => {
  test('title equals, word starts, title contains, other field; then newest', async () => {
    const titles = ['Tea', 'green_tea', 'teapot', 'steam', 'other']
    for (const [index, title] of titles.entries()) {
      const day = title === 'green_tea' ? 9 : index + 1
      await db.insert('health.research', { title, content: 'tea', updated_at: `2026-01-0${day}` })
    }
    expect(await api.titles('research', 'tea')).toEqual(titles)
  })

  test('sessions have two ranks, over all butlers and before the limit', async () => {
    await db.insert('general.sessions', { prompt: 'tea', started_at: '2026-01-01' })
    await db.insert('health.sessions', { prompt: 'steam', started_at: '2026-01-02' })
    await db.insert('general.sessions', { prompt: 'newest', result: 'tea', started_at: '2026-01-03' })
    expect(await api.titles('sessions', 'tea')).toEqual(['steam', 'tea', 'newest'])
    expect(await api.titles('sessions', 'tea', { limit: 1 })).toEqual(['steam'])
  })

  test('a microsecond decides before butler and id do', async () => {
    for (const [butler, key, micro] of [
      ['health', 'kb', 1],
      ['health', 'kB', 1],
      ['general', 'kc', 1],
      ['switchboard', 'kz', 2],
    ]) {
      await db.insert(`${butler}.state`, { key, value: '1', updated_at: `2026-01-01T00:00:00.00000${micro}Z` })
    }
    expect(await api.titles('state', 'k')).toEqual(['kz', 'kc', 'kB', 'kb'])
  })

  test('a row with no time comes last', async () => {
    await db.insert('relationship.contacts', { first_name: 'Ann A', updated_at: null })
    await db.insert('relationship.contacts', { first_name: 'Ann B', updated_at: '1999-01-01Z' })
    await db.insert('relationship.contacts', { first_name: 'Ann C', updated_at: 'infinity' })
    expect(await api.results('contacts', 'ann')).toMatchObject([
      { title: 'Ann C', time: null },
      { time: '1999-01-01T00:00:00.000Z' },
      { title: 'Ann A', time: null },
    ])
    expect(await api.titles('contacts', 'ann', { limit: 1 })).toEqual(['Ann C'])
  })

  test('pages neither repeat nor skip, and `more` ends with the last', async () => {
    for (let n = 0; n < 9; n++) {
      await db.insert(`${n % 2 ? 'health' : 'general'}.sessions`, { prompt: `row ${n}`, started_at: '2026-01-01' })
    }
    const pages = await Promise.all([0, 3, 6, 9].map(offset => api.find('row', { limit: 3, offset })))
    expect(pages.flatMap(page => page.results.sessions)).toEqual(await api.results('sessions', 'row', { limit: 9 }))
    expect(pages.map(({ total, more }) => [total, more])).toEqual([
      [3, ['sessions']],
      [3, ['sessions']],
      [3, []],
      [0, []],
    ])
  })
})

describe('filters', () => {
  test('after <= time < before, and skills drop out', async () => {
    const withSkill = startButlers(db, { files: { 'general/skills/day/SKILL.md': '' } })
    for (const day of [1, 2, 3])
      await db.insert('general.sessions', { prompt: `day ${day}`, started_at: `2026-03-0${day}T00:00Z` })
    expect(await withSkill.titles('sessions', 'day', { after: '2026-03-02', before: '2026-03-03' })).toEqual(['day 2'])
    expect(await withSkill.titles('sessions', 'day', { before: '2026-03-02T02:00+02:00' })).toEqual(['day 1'])
    expect(await withSkill.titles('sessions', 'day', { after: '2026-03-02T00:00:00.000001' })).toEqual(['day 3'])
    expect(await withSkill.titles('skills', 'day')).toEqual(['day'])
    expect(await withSkill.titles('skills', 'day', { after: '2000-01-01' })).toEqual([])
  })

  test.each([
    ['butlers=health', ['health']],
    ['butlers=+Health+,GENERAL,', ['general', 'health']],
    ['butlers=health&butlers=general&categories=state&categories=+Sessions', ['general', 'health']],
    ['butlers=&categories=', ['general', 'health', 'switchboard']],
  ])('%s', async (filter, butlers) => {
    for (const butler of ['general', 'health', 'switchboard']) await db.insert(`${butler}.sessions`, { prompt: 'x' })
    const { body } = await api.get(`/api/search?q=x&${filter}`)
    expect(body.results.sessions.map(result => result.butler).sort()).toEqual(butlers)
  })
})

describe('secrets', () => {
  test.each(['bot_token', 'API-Key', 'google::client.Secret', 'privateKey', 'db password ', 'CREDENTIALS'])(
    'what stands under %j is neither matched nor shown, and the name is',
    async name => {
      await db.insert('general.state', { key: name, value: { deep: ['hunter2'] } })
      await db.insert('general.entities', {
        title: 'e',
        data: { list: [{ [name]: { deep: ['hunter2', '"}'] }, a_visible_member_that_follows: 'beside' }] },
        tags: [{ [name]: 'hunter2' }],
      })
      for (const q of ['hunter2', 'deep']) expect(await api.find(q)).toMatchObject({ total: 0, degraded: [] })
      const byName = await api.find(name)
      expect(byName.total).toBe(2)
      expect(JSON.stringify(byName)).not.toContain('hunter2')
      expect(await api.results('entities', 'beside')).toMatchObject([
        { excerpt: `{"list": [{"${name}": •••, "a_visible_member_that_follows": "beside"}]}` },
      ])
    },
  )

  test('a name that only holds such a word is not secret', async () => {
    await db.insert('general.state', {
      key: 'token_count',
      value: { max_tokens: 'plenty', note: 'the "token": plenty' },
    })
    expect((await api.results('state', 'plenty')).map(highlighted)).toEqual([['plenty', 'plenty']])
  })

  test('rows that match only in a secret take no place on the page', async () => {
    await db.insert('general.state', { key: 'old', value: { a: 'needle' }, updated_at: '2020-01-01' })
    for (const key of ['a', 'b', 'c']) await db.insert('general.state', { key, value: { token: 'needle' } })
    expect(await api.find('needle', { limit: 1 })).toMatchObject({ results: { state: [{ id: 'old' }] }, more: [] })
  })

  test.each([
    ['["PIN code"]', ['token']],
    ['[]', ['pin_code', 'token']],
  ])('secret_names = %s', async (names, found) => {
    for (const key of ['pin_code', 'token']) await db.insert('general.state', { key, value: { [key]: 'needle' } })
    const custom = startButlers(db, { settings: `secret_names = ${names}` })
    expect((await custom.titles('state', 'needle')).sort()).toEqual(found)
  })
})
