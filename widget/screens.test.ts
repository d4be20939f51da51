// Small screens, and pages that are hard on a guest.
import { expect } from '@open-wc/testing'
import { setViewport } from '@web/test-runner-commands'
import { frames, mount, mouse, press, result, showing, type, until } from './testing/palette.ts'

const ROWS = ['Prepare my morning briefing', 'Second'].map(title =>
  result('sessions', title, { butler: 'relationship' }),
)
const sources = { categories: Array.from({ length: 13 }, (_, n) => ({ name: `a rather long name ${n}` })), butlers: [] }

describe('screens', () => {
  it('at 180 × 320 a title has the width of the list', async () => {
    await setViewport({ width: 180, height: 320 })
    const palette = await showing(ROWS, { sources })
    expect(palette.$('.title').offsetWidth).to.be.above(140)
  })

  it('at 640 × 140 the list has room, and there are no hints', async () => {
    await setViewport({ width: 640, height: 140 })
    const palette = await showing(ROWS, { sources })
    expect(palette.$('#list').offsetHeight).to.be.at.least(90)
    expect(palette.all('kbd').filter(key => key.checkVisibility())).to.eql([])
  })

  for (const width of [1000, 400]) {
    it(`at ${width} px the mouse reaches the last of 13 chips`, async () => {
      await setViewport({ width, height: 700 })
      const palette = await showing(ROWS, { sources })
      await until(() => palette.all('.chips button').length === 14)
      const chips = palette.$('.chips')
      expect(chips.scrollWidth).to.equal(chips.clientWidth)
      // What the wheel does.
      chips.scrollTop = chips.scrollHeight
      await mouse('click', palette.all('.chips button').at(-1))
      expect(palette.asked().categories).to.equal('a rather long name 12')
    })
  }
})

describe('hosts', () => {
  it("the page's rules for every element do not leak in", async () => {
    const leaks = {
      textTransform: 'uppercase',
      letterSpacing: '3px',
      textAlign: 'right',
      textIndent: '9px',
      cursor: 'wait',
    }
    const page =
      '<style>* { text-transform: uppercase !important; letter-spacing: 3px; text-align: right; text-indent: 9px; cursor: wait }</style>'
    const palette = await showing(ROWS, { page })
    const style = getComputedStyle(palette.$('.heading'))
    expect(Object.keys(leaks).filter(name => style[name] === leaks[name])).to.eql([])
  })

  it('closing leaves the caret of an editable element where it was', async () => {
    const palette = await mount({ page: '<div contenteditable>ac</div>' })
    const editor = palette.host.querySelector('[contenteditable]')
    editor.focus()
    getSelection().collapse(editor.firstChild, 1)
    await press('Control+k')
    await type('x')
    await press('Escape')
    await type('b')
    expect(editor.textContent).to.equal('abc')
  })

  it("on a right-to-left page the invitation's dots stay at its end", async () => {
    const palette = await mount({ attributes: 'dir="rtl"' })
    await palette.show()
    const text = document
      .createTreeWalker(palette.$('.message'), NodeFilter.SHOW_TEXT, node => (node.length > 5 ? 1 : 3))
      .nextNode()
    const leftOf = offset => {
      const range = new Range()
      range.setStart(text, offset)
      range.setEnd(text, offset + 1)
      return range.getBoundingClientRect().left
    }
    expect(leftOf(text.length - 1)).to.be.above(leftOf(text.length - 5))
  })

  it('Back closes it, and a hash that the host sets does not', async () => {
    const palette = await showing(ROWS)
    location.hash = 'searching'
    await frames()
    expect(palette.isOpen()).to.equal('navigation' in window)
    await palette.show()
    history.back()
    await until(() => !palette.isOpen())
  })

  it('/ right after Escape opens it again', async () => {
    const palette = await showing(ROWS)
    palette.input.dispatchEvent(new KeyboardEvent('keydown', { key: 'Escape', bubbles: true, composed: true }))
    await palette.element.updateComplete
    // No frame has passed, so the browser has not moved the focus by itself.
    expect(palette.element.shadowRoot.activeElement).to.be.null
    await press('/')
    expect([palette.isOpen(), palette.input.value]).to.eql([true, ''])
  })
})
