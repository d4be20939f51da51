// With the real pointer: the browser acts on a click only after the list has been drawn again.
import { expect } from '@open-wc/testing'
import { sendMouse, setViewport } from '@web/test-runner-commands'
import { frames, MORNING, mount, mouse, press, record, SOURCES, STORAGE_KEY, type, until } from './testing/palette.ts'

const commands = [
  { id: 'home', title: 'Home', url: '#home' },
  { id: 'pages', title: 'Pages', children: ['a', 'b'].map(id => ({ id, title: id, url: `#${id}` })) },
]

beforeEach(() => (location.hash = 'start'))

describe('a click on a row that is no link leads nowhere', () => {
  for (const [name, recents, text, selector, offered] of [
    ['a command with children', [], '', '#command-1', commands],
    ['a completion', [], 'morning in:con', '#filter-0', []],
    ['a recent search', ['home'], '', '.query', commands],
    ['the cross of the only recent search', ['home'], '', '.remove', commands],
  ]) {
    it(name, async () => {
      localStorage.setItem(STORAGE_KEY, JSON.stringify(recents))
      const palette = await mount({ commands: offered, sources: SOURCES })
      await palette.show()
      await until(() => palette.$('.chips').checkVisibility())
      await palette.show(text)
      await mouse('click', palette.$(selector))
      await frames()
      expect([location.hash, palette.isOpen()]).to.eql(['#start', true])
    })
  }
})

describe('while the next answer loads', () => {
  async function loading(text) {
    await setViewport({ width: 1200, height: 700 })
    const palette = await mount({ commands, respond: q => (q === 'ho' ? MORNING : new Promise(() => {})) })
    await palette.show('ho')
    await until(() => palette.$('.preview h2'))
    await type(text)
    return palette
  }

  it('a dimmed row cannot be clicked', async () => {
    const palette = await loading('x')
    const navigations = record(document, 'navigate')
    await mouse('click', palette.$('.title'))
    await sendMouse({ type: 'down', button: 'middle' })
    await sendMouse({ type: 'up', button: 'middle' })
    expect([navigations, location.hash, palette.all('[href]')]).to.eql([[], '#start', []])
  })

  it('the preview does not stand beside a highlighted command', async () => {
    const palette = await loading('m')
    await press('ArrowDown')
    expect([palette.active(), palette.$('.preview h2')]).to.eql([['Home'], null])
  })
})
