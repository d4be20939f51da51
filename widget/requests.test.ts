import { expect } from '@open-wc/testing'
import sinon from 'sinon'
import { answer, frames, MORNING, mount, press, record, result, type, until } from './testing/palette.ts'

const echo = q => answer([result('sessions', `for ${q}`)])

it('asks for smart matching, and says when the results are for a correction', async () => {
  const palette = await mount({ respond: () => ({ ...MORNING, corrected: 'morning' }) })
  await palette.show('mornign')
  expect(palette.requests[0].url.searchParams.get('match')).to.equal('smart')
  expect(palette.visibleText()).to.contain('Showing results for morning')
  expect(palette.status()).to.contain('Showing results for morning')
})

describe('races', () => {
  for (const [name, key, titles] of [
    ['changed', 'b', ['for ab']],
    ['cleared', 'Backspace', []],
  ]) {
    it(`a slow answer is never shown after the text was ${name}`, async () => {
      const slow = Promise.withResolvers()
      const palette = await mount({ respond: q => (q === 'a' ? slow.promise : echo(q)) })
      await palette.show()
      await type('a')
      await until(() => palette.requests.length)
      await press(key)
      await palette.settled()
      slow.resolve(echo('a'))
      await frames()
      expect([palette.titles(), palette.requests[0].signal.aborted]).to.eql([titles, true])
    })
  }

  it('typing, then Enter at once, searches now and opens the top result for that text', async () => {
    const palette = await mount({ attributes: 'debounce="600000"', respond: echo })
    const navigations = record(document, 'navigate')
    await palette.show('a')
    await type('b')
    expect([palette.titles(), palette.active()]).to.eql([['for a'], []])
    await press('Enter')
    await until(() => !palette.isOpen())
    expect([navigations.map(({ detail }) => detail.result.title), palette.recents()]).to.eql([['for ab'], ['ab']])
  })

  for (const [name, interrupt] of [
    ['typed on', () => type('b')],
    ['closed the palette and opened it again', async palette => (await press('Escape'), palette.element.show('a'))],
  ]) {
    it(`an early Enter opens nothing once the user has ${name}`, async () => {
      const late = Promise.withResolvers()
      const palette = await mount({ respond: q => late.promise.then(() => echo(q)) })
      const navigations = record(document, 'navigate')
      await palette.show()
      await type('a')
      await press('Enter')
      await interrupt(palette)
      late.resolve()
      await palette.settled()
      await frames()
      expect([palette.isOpen(), palette.active().length, navigations]).to.eql([true, 1, []])
    })
  }

  it('Enter does not repeat a request that is on its way', async () => {
    const palette = await mount({ respond: () => new Promise(() => {}) })
    palette.element.show('a')
    await until(() => palette.requests.length)
    await press('Enter')
    expect(palette.requests.map(({ signal }) => signal.aborted)).to.eql([false])
  })

  it('closing cancels the request and saves nothing', async () => {
    const palette = await mount({ respond: () => new Promise(() => {}) })
    palette.element.show('a')
    await until(() => palette.requests.length)
    await palette.hide()
    expect([palette.requests[0].signal.aborted, palette.recents()]).to.eql([true, null])
  })

  it('spaces ask nothing new', async () => {
    const palette = await mount()
    await palette.show(' ')
    await palette.show('a')
    await type(' ')
    await palette.settled()
    expect(palette.requests.map(({ q }) => q)).to.eql(['a'])
  })
})

describe('what is sent', () => {
  it('the query and the mode, to /api/search, by default', async () => {
    const palette = await mount()
    await palette.show('a&b=c #%')
    const [{ url }] = palette.requests
    expect([url.pathname, [...url.searchParams]]).to.eql([
      '/api/search',
      [
        ['q', 'a&b=c #%'],
        ['match', 'smart'],
        ['fresh', 'false'],
      ],
    ])
  })

  it('the attributes', async () => {
    const palette = await mount({
      attributes:
        'endpoint="/find/?team=1" limit="3" categories="state,skills" match="literal" credentials="include" fresh',
    })
    await palette.show('a')
    const [{ url, credentials }] = palette.requests
    expect([url.pathname, Object.fromEntries(url.searchParams), credentials]).to.eql([
      '/find',
      { team: '1', q: 'a', limit: '3', categories: 'state,skills', match: 'literal' },
      'include',
    ])
    expect(palette.sourcesRequests.map(({ pathname, search }) => pathname + search)).to.eql(['/find/sources?team=1'])
  })

  it('the query again, when an attribute changes under it', async () => {
    const palette = await mount()
    await palette.show('a')
    palette.element.categories = 'skills'
    await palette.settled()
    expect(palette.requests.map(({ url }) => url.search)).to.eql([
      '?q=a&match=smart&fresh=false',
      '?q=a&limit=25&categories=skills&match=smart&fresh=false',
    ])
  })

  it('one request for a query that comes with its attributes', async () => {
    const palette = await mount()
    palette.element.limit = 2
    await palette.show('a')
    expect(palette.requests.filter(({ signal }) => !signal.aborted).map(({ url }) => url.search)).to.eql([
      '?q=a&limit=2&match=smart&fresh=false',
    ])
  })

  it('for an exact answer, with the attribute fresh', async () => {
    const palette = await mount()
    palette.element.toggleAttribute('fresh')
    await palette.show('a')
    expect(palette.requests.at(-1).url.search).to.equal('?q=a&match=smart')
  })
})

