import { describe, expect, test } from 'vitest'
import { startApi } from '../testing/api.ts'
import { butlerFiles, createFolder } from '../testing/files.ts'
import { findButlers } from './butlers.ts'
import { loadConfig } from './load.ts'

describe("where a butler's tables are", () => {
  const URL_WITH = { DATABASE_URL: 'postgres://host/from_url', POSTGRES_DB: 'from_env' }
  const URL_WITHOUT = { DATABASE_URL: 'postgres://host', POSTGRES_DB: 'from_env' }

  test.each([
    ['', {}, 'butlers', 'health'],
    ['name = "butlers"', URL_WITH, 'from_url', 'health'],
    ['name = "butlers"\nschema = "${SCHEMA}"', { ...URL_WITHOUT, SCHEMA: 'h' }, 'from_env', 'h'],
    ['name = "other"\nschema = "h"', {}, 'other', 'h'],
    ['name = "other"\nschema = "h"', URL_WITH, 'from_url', 'h'],
    ['name = "butler_health"', URL_WITH, 'butler_health', 'public'],
  ])('%j with %j: %s, %s', (db, env, database, schema) => {
    const configDir = createFolder({
      'x/butler.toml': `[butler]\nname = "health"\nport = "\${UNSET}"\n[butler.db]\n${db}`,
    })
    expect(findButlers(loadConfig({ configDir, env })).butlers).toMatchObject([{ connection: { database }, schema }])
  })
})

describe('butler-search.toml', () => {
  test.each([
    ['timeout = 5', /butler-search.toml: timeout is not a known key; expected one of timeout_ms, /],
    ['timeout_ms = "5"', /timeout_ms must be a whole number/],
    ['allow_origins = "https://a.example"', /allow_origins must be a list/],
    ['allow_origins = ["a.example"]', /allow_origins\[0] must be an origin/],
    ['[butlers.health]\nuri = "x"', /butlers.health.uri is not a known key; expected one of url/],
    ['[butlers.health]\nurl = "${NOT_SET}"', /butlers.health.url uses NOT_SET, which is not set$/],
    ['[butlers.health]\nurl = "mysql://user:hunter2@host"', /butlers.health.url must be a URL/],
    ['[butlers.helth]\nurl = "postgres://host"', /butlers.helth is not known; expected one of health/],
    ['[categories.sesions]\nlink = "/x"', /categories.sesions is not known; expected one of sessions/],
    ['\nurl = "postgres://user:hunter2@host', /butler-search.toml:2:\d+: Invalid TOML/],
  ])('%j is refused, naming the cause and no password', (settings, message) => {
    const start = () => startApi({ files: butlerFiles(['health']), settings })
    expect(start).toThrow(message)
    expect(start).not.toThrow('hunter2')
  })
})

test.each([
  [{ DATABASE_URL: 'localhost/db' }, /DATABASE_URL must be a URL/],
  [{ POSTGRES_PORT: 'x' }, /POSTGRES_PORT/],
  [{ POSTGRES_SSLMODE: 'yes' }, /POSTGRES_SSLMODE must be one of/],
])('%j is refused', (env, message) => {
  expect(() => startApi({ files: butlerFiles(['health']), env })).toThrow(message)
})

test('a folder with no butlers is refused', () => {
  expect(() => startApi({ files: { 'shared/notes.md': '' } })).toThrow(/Nothing to search/)
})
