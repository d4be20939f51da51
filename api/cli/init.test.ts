import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { parse } from 'smol-toml'
import { expect, test } from 'vitest'
import { startApi } from '../testing/api.ts'
import { runCommand } from '../testing/command.ts'
import { createDatabase } from '../testing/database.ts'
import { createFolder } from '../testing/files.ts'
import { LAYOUTS } from '../testing/layouts.ts'
import { NOT_SECRET_NAMES, SECRET_NAMES } from '../testing/secret-names.ts'
import { freePort } from '../bench/local-server.ts'

async function init(sql, ...args) {
  const db = await createDatabase()
  await db.sql(sql)
  const { stdout, stderr } = await runCommand(['init', ...args], { env: { DATABASE_URL: db.url } })
  return { stderr, config: parse(stdout), start: () => startApi({ url: db.url, settings: stdout }) }
}

test('Django: admin links, and no credentials or framework tables', async () => {
  const { config, start } = await init(`
    CREATE TABLE django_migrations (id serial PRIMARY KEY, name text);
    CREATE TABLE django_content_type (id serial PRIMARY KEY, app_label text, model text);
    INSERT INTO django_content_type (app_label, model) VALUES ('auth', 'user'), ('web_shop', 'order');
    CREATE TABLE django_session (session_key text PRIMARY KEY, session_data text);
    CREATE TABLE authtoken_token (key text PRIMARY KEY);
    CREATE TABLE auth_user (id serial PRIMARY KEY, password text, username text, first_name text, last_name text,
      last_login timestamptz, date_joined timestamptz);
    CREATE TABLE auth_user_groups (id serial PRIMARY KEY, user_id int);
    CREATE TABLE web_shop_order (id serial PRIMARY KEY, status text, reference text, extra jsonb);
    INSERT INTO auth_user (password, username) VALUES ('hunter2', 'sample');
    INSERT INTO web_shop_order (reference) VALUES ('sample order')`)
  expect(config).toMatchObject({
    allow_origins: ['http://localhost:8000', 'http://127.0.0.1:8000'],
    sources: [
      { category: 'user', title: 'username', fields: ['first_name', 'last_name'], time: 'date_joined' },
      { category: 'order', title: 'reference', fields: ['status', 'extra'] },
    ],
  })
  const api = start()
  expect(
    Object.values((await api.find('sample')).results)
      .flat()
      .map(result => result.url),
  ).toEqual(['/admin/auth/user/1/change/', '/admin/web_shop/order/1/change/'])
  expect((await api.find('hunter2')).total).toBe(0)
})

test('Rails: admin links, full names and soft deletion', async () => {
  const { config, start } = await init(
    `
    CREATE TABLE schema_migrations (version text PRIMARY KEY);
    CREATE TABLE ar_internal_metadata (key text PRIMARY KEY, value text);
    CREATE TABLE sessions (id serial PRIMARY KEY, session_id text, data text);
    CREATE TABLE users (id serial PRIMARY KEY, first_name text, last_name text, email text, encrypted_password text,
      reset_password_token text, password_digest text, otp_secret text, "apiKey" text, shipping_note text,
      deleted_at timestamp, updated_at timestamp);
    INSERT INTO users (first_name, last_name, deleted_at) VALUES ('Sam', 'Sample', NULL), ('Sam', 'Sample', now())`,
    '--origin',
    'https://dash.example',
  )
  expect(config).toMatchObject({
    allow_origins: ['https://dash.example'],
    sources: [{ fields: ['email', 'shipping_note'] }],
  })
  expect(await start().results('users', 'sam sample')).toMatchObject([{ url: '/admin/users/1' }])
})

test('what it prints works as it is, whatever the names', async () => {
  const { config, start } = await init(`
    CREATE SCHEMA "a.b";
    CREATE TABLE "a.b"."Order" ("Key" uuid PRIMARY KEY DEFAULT gen_random_uuid(), "se""lect" text DEFAULT 'x');
    CREATE TABLE "Order" (id int PRIMARY KEY DEFAULT 1, data json DEFAULT '"x"', "deletedAt" date);
    CREATE TABLE "2024, é\n]" (code text PRIMARY KEY DEFAULT 'x', "a\npassword" text);
    CREATE TABLE "no\nkey" (a text);
    CREATE TABLE events (id int DEFAULT 1, day date DEFAULT now(), name text DEFAULT 'x', PRIMARY KEY (id, day)) PARTITION BY RANGE (day);
    CREATE TABLE events_rest PARTITION OF events DEFAULT;
    ${['"a.b"."Order"', '"Order"', '"2024, é\n]"', 'events'].map(table => `INSERT INTO ${table} DEFAULT VALUES;`).join('')}`)
  expect(config.sources).toHaveLength(4)
  expect(await start().find('x')).toMatchObject({ total: 4, degraded: [] })
})

test("it does not offer Butlers' tables, which have rules of their own", async () => {
  expect((await init(LAYOUTS.current)).stderr).toMatch(/has no table to search[^]*public.entities: .*--config-dir/)
})

test('a database that is down gets one clear line', async () => {
  const env = { DATABASE_URL: `postgres://u:hunter2@127.0.0.1:${await freePort()}/shop` }
  expect(await runCommand(['init'], { env })).toEqual({
    code: 1,
    stdout: '',
    stderr: expect.stringMatching(/^Cannot read the database shop at .*DATABASE_URL.\n$/),
  })
})

test('columns go by the same rule as secret names', async () => {
  const columns = [...SECRET_NAMES, ...NOT_SECRET_NAMES].map(name => `"${name}" text`)
  const { config } = await init(`CREATE TABLE accounts (id int PRIMARY KEY, name text, ${columns})`)
  // As a column's name, `pass` is taken for a password.
  expect(config.sources[0].fields).toEqual(NOT_SECRET_NAMES.filter(name => name !== 'boarding_pass'))
})

test('--output writes a new file in UTF-8, and overwrites none', async () => {
  const db = await createDatabase()
  await db.sql('CREATE TABLE cafés (id int PRIMARY KEY, name text)')
  const cwd = createFolder({ 'old.toml': 'mine' })
  const run = file => runCommand(['init', '--output', file], { cwd, env: { DATABASE_URL: db.url } })
  expect(await run('new.toml')).toEqual({ code: 0, stdout: 'Wrote new.toml\n', stderr: '' })
  expect(parse(readFileSync(join(cwd, 'new.toml'), 'utf8')).sources).toMatchObject([{ table: 'public.cafés' }])
  expect(await run('old.toml')).toMatchObject({ code: 1, stderr: expect.stringContaining('exists already') })
  expect(readFileSync(join(cwd, 'old.toml'), 'utf8')).toBe('mine')
})
