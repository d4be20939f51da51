import { expect } from '@open-wc/testing'
import { setViewport } from '@web/test-runner-commands'
import {
  answer,
  frames,
  mount,
  mouse,
  press,
  record,
  result,
  SHOP,
  showing,
  SOURCES,
  type,
  until,
} from './testing/palette.ts'

const order = (title, rest) =>
  result('orders', title, { butler: 'public', subtitle: 'public / orders', url: null, ...rest })

describe('subtitles', () => {
  it('are whole beside an excerpt on a phone, unless they only name the butler and the category', async () => {
    await setViewport({ width: 375, height: 667 })
    const subtitle = 'Tova Quill-Featherstonehaugh · tova.quill@example.com · <b>refunded</b>'
    const palette = await showing([order('1', { subtitle }), order('2')])
    expect([palette.texts('.subtitle'), palette.texts('.excerpt').length]).to.eql([[subtitle], 2])
    const { scrollWidth, clientWidth, scrollHeight, clientHeight } = palette.$('.subtitle')
    expect([clientWidth > 0, scrollWidth, scrollHeight]).to.eql([true, clientWidth, clientHeight])
  })

  it('take the marks of an excerpt that they would repeat', async () => {
    const highlights = { title: [], excerpt: [[5, 10]] }
    const palette = await showing([order('1', { subtitle: 'paid · Tova Quill', excerpt: 'Tova Quill', highlights })])
    expect([palette.texts('.subtitle mark'), palette.texts('.excerpt')]).to.eql([['Quill'], []])
  })
})

describe('with no butlers', () => {
  it('nothing names one, before or after the sources have come', async () => {
    await setViewport({ width: 1200, height: 700 })
    const sources = Promise.withResolvers()
    const degraded = ['orders', 'customers'].map(category => ({ butler: 'public', category }))
    const palette = await mount({ sources: sources.promise, respond: () => answer([order('1')], { degraded }) })
    for (const step of [() => {}, () => sources.resolve(SHOP)]) {
      step()
      await frames()
      for (const query of ['', 'a', '@']) {
        localStorage.clear()
        await palette.show(query)
        expect(palette.$('dialog').outerHTML).not.to.match(/butler|public/i)
      }
      expect(palette.status()).to.contain('No answer from Orders, Customers.')
    }
  })

  it("Butlers' rows get their badges when the sources come", async () => {
    const sources = Promise.withResolvers()
    const palette = await showing([result('state', 'A')], { sources: sources.promise })
    sources.resolve(SOURCES)
    await until(() => palette.texts('.badge').join() === 'health')
  })
})

describe('preview-unlinked', () => {
  const options = { attributes: 'debounce="0" preview-unlinked', preview: id => ({ text: `all of ${id}` }) }
  const shows = palette => palette.$('dd')?.checkVisibility() && palette.$('dd').textContent

  for (const width of [375, 1200]) {
    it(`shows the record at ${width} px, and Escape, Back and typing return to the list`, async () => {
      await setViewport({ width, height: 667 })
      const palette = await showing([order('1'), order('2')], options)
      await mouse('click', palette.all('[role=option]')[1])
      for (const back of [() => press('Escape'), () => mouse('click', palette.$('.close'))]) {
        await until(() => shows(palette) === 'all of 2' && !palette.$('#list').checkVisibility())
        await back()
        expect([palette.$('#list').checkVisibility(), palette.active()]).to.eql([true, ['2']])
        await press('Enter')
      }
      await type('s')
      await palette.settled()
      expect([palette.$('#list').checkVisibility(), palette.asked().q]).to.eql([true, 'mornings'])
    })
  }

  it('closes for a cancelled navigate, for a link, and without the attribute', async () => {
    for (const [found, attributes, cancels] of [
      [order('1'), options.attributes, true],
      [order('1', { url: '#order' }), options.attributes, false],
      [order('1'), 'debounce="0"', false],
    ]) {
      const palette = await showing([found], { attributes })
      const events = record(palette.element, 'navigate')
      if (cancels) palette.element.addEventListener('navigate', event => event.preventDefault())
      await press('Enter')
      expect([events.length, palette.isOpen()]).to.eql([1, false])
    }
  })
})
