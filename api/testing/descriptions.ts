// Every kind of source there is, each with the way to store a row of a given title, body and time.
import { startApi } from './api.ts'
import { createDatabase } from './database.ts'
import { butlerFiles, writeFiles } from './files.ts'
import { LAYOUTS } from './layouts.ts'
import { createSqlite } from './sqlite.ts'

const row =
  (table, columns) =>
  (db, ...values) =>
    db.insert(table, columns(...values))
const withChild = (parent, table, columns) => async (db, title, body, time) => {
  const { id } = await parent(db, title, null, time)
  await db.insert(table, columns(id, body))
}

const specContact = row('relationship.contacts', (first_name, company, updated_at) => ({
  first_name,
  company,
  updated_at,
}))
const earlyContact = row('relationship.contacts', (name, a, updated_at) => ({ name, details: { a }, updated_at }))
const person = row('public.entities', (canonical_name, a, updated_at) => ({
  canonical_name,
  metadata: { profile: { a } },
  updated_at,
}))
const research = row('health.research', (title, content, updated_at) => ({ title, content, updated_at }))
const item = table => row(table, (title, a, updated_at) => ({ data: { title, a }, updated_at }))
const note = column => (contact_id, body) => ({ contact_id, [column]: body })

const OWNERS = { contacts: 'relationship', entities: 'general' }

const BUILT_IN = [
  ['spec', 'sessions', '', row('health.sessions', (prompt, result, started_at) => ({ prompt, result, started_at }))],
  ['spec', 'state', '', row('health.state', (key, a, updated_at) => ({ key, value: { a }, updated_at }))],
  ['spec', 'contacts', '', specContact],
  ['spec', 'contacts', 'by note', withChild(specContact, 'relationship.notes', note('body'))],
  ['spec', 'entities', '', row('general.entities', (title, a, updated_at) => ({ title, data: { a }, updated_at }))],
  [
    'spec',
    'entities',
    'by tag',
    row('general.entities', (title, tag, updated_at) => ({ title, tags: [tag], updated_at })),
  ],
  ['spec', 'research', '', research],
  ['early', 'contacts', '', earlyContact],
  ['early', 'contacts', 'by note', withChild(earlyContact, 'relationship.notes', note('content'))],
  ['early', 'entities', '', item('general.entities')],
  [
    'between',
    'contacts',
    '',
    row('relationship.contacts', (name, last_name, updated_at) => ({ name, last_name, updated_at })),
  ],
  ['between', 'contacts', 'by note', withChild(earlyContact, 'relationship.notes', note('body'))],
  ['current', 'contacts', '', person],
  [
    'current',
    'contacts',
    'by note',
    withChild(person, 'relationship.facts', (entity_id, content) => ({
      entity_id,
      content,
      predicate: 'contact_note',
    })),
  ],
  [
    'current',
    'contacts',
    'by e-mail',
    withChild(person, 'relationship.entity_facts', (subject, object) => ({ subject, object, predicate: 'has-email' })),
  ],
  ['current', 'entities', '', item('general.collection_items')],
  ['current', 'research', 'in the old table', research],
  [
    'current',
    'research',
    '',
    row('health.facts', (title, content, created_at) => ({
      predicate: 'research',
      metadata: { title },
      content,
      created_at,
    })),
  ],
].map(([layout, category, how, add]) => ({
  name: `${layout} ${category} ${how}`.trim(),
  category,
  add,
  tables: LAYOUTS[layout],
  config: { files: butlerFiles([OWNERS[category] ?? 'health']) },
}))

const thing = row('things', (title, body, at) => ({ title, body, at }))
const source = (rest = 'fields = ["body"]', table = 'things') =>
  `[[sources]]\ncategory = "things"\ntable = "${table}"\nid = "id"\ntitle = "title"\ntime = "at"\n${rest}`
const things = (id, body, at = 'timestamptz') => `CREATE TABLE things (id ${id}, title text, body ${body}, at ${at});`

