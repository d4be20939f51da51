// Applications of common shapes, searched with the settings that init writes.
import { describe, expect, test } from 'vitest'
import { init } from '../testing/init.ts'

const TRACKER = `
  CREATE TABLE users (id integer PRIMARY KEY, firstname text, lastname text);
  CREATE TABLE repositories (id integer PRIMARY KEY, name text, is_public boolean);
  CREATE TABLE members (id integer PRIMARY KEY, repo_id integer, user_id integer);
  CREATE TABLE issue_statuses (id integer PRIMARY KEY, name text, is_closed boolean);
  CREATE TABLE issues (id integer PRIMARY KEY, repo_id integer, "index" integer, author_id integer, status_id integer,
    subject text, closed_on timestamp, updated_unix bigint, UNIQUE (repo_id, "index"));
  CREATE TABLE journals (id integer PRIMARY KEY, journalized_type text, journalized_id integer, notes text, private_notes boolean);
  CREATE TABLE wiki_pages (id integer PRIMARY KEY, repo_id integer, title text);
  CREATE TABLE wiki_contents (id integer PRIMARY KEY, page_id integer, author_id integer, text text);
  INSERT INTO users VALUES (1, 'Sam', 'Sample'), (2, 'Ada', 'Placeholder');
  INSERT INTO repositories VALUES (1, 'Harbour', true), (2, 'Orchard', false);
  INSERT INTO members VALUES (1, 2, 1);
  INSERT INTO issue_statuses VALUES (1, 'New', false), (2, 'Shipped', true);
  INSERT INTO issues VALUES (11, 1, 53, 1, 1, 'Gutter leaks', '2026-01-01', 1767225600),
    (12, 1, 54, 2, 2, 'Gutter drips', '2026-01-02', 1767312000000), (13, 2, 53, 2, 1, 'Gutter hush', NULL, 1767312000);
  INSERT INTO journals VALUES (1, 'Issue', 11, 'walnut', false), (2, 'Issue', 11, 'hush', true), (3, 'Issue', 13, 'hush', false);
  INSERT INTO wiki_pages VALUES (11, 1, 'Onboarding'); INSERT INTO wiki_contents VALUES (1, 11, 1, 'Ask for a laptop')`

