import { expect } from '@open-wc/testing'
import sinon from 'sinon'
import { sendKeys } from '@web/test-runner-commands'
import { keydown, mount, mouse, press, sleep, STORAGE_KEY, type } from './testing/palette.ts'

describe('recent searches', () => {
  it('a query that extends or shortens the one just saved replaces it, until the palette closes', async () => {
    const palette = await mount()
    for (const query of ['bob', 'al', 'alice s', 'alice']) await palette.show(query)
    expect(palette.recents()).to.eql(['alice', 'bob'])
    await palette.hide()
    await palette.show('alice smith')
    expect(palette.recents()).to.eql(['alice smith', 'alice', 'bob'])
  })

  async function retype(palette, backspaces, text = '') {
    for (let count = 0; count < backspaces; count++) await press('Backspace')
    if (text) await type(text)
    await palette.settled()
  }

  it('one that was saved earlier stays, when it is run again and shortened, or typed through', async () => {
    localStorage.setItem(STORAGE_KEY, '["vitamin D", "via"]')
    const palette = await mount()
    await palette.show()
    await press('Enter')
    await palette.settled()
    await retype(palette, 8)
    expect(palette.recents()).to.eql(['vitamin D', 'via'])
    await retype(palette, 0, 'ia')
    await retype(palette, 0, 'duct')
    expect(palette.recents()).to.eql(['viaduct', 'via', 'vitamin D'])
  })

  it('one that has led somewhere stays', async () => {
    sinon.stub(window, 'open')
    const palette = await mount()
    await palette.show('alice')
    await press('Control+Enter')
    await retype(palette, 0, 's')
    expect(palette.recents()).to.eql(['alices', 'alice'])
  })

  for (const [key, from] of [
    ['Backspace', 'End'],
    ['Delete', 'Home'],
  ]) {
    it(`holding ${key} over one leaves it whole`, async () => {
      const palette = await mount({ attributes: '' })
      await palette.show('blood pressure')
      await press(from)
      await sendKeys({ down: key })
      await sleep(500)
      await palette.settled()
      while (palette.input.value) await sendKeys({ down: key })
      await sendKeys({ up: key })
      await press('Escape')
      expect([palette.requests[1].q.length, palette.recents()]).to.eql([13, ['blood pressure']])
    })
  }

  it('what is left after erasing is saved on closing, and takes the place of a slip only', async () => {
    const palette = await mount()
    for (const [query, backspaces] of [
      ['alicex', 1],
      ['blood pressure', 9],
    ]) {
      await palette.show(query)
      await retype(palette, backspaces)
      await press('Escape')
    }
    expect(palette.recents()).to.eql(['blood', 'blood pressure', 'alice'])
  })

  for (const [first, second, seconds, kept] of [
    ['mornign', 'morning', 1, ['morning']],
    ['alcie', 'alice smith', 1, ['alice smith']],
    ['order 17', 'order 18', 1, ['order 18', 'order 17']],
    ['vitamin c', 'vitamin d', 20, ['vitamin d', 'vitamin c']],
    ['vitamin c', 'v', 20, ['v', 'vitamin c']],
  ]) {
    it(`"${first}", and "${second}" ${seconds} s later, leave ${JSON.stringify(kept)}`, async () => {
      const palette = await mount()
      const now = sinon.stub(Date, 'now').returns(0)
      await palette.show(first)
      now.returns(seconds * 1000)
      palette.input.value = second
      palette.input.dispatchEvent(new Event('input'))
      await palette.settled()
      expect(palette.recents()).to.eql(kept)
    })
  }

  it('"Clear all" stays where it is as the mouse travels down to it', async () => {
    localStorage.setItem(STORAGE_KEY, '["a", "b"]')
    const palette = await mount({ commands: [{ id: 'c', title: 'Command' }] })
    await palette.show()
    const clear = () => palette.all('.hints button').at(-1)
    const place = clear().getBoundingClientRect().toJSON()
    await mouse('move', palette.all('[role=option]')[2])
    expect([palette.active(), clear().getBoundingClientRect().toJSON()]).to.eql([['Command'], place])
    await mouse('click', clear())
    expect(palette.recents()).to.eql([])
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
