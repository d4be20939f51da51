// Text from other tables counts only where its own row is one that may be shown.
import { describe, expect, test } from 'vitest'
import { startApi } from '../testing/api.ts'
import { createDatabase } from '../testing/database.ts'
import { createSqlite } from '../testing/sqlite.ts'

const TABLES = `
  CREATE TABLE customers (id integer PRIMARY KEY, name text, deleted_at text);
  CREATE TABLE tickets (id integer PRIMARY KEY, tenant_id integer, subject text, deleted_at text,
    customer_id integer REFERENCES customers (id));
  CREATE TABLE notes (id integer PRIMARY KEY, ticket_id integer, org_id integer, body text);
  INSERT INTO customers VALUES (1, 'Quill', NULL), (2, 'Zephyr', '2026-01-01');
  INSERT INTO tickets VALUES (1, 1, 'printer', NULL, 1), (2, 1, 'scanner', NULL, 2);
  INSERT INTO notes VALUES (1, 1, 1, 'walnut'), (2, 1, 2, 'marble')`

const settings = pathWhere => `
  timeout_ms = 30000
  [[sources]]
  category = "tickets"
  table = "tickets"
  id = "id"
  title = "subject"
  subtitle = ["customer_id.name"]
  fields = ["customer_id.name"]
  filters = ["tenant_id"]
  path_where = { ${pathWhere} = "deleted_at IS NULL" }
  [[sources.children]]
  table = "notes"
  parent = "ticket_id"
  fields = ["body"]
  filters = { tenant_id = "org_id" }`

describe.each(['PostgreSQL', 'SQLite'])('in %s', store => {
  async function start(pathWhere = 'customers') {
    const db = store === 'SQLite' ? createSqlite('') : await createDatabase()
    await db.sql(TABLES)
    return { db, api: startApi({ url: db.url, settings: settings(pathWhere) }) }
  }

  test.each([false, true])("a deleted customer's name neither finds nor labels its ticket, files: %s", async files => {
    const { db, api } = await start()
    if (files) await api.index()
    expect(await api.results('tickets', 'quill')).toMatchObject([{ title: 'printer', subtitle: 'Quill' }])
    expect(await api.titles('tickets', 'zephyr')).toEqual([])
    expect(await api.results('tickets', 'scanner')).toMatchObject([{ subtitle: '' }])
    await db.sql(`UPDATE customers SET deleted_at = CASE id WHEN 1 THEN '2026-01-02' END`)
    expect(await api.titles('tickets', 'quill')).toEqual([])
    expect(await api.titles('tickets', 'zephyr')).toEqual(['scanner'])
  })

  test.each([false, true])("another tenant's note is not found, files: %s", async files => {
    const { db, api } = await start()
    if (files) await api.index()
    expect(await api.titles('tickets', 'walnut')).toEqual(['printer'])
    expect(await api.titles('tickets', 'marble')).toEqual([])
    await db.sql('UPDATE tickets SET tenant_id = 2')
    expect(await api.titles('tickets', 'walnut')).toEqual([])
    expect(await api.titles('tickets', 'marble')).toEqual(['printer'])
  })

  test('a misspelt table in path_where closes the source', async () => {
    const { api } = await start('customer')
    expect(await api.find('zephyr')).toMatchObject({ total: 0, degraded: [{ reason: 'missing' }] })
  })
})
