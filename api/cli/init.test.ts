import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import pg from 'pg'
import { parse } from 'smol-toml'
import { expect, test } from 'vitest'
import { SHOP } from '../../demo/database/shop.ts'
import { startApi } from '../testing/api.ts'
import { runCommand } from '../testing/command.ts'
import { createDatabase, realServer } from '../testing/database.ts'
import { hasDjango, PYTHON } from '../testing/django.ts'
import { createFolder } from '../testing/files.ts'
import { LAYOUTS } from '../testing/layouts.ts'
import { NOT_SECRET_NAMES, SECRET_NAMES } from '../testing/secret-names.ts'
import { freePort } from '../bench/local-server.ts'

async function init(sql, ...args) {
  const db = await createDatabase()
  await db.sql(sql)
  const { stdout, stderr } = await runCommand(['init', ...args], { env: { DATABASE_URL: db.url } })
  return { stdout, stderr, config: parse(stdout), start: () => startApi({ url: db.url, settings: stdout }) }
}

const DJANGO = `
  CREATE TABLE django_content_type (id serial PRIMARY KEY, app_label text, model text);
  INSERT INTO django_content_type (app_label, model) VALUES ('auth', 'user'), ('web_shop', 'giftcard'),
    ('web_shop', 'customer'), ('web_shop', 'depot'), ('web_shop', 'vendor');
  CREATE TABLE auth_permission (id serial PRIMARY KEY, content_type_id int, codename text, name text);
  INSERT INTO auth_permission VALUES (1, 2, 'add_giftcard', 'Can add gift card');
  CREATE TABLE django_admin_log (id serial PRIMARY KEY, content_type_id int);
  INSERT INTO django_admin_log (content_type_id) VALUES (2), (3);
  CREATE TABLE django_session (session_key text PRIMARY KEY, session_data text);
  CREATE TABLE authtoken_token (key text PRIMARY KEY);
  CREATE TABLE auth_user (id serial PRIMARY KEY, password text, username text, first_name text, last_name text,
    last_login timestamptz, date_joined timestamptz DEFAULT now());
  CREATE TABLE web_shop_giftcard (code text PRIMARY KEY, note text);
  CREATE TABLE old_customers (id serial PRIMARY KEY, name text);
  CREATE TABLE web_shop_depot (id serial PRIMARY KEY, name text, size int DEFAULT 2);
  CREATE TABLE tbl_sup (id serial PRIMARY KEY, name text);
  INSERT INTO auth_user (password, username) VALUES ('hunter2', 'sample');
  INSERT INTO web_shop_giftcard VALUES ('SALE_25', 'sample');
  INSERT INTO old_customers (name) VALUES ('sample');
  INSERT INTO web_shop_depot (name) VALUES ('sample');
  INSERT INTO tbl_sup (name) VALUES ('sample')`

async function urlsOf(api, q) {
  const found = Object.entries((await api.find(q)).results)
  return Object.fromEntries(found.map(([category, [first]]) => [category, first?.url]))
}

test('Django: links to the models that its admin is known to have, and a word on the rest', async () => {
  const { config, stdout, stderr, start } = await init(DJANGO)
  expect(config.allow_origins).toEqual(['http://localhost:8000', 'http://127.0.0.1:8000'])
  expect(config.sources).toContainEqual(expect.objectContaining({ category: 'gift_card', label: 'Gift cards' }))
  expect(config.sources[0]).toMatchObject({ category: 'user', title: 'username', time: 'date_joined' })
  const api = start()
  expect(await urlsOf(api, 'sample')).toEqual({
    user: '/admin/auth/user/1/change/',
    gift_card: '/admin/web_shop/giftcard/SALE_5F25/change/',
    customer: '/admin/web_shop/customer/1/change/',
    depot: null,
    tbl_sup: null,
  })
  expect((await api.find('hunter2')).total).toBe(0)
  expect(stdout).toContain('# link = "/admin/web_shop/depot/{id}/change/"')
  expect(stderr).toMatch(/No link is known for depot, tbl_sup[^]*--django[^]*<butler-search preview-unlinked>/)
})

test.runIf(hasDjango)('--django takes tables, links and choices from the project itself', async () => {
  const project = createFolder({
    'settings.py': `SECRET_KEY = 'sample'\nROOT_URLCONF = 'urls'
INSTALLED_APPS = ['django.contrib.admin', 'django.contrib.auth', 'django.contrib.contenttypes', 'web_shop']`,
    'urls.py': `from django.contrib import admin\nfrom django.urls import path
urlpatterns = [path('staff/', admin.site.urls)]`,
    'web_shop/__init__.py': 'print("noise")',
    'web_shop/models.py': `from django.db import models
class Depot(models.Model):
    size = models.IntegerField(choices=[(1, 'Small'), (2, 'Very "large"')])
class Vendor(models.Model):
    class Meta: db_table = 'tbl_sup'`,
    'web_shop/admin.py': 'from django.contrib import admin\nfrom .models import Vendor\nadmin.site.register(Vendor)',
  })
  const manage = `cd "${project}" && DJANGO_SETTINGS_MODULE=settings ${PYTHON} -m django`
  const { start } = await init(DJANGO, '--django', manage, '--tables', 'tbl_sup,web_shop_depot')
  const api = start()
  expect(await urlsOf(api, 'sample')).toEqual({ vendor: '/staff/web_shop/vendor/1/change/', depot: null })
  expect(await api.titles('depot', 'sample', { filter: 'size:very "large"' })).toEqual(['sample'])
})

