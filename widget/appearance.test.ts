import { expect } from '@open-wc/testing'
import { emulateMedia, setViewport } from '@web/test-runner-commands'
import sinon from 'sinon'
import { answer, canEmulate, frames, mount, result, showing, SOURCES, until } from './testing/palette.ts'

describe('appearance', () => {
  const isDark = palette => Number(/\d+/.exec(getComputedStyle(palette.$('dialog')).backgroundColor)) < 128

  for (const [theme, page, system, dark] of [
    ['auto', '', 'dark', true],
    ['auto', '', 'light', false],
    ['auto', 'dark', 'light', true],
    ['auto', 'light', 'dark', false],
    ['dark', 'light', 'light', true],
    ['light', 'dark', 'dark', false],
  ]) {
    if (system === 'dark' && !canEmulate) continue
    it(`theme ${theme} on a page of "${page}" and a ${system} system is ${dark ? 'dark' : 'light'}`, async () => {
      if (canEmulate) await emulateMedia({ colorScheme: system })
      const palette = await mount({ attributes: `theme="${theme}"` })
      palette.host.style.colorScheme = page
      await palette.show()
      expect(isDark(palette)).to.equal(dark)
    })
  }

  it('theme auto follows a color-scheme that the page declares in a meta tag', async () => {
    const palette = await mount({ page: '<meta name="color-scheme" content="dark">' })
    await palette.show()
    expect(isDark(palette)).to.be.true
  })

  it('takes the CSS variables', async () => {
    const palette = await showing([result('state', 'A')])
    palette.host.style.cssText = `--butler-search-accent: rgb(1, 1, 1); --butler-search-background: rgb(2, 2, 2);
      --butler-search-text: rgb(3, 3, 3); --butler-search-font: serif`
    const { backgroundColor, color, fontFamily } = getComputedStyle(palette.$('dialog'))
    expect([getComputedStyle(palette.$('mark')).color, backgroundColor, color, fontFamily]).to.eql([
      'rgb(1, 1, 1)',
      'rgb(2, 2, 2)',
      'rgb(3, 3, 3)',
      'serif',
    ])
  })

  it('takes the variables for its size and shape', async () => {
    const palette = await showing([])
    palette.host.style.cssText = `--butler-search-width: 500px; --butler-search-height: 150px;
      --butler-search-radius: 1px; --butler-search-backdrop: rgb(4, 4, 4)`
    const { width, height, borderRadius } = getComputedStyle(palette.$('dialog'))
    expect([width, height, borderRadius, getComputedStyle(palette.$('dialog'), '::backdrop').backgroundColor]).to.eql([
      '500px',
      '150px',
      '1px',
      'rgb(4, 4, 4)',
    ])
  })

  it('has every part and slot that its manifest lists, and the page can style them', async () => {
    const [{ cssParts, slots }] = (await (await fetch('/custom-elements.json')).json()).modules[0].declarations
    await setViewport({ width: 1200, height: 700 })
    const palette = await mount({
      sources: SOURCES,
      page: `<style>${cssParts.map(({ name }) => `::part(${name}) { --${name}: styled }`).join('')}</style>`,
      slots: slots.map(({ name }) => `<b slot="${name}">${name}</b>`).join(''),
      respond: q => answer(q === 'none' ? [] : [result('sessions', 'A', { subtitle: 'B', inactive: true })]),
    })
    const seen = new Set()
    for (const query of ['', 'none', 'some']) {
      await palette.show(query)
      for (const slotted of palette.element.children) if (slotted.checkVisibility()) seen.add(slotted.slot)
    }
    expect([...seen]).to.have.members(slots.map(({ name }) => name))
    for (const { name } of cssParts) {
      expect(getComputedStyle(palette.$(`[part~=${name}]`)).getPropertyValue(`--${name}`), name).to.equal('styled')
    }
  })

  it('mirrors itself on a right-to-left page', async () => {
    await setViewport({ width: 1200, height: 700 })
    const palette = await showing([result('state', 'A')])
    palette.host.dir = 'rtl'
    const left = selector => palette.$(selector).getBoundingClientRect().left
    expect([left('.preview') < left('#list'), left('.close') < left('input'), left('.badge') < left('.title')]).to.eql([
      true,
      true,
      true,
    ])
  })

  it('fills a phone, and stays above its keyboard', async () => {
    await setViewport({ width: 375, height: 667 })
    const palette = await showing([result('state', 'A')])
    const box = () => palette.$('dialog').getBoundingClientRect()
    expect([box().x, box().y, box().width, box().height]).to.eql([0, 0, 375, 667])
    sinon.stub(visualViewport, 'height').value(380)
    sinon.stub(visualViewport, 'offsetTop').value(20)
    visualViewport.dispatchEvent(new Event('resize'))
    await frames(1)
    expect([box().top, box().bottom]).to.eql([20, 400])
  })

  it('nothing moves for someone who asks for reduced motion', async () => {
    const palette = await mount({ respond: () => new Promise(() => {}) })
    palette.element.show('a')
    await until(() => palette.$('.spinner'))
    expect(palette.element.shadowRoot.getAnimations()).to.be.empty
    if (!canEmulate) return
    await emulateMedia({ reducedMotion: 'no-preference' })
    expect(palette.element.shadowRoot.getAnimations()).not.to.be.empty
  })

  it('`labels`, `placeholder` and `colors` replace the defaults', async () => {
    const palette = await showing([result('state', 'A'), result('state', 'B', { butler: 'constructor' })])
    const labels = { results: count => `${count} Treffer` }
    Object.assign(palette.element, { labels, placeholder: 'Suche', colors: { health: 'red' } })
    await palette.settled()
    expect([palette.texts('[role=status]'), palette.input.placeholder]).to.eql([['2 Treffer'], 'Suche'])
    const [own, hashed] = palette.all('.badge').map(badge => badge.style.getPropertyValue('--_badge'))
    expect([own, hashed.startsWith('oklch(')]).to.eql(['red', true])
  })
})
