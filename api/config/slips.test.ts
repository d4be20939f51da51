// Settings as people type them from habit: each means what was meant, or the error says what to write.
import { describe, expect, test } from 'vitest'
import { startApi } from '../testing/api.ts'
import { createSqlite } from '../testing/sqlite.ts'

const SOURCE = '[[sources]]\ncategory = "products"\ntable = "products"\nid = "id"\ntitle = "name"\n'
const CHILD = '[[sources.children]]\ntable = "products"\nparent = "id"\nfields = ["slug"]\n'

function starter() {
  const db = createSqlite(`CREATE TABLE products (id INTEGER PRIMARY KEY, name, slug);
    INSERT INTO products VALUES (1, 'Running shoes', 'shoes'), (2, 'Alte Häuser', 'houses')`)
  return (settings, env) => startApi({ url: db.url, settings, env })
}

describe('a link', () => {
  test.each([
    ['/products/:id', '/products/1'],
    ['/products/:id/edit?tab=a:id', '/products/1/edit?tab=a:id'],
    ['/edit?product=:id&slug={slug}', '/edit?product=1&slug=shoes'],
    ['${SITE}/p/{id}', 'https://shop.example:8443/p/1'],
    ['/products?tab=all#top', '/products?tab=all#top'],
    ['/p#{id}', '/p#1'],
    ['/%d0%b4/%3Aslug/{id}', '/%d0%b4/%3Aslug/1'],
    ['/p?ids[]={id}&filter[slug]={slug}&$top=1', '/p?ids[]=1&filter[slug]=shoes&$top=1'],
    ['/p?filter={"id":{id}}', '/p?filter={"id":1}'],
    ['https://files.example/:x:/r/{slug}', 'https://files.example/:x:/r/shoes'],
    ['mailto:{slug}@shop.example', 'mailto:shoes@shop.example'],
  ])('%s gives %s', async (link, url) => {
    const api = starter()(`${SOURCE}link = '${link}'`, { SITE: 'https://shop.example:8443' })
    expect(await api.results('products', 'shoes')).toMatchObject([{ url }])
  })

  test.each([
    ':slug',
    ':productId',
    '{{id}}',
    '{{ product.id }}',
    '{ id }',
    '%{id}',
    '${product.id}',
    '$id',
    '[id]',
    '<id>',
    '<int:pk>',
    '<%= id %>',
    '%s',
    '%(id)s',
    '{}',
    '{id',
    'id}',
  ])('with %s is refused, in a source and in a category', placeholder => {
    const start = starter()
    for (const table of ['', '[categories.products]\n'])
      expect(() => start(`${SOURCE}${table}link = "/products/${placeholder}"`)).toThrow(
        `link has ${placeholder}, which is not filled in; write {id} for the row's id, or {column}`,
      )
  })
})

describe('language', () => {
  test.each([
    ...['en', 'EN', 'eng', 'en-US', 'en_GB.UTF-8', 'English', 'pg_catalog.english'].map(name => [name, 'runs', 1]),
    ...['de', 'de-AT'].map(name => [name, 'Haus', 2]),
  ])('%s stems, at the top and in a source', async (name, q, id) => {
    const start = starter()
    for (const settings of [`language = "${name}"\n${SOURCE}`, `language = "simple"\n${SOURCE}language = "${name}"`]) {
      const api = start(settings)
      expect(await api.results('products', q, { match: 'ranked' })).toMatchObject([{ id: String(id) }])
      expect(api.logged).toEqual([])
    }
  })

  test.each([
    ['de', 'Tischlampe'],
    ['pl', 'Lampka'],
    ['polish', 'Lampka'],
    ['simple', 'Desk lamp'],
  ])('%s chooses the translation %s', async (name, title) => {
    const db = createSqlite(`CREATE TABLE products (id INTEGER PRIMARY KEY, name);
      INSERT INTO products VALUES (1, '{"de": "Tischlampe", "en": "Desk lamp", "pl": "Lampka"}')`)
    const settings = `language = "${name}"\n${SOURCE}formats = { name = "translations" }`
    expect(await startApi({ url: db.url, settings }).titles('products', 'lamp')).toEqual([title])
  })

  test.each(['englsh', 'deutsch', 'ja'])('%s has no stemmer, and the log says so', async name => {
    const api = starter()(`language = "${name}"\n${SOURCE}`)
    expect(await api.titles('products', 'running', { match: 'ranked' })).toEqual(['Running shoes'])
    expect(api.logged).toMatchObject([
      { problem: expect.stringMatching(`no stemmer for the language ${name}.*english`) },
    ])
  })
})

test.each([
  [`${SOURCE}link = "/products/\${id}"`, /^[^\n]*uses id, which is not set.*environment variable.*write \{id\}[^\n]*$/],
  ['timeout_ms = "5000"', /timeout_ms must be a whole number.*without quotes$/],
  ['timeout_ms = "${TIMEOUT}"', /without quotes; \$\{VAR\} works only in settings that are text/],
  [`${SOURCE}unfiltered = "true"`, /unfiltered must be true or false. Write it without quotes/],
  [`\`\`\`toml\n${SOURCE}\`\`\``, /toml:1:1: .*Markdown code fence; delete/],
  [`${SOURCE}\`\`\`\n`, /toml:6:1: .*Markdown code fence; delete/],
  [`${SOURCE}\ntimeout_ms = 5000`, /sources\[0\].timeout_ms .*top-level setting: move it to the top/],
  [`${SOURCE}[categories.products]\nlanguage = "german"`, /language is a top-level setting/],
  [`${SOURCE}[sources.formats]\nallow_origins = ["*"]`, /allow_origins is a top-level setting/],
  [`${SOURCE}${CHILD}link = "/p/{id}"`, /children\[0\].link .*move it above the source's first \[\[sources.children/],
  [`${SOURCE}language = 5`, /sources\[0\].language must be a string in quotes$/],
])('the error for %j says what to do', (settings, message) => {
  const start = starter()
  expect(() => start(settings)).toThrow(message)
})
