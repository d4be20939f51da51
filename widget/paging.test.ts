import { expect } from '@open-wc/testing'
import { answer, frames, mount, mouse, press, result, SOURCES, until } from './testing/palette.ts'

const rowsOf = (category, count) => Array.from({ length: count }, (_, n) => result(category, `${category[1]}${n}`))

/** Pages as the API does, over `rows`, which a test may change meanwhile. `extra` can replace or add to an answer. */
async function showPaged(rows, { limit = 2, extra = () => ({}) } = {}) {
  const respond = async (_, parameters) => {
    const [offset, size] = [Number(parameters.get('offset')), Number(parameters.get('limit'))]
    if (offset > 1000 || size > 100) return new Response('', { status: 422 })
    const rest = await extra(parameters)
    if (rest instanceof Response) return rest
    const asked = rows.filter(({ category }) => parameters.get('categories')?.includes(category) ?? true)
    const lists = Object.entries(Object.groupBy(asked, ({ category }) => category))
    const more = lists.filter(([, list]) => list.length > offset + size).map(([category]) => category)
    return answer(
      lists.flatMap(([, list]) => list.slice(offset, offset + size)),
      { more, ...rest },
    )
  }
  const palette = await mount({ attributes: `debounce="0" limit="${limit}"`, respond, sources: SOURCES })
  await palette.show()
  await until(() => palette.$('.chips').checkVisibility())
  await palette.show('a @health')
  return { ...palette, more: () => press('Shift+Enter').then(palette.settled) }
}
const isLaterPage = parameters => parameters.has('categories')

describe('Show more', () => {
  it('adds a page to its category by mouse and by keyboard, with no repeats', async () => {
    const rows = [...rowsOf('sessions', 5), result('skills', 'S')]
    const palette = await showPaged(rows)
    await mouse('click', palette.$('.more'))
    await until(() => palette.active()[0] === 'e2')
    expect(palette.asked()).to.include({ q: 'a', categories: 'sessions', butlers: 'health' })
    rows.unshift(result('sessions', 'new'))
    await palette.more()
    expect([palette.titles(), palette.all('.more, .hints button')]).to.eql([
      ['e0', 'e1', 'e2', 'e3', 'new', 'e4', 'S'],
      [],
    ])
  })

  it("is not in the arrows' way, and Tab reaches it", async () => {
    const palette = await showPaged([...rowsOf('sessions', 3), result('skills', 'S')])
    for (const key of ['ArrowDown', 'ArrowDown']) await press(key)
    expect(palette.active()).to.eql(['S'])
    await press('ArrowUp')
    while (!palette.focused()?.includes('Show more')) await press('Tab')
    await press('Enter')
    await until(() => palette.titles().includes('e2'))
  })

  for (const [limit, pages, gone] of [
    [2, 0, 1],
    [100, 1, 1],
    [100, 1, 120],
  ]) {
    it(`skips nothing when ${gone} of ${limit * (pages + 1)} shown rows have stopped matching`, async () => {
      const rows = rowsOf('sessions', 400)
      const expected = rows.slice(0, limit * (pages + 2)).map(({ title }) => title)
      const palette = await showPaged(rows, { limit })
      for (let page = 0; page < pages; page++) await palette.more()
      rows.splice(limit * (pages + 1) - gone, gone)
      await palette.more()
      expect(palette.titles()).to.eql(expected)
    })
  }

  it('says so where the API pages no further', async () => {
    const palette = await showPaged(rowsOf('sessions', 1200), { limit: 100 })
    while (palette.$('.more')) await palette.more()
    expect([palette.titles().length, palette.texts('.cut-off')]).to.eql([
      1100,
      ['There are more results. Narrow the search to see them.'],
    ])
  })

  for (const [name, fault] of [
    ['fails', () => new Response('', { status: 502 })],
    ['lacks a source', () => ({ degraded: [{ butler: 'health', category: 'sessions', reason: 'timeout' }] })],
  ]) {
    it(`a page that ${name} says so and loses no row, and Retry brings it`, async () => {
      let extra = () => ({})
      const palette = await showPaged(rowsOf('sessions', 9), { extra: () => extra() })
      await palette.more()
      extra = fault
      await palette.more()
      expect([palette.status(), palette.titles().length]).to.eql(['Search failed', 4])
      extra = () => ({})
      await mouse('click', palette.$('.retry'))
      await until(() => palette.titles().length === 6)
    })
  }

  it('Retry for a source that gave no answer keeps the rows that were asked for', async () => {
    const rest = { degraded: [{ butler: 'health', category: 'state', reason: 'timeout' }] }
    const palette = await showPaged([...rowsOf('sessions', 9), ...rowsOf('contacts', 9)], { extra: () => rest })
    await palette.more()
    const titles = palette.titles()
    rest.degraded = []
    await mouse('click', palette.$('.retry'))
    await palette.settled()
    expect([palette.titles(), titles.length, palette.$('.retry')]).to.eql([titles, 6, null])
  })

  it('two categories can be paged at the same time', async () => {
    const late = Promise.withResolvers()
    const extra = parameters => (isLaterPage(parameters) ? late.promise : {})
    const palette = await showPaged([...rowsOf('sessions', 3), ...rowsOf('contacts', 3)], { extra })
    for (const more of palette.all('.more')) await mouse('click', more)
    late.resolve({})
    await until(() => palette.titles().length === 6)
  })

  it('does not go on with corrections, which a search of one category may make', async () => {
    const rows = rowsOf('sessions', 3)
    const palette = await showPaged(rows, { extra: parameters => (isLaterPage(parameters) ? { corrected: 'b' } : {}) })
    rows.push(...['x', 'y'].map(title => result('sessions', title, { matchedBy: 'typo' })))
    await palette.more()
    expect([palette.titles(), palette.$('.more')]).to.eql([['e0', 'e1', 'e2'], null])
  })

  it('a page for an earlier query is never shown', async () => {
    const late = Promise.withResolvers()
    const palette = await showPaged(rowsOf('sessions', 4), {
      extra: parameters => (isLaterPage(parameters) ? late.promise : {}),
    })
    await press('Shift+Enter')
    await palette.show('b')
    late.resolve({})
    await frames()
    expect([palette.titles(), palette.status()]).to.eql([['e0', 'e1'], '2 results'])
  })
})

it('a skill that many butlers share is one row, and leaves the page to the others', async () => {
  const copies = name => [...'abcdefghijk'].map(butler => result('skills', name, { butler }))
  const own = result('skills', 'shared', { butler: 'z', excerpt: 'another text' })
  const palette = await showPaged([...copies('shared'), own, ...copies('other'), ...rowsOf('skills', 9)], { limit: 5 })
  expect([palette.titles(), palette.texts('.also')]).to.eql([
    ['shared', 'shared', 'other', 'k0', 'k1'],
    ['+10', '+10'],
  ])
})
