import { expect } from '@open-wc/testing'
import { setViewport } from '@web/test-runner-commands'
import sinon from 'sinon'
import { answer, mount, mouse, press, result, SHOP, SOURCES, type, until } from './testing/palette.ts'

const { timeZone } = new Intl.DateTimeFormat().resolvedOptions()

async function opened(options) {
  const palette = await mount({ sources: SHOP, ...options })
  await palette.show()
  await until(() => palette.$('.chips').checkVisibility())
  return { ...palette, filters: () => palette.requests.at(-1).url.searchParams.getAll('filter') }
}

describe('filters', () => {
  for (const [text, q, filters] of [
    ['quill status:paid', 'quill', ['status:paid']],
    ['Status:PAID quill status:vip', 'quill', ['status:paid', 'status:vip']],
    ['status:"on hold" a city:"New York" b', 'a b', ['status:On hold', 'city:New York']],
    ['a city:"New Y', 'a', ['city:New Y']],
    ['a customer_id.country:UK city:a:b,c&d', 'a', ['customer_id.country:UK', 'city:a:b,c&d']],
    ['a status:unlisted', 'a', ['status:unlisted']],
    ['a status:pa', 'a', []],
    ['a city:', 'a', []],
    ['status: paid', 'status: paid', []],
    [
      'http://x 10:30 error:timeout error:"a b" after:lunch',
      'http://x 10:30 error:timeout error:"a b" after:lunch',
      [],
    ],
    ['"is status:paid now"', '"is status:paid now"', []],
  ]) {
    it(`${text} asks for ${q} with [${filters}]`, async () => {
      const palette = await opened()
      await palette.show(text)
      expect([palette.asked().q, palette.filters()]).to.eql([q, filters])
    })
  }

  it('each get a chip', async () => {
    const palette = await opened()
    await palette.show('a status:paid after:2026')
    expect(palette.texts('[aria-pressed=true]')).to.eql(['status:paid ×', 'after:2026 ×', 'All'])
  })

  it('are completed by name and then by value', async () => {
    const palette = await opened({ attributes: 'debounce="600000"' })
    await type('sta')
    await press('Tab')
    expect(palette.titles()).to.eql(['status:paid', 'status:pending', 'status:"On hold"', 'status:vip'])
    await type('"on h')
    await press('Enter')
    await type('coun')
    await press('Tab')
    expect(palette.input.value).to.equal('status:"On hold" customer_id.country:')
  })

  it("leave Enter to the results when a word only starts a filter's name", async () => {
    const palette = await opened()
    await palette.show('city')
    expect([palette.titles()[0], palette.active(), palette.asked().q]).to.eql(['city:', ['First'], 'city'])
  })

  it("give Enter to a filter's name when the word found nothing", async () => {
    const palette = await opened({ respond: () => answer([]) })
    await palette.show('a sta')
    await press('Enter')
    expect(palette.input.value).to.equal('a status:')
  })

  it("are only those of the host's `categories`, and none is suggested in Butlers", async () => {
    const shop = await opened({
      attributes: 'categories="orders,other"',
      sources: { ...SHOP, categories: [...SHOP.categories, { name: 'other' }] },
    })
    await shop.show('a city:Oslo')
    expect(shop.asked().q).to.equal('a city:Oslo')
    await shop.hide()
    const butlers = await opened({ sources: SOURCES })
    await butlers.show('after')
    expect(butlers.titles()).to.eql(['First', 'Second', 'Third'])
  })

  it('go when their chip is pressed', async () => {
    const palette = await opened()
    await palette.show('city:"New York" a status:paid')
    await mouse('click', palette.$('.chips button'))
    expect([palette.input.value, palette.filters()]).to.eql(['a status:paid', ['status:paid']])
  })

  it('hold for further pages, stay in a recent search, and out of what the preview marks', async () => {
    await setViewport({ width: 1200, height: 700 })
    const palette = await opened({ respond: () => answer([result('orders', '1')], { more: ['orders'] }) })
    await palette.show('a status:paid before:2027')
    await press('Shift+Enter')
    await until(() => palette.requests.length > 1 && palette.previewRequests.length)
    expect(palette.asked()).to.include({
      categories: 'orders',
      filter: 'status:paid',
      before: new Date(2027, 0).toJSON(),
      timeZone,
    })
    expect([palette.recents(), palette.previewRequests[0].q]).to.eql([['a status:paid before:2027'], 'a'])
  })
})

describe('dates', () => {
  const local = day => new Date(`${day}T00:00`).toJSON()

  for (const [text, bounds] of [
    ['after:2026-06-01 before:2026-07', { after: local('2026-06-01'), before: local('2026-07-01') }],
    ['After:2024/2/29', { after: local('2024-02-29') }],
    ['after:2025 after:2024 before:2027 before:2028', { after: local('2025-01-01'), before: local('2027-01-01') }],
    ['after:yesterday before:Today', { after: local('2026-02-28'), before: local('2026-03-01') }],
    ['after:20', {}],
    ['after:2026-0', {}],
    ['after:yes', {}],
  ]) {
    it(`${text} gives ${Object.keys(bounds).join(' and ') || 'no bound yet'}`, async () => {
      const palette = await opened()
      sinon.useFakeTimers({ now: new Date(2026, 2, 1, 23, 30), toFake: ['Date'] })
      await palette.show(`a ${text}`)
      expect(palette.asked()).to.eql({ q: 'a', ...bounds, ...(bounds.after && { timeZone }) })
    })
  }

  it('one that is impossible stays text, and the palette says so', async () => {
    const palette = await opened()
    for (const date of ['2026-02-30', '2026-13', '2026-01-00', '0000-01-01', '99999', '01/06/2026']) {
      await palette.show(`a after:${date}`)
      expect(palette.asked()).to.eql({ q: `a after:${date}` })
      expect(palette.visibleText()).to.contain(`after:${date} is not a date`)
    }
  })
})
