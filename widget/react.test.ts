import { expect, fixture } from '@open-wc/testing'
import sinon from 'sinon'
import {
  ButlerSearch,
  createElement,
  createRoot,
  flushSync,
  hydrateRoot,
  renderToString,
  StrictMode,
} from '/assets/react-host.js'
import { MORNING, press, until } from './testing/palette.ts'

const fetch = async () => Response.json(MORNING)

describe('butler-search/react', () => {
  let root
  afterEach(() => root.unmount())

  async function mountApp(props) {
    const container = await fixture('<div></div>')
    root = createRoot(container)
    const render = next =>
      flushSync(() => {
        root.render(createElement(StrictMode, null, createElement(ButlerSearch, { fetch, ...next })))
      })
    render(props)
    const element = container.firstChild
    await element.updateComplete
    return { element, render }
  }

  it('onToggle hears each opening and closing once', async () => {
    const toggles = []
    await mountApp({ onToggle: event => toggles.push(event.detail.open) })
    await press('Control+k')
    await press('Escape')
    expect(toggles).to.eql([true, false])
  })

  it('the latest onNavigate takes over navigation', async () => {
    const calls = []
    const handler = name => event => {
      event.preventDefault()
      calls.push([name, event.detail.url])
    }
    const { element, render } = await mountApp({ onNavigate: handler('old') })
    render({ onNavigate: handler('new') })
    element.show('morning')
    await until(() => element.shadowRoot.querySelector('[aria-selected=true]'))
    await press('Enter')
    expect([calls, location.hash, element.open]).to.eql([[['new', '#sessions-First']], '', false])
  })

  it('props become properties, the ref is the element, and `open` controls it', async () => {
    const ref = { current: null }
    const { element, render } = await mountApp({ ref, open: true, storageKey: 'mine', labels: { start: 'Los' } })
    expect([ref.current === element, element.storageKey]).to.eql([true, 'mine'])
    expect(element.shadowRoot.querySelector('dialog[open] .message').textContent).to.equal('Los')
    render({ open: false })
    await element.updateComplete
    expect(element.shadowRoot.querySelector('dialog').open).to.be.false
  })

  it('an undefined prop means the default', async () => {
    const props = { endpoint: undefined, hotkey: undefined, storageKey: undefined, labels: { start: undefined } }
    const { element } = await mountApp({ ...props, open: undefined })
    await press('Control+k')
    expect(element.shadowRoot.querySelector('dialog[open] .message').textContent).to.contain('Start typing')
    element.show('morning')
    await until(() => localStorage.getItem('butlers:recent-searches') === '["morning"]')
  })

  it('hydrates what a server rendered, without complaint', async () => {
    const app = createElement(ButlerSearch, { fetch, limit: 3 })
    const container = await fixture(`<div>${renderToString(app)}</div>`)
    const element = container.firstChild
    const complaints = sinon.stub(console, 'error')
    root = hydrateRoot(container, app)
    await until(() => element.limit === 3)
    expect(complaints.args).to.eql([])
  })
})
