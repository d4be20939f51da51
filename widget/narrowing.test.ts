import { expect } from '@open-wc/testing'
import { answer, frames, MORNING, mount, mouse, press, SOURCES, type, until } from './testing/palette.ts'

async function opened(options) {
  const palette = await mount({ sources: SOURCES, ...options })
  await palette.show()
  await until(() => palette.$('.chips').checkVisibility())
  return palette
}

describe('in: and @', () => {
  for (const [text, asked] of [
    ['in:contacts alice', { q: 'alice', categories: 'contacts', limit: '25' }],
    ['in:contact alice', { q: 'alice', categories: 'contacts', limit: '25' }],
    ['in:sk alice', { q: 'alice', categories: 'skills', limit: '25' }],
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

  it('an in: that names no one category is said to be text', async () => {
    const palette = await opened({ respond: () => answer([]) })
    await palette.show('in:s alice')
    expect(palette.texts('.notice p')).to.eql([
      'No results found',
      'in:s is not a category, so it is searched as text.',
    ])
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
    for (const key of ['Tab', 'End', 'ArrowRight', 'ArrowRight', 'ArrowRight']) await press(key)
    expect(palette.focused()).to.equal('Contacts')
    await press('Enter')
    await press('Tab')
    await type('ce')
    await palette.settled()
    expect(palette.asked()).to.include({ q: 'alice', categories: 'contacts' })
  })

  it('/ on one is typed', async () => {
    const palette = await opened()
    for (const key of ['a', 'Tab', '/']) await press(key)
    expect([palette.isOpen(), palette.input.value]).to.eql([true, 'a/'])
  })

  it('are one stop for Tab on the way to Retry', async () => {
    const palette = await opened({ respond: () => ({ ...MORNING, degraded: [{ butler: 'home', category: 'state' }] }) })
    await palette.show('a')
    for (const key of ['Tab', 'Tab']) await press(key)
    expect(palette.focused()).to.equal('Retry')
  })

  for (const [text, label, left, pressed] of [
    ['a @health', '@health ×', 'a', ['All']],
    ['a @health in:skills', 'All', 'a', ['All']],
    ['in:skills in:contacts a', 'Skills', 'in:contacts a', ['Contacts']],
    ['contacts @health', 'Contacts', '@health', ['@health ×']],
  ]) {
    it(`${label} leaves "${left}" of "${text}"`, async () => {
      const palette = await opened()
      await palette.show(text)
      await mouse(
        'click',
        palette.all('.chips button').find(chip => chip.textContent === label),
      )
      expect([palette.input.value.trim(), palette.texts('[aria-pressed=true]')]).to.eql([left, pressed])
    })
  }

  for (const [status, requests] of [
    [502, 2],
    [404, 1],
  ]) {
    it(`after a ${status} for the sources, a search that works leads to ${requests - 1} more requests for them`, async () => {
      const answers = [new Response('', { status }), SOURCES]
      const palette = await mount({ sources: () => answers.shift() })
      await palette.show()
      await frames()
      for (const query of ['a', 'b']) await palette.show(query)
      await frames()
      expect([palette.sourcesRequests.length, palette.$('.chips').checkVisibility()]).to.eql([requests, requests > 1])
    })
  }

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