test('--django with a command that fails, or is not Django, says so', async () => {
  expect(await runCommand(['init', '--django', 'false'])).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^--django: Command failed/),
  })
  expect((await runCommand(['init', '--django', 'true'])).stderr).toMatch(/^--django: no models came back/)
})

test('Rails with Active Admin: links, full names and soft deletion', async () => {
  const { config, stderr, start } = await init(
    `
    CREATE TABLE schema_migrations (version text PRIMARY KEY);
    CREATE TABLE ar_internal_metadata (key text PRIMARY KEY, value text);
    CREATE TABLE active_admin_comments (id serial PRIMARY KEY, body text);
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
  expect(stderr).toContain('<butler-search></butler-search>')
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
  expect((await init(LAYOUTS.current)).stderr).toMatch(/has no table to search[^]*--config-dir[^]*public.entities/)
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
  // A column is easily added back, so these are taken for a password, a session's key and a password's hash.
  const doubtful = ['boarding_pass', 'session_id', 'commit_hash']
  expect(config.sources[0].fields).toEqual(NOT_SECRET_NAMES.filter(name => !doubtful.includes(name)))
})

test('--output writes a new file in UTF-8, and overwrites none', async () => {
  const db = await createDatabase()
  await db.sql('CREATE TABLE cafés (id int PRIMARY KEY, name text)')
  const cwd = createFolder({ 'old.toml': 'mine' })
  const run = file => runCommand(['init', '--output', file], { cwd, env: { DATABASE_URL: db.url } })
  expect(await run('new.toml')).toMatchObject({ code: 0, stdout: 'Wrote new.toml\n' })
  expect(parse(readFileSync(join(cwd, 'new.toml'), 'utf8')).sources).toMatchObject([{ table: 'public.cafés' }])
  expect(await run('old.toml')).toMatchObject({ code: 1, stderr: expect.stringContaining('exists already') })
  expect(readFileSync(join(cwd, 'old.toml'), 'utf8')).toBe('mine')
})

test('a shop is searched as its staff would', async () => {
  const { start } = await init(SHOP)
  const api = start()
  const best = async (q, more) => (await api.find(q, { match: 'smart', ...more })).best
  expect(await best('1042')).toMatchObject({ title: '1042', subtitle: 'Bo Placeholder · shipped' })
  expect(await best('ada refunded')).toMatchObject({ title: '1041' })
  expect(await best('ada', { filter: 'status:paid' })).toMatchObject({ title: '1047' })
  expect(await api.titles('orders', 'teapot')).toEqual(['1048', '1046', '1041'])
  expect(await api.titles('products', 'outdoor')).toEqual(['Folding garden chair'])
})

test("keys that begin with the tenant's give parents, children and one filter for all", async () => {
  const { start } = await init(`
    CREATE TABLE clients (tenant_id int, id int, name text, PRIMARY KEY (tenant_id, id));
    CREATE TABLE orders (tenant_id int, id int, client_id int, PRIMARY KEY (tenant_id, id),
      FOREIGN KEY (tenant_id, client_id) REFERENCES clients);
    CREATE TABLE order_notes (tenant_id int, order_id int, body text, FOREIGN KEY (order_id, tenant_id) REFERENCES orders (id, tenant_id));
    INSERT INTO clients VALUES (1, 5, 'First Sample'), (2, 5, 'Second Sample');
    INSERT INTO orders VALUES (1, 70, 5), (2, 70, 5);
    INSERT INTO order_notes VALUES (1, 70, 'fragile'), (2, 70, 'fragile')`)
  expect(await start().results('orders', 'fragile', { filter: 'tenant_id:2' })).toMatchObject([
    { title: '70', subtitle: 'Second Sample' },
  ])
})

test('--tables takes lines, views and logs too, in its order', async () => {
  const { config, start } = await init(
    `${SHOP} CREATE VIEW "Locals" AS SELECT id, name FROM customers WHERE city = 'Leeds'`,
    '--tables',
    'product_tags, locals,public.audit_logs,product_tags',
  )
  expect(config.sources).toMatchObject([
    { category: 'product_tags', id: ['product_id', 'tag'], title: ['product_id.name', 'tag'] },
    { category: 'locals', id: 'id' },
    { category: 'audit_logs' },
  ])
  const api = start()
  expect(await api.results('product_tags', 'outdoor')).toMatchObject([{ title: 'Folding garden chair outdoor' }])
  expect(await api.titles('locals', 'ada')).toEqual(['Ada Sample'])
})

test.runIf(realServer)(
  'a role with partial grants gets settings that it can search, while a table is locked',
  async () => {
    const db = await createDatabase()
    await db.sql(SHOP)
    const { role, url } = await db.createRole()
    await db.sql(`GRANT SELECT ON orders, order_lines, help_articles TO ${role};
    GRANT SELECT (id, name) ON customers TO ${role}; GRANT SELECT (name) ON products TO ${role}`)
    const locker = new pg.Client(db.url)
    await locker.connect()
    await locker.query('BEGIN; LOCK help_articles')
    const { stdout } = await runCommand(['init'], { env: { DATABASE_URL: url } }).finally(() => locker.end())
    expect(
      parse(stdout)
        .sources.map(({ category }) => category)
        .sort(),
    ).toEqual(['customers', 'help_articles', 'orders'])
    expect(stdout).toMatch(/may not read it:\n.*public.product_tags/)
    expect(await startApi({ url, settings: stdout }).find('placeholder')).toMatchObject({ total: 2, degraded: [] })
  },
)