const CONFIGURED = [
  ['a serial key', things('serial PRIMARY KEY', 'varchar(100000)', 'timestamp NOT NULL'), source(), thing],
  ['a text key and a date', things('text DEFAULT gen_random_uuid()', 'text COLLATE "C"', 'date'), source(), thing],
  ['a json column', things('bigserial', 'json'), source(), (db, title, a, at) => thing(db, title, { a }, at)],
  [
    'an array column',
    things('serial', 'text[]'),
    source('meta = ["body"]'),
    (db, ...values) => db.sql('INSERT INTO things (title, body, at) VALUES ($1, ARRAY[$2, NULL], $3)', values),
  ],
  [
    'mixed-case and reserved names',
    'CREATE SCHEMA "My App"; CREATE TABLE "My App"."Order" ("ID" serial, "select" text, "a ""b""" text, "When" timestamptz);',
    `[[sources]]\ncategory = "things"\ntable = "My App.Order"\nid = "ID"\ntitle = "select"\nfields = ['a "b"']\ntime = "When"`,
    row('"My App"."Order"', (select, body, When) => ({ select, 'a "b"': body, When })),
  ],
  [
    "columns named like the statements' own",
    'CREATE TABLE things (word serial, content text, pattern text, stem timestamptz);',
    '[[sources]]\ncategory = "things"\ntable = "things"\nid = "word"\ntitle = "content"\nfields = ["pattern"]\ntime = "stem"',
    row('things', (content, pattern, stem) => ({ content, pattern, stem })),
  ],
  [
    'a partitioned table',
    `CREATE TABLE things (id serial, title text, body text, at timestamptz) PARTITION BY HASH (id);
     CREATE TABLE things_0 PARTITION OF things FOR VALUES WITH (MODULUS 2, REMAINDER 0);
     CREATE TABLE things_1 PARTITION OF things FOR VALUES WITH (MODULUS 2, REMAINDER 1);`,
    source(),
    thing,
  ],
  ['a view', `${things('serial', 'text')} CREATE VIEW seen AS SELECT * FROM things;`, source(undefined, 'seen'), thing],
  [
    'a child table',
    `${things('serial PRIMARY KEY', 'text')} CREATE TABLE remarks (thing int, remark text);`,
    source('[[sources.children]]\ntable = "remarks"\nparent = "thing"\nfields = ["remark"]'),
    withChild(thing, 'remarks', (thing, remark) => ({ thing, remark })),
  ],
].map(([name, tables, settings, add]) => ({ name, category: 'things', add, tables, config: { settings } }))

const inFile = (body, at = 'datetime', more = '') =>
  `CREATE TABLE things (id integer PRIMARY KEY, title text, body ${body}, at ${at}); ${more}`

const IN_SQLITE = [
  ['WAL', `PRAGMA journal_mode = WAL; ${inFile('text')}`, source(), thing],
  [
    'JSON, and times in milliseconds',
    inFile('json', 'integer'),
    source(),
    (db, title, a, at) => thing(db, title, { a }, Date.parse(at)),
  ],
  [
    'bytes as the key, and no rowid',
    'CREATE TABLE things (id blob PRIMARY KEY DEFAULT (randomblob(16)), title, body, at date) WITHOUT ROWID',
    source(),
    (db, title, body, at) => thing(db, title, body, at.slice(0, 10)),
  ],
  ['a view', inFile('text', 'text', 'CREATE VIEW seen AS SELECT * FROM things'), source(undefined, 'seen'), thing],
  [
    'a child table',
    inFile('text', 'text', 'CREATE TABLE remarks (thing int, remark text)'),
    source('[[sources.children]]\ntable = "remarks"\nparent = "thing"\nfields = ["remark"]'),
    withChild(thing, 'remarks', (thing, remark) => ({ thing, remark })),
  ],
].map(([name, tables, settings, add]) => ({
  name: `SQLite: ${name}`,
  category: 'things',
  add,
  tables,
  isInFile: true,
  config: { settings },
}))

const SKILLS = {
  name: 'skill files',
  category: 'skills',
  hasNoTime: true,
  tables: LAYOUTS.spec,
  config: { files: butlerFiles(['health']) },
  add: (_db, title, body, _time, api) => writeFiles(api.configDir, { [`health/skills/${title}/SKILL.md`]: body }),
}

export const DESCRIPTIONS = [...BUILT_IN, ...CONFIGURED, ...IN_SQLITE, SKILLS]

export async function startDescription({ tables, config, add, category, isInFile }) {
  const db = isInFile ? createSqlite(tables) : await createDatabase()
  if (!isInFile) await db.sql(`SET TIME ZONE 'UTC'; ${tables}`)
  const api = startApi({ url: db.url, ...config })
  return {
    db,
    api,
    add: (title, body, day = 1) =>
      add(
        db,
        title,
        body,
        `2026-01-${String(day).padStart(2, '0')}T00:00:00Z`,
        ...(category === 'skills' ? [api] : []),
      ),
    titles: (q, parameters) => api.titles(category, q, parameters),
    results: (q, parameters) => api.results(category, q, parameters),
  }
}
