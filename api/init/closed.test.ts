// With the settings that init writes, nothing secret, private, unsent or deleted is found. Such text has the word "hush".
import { describe, expect, test } from 'vitest'
import { createDatabase, realServer } from '../testing/database.ts'
import { init, initOn } from '../testing/init.ts'
import { LAYOUTS } from '../testing/layouts.ts'

/** A column, a value that shows a row, and one that hides it. */
const MARKS = [
  ['is_deleted smallint', '0', '1'],
  ['deleted integer', 'NULL', '1767225600'],
  ['deleted_unix bigint', '0', '1767225600'],
  ['"DeleteAt" bigint', '0', '1767225600000'],
  ['trashed_at timestamp', 'NULL', "'2026-01-01'"],
  ['deleted_at timestamp NOT NULL', "'0001-01-01 00:00:00'", "'2026-01-01'"],
  ['date_removed text', "''", "'2026-01-01'"],
  ['del_flag char(1)', "'N'", "'Y'"],
  ['deleted_by_id integer', 'NULL', '7'],
  ['status text', 'NULL', "'Deleted'"],
  ['state text', "'open'", "'PENDING_DELETION'"],
  ['status text', "'pending'", "'draft'"],
  ['is_draft boolean', 'false', 'true'],
  ['published boolean', 'true', 'NULL'],
  ['published_at timestamp', "'2026-01-01'", 'NULL'],
  ['private_notes boolean', 'NULL', 'true'],
  ['confidential integer', '0', '1'],
  ['is_secret integer', '0', '1'],
  ['is_public text', "'t'", "'f'"],
  ['visibility text', "'Public'", "'managers'"],
  ['sensitivity text', "'normal'", "'pii'"],
]

const CIPHERTEXTS = [
  '{"p":"u1Hd9sPqR2aa7g==","h":{"iv":"Zm4p1Wc3n2Yd0MqB","at":"b3RoZXJvdGhlcm90aGVybw=="}}',
  'gAAAAABlc2FtcGxl-c2FtcGxlc2FtcGxl_c2FtcGxlc2FtcGxl',
  'c2FtcGxlIHRleHQgMQ==--Zm4p1Wc3n2Yd0MqB--b3RoZXJvdGhlcm90aGVybw==',
  '00112233445566778899aabb:ccddeeff00112233445566778899',
  'vault:v1:c2FtcGxl',
  'eyJpdiI6InNhbXBsZXNhbXBsZXNhbXBsZSJ9',
]

