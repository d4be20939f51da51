import { join } from 'node:path'
import { DatabaseSync } from '@photostructure/sqlite'
import { cleanUp } from './clean-up.ts'
import { createFolder } from './files.ts'

export const SAIKI_FILE = `
  PRAGMA journal_mode = WAL;
  CREATE TABLE kv_store (key text PRIMARY KEY, value text NOT NULL, created_at integer, updated_at integer);
  CREATE TABLE list_store (key text NOT NULL, value text NOT NULL, sequence integer,
    created_at integer DEFAULT (strftime('%s', 'now')), PRIMARY KEY (key, sequence));`

export const GARDEN_FILES = {
  core: `
    PRAGMA journal_mode = WAL;
    CREATE TABLE entity (uuid text PRIMARY KEY, type text NOT NULL, hash text, previous_hash text, version integer DEFAULT 1,
      created_at text, updated_at text, superseded_by text, group_id text, derived_from text, data json NOT NULL);`,
  soil: `
    PRAGMA journal_mode = WAL;
    CREATE TABLE item (uuid text PRIMARY KEY, _type text NOT NULL, realized_at text, canonical_at text, integrity_hash text,
      fidelity text DEFAULT 'full', superseded_by text, data json NOT NULL, metadata json);`,
}

/** A file that this process holds open for writing, as its application would. */
export function createSqlite(sql, path = join(createFolder(), 'app.db')) {
  const database = new DatabaseSync(path, { timeout: 10_000 })
  cleanUp(() => database.isOpen && database.close())
  database.exec(`PRAGMA synchronous = OFF; ${sql}`)
  return {
    path,
    url: `sqlite:${path}`,
    sql: text => database.exec(text),
    rows: text => database.prepare(text).all(),
    close: () => database.close(),
    /** Objects and arrays go in as JSON. */
    insert(table, row) {
      const columns = Object.keys(row).map(name => `"${name.replaceAll('"', '""')}"`)
      const values = Object.values(row).map(value =>
        value && typeof value === 'object' ? JSON.stringify(value) : value,
      )
      const statement = `INSERT INTO ${table} (${columns}) VALUES (${values.map(() => '?')}) RETURNING *`
      return database.prepare(statement).all(...values)[0]
    },
  }
}
