import { expect } from '@open-wc/testing'
import sinon from 'sinon'
import { keydown, mount, mouse, press, STORAGE_KEY } from './testing/palette.ts'

describe('recent searches', () => {
  it('a query that extends or shortens the one just saved replaces it, until the palette closes', async () => {
    const palette = await mount()
    for (const query of ['bob', 'al', 'alice s', 'alice']) await palette.show(query)
    expect(palette.recents()).to.eql(['alice', 'bob'])
    await palette.hide()
    await palette.show('alice smith')
    expect(palette.recents()).to.eql(['alice smith', 'alice', 'bob'])
  })

  it('storage-key says where they are kept', async () => {
    await (await mount({ attributes: 'storage-key="mine"' })).show('a')
    expect({ ...localStorage }).to.eql({ mine: '["a"]' })
  })

  it('an empty storage-key keeps none', async () => {
    const palette = await mount({ attributes: 'storage-key=""' })
    await palette.show('a')
    await palette.show('')
    expect([localStorage.length, palette.titles()]).to.eql([0, []])
  })

  it('what another tab saved meanwhile is kept, and letter case makes no second entry', async () => {
    const palette = await mount()
    await palette.show('alice')
    localStorage.setItem(STORAGE_KEY, '["other tab", "Bob", "alice"]')
    await palette.show('bob')
    expect(palette.recents()).to.eql(['bob', 'other tab', 'alice'])
  })

  it('a search that failed is not saved', async () => {
    const palette = await mount({ respond: () => new Response('', { status: 502 }) })
    await palette.show('alice')
    expect(palette.recents()).to.be.null
  })

  it('can be removed one by one, by key and by pointer, and cleared', async () => {
    localStorage.setItem(STORAGE_KEY, '["a", "b", "c", "d", "e"]')
    const palette = await mount()
    await palette.show()
    for (const key of ['Backspace', 'ArrowDown', 'Delete']) await press(key)
    keydown(palette.input, { key: 'Delete', repeat: true })
    await palette.settled()
    expect([palette.recents(), palette.titles(), palette.active()]).to.eql([[...'acde'], [...'acde'], ['c']])
    await mouse('click', palette.all('.remove')[2])
    expect([palette.recents(), palette.input.value]).to.eql([[...'ace'], ''])
    for (const key of ['Tab', 'Tab', 'Enter']) await press(key)
    expect([palette.recents(), palette.titles(), palette.input.matches(':focus')]).to.eql([[], [], true])
  })

  const faults = {
    'holds other text': () => localStorage.setItem(STORAGE_KEY, 'hello world'),
    'holds other JSON': () => localStorage.setItem(STORAGE_KEY, '{"a": 1}'),
    'holds a list of other things': () => localStorage.setItem(STORAGE_KEY, '[1, null, {}, ""]'),
    'is full': () => sinon.stub(Storage.prototype, 'setItem').throws(new DOMException('', 'QuotaExceededError')),
    'throws': () =>
      sinon.stub(window, 'localStorage').get(() => {
        throw new DOMException('', 'SecurityError')
      }),
  }
  for (const [name, arrange] of Object.entries(faults)) {
    it(`search and recents work when localStorage ${name}`, async () => {
      arrange()
      const palette = await mount()
      await palette.show('alice')
      await palette.show('bob')
      expect(palette.titles()).to.have.length(3)
      await palette.show('')
      expect(palette.titles()).to.eql(['bob', 'alice'])
    })
  }
})
