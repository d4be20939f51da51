import { expect } from '@open-wc/testing'
import { setViewport } from '@web/test-runner-commands'
import sinon from 'sinon'
import { frames, mount, mouse, press, record, result, showing } from './testing/palette.ts'

describe('the list', () => {
  it('the keyboard keeps the highlight while the list scrolls under the pointer', async () => {
    const palette = await showing(Array.from({ length: 40 }, (_, n) => result('sessions', `Row ${n}`)))
    const moves = record(document, 'pointermove')
    await mouse('move', palette.all('[role=option]')[2])
    for (let n = 0; n < 20; n++) await press('ArrowDown')
    await frames()
    // Safari reports the resting pointer again, over the row that is now under it.
    const { clientX, clientY } = moves.at(-1)
    palette.all('[role=option]')[16].dispatchEvent(new PointerEvent('pointermove', { clientX, clientY }))
    await palette.settled()
    expect(palette.active()).to.eql(['Row 22'])
    expect(palette.$('[aria-selected=true]').getBoundingClientRect().bottom).to.be.at.most(
      palette.$('[role=listbox]').getBoundingClientRect().bottom,
    )
  })

  it('an arrow key touches two rows of 600, and the last of them comes into view', async () => {
    const palette = await showing(Array.from({ length: 600 }, (_, n) => result(`category ${n % 6}`, `Row ${n}`)))
    const touched = new Set()
    new MutationObserver(changes => changes.forEach(({ target }) => touched.add(target))).observe(palette.$('#list'), {
      subtree: true,
      attributes: true,
      childList: true,
      characterData: true,
    })
    await press('ArrowDown')
    await frames(1)
    expect([...touched]).to.eql(palette.all('[role=option]').slice(0, 2))
    for (const key of ['ArrowUp', 'ArrowUp']) await press(key)
    await frames()
    const [row, list] = ['[aria-selected=true]', '#list'].map(selector => palette.$(selector).getBoundingClientRect())
    expect([palette.active(), row.top >= list.top && row.bottom <= list.bottom]).to.eql([['Row 599'], true])
  })

  it('two results with one title and id are highlighted one at a time', async () => {
    const palette = await showing([result('state', 'Twin'), result('state', 'Twin', { butler: 'general' })])
    await press('ArrowDown')
    expect(palette.texts('[aria-selected=true] .badge')).to.eql(['general'])
  })

  it('an excerpt that repeats a cut title is left out', async () => {
    const highlights = { title: [[2, 9]], excerpt: [[2, 9]] }
    const palette = await showing([result('sessions', 'a morning wa...', { highlights })])
    expect(palette.all('.excerpt')).to.eql([])
  })

  it('a screen reader hears how many results there are', async () => {
    const palette = await mount()
    await palette.show('morning')
    expect(palette.texts('[role=status]')).to.eql(['3 results'])
    expect(palette.input.getAttribute('aria-expanded')).to.equal('true')
  })

  it('an inactive row says so in words, and has a fainter title', async () => {
    const palette = await showing([
      result('state', 'A'),
      result('state', 'B'),
      result('state', 'C', { inactive: true }),
    ])
    const [, live, inactive] = palette.all('.title').map(title => getComputedStyle(title).color)
    expect(palette.all('[role=option]').map(row => row.innerText.includes('Inactive'))).to.eql([false, false, true])
    expect(inactive).not.to.equal(live)
  })

  it('JSON in an excerpt reads as names and values', async () => {
    const highlights = { title: [], excerpt: [[13, 16]] }
    const palette = await showing([result('state', 'A', { excerpt: '{"lent_to": "Bob", "days": 3}', highlights })])
    expect(palette.texts('.excerpt, mark')).to.eql(['Lent to: Bob · Days: 3', 'Bob'])
  })

  it('a query past the limit is refused in plain words, with no request', async () => {
    const palette = await mount()
    await palette.show('😀'.repeat(512))
    await palette.show('a'.repeat(513))
    expect([palette.requests.length, palette.titles(), palette.status()]).to.eql([
      1,
      [],
      'That is too long to search for. Shorten it to 512 characters.',
    ])
  })

  it('markup in any field is shown as text', async () => {
    const text = '<img src=x onerror="window.ran = 1"><Component>'
    const palette = await showing([result('sessions', text, { butler: text, excerpt: `${text}!` })])
    expect(palette.texts('.title, .badge, .excerpt')).to.eql([text, text, `${text}!`])
    expect(palette.all('img, component')).to.be.empty
  })

  it('highlights come from the offsets, whatever asterisks the text has', async () => {
    const highlights = { title: [[3, 6]], excerpt: [[9, 12]] }
    const palette = await showing([result('skills', '😀 tea', { excerpt: '**bold** tea', highlights })])
    expect(palette.texts('mark')).to.eql(['tea', 'tea'])
  })

  it('overlapping, unordered and stray offsets lose no text', async () => {
    const highlights = {
      title: [
        [4, 99],
        [0, 2],
        [1, 3],
        [200, 300],
      ],
      excerpt: [],
    }
    const palette = await showing([result('skills', 'abcdef', { highlights })])
    expect([palette.titles(), palette.texts('mark')]).to.eql([['abcdef'], ['ab', 'c', 'ef']])
  })

  it('an excerpt that equals the title is left out, and its highlight kept', async () => {
    const palette = await showing([result('sessions', 'a morning walk')])
    expect([palette.texts('.title mark'), palette.all('.excerpt')]).to.eql([['morning'], []])
  })

  it('shows the time for today, the date for other days, and nothing for no time', async () => {
    sinon.useFakeTimers({ now: new Date(2026, 5, 15, 12), toFake: ['Date'] })
    const dates = [new Date(2026, 5, 15, 9, 30), new Date(2026, 2, 1), new Date(2024, 2, 1)]
    const palette = await showing([...dates, null, 'soon'].map(time => result('state', 'A', { time })))
    expect(palette.texts('time')).to.eql([
      dates[0].toLocaleString(undefined, { timeStyle: 'short' }),
      dates[1].toLocaleString(undefined, { month: 'short', day: 'numeric' }),
      dates[2].toLocaleString(undefined, { dateStyle: 'medium' }),
    ])
  })

  it('each text takes its own direction', async () => {
    const palette = await showing([result('contacts', 'שלום עולם')])
    expect(palette.all('.title, .excerpt').map(text => getComputedStyle(text).direction)).to.eql(['rtl', 'ltr'])
  })

  const leads = { words: 'a long lead '.repeat(8), lines: 'line\n\n'.repeat(16), CJK: '朝の散歩'.repeat(24) }
  for (const width of [375, 800]) {
    for (const [name, lead] of Object.entries(leads)) {
      it(`a match after many ${name} is in view at ${width} px`, async () => {
        await setViewport({ width, height: 667 })
        const [text, ranges] = [`${lead}needle${lead}`, [[96, 102]]]
        const palette = await showing([
          result('sessions', 'Title', { excerpt: text, highlights: { title: [], excerpt: ranges } }),
          result('sessions', text, { excerpt: text, highlights: { title: ranges, excerpt: ranges } }),
          result('state', text, { excerpt: 'A value', highlights: { title: ranges, excerpt: [] } }),
        ])
        expect(palette.texts('mark')).to.eql(['needle', 'needle', 'needle'])
        for (const mark of palette.all('mark')) {
          const [match, line] = [mark, mark.parentElement].map(element => element.getBoundingClientRect())
          expect([match.bottom <= line.bottom, match.right <= line.right, line.right <= width]).not.to.contain(false)
        }
      })
    }
  }
})
