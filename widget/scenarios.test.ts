import { expect } from '@open-wc/testing'
import { sendMouse } from '@web/test-runner-commands'
import sinon from 'sinon'
import { answer, MORNING, mount, mouse, press, record, result, STORAGE_KEY, type, until } from './testing/palette.ts'

const remember = queries => localStorage.setItem(STORAGE_KEY, JSON.stringify(queries))

describe('Command palette with Cmd+K', () => {
  it('Cmd+K opens the command palette', async () => {
    for (const [platform, chord] of [
      ['Win32', 'Control+k'],
      ['MacIntel', 'Meta+k'],
    ]) {
      sinon.stub(navigator, 'platform').value(platform)
      const palette = await mount({ page: '<div style="position:fixed;inset:0;z-index:2147483647"></div>' })
      await press(chord)
      const dialog = palette.$('dialog')
      const { left, right, top } = dialog.getBoundingClientRect()
      expect(dialog.matches(':modal')).to.be.true
      expect((left + right) / 2).to.be.closeTo(innerWidth / 2, 1)
      expect(getComputedStyle(dialog, '::backdrop').backgroundColor).to.match(/^rgba\(.*, 0\.[3-7]\d*\)$/)
      expect(palette.input.matches(':focus')).to.be.true
      expect(document.elementFromPoint(innerWidth / 2, top + 20) === palette.element).to.be.true
      palette.host.remove()
    }
  })

  it('Slash key opens the command palette when no input is focused', async () => {
    const palette = await mount()
    await press('/')
    expect([palette.isOpen(), palette.input.value]).to.eql([true, ''])
  })

  it('Slash key does not open palette when input is focused', async () => {
    const palette = await mount({ page: '<input><textarea></textarea><p contenteditable></p>' })
    for (const field of palette.host.querySelectorAll('input, textarea, p')) {
      field.focus()
      await press('/')
      expect([palette.isOpen(), field.value ?? field.textContent]).to.eql([false, '/'])
    }
  })

  it('Escape closes the command palette', async () => {
    const palette = await mount({ page: '<button>Before</button>' })
    palette.host.querySelector('button').focus()
    await press('Control+k')
    await type('abc')
    await press('Escape')
    expect([palette.isOpen(), palette.input.value, document.activeElement.textContent]).to.eql([false, '', 'Before'])
  })

  it('Backdrop click closes the command palette', async () => {
    const palette = await mount()
    await palette.show()
    await mouse('click', palette.$('.message'))
    expect(palette.isOpen()).to.be.true
    await sendMouse({ type: 'click', position: [3, 3] })
    expect(palette.isOpen()).to.be.false
  })

  it('Recent searches shown when input is empty', async () => {
    const palette = await mount()
    for (const query of ['alice', 'morning briefing', 'vitamin D']) await palette.show(query)
    await palette.hide()
    await palette.show()
    expect(palette.titles()).to.eql(['vitamin D', 'morning briefing', 'alice'])
    await press('ArrowDown')
    await press('Enter')
    expect(palette.input.value).to.equal('morning briefing')
  })

  it('Selecting a recent search re-runs the query', async () => {
    remember(['bob', 'alice'])
    const palette = await mount()
    await palette.show()
    await mouse('click', palette.all('[role=option]')[1])
    expect([palette.input.value, palette.requests.map(({ q }) => q)]).to.eql(['alice', ['alice']])
  })

  it('Recent searches persisted in localStorage', async () => {
    remember([...'0123456789'])
    const palette = await mount()
    await palette.show('blood pressure')
    expect(palette.recents()).to.eql(['blood pressure', ...'012345678'])
    await palette.show('4')
    expect(palette.recents()).to.eql(['4', 'blood pressure', ...'01235678'])
  })

  it('Empty recent searches shows placeholder', async () => {
    const palette = await mount()
    await palette.show()
    await until(() => palette.visibleText().includes('Start typing to search across all butlers...'))
  })

  it('Debounced API call on input', async () => {
    const palette = await mount({ attributes: '' })
    await palette.show()
    const clock = sinon.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'], shouldClearNativeTimers: true })
    await type('morn')
    await clock.tickAsync(299)
    await type('ing')
    await clock.tickAsync(299)
    expect(palette.requests).to.be.empty
    await clock.tickAsync(1)
    expect(palette.requests.map(({ q }) => q)).to.eql(['morning'])
  })

  it('Loading indicator during API call', async () => {
    const response = Promise.withResolvers()
    const palette = await mount({ respond: () => response.promise })
    palette.element.show('morning')
    await until(() => palette.requests.length)
    expect(palette.$('.results [role=progressbar]').checkVisibility()).to.be.true
    response.resolve(MORNING)
    await palette.settled()
    expect(palette.titles()).to.have.length(3)
  })
})

