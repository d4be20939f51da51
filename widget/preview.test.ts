import { expect } from '@open-wc/testing'
import { setViewport } from '@web/test-runner-commands'
import sinon from 'sinon'
import { answer, frames, MORNING, mount, press, result, until } from './testing/palette.ts'

const preview = id => ({
  title: id,
  text: `<b>all</b> of ${id}`,
  highlights: { title: [], text: [[3, 6]] },
  fields: [{ name: 'tags', value: 'a, b' }],
})

async function wide(options) {
  await setViewport({ width: 1200, height: 700 })
  const palette = await mount({ preview, ...options })
  await palette.show('morning')
  return { ...palette, text: () => palette.$('dd').textContent }
}

describe('the preview', () => {
  it("shows the highlighted result's text, matches, time and fields, and asks for each once", async () => {
    const palette = await wide()
    for (const [key, id] of [
      ['Shift', 'First'],
      ['ArrowDown', 'Second'],
      ['ArrowUp', 'First'],
    ]) {
      await press(key)
      await until(() => palette.text() === `<b>all</b> of ${id}`)
    }
    expect(palette.texts('.preview :is(mark, dt, dd)')).to.eql(['Text', '<b>all</b> of First', 'all', 'Tags', 'a, b'])
    expect(palette.$('.about').textContent).to.contain('2026')
    expect(palette.previewRequests.map(({ category, butler, id, q }) => [category, butler, id, q].join())).to.eql([
      'sessions,health,First,morning',
      'sessions,health,Second,morning',
    ])
  })

  it('asks for no row that the highlight only passes, and with the corrected query', async () => {
    const palette = await wide({ respond: () => ({ ...MORNING, corrected: 'mourning' }) })
    await until(() => palette.all('dt').length > 1)
    const clock = sinon.useFakeTimers({ toFake: ['setTimeout'] })
    for (const key of ['ArrowDown', 'ArrowDown']) await press(key)
    await clock.tickAsync(500)
    expect(palette.previewRequests.map(({ id, q }) => `${id} ${q}`)).to.eql(['First mourning', 'Third mourning'])
  })

  it('keeps the excerpt when it fails, and never shows a late answer under another row', async () => {
    const slow = Promise.withResolvers()
    const palette = await wide({ preview: id => (id === 'First' ? slow.promise : Promise.reject(new Error('down'))) })
    await until(() => palette.previewRequests.length === 1)
    await press('ArrowDown')
    slow.resolve(preview('First'))
    await until(() => palette.previewRequests.length === 2)
    await frames()
    expect([palette.texts('h2'), palette.text(), palette.previewRequests[0].signal.aborted]).to.eql([
      ['Second'],
      'a morning walk',
      true,
    ])
  })

  it('scrolls to a match that is far down, and by keyboard, under a title that stays', async () => {
    const text = `${'line\n'.repeat(200)}match`
    const palette = await wide({
      respond: () => answer([result('state', 'A')]),
      preview: () => ({ text, highlights: { text: [[1000, 1005]] } }),
    })
    await until(() => palette.text() === text)
    const pane = palette.$('.preview')
    expect(palette.$('.preview mark').getBoundingClientRect().bottom).to.be.at.most(pane.getBoundingClientRect().bottom)
    expect(palette.$('h2').getBoundingClientRect().top).to.be.closeTo(pane.getBoundingClientRect().top, 1)
    const { scrollTop } = pane
    for (const key of ['Tab', 'ArrowUp']) await press(key)
    await until(() => pane.scrollTop < scrollTop)
  })

  it('names its text and its fields in words, and repeats neither the subtitle nor the title', async () => {
    const fields = [
      { name: 'customer_id.first_name', value: 'Tova' },
      { name: 'front matter', value: 'name: walk\nlast_used: May' },
    ]
    const palette = await wide({
      respond: () => answer([result('orders', 'walk', { subtitle: 'Tova · paid', time: null })]),
      preview: () => ({ text: 'By the door', textName: 'delivery_note', fields }),
    })
    await until(() => palette.all('dt').length > 1)
    expect(palette.texts('.about bdi')).to.eql(['paid'])
    expect(palette.texts('dt, dd').join()).to.equal('Delivery note,By the door,Customer first name,Tova,Last used,May')
  })

  it("leaves the panel's height alone as the highlight moves", async () => {
    const palette = await wide({ preview: id => ({ text: id === 'First' ? 'short' : 'line\n'.repeat(200) }) })
    await until(() => palette.text() === 'short')
    const { offsetHeight } = palette.$('dialog')
    await press('ArrowDown')
    await until(() => palette.text().startsWith('line'))
    expect(palette.$('dialog').offsetHeight).to.equal(offsetHeight)
  })

  it('comes and goes with the room for it', async () => {
    const palette = await mount({ preview })
    await palette.show('morning')
    await frames(10)
    expect([palette.$('.preview'), palette.previewRequests]).to.eql([null, []])
    await setViewport({ width: 1200, height: 700 })
    await until(() => palette.all('dt').length > 1)
  })
})