describe.each(['PostgreSQL', 'SQLite'])('in %s', store => {
  test('each way to mark a row hides it, and no other', async () => {
    const marks = MARKS.map(
      ([column, shown, hidden], n) => `
      CREATE TABLE things${n} (id integer PRIMARY KEY, name text, ${column});
      INSERT INTO things${n} VALUES (1, 'gutter ${n}', ${shown}), (2, 'hush ${n}', ${hidden});`,
    )
    const { found } = await init(store, marks.join(''), '--tables', MARKS.map((_, n) => `things${n}`).join())
    expect(await found('hush')).toEqual([])
    expect(await found('gutter')).toEqual(MARKS.map((_, n) => `gutter ${n}`).sort())
  })

  test('a state hides a row though no sampled row had it, and through a list of states', async () => {
    const { db, found } = await init(
      store,
      `CREATE TABLE offers (id integer PRIMARY KEY, name text, status text);
      CREATE TABLE deal_statuses (id integer PRIMARY KEY, name text);
      CREATE TABLE deals (id integer PRIMARY KEY, name text, status_id integer REFERENCES deal_statuses (id));
      CREATE TABLE channels (id integer PRIMARY KEY, name text, type text);
      INSERT INTO deal_statuses VALUES (1, 'Won'), (2, 'In the trash');
      INSERT INTO deals VALUES (1, 'gutter deal', 1), (2, 'hush', 2);
      INSERT INTO channels VALUES (1, 'gutter channel', 'open'), (2, 'hush', 'direct');
      INSERT INTO offers VALUES (1, 'gutter offer', 'sent')`,
    )
    await db.sql("INSERT INTO offers VALUES (2, 'hush', 'deleted')")
    expect(await found('hush')).toEqual([])
    expect(await found('gutter')).toEqual(['gutter channel', 'gutter deal', 'gutter offer'])
  })

  test('settings, variables, integrations and login sources are no categories', async () => {
    const { sources, found } = await init(
      store,
      `CREATE TABLE users (id integer PRIMARY KEY, name text);
      CREATE TABLE settings (id integer PRIMARY KEY, name text, value text);
      CREATE TABLE app_options (id integer PRIMARY KEY, option_name text, option_value text);
      CREATE TABLE build_variables (id integer PRIMARY KEY, name text, data text);
      CREATE TABLE login_source (id integer PRIMARY KEY, name text, cfg text);
      CREATE TABLE directories (id integer PRIMARY KEY, name text, host text, port integer, bind_password text);
      CREATE TABLE integrations (user_id integer PRIMARY KEY REFERENCES users (id), chat_room text);
      CREATE TABLE products (id integer PRIMARY KEY, name text);
      CREATE TABLE product_attributes (id integer PRIMARY KEY, product_id integer, name text, value text);
      INSERT INTO users VALUES (1, 'Sam'); INSERT INTO integrations VALUES (1, 'hush');
      INSERT INTO settings VALUES (1, 'a', 'hush'); INSERT INTO app_options VALUES (1, 'a', 'hush');
      INSERT INTO build_variables VALUES (1, 'a', 'hush'); INSERT INTO login_source VALUES (1, 'a', 'hush');
      INSERT INTO directories VALUES (1, 'a', 'hush', 389, 'hush');
      INSERT INTO products VALUES (1, 'Gutter'); INSERT INTO product_attributes VALUES (1, 1, 'metal', 'zinc')`,
    )
    expect(Object.keys(sources).sort()).toEqual(['products', 'users'])
    expect([await found('hush'), await found('zinc')]).toEqual([[], ['Gutter']])
  })

  test('ciphertext, keys, secret addresses and private text are no fields', async () => {
    const columns = {
      ...Object.fromEntries(CIPHERTEXTS.map((value, n) => [`note${n}`, value])),
      relay: 'socks5://sam:hush@proxy.example:1080',
      target: 'https://hooks.chat.example/services/hush',
      proxy_url: '',
      share_code: '',
      push_topic: 'hush',
      private_notes: 'hush',
      site_url: 'https://example.com/a:b@c',
      remark: 'Encrypted: see the wiki',
    }
    const { sources, text } = await init(
      store,
      `CREATE TABLE feeds (id integer PRIMARY KEY, name text, push_enabled boolean, rands text, stripe_id text,
        ${Object.keys(columns).map(name => `${name} text`)});
      INSERT INTO feeds VALUES (1, 'Sample', true, '${'0a'.repeat(16)}', 'cus_${'aB3'.repeat(8)}',
        ${Object.values(columns).map(value => `'${value}'`)});
      INSERT INTO feeds (id, name, note0) VALUES (2, 'Older', 'plain'), (3, 'Oldest', 'plain')`,
    )
    expect(sources.feeds.fields).toEqual(['stripe_id', 'site_url', 'remark'])
    expect(text).toContain('# Left out, as they look private: private_notes. To search one, add it to fields.')
  })

  test('what is inside a hidden row is hidden with it, with no foreign key declared', async () => {
    const { db, found } = await init(
      store,
      `CREATE TABLE repository (id integer PRIMARY KEY, name text, is_private boolean, deleted_at timestamp);
      CREATE TABLE milestones (id integer PRIMARY KEY, repo_id integer, name text);
      CREATE TABLE issues (id integer PRIMARY KEY, milestone_id integer, repo_id integer, title text, confidential boolean);
      CREATE TABLE comments (id integer PRIMARY KEY, issue_id integer, body text, is_internal boolean);
      CREATE TABLE attachments (id integer PRIMARY KEY, record_type text, record_id text, filename text);
      INSERT INTO repository VALUES (1, 'gutter repository', false, NULL), (2, 'hush', true, NULL), (3, 'hush', false, '2026-01-01');
      INSERT INTO milestones VALUES (1, 1, 'gutter milestone'), (2, 2, 'hush'), (3, 3, 'hush');
      INSERT INTO issues VALUES (1, 1, 1, 'gutter issue', false), (2, 2, 2, 'hush', false), (3, 3, 3, 'hush', false), (4, 1, 1, 'hush', true);
      INSERT INTO comments VALUES (1, 1, 'walnut', false), (2, 1, 'hush', true), (3, 2, 'hush', false);
      INSERT INTO attachments VALUES (1, 'Issue', '1', 'gutter.pdf'), (2, 'Issue', '2', 'hush.pdf'), (3, 'Issue', '4', 'hush 2.pdf')`,
    )
    await db.sql("INSERT INTO attachments VALUES (4, 'Milestone', '2', 'hush 3.pdf')")
    expect(await found('hush')).toEqual([])
    expect(await found('gutter')).toEqual(['gutter issue', 'gutter milestone', 'gutter repository', 'gutter.pdf'])
    expect(await found('walnut')).toEqual(['gutter issue'])
    await db.sql('UPDATE repository SET is_private = true')
    expect(await found('gutter')).toEqual([])
  })

  test('a closed profile takes what it owns and its addresses with it, but not what it wrote', async () => {
    const { found } = await init(
      store,
      `CREATE TABLE users (id integer PRIMARY KEY, name text, type integer, visibility integer);
      CREATE TABLE projects (id integer PRIMARY KEY, owner_id integer, name text);
      CREATE TABLE teams (id integer PRIMARY KEY, org_id integer, name text);
      CREATE TABLE email_addresses (id integer PRIMARY KEY, uid integer, email text);
      CREATE TABLE tickets (id integer PRIMARY KEY, user_id integer, subject text);
      INSERT INTO users VALUES (1, 'gutter user', 0, 0), (2, 'Sam', 0, 0), (3, 'hush', 1, 2);
      INSERT INTO projects VALUES (1, 1, 'gutter project'), (2, 3, 'hush'); INSERT INTO teams VALUES (1, 3, 'hush');
      INSERT INTO email_addresses VALUES (1, 3, 'hush@example.com'); INSERT INTO tickets VALUES (1, 3, 'gutter ticket')`,
    )
    expect(await found('hush')).toEqual([])
    expect(await found('gutter')).toEqual(['gutter project', 'gutter ticket', 'gutter user'])
  })

  const NUMBERED = `
    CREATE TABLE issues (id integer PRIMARY KEY, title text);
    CREATE TABLE reviews (id integer PRIMARY KEY, issue_id integer, type integer, content text);
    CREATE TABLE comments (id integer PRIMARY KEY, issue_id integer, review_id integer, content text);
    CREATE TABLE boards (id integer PRIMARY KEY, name text, visibility integer);
    CREATE TABLE cards (id integer PRIMARY KEY, board_id integer, name text);
    CREATE TABLE posts (id integer PRIMARY KEY, title text, status integer);
    CREATE TABLE saved_searches (id integer PRIMARY KEY, name text);
    CREATE TABLE draft_notes (id integer PRIMARY KEY, issue_id integer, body text);
    INSERT INTO issues VALUES (1, 'Gutter'); INSERT INTO reviews VALUES (1, 1, 0, 'hush');
    INSERT INTO comments VALUES (1, 1, 0, 'walnut'), (2, 1, 1, 'hush');
    INSERT INTO boards VALUES (1, 'hush board', 0); INSERT INTO cards VALUES (1, 1, 'hush card');
    INSERT INTO posts VALUES (1, 'hush', 0); INSERT INTO saved_searches VALUES (1, 'hush');
    INSERT INTO draft_notes VALUES (1, 1, 'hush')`

  test('a table whose hidden rows cannot be told is left out, with what is inside it', async () => {
    const { found, text } = await init(store, NUMBERED)
    expect([await found('hush'), await found('walnut')]).toEqual([[], ['Gutter']])
    expect(text).toMatch(/values of visibility do not say which:\n# +\w+\.boards/)
  })

  test('--tables takes such a table, and says what to check', async () => {
    const { found, text, stderr } = await init(store, NUMBERED, '--tables', 'boards,cards')
    expect(await found('hush')).toEqual(['hush board', 'hush card'])
    expect(text).toContain('# Check: may hold private rows')
    expect(stderr).toContain('may still be found in boards')
  })

  test('a hidden parent lends no name, and its rows stay', async () => {
    const { api, found } = await init(
      store,
      `CREATE TABLE folders (id integer PRIMARY KEY, name text, is_private boolean);
      CREATE TABLE templates (id integer PRIMARY KEY, name text, folder_id integer REFERENCES folders (id));
      CREATE TABLE customers (id integer PRIMARY KEY, name text, deleted_at timestamp);
      CREATE TABLE products (id integer PRIMARY KEY, name text, is_draft boolean);
      CREATE TABLE tickets (id integer PRIMARY KEY, subject text, customer_id integer NOT NULL REFERENCES customers (id),
        template_id integer REFERENCES templates (id));
      CREATE TABLE ticket_lines (id integer PRIMARY KEY, ticket_id integer REFERENCES tickets (id),
        product_id integer REFERENCES products (id), quantity integer);
      INSERT INTO folders VALUES (1, 'hush', true); INSERT INTO templates VALUES (1, 'hush', 1);
      INSERT INTO customers VALUES (1, 'Quill', NULL), (2, 'Hush', '2026-01-01');
      INSERT INTO products VALUES (1, 'Walnut', false), (2, 'Hush', true);
      INSERT INTO tickets VALUES (1, 'printer', 1, 1), (2, 'scanner', 2, NULL);
      INSERT INTO ticket_lines VALUES (1, 1, 1, 1), (2, 1, 2, 1)`,
    )
    await api.index()
    expect(await found('hush')).toEqual([])
    expect(await api.results('tickets', 'scanner')).toMatchObject([{ subtitle: '' }])
    expect(await api.titles('tickets', 'quill walnut', { match: 'smart' })).toEqual(['printer'])
  })

  test("one tenant does not read another's note, on its own row or on a shared one", async () => {
    const { found } = await init(
      store,
      `CREATE TABLE products (id integer PRIMARY KEY, tenant_id integer, name text);
      CREATE TABLE product_notes (id integer PRIMARY KEY, product_id integer, tenant_id integer, body text);
      CREATE TABLE product_comments (id integer PRIMARY KEY, product_id integer, org_id integer, body text);
      CREATE TABLE parts (id integer PRIMARY KEY, name text);
      CREATE TABLE part_notes (id integer PRIMARY KEY, part_id integer, tenant_id integer, body text);
      INSERT INTO products VALUES (1, 1, 'Gutter'); INSERT INTO parts VALUES (1, 'Clip');
      INSERT INTO product_notes VALUES (1, 1, 1, 'walnut'), (2, 1, 2, 'hush');
      INSERT INTO product_comments VALUES (1, 1, 1, 'marble'), (2, 1, 2, 'hush');
      INSERT INTO part_notes VALUES (1, 1, 2, 'hush on a shared part')`,
    )
    const asTenant = { filter: 'tenant_id:1' }
    expect(await found('hush', asTenant)).toEqual([])
    expect([await found('walnut', asTenant), await found('marble', asTenant)]).toEqual([['Gutter'], ['Gutter']])
    expect(await found('shared part')).toEqual(['hush on a shared part'])
  })
})

test("an enum's hidden labels count before any row has them", async () => {
  const { db, found } = await init(
    'PostgreSQL',
    `CREATE TYPE state AS ENUM ('SENT', 'DRAFT'); CREATE TYPE audience AS ENUM ('EVERYONE', 'ADMIN');
    CREATE TABLE letters (id int PRIMARY KEY, title text, status state, visibility audience)`,
  )
  await db.sql(
    "INSERT INTO letters VALUES (1, 'a', 'SENT', 'EVERYONE'), (2, 'a b', 'DRAFT', 'EVERYONE'), (3, 'a c', 'SENT', 'ADMIN')",
  )
  expect(await found('a')).toEqual(['a'])
})

test("a butler's memory in a schema of its own is Butlers' too", async () => {
  const { sources } = await init(
    'PostgreSQL',
    `${LAYOUTS.current}; CREATE SCHEMA diary_mem CREATE TABLE facts (id int PRIMARY KEY, subject text);
    CREATE SCHEMA shop CREATE TABLE products (id int PRIMARY KEY, name text)`,
  )
  expect(Object.keys(sources)).toEqual(['products'])
})

test.runIf(realServer)('a table is left out if the role may not read what marks its rows', async () => {
  const db = await createDatabase()
  const { role, url } = await db.createRole()
  await db.sql(`CREATE TABLE customers (id int PRIMARY KEY, name text, deleted_at date);
    CREATE TABLE products (id int PRIMARY KEY, name text);
    GRANT SELECT ON products TO ${role}; GRANT SELECT (id, name) ON customers TO ${role}`)
  const { sources, text } = await initOn(url)
  expect(Object.keys(sources)).toEqual(['products'])
  expect(text).toMatch(/may not read deleted_at.*\n.*customers/)
})
