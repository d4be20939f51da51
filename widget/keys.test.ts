import { expect } from '@open-wc/testing'
import { sendKeys } from '@web/test-runner-commands'
import sinon from 'sinon'
import { keydown, mount, mouse, press, record, type } from './testing/palette.ts'

describe('hotkeys', () => {
  const cases = [
    ['Ctrl+K on a Russian layout', { key: 'л', code: 'KeyK', ctrlKey: true }, true],
    ['Ctrl+K on Dvorak', { key: 'k', code: 'KeyV', ctrlKey: true }, true],
    ['Ctrl+T on Dvorak, where K is on QWERTY', { key: 't', code: 'KeyK', ctrlKey: true }, false],
    ['Ctrl+K with Caps Lock', { key: 'K', code: 'KeyK', ctrlKey: true }, true],
    ['Ctrl+Shift+K', { key: 'K', code: 'KeyK', ctrlKey: true, shiftKey: true }, false],
    ['Meta+K off a Mac', { key: 'k', code: 'KeyK', metaKey: true }, false],
    ['/ as Shift+7', { key: '/', code: 'Digit7', keyCode: 55, shiftKey: true }, true],
    ['/ on the numeric pad', { key: '/', code: 'NumpadDivide', keyCode: 111 }, true],
    ['/ with AltGr', { key: '/', code: 'KeyQ', ctrlKey: true, altKey: true, modifierAltGraph: true }, true],
    ['another sign on the US slash key', { key: '#', code: 'Slash', keyCode: 191 }, false],
    ['Ctrl+/', { key: '/', code: 'Slash', ctrlKey: true }, false],
  ]
  for (const [name, init, opens] of cases) {
    it(`${name} ${opens ? 'opens' : 'is left alone'}`, async () => {
      const palette = await mount()
      const event = keydown(document.body, init)
      await palette.settled()
      expect([palette.isOpen(), event.defaultPrevented]).to.eql([opens, opens])
    })
  }

  it('Ctrl+K on a Mac is left alone', async () => {
    sinon.stub(navigator, 'platform').value('MacIntel')
    const palette = await mount()
    const event = keydown(document.body, { key: 'k', code: 'KeyK', ctrlKey: true })
    await palette.settled()
    expect([palette.isOpen(), event.defaultPrevented]).to.eql([false, false])
  })

  it('Ctrl+K works from a text field and closes an open palette, where / is text', async () => {
    const palette = await mount({ page: '<input>' })
    palette.host.querySelector('input').focus()
    await press('Control+k')
    await type('a/b')
    expect([palette.isOpen(), palette.input.value]).to.eql([true, 'a/b'])
    await press('Control+k')
    expect(palette.isOpen()).to.be.false
  })

  for (const mode of ['open', 'closed']) {
    it(`a/b in an input inside another component's ${mode} shadow root leaves it closed`, async () => {
      const palette = await mount({ page: '<other-field></other-field>' })
      const field = document.createElement('input')
      palette.host.querySelector('other-field').attachShadow({ mode }).append(field)
      field.focus()
      await type('a/b')
      expect([palette.isOpen(), field.value]).to.eql([false, 'a/b'])
    })
  }

  it('/ opens it from a checkbox, which takes no text', async () => {
    const palette = await mount({ page: '<input type="checkbox">' })
    palette.host.querySelector('input').focus()
    await press('/')
    expect(palette.isOpen()).to.be.true
  })

  it('a held Ctrl+K opens it once', async () => {
    const palette = await mount()
    for (const repeat of [false, true]) keydown(document.body, { key: 'k', code: 'KeyK', ctrlKey: true, repeat })
    await palette.settled()
    expect(palette.isOpen()).to.be.true
  })

  it('Ctrl+K closes the open one of two palettes, and opens no other', async () => {
    const [first, second] = [await mount(), await mount()]
    await second.show()
    await press('Control+k')
    expect([first.isOpen(), second.isOpen()]).to.eql([false, false])
  })

  it('the page hears its keys while the palette is closed', async () => {
    await mount()
    const heard = record(window, 'keydown')
    await type('gs?')
    expect(heard.map(event => event.key)).to.eql(['g', 's', '?'])
  })

  it('they still work after Alt+Tab has swallowed a keyup', async () => {
    const palette = await mount()
    keydown(document.body, { key: 'Alt', keyCode: 18, altKey: true })
    keydown(document.body, { key: 'Tab', keyCode: 9, altKey: true })
    await press('Control+k')
    expect(palette.isOpen()).to.be.true
  })

  it("the page's own shortcuts hear neither the hotkey nor what is typed", async () => {
    const heard = ['keydown', 'keypress', 'keyup'].flatMap(name => [
      record(window, name),
      record(document, name, { capture: true }),
    ])
    const palette = await mount()
    await press('Control+k')
    await type('gs/?')
    await press('Escape')
    await press('/')
    expect(palette.isOpen()).to.be.true
    expect(heard.flat().map(event => event.key)).to.eql(Array(4).fill('Control'))
  })

  it('the attribute chooses them, and empty means none', async () => {
    const palette = await mount({ attributes: 'hotkey=""' })
    await press('Control+k')
    await press('/')
    palette.element.hotkey = 'mod+shift+f, ?'
    await press('Control+k')
    expect(palette.isOpen()).to.be.false
    await press('Control+Shift+F')
    expect(palette.isOpen()).to.be.true
  })

  it('two palettes do not both open, and one that is removed lets go', async () => {
    const [first, second] = [await mount(), await mount()]
    await press('Control+k')
    expect([first.isOpen(), second.isOpen()]).to.eql([true, false])
    first.element.remove()
    await first.settled()
    await press('Control+k')
    expect([first.isOpen(), second.isOpen()]).to.eql([false, true])
    second.element.remove()
    await second.settled()
    expect(keydown(document.body, { key: '/' }).defaultPrevented).to.be.false
    first.host.append(first.element)
    await press('Control+k')
    expect(first.isOpen()).to.be.true
  })

  it('leaves the page without a global of hotkeys-js', () => {
    expect('hotkeys' in window).to.be.false
  })

  it('a trigger opens it, even one that is added later', async () => {
    const palette = await mount()
    palette.host.insertAdjacentHTML('afterbegin', '<button data-butler-search-trigger><b>Search</b></button>')
    await mouse('click', palette.host.querySelector('b'))
    expect(palette.isOpen()).to.be.true
  })

  it('a trigger in a shadow root opens it, is not followed as a link, and gets the focus back', async () => {
    const palette = await mount({ page: '<nav></nav>' })
    const root = palette.host.querySelector('nav').attachShadow({ mode: 'open' })
    root.innerHTML = '<a href="#followed" data-butler-search-trigger>Search</a>'
    root.firstChild.focus()
    await press('Enter')
    expect([palette.isOpen(), location.hash]).to.eql([true, ''])
    await press('Escape')
    expect(root.firstChild.matches(':focus')).to.be.true
  })
})

describe('keys in the input', () => {
  for (const init of [{ isComposing: true }, { keyCode: 229 }]) {
    it(`Enter and Escape belong to the IME with ${JSON.stringify(init)}`, async () => {
      const palette = await mount()
      const navigations = record(document, 'navigate')
      await palette.show('とうきょう')
      for (const key of ['Enter', 'Escape']) keydown(palette.input, { key, ...init })
      await palette.settled()
      expect([navigations.length, palette.isOpen()]).to.eql([0, true])
    })
  }

  it('Home and End move the caret', async () => {
    const palette = await mount()
    await palette.show('morning')
    await press('ArrowDown')
    await sendKeys({ press: 'Home' })
    expect(palette.input.selectionStart).to.equal(0)
    await sendKeys({ press: 'End' })
    expect([palette.input.selectionStart, palette.active()]).to.eql([7, ['Second']])
  })
})
