import { expect, fixture, oneEvent } from '@open-wc/testing'
import { MORNING, press, record, type, until } from './testing/palette.ts'

/** A page with a strict Content-Security-Policy and a legacy charset. */
async function openPage() {
  const frame = await fixture('<iframe width="760" height="560"></iframe>')
  frame.src = '/strict-page'
  await oneEvent(frame, 'load')
  const page = frame.contentWindow
  page.focus()
  return page
}

async function loadScript(page) {
  const script = Object.assign(page.document.createElement('script'), { src: '/assets/butler-search.js?v=1' })
  page.document.head.append(script)
  await oneEvent(script, 'load')
}

async function search(page) {
  const element = page.document.querySelector('butler-search')
  const urls = []
  page.fetch = async url => {
    urls.push(url)
    return Response.json(MORNING)
  }
  await press(page.navigator.platform.startsWith('Mac') ? 'Meta+k' : 'Control+k')
  await type('m')
  await until(() => element.shadowRoot.querySelector('[aria-selected=true] .title'))
  return { urls, $: selector => element.shadowRoot.querySelector(selector) }
}

describe('the classic script', () => {
  it('searches at api/search beside its own URL, by keyboard from start to end', async () => {
    const page = await openPage()
    await loadScript(page)
    const { urls } = await search(page)
    expect(urls).to.eql(
      ['/sources', '?q=m&match=smart&fresh=false'].map(rest => `${location.origin}/assets/api/search${rest}`),
    )
    await press('ArrowDown')
    await press('Enter')
    expect(page.location.hash).to.equal('#sessions-Second')
  })

  it("looks right under style-src 'self', badge colours included", async () => {
    const page = await openPage()
    const violations = record(page.document, 'securitypolicyviolation')
    await loadScript(page)
    const { $ } = await search(page)
    expect(page.getComputedStyle($('dialog')).borderRadius).to.equal('14px')
    expect(page.getComputedStyle($('.badge')).color).to.match(/^oklch\(.* 11\)$/)
    expect(page.getComputedStyle(page.document.body).overflow).to.equal('hidden')
    expect(violations).to.be.empty
  })

  it('is all ASCII, so it reads the same on a page that is not UTF-8', async () => {
    const page = await openPage()
    await loadScript(page)
    const { $ } = await search(page)
    expect([page.document.characterSet, $('.hints kbd').textContent]).to.eql(['windows-1252', '↑'])
    expect(await (await fetch('/assets/butler-search.js')).text()).not.to.match(/[\u0080-\uffff]/)
  })

  it('adds no global', async () => {
    const page = await openPage()
    const before = Object.getOwnPropertyNames(page)
    await loadScript(page)
    await search(page)
    expect(Object.getOwnPropertyNames(page).filter(name => !before.includes(name))).to.eql([])
  })

  it('leaves the page its own window.hotkeys', async () => {
    const page = await openPage()
    const own = (page.hotkeys = () => {})
    await loadScript(page)
    expect(page.hotkeys).to.equal(own)
  })

  it('can be loaded twice', async () => {
    const page = await openPage()
    const errors = record(page, 'error')
    await loadScript(page)
    await loadScript(page)
    const { $ } = await search(page)
    expect([errors, $('dialog').open]).to.eql([[], true])
  })
})
