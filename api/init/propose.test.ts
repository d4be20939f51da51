import { parse } from 'smol-toml'
import { expect, test } from 'vitest'
import { connectionTo } from '../config/connection.ts'
import { Database } from '../stores/postgres/database.ts'
import { PostgresSurveyor } from '../stores/postgres/survey.ts'
import { createDatabase } from '../testing/database.ts'
import { propose } from './propose.ts'
import { settingsLines } from './settings-file.ts'

/** The sources by category, and the reasons by table. */
async function guess(sql, wishes) {
  const db = await createDatabase()
  await db.sql(sql)
  const database = new Database(connectionTo(db.url, undefined, {}), { timeoutMs: 30_000, maxConnections: 1 })
  const proposal = await propose(new PostgresSurveyor(database), wishes).finally(() => database.close())
  const text = settingsLines(proposal).join('\n')
  const { sources = [], allow_origins: origins } = parse(text)
  return {
    text,
    origins,
    sources: Object.fromEntries(sources.map(source => [source.category, source])),
    reasons: Object.fromEntries(proposal.leftOut.map(({ table, reason }) => [table.replace('public.', ''), reason])),
  }
}

test('titles, subtitles, times and filters, by names and by rows', async () => {
  const { sources } = await guess(`
    CREATE TYPE stage AS ENUM ('booked', 'done');
    CREATE TABLE patients (id uuid PRIMARY KEY, tenant_id int, title text, given_name text, family_name text, email text,
      date_of_birth date, portrait text, login_check text, chart_no int, weight int);
    INSERT INTO patients VALUES (gen_random_uuid(), 1, NULL, 'Sam', 'Sample', 'sam@example.com', '2020-01-01',
      repeat('QUJD0', 30), '$2b$12$sample', 7, 70);
    CREATE TABLE bookings (booking_id serial PRIMARY KEY, patient_id uuid REFERENCES patients, stage stage, ship_name text,
      urgent int, lane text, due_date date, booking_date date, is_deleted boolean);
    INSERT INTO bookings SELECT n, (SELECT id FROM patients), 'done', 'Name ' || n, n % 2, 'lane ' || n % 3, now(), now()
      FROM generate_series(1, 40) AS n;
    CREATE TABLE kunden (nr_intern serial PRIMARY KEY, bild text, bezeichnung text, geboren date);
    INSERT INTO kunden VALUES (1, 'data:image/png;base64,AAAA', 'Muster GmbH', '1970-01-01');
    CREATE TABLE "FlightLeg" (carrier text, leg int, name text, PRIMARY KEY (carrier, leg))`)
  expect(sources.patients).toEqual({
    category: 'patients',
    table: 'public.patients',
    id: 'id',
    title: ['given_name', 'family_name'],
    subtitle: ['email'],
    fields: ['title', 'email', 'chart_no'],
    filters: ['tenant_id'],
  })
  expect(sources.bookings).toMatchObject({
    title: 'booking_id',
    subtitle: [['patient_id.given_name', 'patient_id.family_name'], 'stage'],
    fields: ['patient_id.given_name', 'patient_id.family_name', 'stage', 'ship_name', 'lane'],
    filters: { stage: 'stage', urgent: 'urgent', lane: 'lane', tenant_id: 'patient_id.tenant_id' },
    time: 'booking_date',
    where: '"is_deleted" IS NOT TRUE',
  })
  expect(sources.kunden).toEqual({ category: 'kunden', table: 'public.kunden', id: 'nr_intern', title: 'bezeichnung' })
  expect(sources.flight_leg).toMatchObject({ label: 'Flight legs', id: ['carrier', 'leg'] })
})

test('internals are left out, parts become children, and their namesakes stay categories', async () => {
  const { sources, reasons } = await guess(`
    CREATE TABLE users (id int PRIMARY KEY, email text);
    CREATE TABLE venues (id int PRIMARY KEY, name text);
    CREATE TABLE events (id int PRIMARY KEY, title text, venue_id int REFERENCES venues);
    CREATE TABLE jobs (id int PRIMARY KEY, title text);
    CREATE TABLE items (id int PRIMARY KEY, name text, quantity int, venue_id int REFERENCES venues);
    CREATE TABLE notes (id int PRIMARY KEY, body text, user_id int REFERENCES users);
    CREATE TABLE comments (id int PRIMARY KEY, body text, user_id int REFERENCES users, event_id int);
    CREATE TABLE event_tags (event_id int REFERENCES events, tag text);
    CREATE TABLE labels (id int PRIMARY KEY, name text);
    CREATE TABLE events_labels (label_id int REFERENCES labels, event_id int REFERENCES events);
    CREATE TABLE follows (user_id int REFERENCES users, venue_id int REFERENCES venues, PRIMARY KEY (user_id, venue_id));
    CREATE TABLE login_events (id int PRIMARY KEY, user_id int REFERENCES users, details jsonb);
    CREATE TABLE "AuditTrail" (id int PRIMARY KEY, name text);
    CREATE TABLE mail_jobs (id int PRIMARY KEY, name text, attempts int);
    CREATE TABLE scans (id int PRIMARY KEY, content bytea, mime_type text);
    CREATE TABLE countries (code text PRIMARY KEY, name text)`)
  expect(Object.keys(sources).sort()).toEqual(['events', 'items', 'jobs', 'notes', 'users', 'venues'])
  expect(sources.events.children).toEqual([
    { table: 'public.comments', parent: 'event_id', fields: ['body'] },
    { table: 'public.event_tags', parent: 'event_id', fields: ['tag'] },
    { table: 'public.events_labels', parent: 'event_id', fields: ['label_id.name'] },
  ])
  expect(reasons).toEqual({
    AuditTrail: 'a log',
    login_events: 'a log',
    mail_jobs: 'background jobs',
    scans: 'files or encoded data',
    follows: 'only joins other tables',
    countries: 'a list of values for other tables',
    labels: 'a list of values for other tables',
  })
})

