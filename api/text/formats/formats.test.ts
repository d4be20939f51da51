import fc from 'fast-check'
import MarkdownIt from 'markdown-it'
import { describe, expect, test } from 'vitest'
import { ending } from '../../testing/any-text.ts'
import { SecretNames } from '../secrets.ts'
import { render } from './formats.ts'

const read = (stored, format) => render(stored, { format, language: 'english' }, new SecretNames([]))?.[0]
const json = JSON.stringify

describe.each(['html', 'markdown'])('%s', format => {
  test.each([
    'Put it in <title> and go on',
    'A <script> tag, a <style> tag and a <textarea> are escaped',
    '<script> is blocked',
    'Return List<Customer> or Map<String, List<Data>>',
    'if a<b and c>d then stop',
    'Replace <your name> and <id>',
    'An open <!-- hides nothing',
  ])('keeps %s', text => {
    expect(read(text, format)).toBe(text)
  })

  test.each([
    ['<p>one</p><p>t<b>w</b>o<br>three</p>', 'one\ntwo\nthree'],
    ['<style>p { color: teal }</style><p>seen</p><script>let a = "<b>"</script><!-- not -->', 'seen'],
    ['<p title="a > b">Cr&egrave;me &lt;b&gt;</p>', 'Crème <b>'],
    ['<my-card>one</my-card><o:p>two</o:p>', 'one\ntwo'],
    ['<img src="a.png" alt="A red kite">', 'A red kite'],
    ['<action-text-attachment filename="a.png" caption="Tom &amp; Ann"></action-text-attachment>', 'Tom & Ann'],
    ['<action-text-attachment filename="plan.pdf"></action-text-attachment>', 'plan.pdf'],
    ['<action-text-attachment content="&lt;b&gt;Ann Lee&lt;/b&gt;"></action-text-attachment>', 'Ann Lee'],
    ['<action-text-attachment caption="Once"><figcaption>Once</figcaption></action-text-attachment>', 'Once'],
    [
      '<figure data-trix-attachment="{}" data-trix-attributes="{&quot;caption&quot;:&quot;Dawn&quot;}"></figure>',
      'Dawn',
    ],
    ['<p>start</p><img src="data:image/png;base64,iVBOR', 'start'],
  ])('reads %s', (stored, text) => {
    expect(read(stored, format)).toBe(text)
  })
})

describe('markdown', () => {
  test.each([
    ['Add <title>Home</title> to the head', 'Add <title>Home</title> to the head'],
    ['<script> opens it.\n\nAnd </script> closes it.', '<script> opens it.\nAnd </script> closes it.'],
    ['Use `<b>*a*</b>` and \\*stars\\*', 'Use <b>*a*</b> and *stars*'],
    ['```html\n<script>run()</script>\n```\nafter', '<script>run()</script>\nafter'],
    ['- load it:\n\n      <script src="a.js"></script>', 'load it:\n<script src="a.js"></script>'],
    ['snake_case_name and 2*3*4', 'snake_case_name and 2*3*4'],
    ['The doors number\n14. Count them', 'The doors number 14. Count them'],
    ['Write to <ann@example.test>', 'Write to ann@example.test'],
    ['See [it][a] [sic]\n\n<!-- links -->\n[a]: https://example.test', 'See it [sic]'],
    ['- [x] done\n- [ ] open', 'done\nopen'],
    ['start\n```js\nlet cut =', 'start\nlet cut ='],
    ['start [here](https://exam', 'start here'],
  ])('reads %j', (stored, text) => {
    expect(read(stored, 'markdown')).toBe(text)
  })

  test('has the words that a CommonMark parser shows', () => {
    const word = fc.constantFrom('fig', 'Crème', 'a_b', '42', '漢字', 'R&D', 'x < y')
    const marks = ['#', '**#**', '_#_', '***#***', '~~#~~', '`#`', '[#](/a_(b) "tip")', '[**#**](/a)', '<i>#</i>']
    const span = fc.tuple(fc.constantFrom(...marks), word).map(([mark, text]) => mark.replace('#', text))
    const line = fc.array(span, { minLength: 1, maxLength: 4 }).map(spans => spans.join(' '))
    const shapes = [
      '@\n@',
      '## @ ##',
      '@\n===',
      '> @\n> @',
      '- @\n  - @',
      '1. @\n2. @',
      '~~~\n@\n~~~',
      '@ | @\n--|--\n@ | @',
    ]
    const block = fc.tuple(fc.constantFrom(...shapes), line).map(([shape, text]) => shape.replaceAll('@', text))
    const parser = new MarkdownIt({ html: true })
    const agrees = (blocks, lineEnd) => {
      const stored = blocks.join('\n\n').replaceAll('\n', lineEnd)
      expect(read(stored, 'markdown').split(/\s/)).toEqual(read(parser.render(stored), 'html').split(/\s/))
    }
    fc.assert(fc.property(fc.array(block), fc.constantFrom('\n', '\r\n'), agrees), { seed: 5, numRuns: 300 })
  })
})

