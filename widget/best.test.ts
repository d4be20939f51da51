import { expect } from '@open-wc/testing'
import { answer, mount, mouse, press, record, result, SOURCES, type, until } from './testing/palette.ts'

const MENTIONS = [result('sessions', 'Lunch with Alice Smith'), result('sessions', 'Call Alice Smith')]
const [ALICE, OTHER] = [result('contacts', 'Alice Smith'), result('contacts', 'Alice Smithson')]

async function showing(found, rest, attributes = 'debounce="0"') {
  const palette = await mount({ attributes, respond: () => answer(found, rest), sources: SOURCES })
  await palette.show('alice smith')
  return palette
}

describe('the best result', () => {
  it('is on top, highlighted, and not again below', async () => {
    const palette = await showing([...MENTIONS, ALICE, OTHER], { best: ALICE, more: ['contacts'] })
    expect(palette.texts('.heading')).to.eql(['Best match in Contacts', 'Sessions', 'Contacts'])
    expect(palette.titles()).to.eql(['Alice Smith', 'Lunch with Alice Smith', 'Call Alice Smith', 'Alice Smithson'])
    expect(palette.active()).to.eql(['Alice Smith'])
    expect(palette.all('.more').map(more => more.parentElement.getAttribute('aria-label'))).to.eql(['Contacts'])
    await press('ArrowDown')
    expect(palette.active()).to.eql(['Lunch with Alice Smith'])
  })

  it('leaves no empty category behind, and keeps its Show more', async () => {
    const palette = await showing([...MENTIONS, ALICE], { best: ALICE, more: ['contacts'] })
    expect(palette.texts('.heading')).to.eql(['Best match in Contacts', 'Sessions'])
    expect(palette.all('.more')).to.have.length(1)
  })

  it('shows more of its category on Shift+Enter', async () => {
    const palette = await showing([...MENTIONS, ALICE, OTHER], { best: ALICE, more: ['contacts'] })
    await press('Shift+Enter')
    expect(palette.asked().categories).to.equal('contacts')
  })

  for (const [text, rest, opens] of [
    ['alice', { degraded: [{ butler: 'health', category: 'state' }] }, false],
    ['alice', { incomplete: true }, false],
    ['ALICE  smith', { degraded: [{ butler: 'health', category: 'state' }] }, true],
  ]) {
    it(`a hurried Enter on "${text}" with ${Object.keys(rest)} ${opens ? 'opens it' : 'stays, and warns'}`, async () => {
      const palette = await mount({ attributes: 'debounce="5000"', respond: () => answer([ALICE], rest) })
      const events = record(palette.element, 'navigate')
      await palette.show()
      await type(text)
      await press('Enter')
      await palette.settled()
      expect([events.length, palette.isOpen(), /may be/.test(palette.status())]).to.eql([+opens, !opens, !opens])
    })
  }

  it('is not opened by a hurried Enter if it has only some of the words', async () => {
    const guess = { ...ALICE, matchedBy: 'ranked' }
    const palette = await mount({ attributes: 'debounce="5000"', respond: () => answer([guess], { best: guess }) })
    const events = record(palette.element, 'navigate')
    await palette.show()
    await type('alice cooper')
    await press('Enter')
    await palette.settled()
    expect([events.length, palette.isOpen()]).to.eql([0, true])
  })

  it('stays in its category when that is on top anyway', async () => {
    const palette = await showing([ALICE, OTHER], { best: ALICE })
    expect([palette.texts('.heading'), palette.active()]).to.eql([['Contacts'], ['Alice Smith']])
  })

  it('is not mistaken for a row with its id in another category', async () => {
    const palette = await showing([result('sessions', 'Namesake', { id: ALICE.id }), ALICE], { best: ALICE })
    expect(palette.titles()).to.eql(['Alice Smith', 'Namesake'])
  })

  it('is what typing and Enter opens, before the answer has come', async () => {
    const palette = await mount({
      attributes: 'debounce="5000"',
      respond: () => answer([...MENTIONS, ALICE], { best: ALICE }),
    })
    const events = record(palette.element, 'navigate')
    await palette.show()
    await type('alice smith')
    await press('Enter')
    await until(() => events.length > 0)
    expect(events.map(({ detail }) => detail.result.title)).to.eql(['Alice Smith'])
  })
})

describe('results with only some of the words', () => {
  const PARTIAL = { ...ALICE, matchedBy: 'ranked' }

  it('are said to be such, and go on over the same categories', async () => {
    const palette = await showing([PARTIAL], { best: PARTIAL, more: ['contacts'] })
    expect(palette.status()).to.contain('No result has every word')
    await mouse('click', palette.$('.more'))
    await until(() => palette.requests.length > 1)
    expect(palette.asked()).not.to.have.property('categories')
  })

  it('are nothing to remark on where the host asked for them', async () => {
    const palette = await showing([PARTIAL], { best: PARTIAL }, 'debounce="0" match="ranked"')
    expect(palette.status()).to.equal('1 result')
  })
})
