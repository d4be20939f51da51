// Small screens, and pages that are hard on a guest.
import { expect } from '@open-wc/testing'
import { setViewport } from '@web/test-runner-commands'
import { answer, frames, mount, mouse, press, result, showing, type, until } from './testing/palette.ts'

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

  const isInside = (inner, outer) => {
    const [a, b] = [inner, outer].map(node => node.getBoundingClientRect())
    return a.width > 0 && a.left > b.left - 1 && a.right < b.right + 1 && a.top > b.top - 1 && a.bottom < b.bottom + 1
  }
  const isCut = node => node.scrollWidth > node.clientWidth || node.scrollHeight > node.clientHeight

  it('the panel fits its rows, and the input stays where it is', async () => {
    await setViewport({ width: 800, height: 900 })
    const palette = await mount({ respond: q => answer(Array.from({ length: +q }, (_, n) => result('state', `${n}`))) })
    const seen = []
    for (const count of ['2', '40']) {
      await palette.show(count)
      const [panel, input, row] = ['dialog', 'input', '[role=option]:last-of-type'].map(selector =>
        palette.$(selector).getBoundingClientRect(),
      )
      seen.push({ panel, top: input.top, blank: panel.bottom - row.bottom })
    }
    const [few, many] = seen
    expect(few.blank).to.be.below(55)
    expect([many.top, many.panel.top, many.panel.bottom]).to.eql([few.top, 170, 730])
  })

  it('at 195 px a notice is whole, and Retry is in view', async () => {
    await setViewport({ width: 195, height: 420 })
    const degraded = [{ butler: 'health', category: 'research' }]
    const palette = await showing([], { respond: () => answer(ROWS, { degraded }) })
    expect(palette.all('.notice, .detail').filter(isCut)).to.eql([])
    expect(isInside(palette.$('.retry'), palette.$('dialog'))).to.be.true
  })

  it('at 844 × 170 the chip that narrows can be seen and let go of', async () => {
    await setViewport({ width: 844, height: 170 })
    const palette = await showing(ROWS, { sources })
    await palette.show('in:a-rather-long-name-12 walk')
    const shown = palette.all('.chips button').filter(chip => isInside(chip, palette.$('dialog')))
    expect(shown.map(chip => chip.textContent)).to.eql(['A rather long name 12'])
    await mouse('click', shown[0])
    expect(palette.asked()).to.eql({ q: 'walk' })
  })

  for (const [width, height] of [
    [844, 170],
    [320, 600],
    [195, 420],
  ]) {
    it(`at ${width} × ${height} a long parent command leaves the input room, and leads back`, async () => {
      await setViewport({ width, height })
      const title = 'Move this issue to another project of the same team '.repeat(3).trim()
      const palette = await mount({ commands: [{ id: 'a', title, children: [{ id: 'b', title: 'Child' }] }] })
      await palette.show()
      await press('Enter')
      expect(palette.input.offsetWidth).to.be.above(width / 4)
      await mouse('click', palette.$('.parent'))
      expect(palette.titles()).to.eql([title])
    })
  }

  it('a typed chip comes into view', async () => {
    await setViewport({ width: 400, height: 700 })
    const palette = await showing(ROWS, { sources })
    await type(' in:a-rather-long-name-12')
    expect(isInside(palette.$('[aria-pressed=true]'), palette.$('.chips'))).to.be.true
  })

  for (const width of [375, 1000]) {
    it(`at ${width} px the date and the badge cut no title short`, async () => {
      await setViewport({ width, height: 700 })
      const title = 'Plan a four-day trip to Paris in May, by train and with a day at Giverny'
      const palette = await showing([result('sessions', title, { butler: 'relationship' })])
      expect(palette.all('.title, .badge').filter(isCut)).to.eql([])
    })
  }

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
