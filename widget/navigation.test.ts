import { expect } from '@open-wc/testing'
import { sendKeys } from '@web/test-runner-commands'
import sinon from 'sinon'
import { frames, mouse, press, record, result, showing } from './testing/palette.ts'

describe('navigation', () => {
  beforeEach(() => (location.hash = 'start'))

  it('the host can take it over, and `base` goes into the link alone', async () => {
    const palette = await showing([result('state', 'A', { url: '/a?b' })], { attributes: 'base="/app/"' })
    const urls = []
    palette.host.addEventListener('navigate', event => {
      event.preventDefault()
      urls.push(event.detail.url)
    })
    expect(palette.$('[role=option]').getAttribute('href')).to.equal('/app/a?b')
    await press('Enter')
    expect([urls, palette.isOpen(), location.hash]).to.eql([['/a?b'], false, '#start'])
  })

  it('Ctrl+click is left to the browser: no event, and the palette stays', async () => {
    const palette = await showing([result('state', 'A')])
    const navigations = record(document, 'navigate')
    const prevented = []
    palette.host.addEventListener('click', click => {
      prevented.push(click.defaultPrevented)
      // A real new tab would take the keyboard from the tests.
      click.preventDefault()
    })
    await sendKeys({ down: 'Control' })
    await mouse('click', palette.$('[role=option]'))
    await sendKeys({ up: 'Control' })
    expect([prevented, navigations.length, palette.isOpen()]).to.eql([[false], 0, true])
  })

  it('Ctrl+Enter opens a new tab: no event, and the palette stays', async () => {
    const palette = await showing([result('state', 'A', { url: '/a' }), result('state', 'B', { url: null })], {
      attributes: 'base="/app"',
    })
    const [navigations, open] = [record(document, 'navigate'), sinon.stub(window, 'open')]
    for (const key of ['Control+Enter', 'ArrowDown', 'Control+Enter']) await press(key)
    expect([open.args, navigations.length, palette.isOpen()]).to.eql([[['/app/a', '_blank', 'noopener']], 0, true])
  })

  it('the page goes to `base` and the url', async () => {
    await showing([result('state', 'A', { url: '/butlers/health' })], { attributes: 'base="#"' })
    await press('Enter')
    expect(location.hash).to.equal('#/butlers/health')
  })

  it('`base` is not put before an absolute URL', async () => {
    const urls = ['https://other.example/a', '//other.example/a']
    const palette = await showing(
      urls.map(url => result('state', url, { url })),
      { attributes: 'base="/app"' },
    )
    expect(palette.all('[role=option]').map(option => option.getAttribute('href'))).to.eql(urls)
  })

  const script = 'location.hash="ran"'
  for (const url of [null, `javascript:${script}`, ` \tJava\nScript:${script}`, 'data:text/html,x']) {
    it(`a url of ${JSON.stringify(url)} fires the event and is not followed`, async () => {
      const palette = await showing([result('state', 'A', { url })])
      const navigations = record(document, 'navigate')
      expect(palette.$('[role=option]').hasAttribute('href')).to.be.false
      await press('Enter')
      await frames()
      expect([navigations.map(({ detail }) => detail.url), location.hash]).to.eql([[null], '#start'])
    })
  }
})
