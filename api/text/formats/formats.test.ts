import { describe, expect, test } from 'vitest'
import { HIDDEN, SecretNames } from '../secrets.ts'
import { LONGEST_PARSED, render } from './formats.ts'

const secrets = new SecretNames(['password'])
const read = (stored, format) => render(stored, { format, language: 'english' }, secrets)?.[0]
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
    'Load it with <script src="a.js"> and go on',
    'A file starts with <?php and goes on',
    'It ends in <a href="x and more',
  ])('keeps %s', text => {
    expect(read(text, format)).toBe(text)
  })

  test.each([
    ['<p>one</p><p>t<b>w</b>o<br>three</p>', 'one\ntwo\nthree'],
    ['<style>p { color: teal }</style><p>seen</p><script>let a = "<b>"</script><!-- not -->', 'seen'],
    ['<p title="a > b">Cr&egrave;me &lt;b&gt;</p>', 'Crème <b>'],
    ['<my-card>one</my-card><my-card>two</my-card>', 'one\ntwo'],
    ['<img src="a.png" alt="A red kite">', 'A red kite'],
    ['<action-text-attachment filename="a.png" caption="Tom &amp; Ann"></action-text-attachment>', 'Tom & Ann'],
    ['<action-text-attachment filename="plan.pdf"></action-text-attachment>', 'plan.pdf'],
    ['<action-text-attachment content="&lt;b&gt;Ann Lee&lt;/b&gt;"></action-text-attachment>', 'Ann Lee'],
    ['<action-text-attachment caption="Once"><figcaption>Once</figcaption></action-text-attachment>', 'Once'],
    [
      '<figure data-trix-attachment="{}" data-trix-attributes="{&quot;caption&quot;:&quot;Dawn&quot;}"></figure>',
      'Dawn',
    ],
    ['<p>Add a <script> tag</p><script>run()</script>', 'Add a <script> tag'],
    ['<pre>one\ntwo</pre>', 'one\ntwo'],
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
    ['Wrap it in a <div> as in `<div>a</div>`', 'Wrap it in a <div> as in <div>a</div>'],
    ['![A *red* kite](a.png) over [the hill](file:///a)', 'A red kite over the hill'],
    ['| a | b |\n|---|---|\n| c | d |', 'a\nb\nc\nd'],
    ['So[^1]\n\n[^1]: Herodotus', 'So[^1]\n[^1]: Herodotus'],
    ['<!--\nA hint\n\n- and more\n-->\nseen', 'seen'],
    ['Ask <ann@example.test> or <https://example.test>', 'Ask ann@example.test or https://example.test'],
    ['See [it][a] [sic]\n\n<!-- links -->\n[a]: https://example.test', 'See it [sic]'],
    ['start\n```js\nlet cut =', 'start\nlet cut ='],
  ])('reads %j', (stored, text) => {
    expect(read(stored, 'markdown')).toBe(text)
  })
})

test('HTML that leaves its elements open is read without them', () => {
  expect(read('<!DOCTYPE html><html><BODY><div><P align=left>one<p><b>two</span>', 'html')).toBe('one\ntwo')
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

test('a hidden secret leaves no text that could be searched', () => {
  expect(read('{"en": "Open postgres://ann:tr0ub4dor@db"}', 'translations')).toBe(`Open postgres://ann:${HIDDEN}@db`)
})

describe('a long value', () => {
  const filler = 'word '.repeat(LONGEST_PARSED / 5)

  test.each([
    ['html', `<b>first</b><p>${filler}<b>last</b>`, `first\n<p>${filler}<b>last</b>`],
    ['markdown', `**first**\n${filler}**last**`, `first\n${filler}**last**`],
  ])('of %s is parsed up to the limit, and the rest stays as it is stored', (format, stored, seen) => {
    expect(read(stored, format)).toBe(seen)
  })

  test('is parsed whole if it is long only by a pasted image', () => {
    const image = `![Kite](data:image/png;base64,${'iVBO'.repeat(LONGEST_PARSED)})`
    expect(read(`${image}\n\n**last**`, 'markdown')).toBe('Kite\nlast')
  })

  test('of rich text is read as JSON, without its escapes and secrets', () => {
    const stored = `{"password":"tr0ub4dor","ops":[{"insert":"${filler}\\nCr\\u00e8me"}]}`
    expect(read(stored, 'richtext')).toBe(`{"password":${HIDDEN},"ops":[{"insert":"${filler}\nCrème"}]}`)
  })

  test.each([
    ['deep elements', '<b>'.repeat(50_000) + '</b>'.repeat(50_000)],
    ['deep lists', '- '.repeat(1000)],
    ['deep quotes', '>'.repeat(1000)],
    ['open brackets', '[a]('.repeat(20_000)],
    ['open quotation marks', '<a "="'.repeat(20_000)],
    ['tables of empty cells', `${'|a'.repeat(300)}\n${'|-'.repeat(300)}\n${'a\n'.repeat(200)}\n`.repeat(250)],
    ['quotes that end early', '> #\na\n'.repeat(80_000)],
    ['references to a long address', `[a]: ${'b'.repeat(200_000)}\n\n${'[a] ![a] '.repeat(10_000)}`],
  ])('keeps the words around %s', (_, markup) => {
    for (const format of ['html', 'markdown']) {
      const seen = read(`first\n\n${markup} last`, format)
      expect([seen.slice(0, 5), seen.slice(-4)]).toEqual(['first', 'last'])
    }
  })

  test('keeps the word before rich text of any depth', () => {
    const stored = `{"type":"doc","content":[${json(text('first'))},${'{"content":['.repeat(40_000)}`
    expect(read(stored, 'richtext')).toBe('first')
  })
})
