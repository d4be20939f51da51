import { parse } from 'smol-toml'
import { beforeAll, describe, expect, test } from 'vitest'
import { highlighted, startApi } from '../testing/api.ts'
import { forGroup } from '../testing/clean-up.ts'
import { runCommand } from '../testing/command.ts'
import { createDatabase } from '../testing/database.ts'

const text = (words, more) => ({ type: 'text', text: words, ...more })
const json = JSON.stringify

/** For each table: its column's type and format, a value whose reader sees `Crème brûlée & figs`, and a word of its markup. */
const TABLES = {
  pages: [
    'text',
    'html',
    '<style>p { color: teal }</style><p class="teal">Cr&egrave;me <b>br</b>&#251;lée &amp; figs</p><!-- teal -->',
    'teal',
  ],
  notes: ['text', 'markdown', '## Crème **br**ûlée & [figs](https://orchard.test/a)', 'orchard'],
  prosemirror: [
    'jsonb',
    'richtext',
    json({
      type: 'doc',
      content: [{ type: 'paragraph', content: [text('Crème br', { marks: [{ type: 'bold' }] }), text('ûlée & figs')] }],
    }),
    'paragraph',
  ],
  lexical: [
    'json',
    'richtext',
    json({ root: { type: 'root', children: [{ type: 'paragraph', children: [text('Crème brûlée & figs')] }] } }),
    'paragraph',
  ],
  editorjs: [
    'jsonb',
    'richtext',
    json({ time: 1, blocks: [{ type: 'paragraph', data: { text: 'Crème <i>br</i>ûlée &amp; figs' } }] }),
    'blocks',
  ],
  quill: [
    'text',
    'richtext',
    json({ ops: [{ insert: 'Crème br', attributes: { italic: true } }, { insert: 'ûlée & figs\n' }] }),
    'italic',
  ],
  menus: ['jsonb', 'translations', json({ 'pt-BR': 'Leite queimado', 'en': 'Crème brûlée & figs' }), 'pt-BR'],
}
const CASES = Object.entries(TABLES).map(([table, [, , , markup]]) => [table, markup])

async function createTables() {
  const db = await createDatabase()
  for (const [table, [type, , body]] of Object.entries(TABLES)) {
    await db.sql(`CREATE TABLE ${table} (id int PRIMARY KEY, title text, body ${type})`)
    await db.insert(table, { id: 1, title: 'Dessert', body })
  }
  return db
}

describe.each(['plain', 'indexed'])('%s', how => {
  let api
  beforeAll(
    forGroup(async () => {
      const db = await createTables()
      await db.insert('quill', { id: 2, title: 'Typed by hand', body: '{"ops": [rhubarb' })
      await db.insert('notes', { id: 2, title: 'Review', body: 'Escape <title> in List<Customer> for the tangerine' })
      const photo = '<action-text-attachment sgid="x" caption="Sm&oslash;rrebr&oslash;d"></action-text-attachment>'
      await db.insert('pages', { id: 2, title: 'Lunch', body: photo })
      const sources = Object.entries(TABLES).map(
        ([table, [, format]]) =>
          `[[sources]]\ncategory = "${table}"\ntable = "${table}"\nid = "id"\ntitle = "title"\nfields = ["body"]\nformats = { body = "${format}" }\n`,
      )
      api = startApi({ url: db.url, settings: `timeout_ms = 30000\n${sources.join('')}` })
      if (how === 'indexed') await api.index()
    }),
  )

  test.each(CASES)('%s are matched, excerpted and previewed as their text', async (category, markup) => {
    for (const match of ['smart', 'ranked']) {
      const [found] = await api.results(category, 'figs brulee', { match })
      expect([found.excerpt, highlighted(found)]).toEqual(['Crème brûlée & figs', ['brûlée', 'figs']])
      expect(await api.titles(category, markup, { match })).toEqual([])
    }
    const { body } = await api.get(`/api/search/preview?category=${category}&butler=public&id=1`)
    expect(body.text.split('\n')[0]).toBe('Crème brûlée & figs')
    expect(json(body)).not.toContain(markup)
  })

  test.each(CASES)('literal matches %s as they are stored', async (category, markup) => {
    expect(await api.titles(category, markup)).toEqual(['Dessert'])
  })

  test('words that look like tags, the words after them, and captions are found', async () => {
    expect(await api.titles('notes', 'tangerine customer', { match: 'smart' })).toEqual(['Review'])
    expect(await api.titles('pages', 'smørrebrød', { match: 'smart' })).toEqual(['Lunch'])
  })

  test('every translation is found', async () => {
    const [found] = await api.results('menus', 'queimado leite', { match: 'smart' })
    expect(found.excerpt).toBe('Leite queimado')
  })

  test('a value that is not of its format is read as it is', async () => {
    expect(await api.titles('quill', 'rhubarb', { match: 'smart' })).toEqual(['Typed by hand'])
  })
})

test('init sets formats from the rows, and none for plain text', async () => {
  const db = await createTables()
  await db.sql(
    `CREATE TABLE plain (id int PRIMARY KEY, title text, body text); INSERT INTO plain VALUES (1, 'a', '2 < 3 * 4')`,
  )
  const { stdout } = await runCommand(['init'], { env: { DATABASE_URL: db.url } })
  expect(Object.fromEntries(parse(stdout).sources.map(({ category, formats }) => [category, formats?.body]))).toEqual({
    ...Object.fromEntries(Object.entries(TABLES).map(([table, [, format]]) => [table, format])),
    plain: undefined,
  })
})
