import { expect } from '@open-wc/testing'
import { executeServerCommand } from '@web/test-runner-commands'
import {
  answer,
  frames,
  mount,
  mouse,
  press,
  record,
  result,
  SHOP,
  STORAGE_KEY,
  type,
  until,
} from './testing/palette.ts'

const ORDERS = Array.from({ length: 138 }, (_, n) =>
  result('orders', `${n}`, { highlights: { title: [], excerpt: [] } }),
)

function page(_, parameters) {
  const offset = Number(parameters.get('offset'))
  const end = offset + Number(parameters.get('limit') ?? 5)
  return answer(ORDERS.slice(offset, end), { more: end < ORDERS.length ? ['orders'] : [] })
}

async function opened(options) {
  const palette = await mount({ sources: SHOP, respond: page, ...options })
  await palette.show()
  await until(() => palette.$('.chips').checkVisibility())
  return { ...palette, pressOrders: () => mouse('click', palette.all('.chips button')[1]).then(palette.settled) }
}

const turnWheel = () => executeServerCommand('wheel', { x: 400, y: 300, deltaY: 1500 })

describe('listing', () => {
  const paidOrders = { filter: 'status:paid', categories: 'orders', limit: '25' }
  const after = { after: new Date(2026, 11, 20).toJSON(), timeZone: Intl.DateTimeFormat().resolvedOptions().timeZone }
  for (const [text, route, asked] of [
    ['status:paid', '/list', { filter: 'status:paid' }],
    ['city:Leeds', '/list', { filter: 'city:Leeds', limit: '25' }],
    ['after:2026-12-20', '/list', after],
    ['in:orders', '/list', { categories: 'orders', limit: '25' }],
    ['orders status:paid', '/list', paidOrders],
    ['status:paid Order', '/list', paidOrders],
    ['orders', '', { q: 'orders' }],
    ['"orders" status:paid', '', { q: '"orders"', filter: 'status:paid' }],
    ['in:customers orders status:paid', '', { ...paidOrders, q: 'orders', categories: 'customers' }],
  ]) {
    it(`${text} ${route ? 'lists' : 'searches'}`, async () => {
      const palette = await opened()
      await palette.show(text)
      const { pathname, searchParams } = palette.requests.at(-1).url
      expect([pathname, palette.asked(), searchParams.has('match')]).to.eql([`/api/search${route}`, asked, !route])
      expect(palette.titles()[0]).to.equal('0')
    })
  }

  it('a chip lists its rows in place of the recent searches, and adds none', async () => {
    localStorage.setItem(STORAGE_KEY, '["sofa"]')
    const palette = await opened()
    await palette.pressOrders()
    expect([palette.texts('.heading'), palette.active()]).to.eql([['Orders'], ['0']])
    await press('Enter')
    expect([location.hash, palette.recents()]).to.eql(['#orders-0', ['sofa']])
  })

  it("the host's `categories` alone lists nothing", async () => {
    const palette = await mount({ attributes: 'categories="orders"', sources: SHOP })
    await palette.show()
    await frames()
    expect(palette.requests).to.eql([])
  })

  it('a hurried Enter shows the rows, and opens none', async () => {
    const palette = await opened({ attributes: 'debounce="5000"' })
    const events = record(palette.element, 'navigate')
    await type('status:paid')
    await press('Enter')
    await palette.settled()
    expect([events, palette.titles().length]).to.eql([[], 5])
  })

  it('a server that cannot list leaves the invitation to type, and still searches', async () => {
    const palette = await opened({
      respond: (q, parameters) => (q ? page(q, parameters) : new Response('', { status: 404 })),
    })
    await palette.pressOrders()
    expect([palette.status(), palette.$('.retry')]).to.eql(['Start typing to search...', null])
    await type('a')
    await until(() => palette.titles().length)
  })
})

describe('one category', () => {
  it('loads more as the wheel turns, to the last row, and leaves the highlight alone', async () => {
    const palette = await opened()
    await palette.show('in:orders')
    await frames()
    expect([palette.titles().length, palette.requests.length]).to.eql([25, 1])
    palette.$('#list').scrollTop = 1000
    await until(() => palette.titles().length === 50)
    expect([palette.active(), palette.$('#list').scrollTop]).to.eql([['0'], 1000])
    while (palette.$('.more')) await turnWheel()
    expect([palette.titles(), palette.requests.length]).to.eql([ORDERS.map(({ title }) => title), 6])
  })

  it('the Down key waits at the last row for the next page', async () => {
    const late = Promise.withResolvers()
    const respond = async (q, parameters) => (parameters.get('limit') > 25 && (await late.promise), page(q, parameters))
    const palette = await opened({ respond })
    await palette.show('in:orders sofa')
    for (let count = 0; count < 30; count++) await press('ArrowDown')
    late.resolve()
    await palette.settled()
    await press('ArrowDown')
    expect(palette.active()).to.eql(['25'])
  })

  it('a page that fails is not asked for again until Retry', async () => {
    let fails = false
    const palette = await opened({
      respond: (...asked) => (fails ? new Response('', { status: 502 }) : page(...asked)),
    })
    await palette.pressOrders()
    fails = true
    await turnWheel()
    await until(() => palette.$('.retry'))
    await turnWheel()
    await frames()
    expect(palette.requests).to.have.length(2)
    fails = false
    await mouse('click', palette.$('.retry'))
    await until(() => palette.titles().length === 50)
  })

  it("keeps to the host's `limit`", async () => {
    const palette = await opened({ attributes: 'limit="3"' })
    await palette.pressOrders()
    await frames()
    expect([palette.titles().length, palette.texts('.more')]).to.eql([3, ['Show more']])
  })
})