describe.each(['PostgreSQL', 'SQLite'])('in %s', store => {
  test('a tracker with no foreign keys has its parents, children, numbers, times and closed rows', async () => {
    const { api, best, found } = await init(store, TRACKER)
    expect(await best('harbour gutter sample')).toMatchObject({ title: 'Gutter leaks', subtitle: '53 · Harbour · New' })
    expect(await best('#54')).toMatchObject({ title: 'Gutter drips', inactive: true })
    // It is the older one, and has been reopened.
    expect(await best('gutter')).toMatchObject({
      title: 'Gutter leaks',
      time: expect.stringMatching(/^2026-01-01T00:00:00/),
    })
    // Its time is in milliseconds.
    expect(await api.titles('issues', 'gutter', { after: '2026-01-01T12:00:00Z', before: '2026-01-03' })).toEqual([
      'Gutter drips',
    ])
    expect([await found('walnut'), await found('laptop'), await found('hush')]).toEqual([
      ['Gutter leaks'],
      ['Onboarding'],
      [],
    ])
  })

  test("visible holds a project's rows to its members, once where lets them in", async () => {
    const { text, foundBy } = await init(store, TRACKER)
    expect(await foundBy({ id: 1 }, 'gutter')).toEqual(['Gutter drips', 'Gutter leaks'])
    const opened = text.replace(/^where = '''\n {2}NOT EXISTS[^]*?'''$/gm, '')
    expect(await foundBy({ id: 1 }, 'gutter', opened)).toEqual(['Gutter drips', 'Gutter hush', 'Gutter leaks'])
    expect(await foundBy({ id: 2 }, 'gutter', opened)).toEqual(['Gutter drips', 'Gutter leaks'])
  })

  test('a project whose numbered status is not the usual one is closed to users', async () => {
    const { foundBy } = await init(
      store,
      `${TRACKER}; ALTER TABLE repositories ADD status integer DEFAULT 1; INSERT INTO repositories VALUES (3, 'Attic', true, 9);
      INSERT INTO members VALUES (2, 3, 1); INSERT INTO issues VALUES (14, 3, 1, 1, 1, 'Gutter rusts', NULL, 1767225600)`,
    )
    expect(await foundBy({ id: 1 }, 'gutter')).toEqual(['Gutter drips', 'Gutter leaks'])
  })

  test('a user finds their own rows, and none where the tables do not plainly say so', async () => {
    const { text, found, foundBy } = await init(
      store,
      `CREATE TABLE users (id integer PRIMARY KEY, name text);
      CREATE TABLE feeds (id integer PRIMARY KEY, user_id integer, title text, hidden boolean);
      CREATE TABLE courses (id integer PRIMARY KEY, name text, is_public boolean);
      CREATE TABLE course_members (course_id integer, user_id integer);
      CREATE TABLE grades (id integer PRIMARY KEY, course_id integer, title text);
      CREATE TABLE boards (id integer PRIMARY KEY, name text);
      CREATE TABLE board_members (board_id integer, user_id integer, accepted_at timestamp);
      INSERT INTO users VALUES (1, 'Sam'), (2, 'Ada');
      INSERT INTO feeds VALUES (1, 1, 'gutter feed', false), (2, 2, 'gutter weekly', false);
      INSERT INTO courses VALUES (1, 'gutter course', true); INSERT INTO course_members VALUES (1, 1);
      INSERT INTO grades VALUES (1, 1, 'gutter grade');
      INSERT INTO boards VALUES (1, 'gutter board'); INSERT INTO board_members VALUES (1, 1, NULL)`,
    )
    expect(await found('gutter')).toHaveLength(5)
    expect(await foundBy({ id: 1 }, 'gutter')).toEqual(['gutter course', 'gutter feed'])
    expect(text).toMatch(/category = "boards"[^[]*# init cannot tell who may see these/)
  })

  test("a company is a tenant, and its callers need no user's id", async () => {
    const { sources, text } = await init(
      store,
      `CREATE TABLE users (id integer PRIMARY KEY, name text);
      CREATE TABLE companies (id integer PRIMARY KEY, name text);
      CREATE TABLE clients (id integer PRIMARY KEY, company_id integer NOT NULL, user_id integer NOT NULL, name text);
      CREATE TABLE invoices (id integer PRIMARY KEY, client_id integer NOT NULL, number text)`,
    )
    expect([sources.companies.filters, sources.invoices.filters]).toEqual([
      { company_id: 'id' },
      { company_id: 'client_id.company_id' },
    ])
    expect(sources.clients).not.toHaveProperty('visible')
    expect(text).toContain(`# visible = '"user_id" = :id'`)
  })

  test('a guess that the rows refute lends no name, and still hides', async () => {
    const { config, found } = await init(
      store,
      `CREATE TABLE projects (id integer PRIMARY KEY, name text, is_private boolean);
      CREATE TABLE tasks (id integer PRIMARY KEY, project_id integer, title text);
      INSERT INTO projects VALUES (1, 'Harbour', false), (2, 'hush', true);
      INSERT INTO tasks VALUES (1, 1, 'a'), (2, 2, 'hush'), (3, 901, 'b'), (4, 902, 'c')`,
    )
    expect(config).not.toHaveProperty('references')
    expect([await found('harbour'), await found('hush')]).toEqual([['Harbour'], []])
  })

  test('an archived row stands below the live one', async () => {
    const { api } = await init(
      store,
      `CREATE TABLE companies (id int PRIMARY KEY, name text NOT NULL, archived_at timestamptz, updated_at timestamptz NOT NULL);
      INSERT INTO companies VALUES (1, 'Norvane Trading', NULL, '2026-01-01'),
        (2, 'Norvane Tooling', '2026-02-01', '2026-02-01'), (3, 'Kestrel Print', NULL, '2026-01-05')`,
    )
    expect(await api.titles('companies', 'norvane', { match: 'smart' })).toEqual(['Norvane Trading', 'Norvane Tooling'])
  })

  test('a row is not found that a 1 marks as deleted, nor one by its ciphertext', async () => {
    const { found } = await init(
      store,
      `CREATE TABLE products (id int PRIMARY KEY, name text NOT NULL, is_deleted smallint NOT NULL DEFAULT 0);
      INSERT INTO products VALUES (1, 'Gutter clip', 0), (2, 'Gutter hook', 1), (3, 'Drain cover', 0);
      CREATE TABLE patients (id bigint PRIMARY KEY, name text NOT NULL, note text);
      INSERT INTO patients VALUES
        (1, 'Ann Lind', '{"p":"u1Hd9sPqR2aa7g==","h":{"iv":"Zm4p1Wc3n2Yd0MqB","at":"b3RoZXJvdGhlcm90aGVybw=="}}'),
        (2, 'Omar Reed', '{"p":"q8Zk3mTaNnLw0Q==","h":{"iv":"Yk3o0Vb2m1Xc9LpA","at":"c2FtcGxlc2FtcGxlc2FtcA=="}}')`,
    )
    const smart = { match: 'smart' }
    expect([await found('gutter', smart), await found('ann', smart)]).toEqual([['Gutter clip'], ['Ann Lind']])
  })

  test('Action Text bodies and polymorphic tags find their own record', async () => {
    const { sources, found } = await init(
      store,
      `CREATE TABLE articles (id bigint PRIMARY KEY, title text NOT NULL, is_draft boolean);
      CREATE TABLE products (id bigint PRIMARY KEY, name text NOT NULL);
      CREATE TABLE action_text_rich_texts (id bigint PRIMARY KEY, name text NOT NULL, body text, record_type text NOT NULL,
        record_id bigint NOT NULL, UNIQUE (record_type, record_id, name));
      CREATE TABLE tags (id bigint PRIMARY KEY, name text);
      CREATE TABLE taggings (id bigint PRIMARY KEY, tag_id bigint, taggable_type text, taggable_id bigint, tagger_type text,
        tagger_id bigint, context text);
      INSERT INTO articles VALUES (1, 'Winter checklist', false), (2, 'Summer checklist', false);
      INSERT INTO products VALUES (1, 'Snow shovel'), (2, 'Parasol');
      INSERT INTO action_text_rich_texts VALUES (1, 'content', '<div>Drain the outside taps</div>', 'Article', 1),
        (2, 'content', '<div>Oil the decking</div>', 'Article', 2), (3, 'description', '<div>Aluminium blade</div>', 'Product', 1);
      INSERT INTO tags VALUES (1, 'seaside'); INSERT INTO taggings VALUES (1, 1, 'Product', 2, NULL, NULL, 'tags')`,
    )
    expect(Object.keys(sources).sort()).toEqual(['articles', 'products'])
    expect(await found('outside taps', { match: 'smart' })).toEqual(['Winter checklist'])
    expect([await found('aluminium'), await found('seaside'), await found('content')]).toEqual([
      ['Snow shovel'],
      ['Parasol'],
      [],
    ])
  })

  test("Django's generic tags go by the model's name, whatever its number", async () => {
    const { db, found } = await init(
      store,
      `CREATE TABLE django_content_type (id integer PRIMARY KEY, app_label text, model text);
      CREATE TABLE shop_product (id integer PRIMARY KEY, name text);
      CREATE TABLE taggit_tag (id integer PRIMARY KEY, name text);
      CREATE TABLE taggit_taggeditem (id integer PRIMARY KEY, object_id integer, content_type_id integer,
        tag_id integer REFERENCES taggit_tag (id));
      INSERT INTO django_content_type VALUES (7, 'shop', 'product'), (8, 'taggit', 'tag'), (9, 'taggit', 'taggeditem');
      INSERT INTO shop_product VALUES (1, 'Parasol'), (2, 'Shovel'); INSERT INTO taggit_tag VALUES (1, 'seaside');
      INSERT INTO taggit_taggeditem VALUES (1, 1, 7, 1)`,
    )
    await db.sql(`UPDATE django_content_type SET id = 3 WHERE id = 7; UPDATE taggit_taggeditem SET content_type_id = 3;
      INSERT INTO taggit_taggeditem VALUES (2, 2, 7, 1)`)
    expect(await found('seaside')).toEqual(['Parasol'])
  })

  const customFields = name => `
    CREATE TABLE contacts (id int PRIMARY KEY, name text NOT NULL);
    CREATE TABLE custom_fields (id int PRIMARY KEY, name text NOT NULL);
    CREATE TABLE custom_field_values (id int PRIMARY KEY, contact_id int NOT NULL REFERENCES contacts,
      custom_field_id int NOT NULL REFERENCES custom_fields, value text);
    INSERT INTO contacts VALUES (1, 'Tilda Marsh'), (2, 'Omar Reed');
    INSERT INTO custom_fields VALUES (1, '${name}'), (2, 'Locker');
    INSERT INTO custom_field_values VALUES (1, 2, 1, 'Captain Heron'), (2, 1, 2, 'north wing')`

  test.each([
    ['Stage name', ['Omar Reed']],
    ['Portal password', []],
  ])('the value of a custom field "%s" finds %j', async (name, titles) => {
    const { found } = await init(store, customFields(name))
    expect(await found('captain heron', { match: 'smart' })).toEqual(titles)
  })

  test('a film is found by its actors', async () => {
    const { best } = await init(
      store,
      `CREATE TABLE actor (actor_id integer PRIMARY KEY, first_name text, last_name text);
      CREATE TABLE film (film_id integer PRIMARY KEY, title text);
      CREATE TABLE film_actor (actor_id integer, film_id integer, last_update timestamp, PRIMARY KEY (actor_id, film_id));
      INSERT INTO actor VALUES (1, 'Sam', 'Sample'), (2, 'Ada', 'Placeholder');
      INSERT INTO film VALUES (1, 'Harbour Lights'), (2, 'Harbour Nights');
      INSERT INTO film_actor VALUES (1, 2, NULL), (2, 1, NULL)`,
    )
    expect([(await best('harbour sample')).title, (await best('sam sample')).title]).toEqual([
      'Harbour Nights',
      'Sam Sample',
    ])
  })

  test("a customer has their user's name, in one piece, and an order the time when it was placed", async () => {
    const { api, sources, found } = await init(
      store,
      `CREATE TABLE users (id integer PRIMARY KEY, first_name text, last_name text, deleted_at timestamp);
      CREATE TABLE customers (id integer PRIMARY KEY, user_id integer UNIQUE REFERENCES users (id), phone text);
      CREATE TABLE orders (id integer PRIMARY KEY, customer_id integer REFERENCES customers (id), status text,
        created_at timestamp, updated_at timestamp);
      INSERT INTO users VALUES (1, 'Sam', 'Sample', NULL), (2, 'Hush', 'Hush', '2026-01-01');
      INSERT INTO customers VALUES (5, 1, '555 0100'), (6, 2, '555 0101');
      INSERT INTO orders VALUES (70, 5, 'paid', '2026-01-01', '2026-02-01'), (71, 6, 'paid', '2026-01-01', '2026-02-01')`,
    )
    expect(await api.titles('customers', 'sample')).toEqual(['Sam Sample'])
    expect(await api.results('orders', 'sample')).toMatchObject([{ title: '70', subtitle: 'Sam Sample · paid' }])
    expect([sources.orders.time, await found('hush')]).toEqual(['created_at', []])
  })

  test('tables with rows come first, and empty ones only make up five', async () => {
    const tables = (names, rows) =>
      names.map(
        name =>
          `CREATE TABLE ${name} (id integer PRIMARY KEY, name text); ${rows ? `INSERT INTO ${name} VALUES (1, 'a');` : ''}`,
      )
    const { sources, text } = await init(
      store,
      [...tables(['apes', 'bees', 'cats', 'dogs']), ...tables(['wolves', 'yaks', 'zebras'], true)].join(''),
    )
    expect(Object.keys(sources)).toEqual(['wolves', 'yaks', 'zebras', 'apes', 'bees'])
    expect(text).toMatch(/Less likely to be looked for:\n# +\w+\.cats, \w+\.dogs/)
  })
})
