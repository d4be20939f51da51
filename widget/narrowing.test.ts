import { expect } from '@open-wc/testing'
import { mount, mouse, press, SOURCES, type, until } from './testing/palette.ts'

async function opened(options) {
  const palette = await mount({ sources: SOURCES, ...options })
  await palette.show()
  await until(() => palette.$('.chips').checkVisibility())
  return palette
}

describe('in: and @', () => {
  for (const [text, asked] of [
    ['in:contacts alice', { q: 'alice', categories: 'contacts' }],
    [
      'vitamin @Health d IN:skills in:open-orders',
      { q: 'vitamin d', categories: 'skills,open orders', butlers: 'health' },
    ],
    ['alice@health', { q: 'alice@health' }],
    ['@health.example', { q: '@health.example' }],
    ['@nobody in:nothing x', { q: '@nobody in:nothing x' }],
    ['"ask @health now"', { q: '"ask @health now"' }],
    ['two  spaces in:c', { q: 'two  spaces' }],
  ]) {
    it(`${text} asks for ${JSON.stringify(asked)}`, async () => {
      const palette = await opened()
      await palette.show(text)
      expect(palette.asked()).to.eql(asked)
    })
  }

  it('a filter alone asks nothing', async () => {
    const palette = await opened()
    await palette.show('in:contacts @health')
    expect([palette.requests, palette.texts('[aria-pressed=true]')]).to.eql([[], ['Contacts']])
  })

  it('Tab and Enter complete them', async () => {
    const palette = await opened({ attributes: 'debounce="600000"' })
    await type('@h')
    expect(palette.titles()).to.eql(['@health', '@home'])
    await press('ArrowDown')
    await press('Enter')
    await type('in:c')
    await press('Tab')
    expect([palette.input.value, palette.input.matches(':focus')]).to.eql(['@home in:contacts ', true])
  })

  it('work in a query that was there before the sources', async () => {
    const sources = Promise.withResolvers()
    const palette = await mount({ sources: sources.promise })
    await palette.show('@health a')
    sources.resolve(SOURCES)
    await until(() => palette.asked().butlers === 'health')
  })

  it("never widen the host's `categories`", async () => {
    const palette = await opened({ attributes: 'categories="Skills, contacts"' })
    await palette.show('in:sessions a')
    expect([palette.texts('.chips button'), palette.asked()]).to.eql([
      ['All', 'Contacts', 'Skills'],
      { q: 'in:sessions a', categories: 'Skills, contacts' },
    ])
  })
})

describe('chips', () => {
  it('work by keyboard, and typing goes on', async () => {
    const palette = await opened()
    await palette.show('ali')
    for (const key of ['Tab', 'Tab', 'Tab']) await press(key)
    expect(palette.focused()).to.equal('Contacts')
    await press('Enter')
    await press('Tab')
    await type('ce')
    await palette.settled()
    expect(palette.asked()).to.eql({ q: 'alice', categories: 'contacts' })
  })

  it('one replaces an in:, lets go when pressed again, and is gone after closing', async () => {
    const palette = await opened()
    await palette.show('in:contacts a')
    const asked = []
    for (const place of [3, 3, 1]) {
      await mouse('click', palette.all('.chips button')[place])
      asked.push(palette.asked().categories)
    }
    await palette.hide()
    await palette.show('a')
    expect([...asked, palette.asked().categories]).to.eql(['skills', undefined, 'sessions', undefined])
  })
})
