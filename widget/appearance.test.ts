import { expect } from '@open-wc/testing'
import { emulateMedia } from '@web/test-runner-commands'
import { answer, mount, result, showing } from './testing/palette.ts'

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
    it(`theme ${theme} on a page of "${page}" and a ${system} system is ${dark ? 'dark' : 'light'}`, async () => {
      await emulateMedia({ colorScheme: system })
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
    expect([getComputedStyle(palette.$('mark')).color, backgroundColor, color, fontFamily])
      .to.eql(['rgb(1, 1, 1)', 'rgb(2, 2, 2)', 'rgb(3, 3, 3)', 'serif'])
  })

  const degraded = [{ butler: 'health', category: 'research', reason: 'timeout' }]
  const states = {
    start: ['', () => answer([])],
    results: ['a', () => answer([result('state', 'A'), result('skills', 'B', { butler: 'qa' })], { degraded })],
    empty: ['a', () => answer([])],
    error: ['a', () => new Response('', { status: 502 })],
  }
  for (const theme of ['light', 'dark']) {
    for (const [state, [query, respond]] of Object.entries(states)) {
      it(`axe finds nothing in the ${state} state, ${theme}`, async () => {
        const palette = await mount({ attributes: `theme="${theme}"`, respond })
        await palette.show(query)
        await expect(palette.element).to.be.accessible()
      })
    }
  }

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