describe('/sources', () => {
  const found = () => answer([result('sessions', 'A'), result('invoices', 'B'), result('open_orders', 'C')])
  const categories = [
    { name: 'invoices', label: 'Bills', icon: 'receipt' },
    { name: 'sessions', label: 'Runs', icon: 'no-such-icon' },
  ]
  const icons = palette => palette.all('.heading svg').map(svg => svg.dataset.icon)

  it('is asked for once, on the first opening', async () => {
    const palette = await mount({ sources: { categories } })
    expect(palette.sourcesRequests).to.be.empty
    await palette.show()
    await palette.hide()
    await palette.show()
    expect(palette.sourcesRequests).to.have.length(1)
  })

  it('holds nothing up, and then gives order, labels and icons without moving the highlight', async () => {
    const sources = Promise.withResolvers()
    const palette = await mount({ respond: found, sources: sources.promise })
    await palette.show('a')
    await press('ArrowDown')
    expect(palette.texts('.heading')).to.eql(['Sessions', 'Invoices', 'Open orders'])
    sources.resolve({ categories })
    await until(() => palette.texts('.heading')[0] === 'Bills')
    expect([palette.texts('.heading'), icons(palette), palette.active()]).to.eql([
      ['Bills', 'Runs', 'Open orders'],
      ['receipt', 'table', 'table'],
      ['B'],
    ])
  })

  it('may fail: the six categories have their own icons, and it is asked for again', async () => {
    const names = ['sessions', 'contacts', 'entities', 'state', 'skills', 'research']
    const palette = await mount({ respond: () => answer(names.map(name => result(name, name))) })
    await palette.show('a')
    expect(icons(palette)).to.eql(['clock', 'user', 'box', 'database', 'code', 'book'])
    await palette.hide()
    await palette.show()
    expect(palette.sourcesRequests).to.have.length(2)
  })
})

describe('failures', () => {
  const failures = {
    'the API is down': () => Promise.reject(new TypeError('Failed to fetch')),
    'a proxy sends an error page': () => new Response('<h1>Bad gateway</h1>', { status: 502 }),
    'the API fails': () => Response.json({ error: { code: 'INTERNAL_ERROR', message: 'Details' } }, { status: 500 }),
    'a login page answers': () => new Response('<h1>Log in</h1>'),
    'another API answers': () => ({ data: [] }),
  }
  for (const [name, fail] of Object.entries(failures)) {
    it(`says so when ${name}, with a retry that the keyboard reaches`, async () => {
      let respond = fail
      const palette = await mount({ respond: () => respond() })
      await palette.show('a')
      expect(palette.status()).to.equal('Search failed')
      expect(palette.visibleText()).not.to.contain('No results')
      respond = () => MORNING
      await press('Tab')
      expect(palette.$('.retry').matches(':focus')).to.be.true
      await press('Enter')
      await palette.settled()
      expect([palette.titles().length, palette.input.matches(':focus')]).to.eql([3, true])
    })
  }

  it('shows the reason for a refusal', async () => {
    const error = { code: 'VALIDATION_ERROR', message: 'q must be at most 512 characters' }
    const palette = await mount({ respond: () => Response.json({ error }, { status: 422 }) })
    await palette.show('a')
    expect(palette.visibleText()).to.contain(error.message)
  })

  for (const [status, retries] of [
    [422, 0],
    [414, 0],
    [403, 0],
    [429, 1],
    [503, 1],
  ]) {
    it(`a ${status} gets ${retries ? 'a' : 'no'} Retry`, async () => {
      const palette = await mount({ respond: () => new Response('<h1>Refused</h1>', { status }) })
      await palette.show('a')
      expect([palette.status(), palette.all('.retry').length]).to.eql(['Search failed', retries])
    })
  }

  for (const [attributes, milliseconds] of [
    ['', 10_000],
    ['timeout="40000"', 40_000],
  ]) {
    it(`gives up after ${milliseconds} ms on an API that never answers`, async () => {
      const palette = await mount({ attributes, respond: () => new Promise(() => {}) })
      const clock = sinon.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'], shouldClearNativeTimers: true })
      palette.element.show('a')
      await clock.tickAsync(milliseconds - 1)
      expect(palette.status()).to.equal('Searching...')
      await clock.tickAsync(2)
      clock.restore()
      expect([palette.status(), palette.all('.retry').length, palette.requests[0].signal.aborted]).to.eql([
        'Search failed',
        1,
        true,
      ])
    })
  }

  for (const rest of [
    { incomplete: true },
    { degraded: [{ butler: 'health', category: 'state', reason: 'unreachable' }] },
  ]) {
    for (const commands of [[], [{ id: 'a', title: 'About' }]]) {
      it(`no rows and ${Object.keys(rest)}, beside ${commands.length} commands, is not "No results found"`, async () => {
        const palette = await mount({ commands, respond: () => answer([], rest) })
        await palette.show('a')
        expect([palette.texts('.message'), palette.all('.retry').length]).to.eql([['The search did not finish'], 1])
        expect(palette.$('.message').getBoundingClientRect().width).to.be.above(100)
      })
    }
  }

  for (const found of [[], [result('sessions', 'Found')]]) {
    it(`names a degraded source beside ${found.length} results, with a retry`, async () => {
      const degraded = [
        ['health', 'research'],
        ['general', 'entities'],
        ['health', 'state'],
      ].map(([butler, category]) => ({ butler, category, reason: 'timeout' }))
      const palette = await mount({ respond: () => answer(found, { degraded }) })
      await palette.show('a')
      expect(palette.$('.detail').checkVisibility()).to.be.true
      expect(palette.status()).to.contain('No answer from health (Research, State), general (Entities).')
      expect(palette.titles()).to.have.length(found.length)
      for (const key of ['Tab', 'Enter']) await press(key)
      await until(() => palette.requests.length === 2)
    })
  }
})