test('of many tables it takes ten, the most central first, and a tenant is a filter and no parent', async () => {
  const tenant = 'workspace_id int REFERENCES workspaces'
  const { sources, reasons } = await guess(`
    CREATE TABLE workspaces (id int PRIMARY KEY, name text);
    CREATE TABLE zoos (id int PRIMARY KEY, name text, ${tenant});
    ${Array.from({ length: 23 }, (_, n) => `CREATE TABLE pen${n} (id int PRIMARY KEY, name text, ${tenant}, zoo_id int REFERENCES zoos);`).join('')}`)
  expect(Object.keys(sources)).toHaveLength(10)
  expect(Object.keys(sources)[0]).toBe('zoos')
  expect(sources.pen0).toMatchObject({ fields: ['zoo_id.name'], filters: ['workspace_id'] })
  expect(sources.workspaces.filters).toEqual({ workspace_id: 'id' })
  expect(Object.values(reasons)).toEqual(Array(15).fill('less likely to be looked for'))
})

test('Supabase is not taken for Rails, and nothing of its auth schema is shown', async () => {
  const { text, origins, sources, reasons } = await guess(`
    CREATE SCHEMA auth; CREATE SCHEMA storage;
    CREATE TABLE auth.schema_migrations (version text PRIMARY KEY);
    CREATE TABLE auth.users (id uuid PRIMARY KEY, email text, raw_user_meta_data jsonb);
    CREATE TABLE storage.buckets (id text PRIMARY KEY, name text);
    CREATE TABLE profiles (id uuid PRIMARY KEY REFERENCES auth.users, username text)`)
  expect(sources).toEqual({ profiles: { category: 'profiles', table: 'public.profiles', id: 'id', title: 'username' } })
  expect([origins, text.includes('/admin/'), Object.keys(reasons).length]).toEqual([undefined, false, 3])
})

test('Rails with no sign of an admin gets its links only as suggestions', async () => {
  const { text, sources } = await guess(`
    CREATE TABLE ar_internal_metadata (key text PRIMARY KEY); CREATE TABLE posts (id int PRIMARY KEY, title text)`)
  expect(sources.posts).not.toHaveProperty('link')
  expect(text).toMatch(/preview-unlinked[^]*# link = "\/admin\/posts\/{id}"/)
})

test('a large table is sampled by pages', async () => {
  const { sources } = await guess(`
    CREATE TABLE pages (id int PRIMARY KEY, title text, body text);
    INSERT INTO pages SELECT n, n, CASE WHEN n > 20 THEN '<p>a</p>' END FROM generate_series(1, 20000) AS n; ANALYZE pages`)
  expect(sources.pages.formats).toEqual({ body: 'html' })
})

test.each([
  ['nope', /no table "nope"; expected one of a.twin, b.twin, public.loose/],
  ['twin', /may be any of a.twin, b.twin/],
  ['loose', /cannot search public.loose: it has no key/],
])('--tables %s is refused', async (name, message) => {
  const sql = 'CREATE SCHEMA a CREATE TABLE twin (); CREATE SCHEMA b CREATE TABLE twin (); CREATE TABLE loose (a text)'
  await expect(guess(sql, { tables: [name] })).rejects.toThrow(message)
})

test('names that repeat still name a row, and the parent with more rows comes first', async () => {
  const { sources } = await guess(`
    CREATE TABLE clinics (id int PRIMARY KEY, name text, city text); CREATE TABLE keepers (id int PRIMARY KEY, name text, email text);
    CREATE TABLE pets (id uuid PRIMARY KEY, clinic_id int REFERENCES clinics, keeper_id int REFERENCES keepers, call_name text, tame int);
    INSERT INTO clinics VALUES (1, 'Sample clinic', 'Leeds');
    INSERT INTO keepers SELECT n, 'Keeper ' || n, n || '@example.com' FROM generate_series(1, 40) AS n;
    INSERT INTO pets SELECT gen_random_uuid(), 1, n, 'Rex ' || n % 3, n % 2 FROM generate_series(1, 40) AS n`)
  expect(sources.pets).toMatchObject({
    title: 'call_name',
    subtitle: ['keeper_id.name', 'clinic_id.name'],
    choices: { tame: { true: '1', false: '0' } },
  })
})

test("a row is of its project's tenant and not its author's, and the choice is pointed out", async () => {
  const { sources, text } = await guess(`
    CREATE TABLE users (id int PRIMARY KEY, tenant_id int, name text);
    CREATE TABLE projects (id int PRIMARY KEY, tenant_id int, name text);
    CREATE TABLE documents (id int PRIMARY KEY, title text,
      author_id int NOT NULL REFERENCES users, project_id int NOT NULL REFERENCES projects)`)
  expect(sources.documents.filters).toEqual({ tenant_id: 'project_id.tenant_id' })
  expect(text).toMatch(/to a tenant from documents[^]*could by author_id.tenant_id/)
})
