// Seeded rows and queries made of what breaks searches.
import fc from 'fast-check'

const PIECES = [
  'a',
  'b',
  'ab',
  'tea',
  'TEA',
  'steam',
  'Team',
  'the',
  'zq',
  ' ',
  ' ',
  ' ',
  ' ',
  '  ',
  '-',
  '.',
  '7',
  '%',
  '_',
  '\\',
  '"',
  "'",
  '\n',
  '\t',
  '&',
  ':*',
  '|',
  '(',
  'é',
  'É',
  'e\u0301',
  'İ',
  'ı',
  '\u212A',
  'k',
  'ß',
  'Я',
  'я',
  '검',
  '색',
  '大学',
  '😀',
  'ł',
  'ｔｅａ',
  '’',
  'João',
  'ü',
  'ue',
  'c++',
  '#',
  '/',
  '555',
  '0143',
  '٧',
  'テ',
  'て',
  '\u200F',
]
const DAY_MS = 86_400_000

const textOf = (minLength, maxLength) =>
  fc.array(fc.constantFrom(...PIECES), { minLength, maxLength, size: 'max' }).map(pieces => pieces.join(''))
const orNull = value => fc.option(value, { freq: 8 })

export const sample = (arbitrary, numRuns, seed) => fc.sample(arbitrary, { numRuns, seed, unbiased: true })

/** Few enough days that times tie. */
export const awkwardRow = fc.record({
  title: orNull(textOf(0, 4)),
  body: orNull(textOf(0, 12)),
  data: orNull(textOf(0, 4)),
  tags: fc.array(textOf(1, 2), { maxLength: 2 }),
  notes: fc.array(textOf(1, 6), { maxLength: 2 }),
  at: fc.option(
    fc.integer({ min: 0, max: 900 }).map(day => Date.UTC(2024, 0) + day * DAY_MS),
    { freq: 20 },
  ),
})

/** Pieces, and cuts from the rows' own text at any character. */
export function awkwardQuery(rows) {
  const texts = rows.flatMap(row => [row.title, row.body, row.data, ...row.notes]).filter(Boolean)
  const cut = fc
    .tuple(fc.nat(texts.length - 1), fc.nat(6), fc.integer({ min: 1, max: 14 }))
    .map(([which, start, length]) => [...texts[which]].slice(start, start + length).join(''))
  return fc
    .oneof(textOf(1, 3), cut)
    .map(text => text.trim())
    .filter(Boolean)
}

export const AWKWARD_TABLES = `
  CREATE TABLE things (id int PRIMARY KEY, title text, body text, data jsonb, tags text[], at timestamptz);
  CREATE TABLE notes (thing int, note text);
  CREATE SCHEMA general;
  CREATE TABLE general.state (key text, value jsonb, updated_at timestamptz);
  CREATE TABLE general.sessions (id int PRIMARY KEY, prompt text, result text, started_at timestamptz);`

export const AWKWARD_SETTINGS = `timeout_ms = 30000
  [[sources]]\ncategory = "things"\ntable = "things"\nid = "id"\ntitle = "title"\nfields = ["body", "data"]\nmeta = ["tags"]
  time = "at"\n[[sources.children]]\ntable = "notes"\nparent = "thing"\nfields = ["note"]`

export async function storeAwkward(db, rows) {
  const json = JSON.stringify(rows.map(row => ({ ...row, at: row.at && new Date(row.at) })))
  const from = `json_to_recordset($1) AS r(id int, title text, body text, data text, tags text[], notes text[], at timestamptz)`
  await db.sql(`INSERT INTO things SELECT id, title, body, to_jsonb(data), tags, at FROM ${from}`, [json])
  await db.sql(`INSERT INTO notes SELECT id, unnest(notes) FROM ${from}`, [json])
  await db.sql(`INSERT INTO general.sessions SELECT id, title, body, at FROM ${from}`, [json])
}