const paragraph = (...content) => ({ type: 'paragraph', content })
const text = words => ({ type: 'text', text: words })
/** Each starts with `Hello`. */
const EDITORS = {
  'Draft.js': [
    {
      blocks: [
        { key: 'a', data: {}, text: 'Hello Ann Lee', type: 'unstyled' },
        { key: 'b', data: {}, text: 'a <b> c', type: 'unstyled' },
      ],
      entityMap: {
        0: { type: 'mention', data: { mention: { name: 'Ann Lee' } } },
        1: { type: 'IMAGE', data: { src: '/a.png', alt: 'Kite' } },
      },
    },
    'Hello Ann Lee\na <b> c\nKite',
  ],
  'Editor.js': [
    {
      blocks: [
        { data: { html: '<div>Hello</div>' }, type: 'raw' },
        { data: { code: '<b>code</b>' }, type: 'code' },
        { data: { style: 'ordered', items: [{ content: 'one', items: [{ content: 'two' }] }] }, type: 'list' },
        { data: { content: [['left', 'right']] }, type: 'table' },
        { data: { file: { url: '/a.png' }, caption: 'Kite' }, type: 'image' },
        { data: { question: 'Why not?' }, type: 'poll' },
      ],
    },
    'Hello\n<b>code</b>\none\ntwo\nleft\nright\nKite\nWhy not?',
  ],
  'Quill': [
    {
      ops: [
        { insert: 'Hello' },
        { insert: { mention: { id: '7', denotationChar: '@', value: 'Ann Lee' } } },
        { insert: ', see' },
        { insert: { image: '/a.png' }, attributes: { alt: 'Kite' } },
      ],
    },
    'Hello Ann Lee, see\nKite',
  ],
  'ProseMirror': [
    {
      content: [
        paragraph(
          text('Hello '),
          { type: 'mention', attrs: { id: '7', label: 'Ann' } },
          { type: 'hardBreak' },
          text('bye'),
        ),
        { type: 'image', attrs: { src: '/a.png', alt: 'Kite', style: 'width: 5px' } },
      ],
      type: 'doc',
    },
    'Hello Ann\nbye\nKite',
  ],
  'Lexical': [
    {
      root: {
        children: [
          { children: [text('Hello '), { type: 'link', url: '/a', children: [text('Ann')] }, text('!')] },
          { type: 'image', caption: { editorState: { root: { children: [text('Ki'), text('te')] } } } },
        ],
      },
    },
    'Hello Ann!\nKite',
  ],
  'Slate': [
    [
      { type: 'p', children: [{ text: 'Hello ' }, { type: 'mention', character: 'Ann', children: [{ text: '' }] }] },
      { type: 'p', children: [{ text: 'bye' }] },
    ],
    'Hello Ann\nbye',
  ],
}

describe.each(Object.entries(EDITORS))('%s', (_, [value, seen]) => {
  const stored = json(value)

  test('gives all that a reader sees', () => {
    expect(read(stored, 'richtext')).toBe(seen)
  })

  test('gives its start wherever it is cut', () => {
    for (let end = stored.indexOf('Hello') + 'Hello'.length; end < stored.length; end++) {
      expect(read(stored.slice(0, end), 'richtext')).toMatch(/^(?:<div>)?Hello/)
    }
  })
})

test("JSON that is no editor's is left to be read as it is", () => {
  expect(read(json({ sku: 'X1', content: [{ text: 'a' }] }), 'richtext')).toBeUndefined()
})

test('translations that are cut give their start', () => {
  expect(read('{"de": "Lampe", "en": "Desk la', 'translations')).toBe('Desk la')
})

// At these lengths, work that grows with the square of the input takes many minutes.
describe('long input keeps its first word', () => {
  const units = [
    '<b>',
    '<a href="',
    '<script/>',
    '<!--',
    '<ACTION-TEXT-ATTACHMENT a="b">',
    '[',
    '[a](',
    '*a ',
    '`a``',
    '&#',
  ]
  test.each(units)('before a million characters of %s', unit => {
    const stored = `first ${unit.repeat(1_000_000 / unit.length)}`
    for (const format of ['html', 'markdown']) expect(ending(() => read(stored, format))).toMatch(/^first/)
  })

  test.each([
    ['', '>', ''],
    ['', '- ', 'a'],
    ['[', '[]', ''],
    ['[a](', '()', ''],
    ['<a', ' b', '>'],
    ['&#', '1', ';'],
  ])('before %j and five million characters of %j', (start, unit, end) => {
    const stored = `first\n\n${start}${unit.repeat(5_000_000 / unit.length)}${end}`
    expect(ending(() => read(stored, 'markdown'))).toMatch(/^first/)
  })

  test('before rich text of any depth', () => {
    const stored = `{"type":"doc","content":[${json(text('first'))},${'{"content":['.repeat(100_000)}`
    expect(ending(() => read(stored, 'richtext'))).toBe('first')
  })
})