describe('Search results display in command palette', () => {
  async function withResults(options) {
    const palette = await mount(options)
    await palette.show('morning')
    return palette
  }

  it('Results grouped by category with icons', async () => {
    const palette = await withResults()
    expect(
      palette
        .all('[role=group]')
        .map(group => [
          group.querySelector('.heading').textContent.trim(),
          group.querySelector('svg').dataset.icon,
          group.querySelectorAll('[role=option]').length,
        ]),
    ).to.eql([
      ['Sessions', 'clock', 2],
      ['Skills', 'code', 1],
    ])
  })

  it('Result item displays title, butler badge, and snippet', async () => {
    const snippet = '...trip to **Paris** last summer...'
    const alice = { id: '1', title: 'Alice Smith', butler: 'relationship', category: 'contacts', url: '#a', snippet }
    const palette = await withResults({ respond: () => ({ results: { contacts: [alice] }, total: 1 }) })
    expect(palette.texts('.title, .badge, .excerpt, mark')).to.eql([
      'Alice Smith',
      'relationship',
      '...trip to Paris last summer...',
      'Paris',
    ])
    expect(getComputedStyle(palette.$('.badge')).getPropertyValue('--_badge')).to.match(/^oklch\(.* 346\)$/)
  })

  it('Keyboard navigation through results', async () => {
    const palette = await withResults()
    const visited = [palette.active()]
    for (const key of ['ArrowDown', 'ArrowDown', 'ArrowDown', 'ArrowUp']) {
      await press(key)
      visited.push(palette.active())
      expect(palette.input.getAttribute('aria-activedescendant')).to.equal(palette.$('[aria-selected=true]').id)
    }
    expect(visited).to.eql([['First'], ['Second'], ['Third'], ['First'], ['Third']])
  })

  it('Enter navigates to selected result', async () => {
    const palette = await withResults()
    const navigations = record(document, 'navigate')
    localStorage.clear()
    await press('ArrowDown')
    await press('Enter')
    expect(navigations.map(event => event.detail)).to.eql([
      { url: '#sessions-Second', result: MORNING.results.sessions[1] },
    ])
    expect([location.hash, palette.isOpen(), palette.recents()]).to.eql(['#sessions-Second', false, ['morning']])
  })

  it('Mouse click on result navigates to detail', async () => {
    const palette = await withResults()
    localStorage.clear()
    await mouse('click', palette.all('[role=option]')[2])
    expect([location.hash, palette.isOpen(), palette.recents()]).to.eql(['#skills-Third', false, ['morning']])
  })

  it('No results found message', async () => {
    const palette = await withResults({ respond: () => answer([]) })
    expect(palette.texts('.message')).to.eql(['No results found'])
    expect(palette.all('[role=group]')).to.be.empty
  })

  it('Mouse hover highlights result', async () => {
    const palette = await withResults({ respond: () => answer(['A', 'B', 'C'].map(title => result('state', title))) })
    const options = palette.all('[role=option]')
    await press('ArrowDown')
    await mouse('move', options[2])
    expect(palette.active()).to.eql(['C'])
    const [first, second, third] = options.map(option => getComputedStyle(option).backgroundColor)
    expect([second === first, third === first]).to.eql([true, false])
  })
})
