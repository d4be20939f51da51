// What must hold in every state that the palette can be in.
import { expect } from '@open-wc/testing'
import { setViewport } from '@web/test-runner-commands'
import { withDefaults } from './labels.ts'
import { answer, frames, mount, press, result, SOURCES, STORAGE_KEY, type, until } from './testing/palette.ts'

// The data has no Latin letters, so any that are shown are the palette's own.
const found = ['甲', '乙'].map(title =>
  result('sessions', title, {
    butler: '丙',
    excerpt: '一二三',
    highlights: { title: [], excerpt: [[1, 2]] },
    time: null,
    inactive: title === '乙',
  }),
)
const answers = {
  1: () => answer(found, { more: ['sessions'], corrected: '一' }),
  2: () => answer(found, { degraded: [{ butler: '丙', category: 'skills', reason: 'timeout' }] }),
  3: () => answer([], { incomplete: true }),
  4: () => new Response('', { status: 502 }),
  5: () => answer(found),
  6: () => answer([]),
}
const options = {
  sources: { ...SOURCES, butlers: ['丙'] },
  commands: [{ id: 'a', title: '丁', icon: '🎨', children: [{ id: 'b', title: '戊', url: '#b' }] }],
  respond: q => answers[q]?.() ?? new Promise(() => {}),
  preview: () => ({ text: '文'.repeat(3000), highlights: { text: [[2, 4]] }, fields: [{ name: '名', value: '値' }] }),
}

const states = {
  'start': palette => palette.show(),
  'recents': palette => (localStorage.setItem(STORAGE_KEY, '["1", "2"]'), palette.show()),
  'results': palette => palette.show('1').then(() => innerWidth < 900 || until(() => palette.all('dt').length > 1)),
  'degraded': palette => palette.show('2'),
  'unfinished': palette => palette.show('3'),
  'empty': palette => palette.show('6'),
  'error': palette => palette.show('4'),
  'too long': palette => palette.show('1'.repeat(513)),
  'narrowed': palette => palette.show('@丙 5'),
  'first loading': palette => palette.show().then(() => type('9')),
  'loading': palette => palette.show('5').then(() => type('9')),
  'completion': palette => palette.show().then(() => type('@')),
  'nested commands': palette => palette.show('>').then(() => press('Enter')),
}

for (const [state, enter] of Object.entries(states)) {
  describe(`the ${state} state`, () => {
    for (const [theme, width] of [
      ['light', 1200],
      ['dark', 1200],
      ['light', 375],
    ]) {
      it(`axe finds nothing, ${theme} at ${width} px`, async () => {
        await setViewport({ width, height: 700 })
        const palette = await mount({ ...options, attributes: `debounce="0" theme="${theme}"` })
        await enter(palette)
        await frames(2)
        await expect(palette.element).to.be.accessible()
      })
    }

    it('has no word that `labels` cannot replace', async () => {
      await setViewport({ width: 1200, height: 700 })
      const palette = await mount(options)
      palette.element.labels = Object.fromEntries(
        Object.entries(withDefaults()).map(([name, label]) => [name, typeof label === 'string' ? '字' : () => '字']),
      )
      await enter(palette)
      const attributes = palette
        .all('*')
        .flatMap(node => ['aria-label', 'placeholder', 'title'].map(name => node.getAttribute(name)))
      expect([palette.$('dialog').textContent, ...attributes].join().match(/[a-z]+/gi)).to.be.null
    })
  })
}

it('between answers nothing moves: the old rows stay, dimmed, under a spinner', async () => {
  await setViewport({ width: 1200, height: 700 })
  const palette = await mount(options)
  await palette.show('1')
  const places = () =>
    palette.all('dialog, input, [role=option], .preview').map(node => node.getBoundingClientRect().toJSON())
  const before = places()
  await type('9')
  await frames(2)
  expect(places()).to.eql(before)
  expect(Number(getComputedStyle(palette.$('[role=group]')).opacity)).to.be.below(0.7)
  expect(palette.$('[role=progressbar]').checkVisibility()).to.be.true
  await palette.show('3')
  expect(places()[1]).to.eql(before[1])
})
