// Clicks and keys that come twice, with a hand's timing.
import { expect } from '@open-wc/testing'
import { sendKeys, sendMouse } from '@web/test-runner-commands'
import { doubleClick, mount, mouse, press, record, sleep, SOURCES, STORAGE_KEY, until } from './testing/palette.ts'

const commands = [
  { id: 'run', title: 'Run', run: () => {} },
  { id: 'pages', title: 'Pages', children: [{ id: 'a', title: 'A', url: '#a' }] },
  { id: 'last', title: 'Last', children: [{ id: 'b', title: 'B', url: '#b' }] },
]

/** A palette over a page that is one large button, which has the focus. */
async function overButton(attributes = '') {
  const page = `<button ${attributes} style="position: fixed; inset: 0; width: 100%; height: 100%">Delete</button>`
  const palette = await mount({ page, commands, sources: SOURCES })
  const button = palette.host.querySelector('button')
  button.focus()
  const heard = ['pointerdown', 'mousedown', 'click', 'dblclick'].map(type => record(button, type))
  const navigations = record(palette.element, 'navigate')
  palette.element.addEventListener('navigate', event => event.preventDefault())
  const toggles = record(palette.element, 'toggle')
  return {
    ...palette,
    button,
    navigations,
    heard: () => heard.flat().map(({ type }) => type),
    toggles: () => toggles.map(({ detail }) => detail.open),
  }
}

describe('a double click', () => {
  for (const [name, query, selector] of [
    ['a result', 'morning', '[role=option]'],
    ['a command', '', '#command-0'],
    ['Close', '', '.close'],
  ]) {
    it(`on ${name} does not reach the page, and a later click does`, async () => {
      const palette = await overButton()
      await palette.show(query)
      await until(() => palette.$('.chips').checkVisibility())
      await doubleClick(palette.$(selector))
      expect([palette.isOpen(), palette.heard()]).to.eql([false, []])
      await sleep(1000)
      for (const type of ['down', 'up']) await sendMouse({ type })
      expect(palette.heard()).to.eql(['pointerdown', 'mousedown', 'click'])
    })
  }

  it('leaves a quick click somewhere else alone', async () => {
    const palette = await overButton()
    await palette.show('morning')
    await mouse('click', palette.$('[role=option]'))
    await sendMouse({ type: 'click', position: [5, 5] })
    expect(palette.heard()).to.contain('click')
  })

  for (const [name, place] of [
    ['the backdrop', 'top: 0; left: 0'],
    ['a row', 'top: 190px; left: 300px'],
  ]) {
    it(`on a trigger that ${name} comes to cover only opens the palette`, async () => {
      const page = `<button data-butler-search-trigger style="position: fixed; width: 16px; ${place}">?</button>`
      const palette = await mount({ page, commands })
      await doubleClick(palette.host.querySelector('button'))
      expect([palette.isOpen(), palette.titles()]).to.eql([true, ['Run', 'Pages', 'Last']])
    })
  }

  it('that the browser takes for two clicks, as when the hand slips, removes one recent search', async () => {
    localStorage.setItem(STORAGE_KEY, '["a", "b", "c"]')
    const palette = await mount()
    await palette.show()
    for (const nudge of [-3, 3]) await mouse('click', palette.$('.remove'), nudge)
    expect(palette.recents()).to.eql(['b', 'c'])
  })

  it('on a cross removes one recent search', async () => {
    localStorage.setItem(STORAGE_KEY, '["a", "b", "c"]')
    const palette = await mount()
    await palette.show()
    await doubleClick(palette.$('.remove'))
    expect(palette.recents()).to.eql(['b', 'c'])
  })

  it('on a row from under which the panel shrinks does not close it', async () => {
    const palette = await mount({ commands })
    await palette.show()
    await doubleClick(palette.$('#command-2'))
    expect([palette.isOpen(), palette.titles()]).to.eql([true, ['B']])
  })

  it('on a chip leaves it on, and in the input selects a word', async () => {
    const palette = await mount({ sources: SOURCES })
    await palette.show('word'.repeat(40))
    await until(() => palette.$('.chips').checkVisibility())
    await doubleClick(palette.all('.chips button')[1])
    await doubleClick(palette.input)
    const { selectionStart, selectionEnd } = palette.input
    expect([palette.texts('[aria-pressed=true]'), selectionEnd - selectionStart]).to.eql([['Sessions'], 160])
  })
})

describe('Enter', () => {
  for (const gap of [150, 400]) {
    it(`again after ${gap} ms does not press what has the focus, and a later one does`, async () => {
      const palette = await overButton()
      await palette.show('morning')
      await press('Enter')
      await sleep(gap - 50)
      await press('Enter')
      expect([palette.navigations.length, palette.heard()]).to.eql([1, []])
      await sleep(550)
      await press('Enter')
      expect(palette.heard()).to.eql(['click'])
    })
  }

  it('held on a result does not open the palette again from its trigger', async () => {
    const palette = await overButton('data-butler-search-trigger')
    await palette.show('morning')
    for (const wait of [600, 30, 30]) await sendKeys({ down: 'Enter' }).then(() => sleep(wait))
    await sendKeys({ up: 'Enter' })
    expect(palette.toggles()).to.eql([true, false])
  })

  it('twice on the trigger chooses nothing', async () => {
    const palette = await overButton('data-butler-search-trigger')
    await press('Enter')
    await sleep(150)
    await press('Enter')
    expect(palette.toggles()).to.eql([true])
  })
})

it('a held / types nothing, and a held Escape does not reach the page', async () => {
  const palette = await overButton()
  const keys = record(document, 'keydown')
  const hold = async key => {
    for (const action of ['down', 'down', 'down', 'up']) await sendKeys({ [action]: key })
  }
  await hold('/')
  expect(palette.input.value).to.equal('')
  await hold('Escape')
  expect([palette.toggles(), keys]).to.eql([[true, false], []])
})
