import { expect } from '@open-wc/testing'
import sinon from 'sinon'
import { answer, frames, MORNING, mount, mouse, press, record, result, type, until } from './testing/palette.ts'

const NEAR = result('state', 'Autograph', { matchedBy: 'semantic' })

function sampleCommands(run = () => {}) {
  return [
    { id: 'settings', title: 'Settings', keywords: ['preferences'], group: 'Pages', url: '#settings' },
    { id: 'cafe', title: 'Café orders', group: 'Pages', url: 'javascript:alert(1)' },
    {
      id: 'theme',
      title: 'Change theme',
      children: [
        { id: 'dark', title: 'Dark', run },
        { id: 'more', title: 'Others', children: [{ id: 'sepia', title: 'Sepia', run }] },
      ],
    },
  ]
}

async function opened(options) {
  const palette = await mount({ commands: sampleCommands(), attributes: 'debounce="600000"', ...options })
  await palette.show()
  return palette
}

describe('commands', () => {
  it('are listed by group under the invitation to type', async () => {
    const palette = await opened()
    expect([palette.texts('.heading'), palette.titles()]).to.eql([
      ['Pages', 'Commands'],
      ['Settings', 'Café orders', 'Change theme'],
    ])
    expect(palette.$('.message').getBoundingClientRect().width).to.be.above(100)
  })

  for (const [text, titles] of [
    ['set', ['Settings']],
    ['PREFER', ['Settings']],
    ['orders cafe', ['Café orders']],
    ['theme', ['Change theme']],
    ['theme dark', ['Dark']],
    ['se', ['Settings', 'Sepia']],
    ['stngs', []],
    ['>stngs', ['Settings']],
    ['(', []],
  ]) {
    it(`"${text}" finds ${JSON.stringify(titles)} with no wait for the API`, async () => {
      const palette = await opened()
      await type(text)
      expect([palette.titles(), palette.requests]).to.eql([titles, []])
    })
  }

  it('stand above the results, and keep the highlight when those arrive', async () => {
    const late = Promise.withResolvers()
    const palette = await opened({ attributes: 'debounce="0"', respond: () => late.promise })
    await type('se')
    for (const key of ['ArrowDown', 'ArrowDown']) await press(key)
    late.resolve(MORNING)
    await palette.settled()
    expect([palette.titles(), palette.active()]).to.eql([['Settings', 'Sepia', 'First', 'Second', 'Third'], ['Sepia']])
  })

  const signOut = run => [
    { id: 'out', title: 'Sign out', keywords: ['logout', 'bye'], run },
    { id: 'theme', title: 'Change theme', children: [{ id: 'light', title: 'Light', run }] },
  ]
  for (const [text, runs] of [
    ['go', false],
    ['bye', false],
    ['sign', false],
    ['light', false],
    ['sign out', true],
    ['Theme light', true],
    ['>light', true],
  ]) {
    it(`"${text}" and Enter ${runs ? 'runs the command' : 'opens the top result'}`, async () => {
      const run = sinon.spy()
      const palette = await opened({ commands: signOut(run) })
      const navigations = record(document, 'navigate')
      await type(text)
      expect(palette.titles()).to.have.length(1)
      await press('Enter')
      await until(() => run.called || navigations.length)
      expect([run.called, navigations.map(({ detail }) => detail.result.title)]).to.eql([runs, runs ? [] : ['First']])
    })
  }

  for (const [name, respond, text, active] of [
    ['a failure', () => new Response('', { status: 502 }), 'sign', []],
    ['no results', () => answer([]), 'go', []],
    ['no results', () => answer([]), 'sign', ['Sign out']],
    ['results by meaning alone', () => answer([NEAR], { best: NEAR }), 'sign', ['Sign out']],
  ]) {
    it(`"${text}" and an early Enter, then ${name}: nothing runs, and ${JSON.stringify(active)} is highlighted`, async () => {
      const run = sinon.spy()
      const palette = await opened({ commands: signOut(run), respond })
      await type(text)
      await press('Enter')
      await palette.settled()
      await frames()
      expect([run.called, palette.active()]).to.eql([false, active])
    })
  }

  for (const [text, title, marked] of [
    ['lacza', 'Łącza', 'Łącza'],
    ['grosse', 'Die Größe', 'Größe'],
    ['andern', 'Größe ändern', 'ändern'],
  ]) {
    it(`"${text}" finds and marks ${marked}, as the API would`, async () => {
      const palette = await opened({ commands: [{ id: 'a', title }] })
      await type(text)
      expect(palette.texts('mark')).to.eql([marked])
    })
  }

  it('stand alone after >, which is plain text for a host that has none', async () => {
    const palette = await opened()
    await palette.show('> ')
    expect([palette.titles().length, palette.requests, palette.recents()]).to.eql([3, [], null])
    await palette.show('>zzz')
    expect(palette.status()).to.equal('No results found')
    palette.element.commands = []
    await palette.settled()
    expect(palette.asked()).to.eql({ q: '>zzz' })
  })

  it('nest, and Backspace on an empty input goes up, even when the host gives new objects', async () => {
    const palette = await opened()
    for (const key of ['ArrowUp', 'Enter', 'ArrowDown', 'Enter']) await press(key)
    palette.element.commands = sampleCommands()
    await type('s')
    await press('Backspace')
    expect([palette.texts('.parent'), palette.titles()]).to.eql([['Others'], ['Sepia']])
    await press('Backspace')
    expect(palette.titles()).to.eql(['Dark', 'Others'])
    await press('Backspace')
    expect([palette.titles().length, palette.requests]).to.eql([3, []])
  })

  it('one runs after the palette has closed, so it can take the focus', async () => {
    const run = sinon.spy(() => document.querySelector('textarea').focus())
    const palette = await opened({ commands: sampleCommands(run), page: '<textarea></textarea>' })
    await type('theme dark')
    await press('Enter')
    await until(() => run.called)
    expect([palette.isOpen(), run.args.map(([{ id }]) => id), document.activeElement.localName]).to.eql([
      false,
      ['dark'],
      'textarea',
    ])
  })

  it('a url goes through `navigate`, unless it is unsafe', async () => {
    const palette = await opened()
    const navigations = record(document, 'navigate')
    await mouse('click', palette.all('[role=option]')[1])
    await palette.show()
    await press('Enter')
    expect([navigations.map(({ detail }) => [detail.url, detail.result.id]), location.hash]).to.eql([
      [
        [null, 'cafe'],
        ['#settings', 'settings'],
      ],
      '#settings',
    ])
  })
})
