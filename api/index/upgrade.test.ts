// A database in which an earlier release has put its index.
import { readFileSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { serverPrograms } from '../bench/local-server.ts'
import { packagePath } from '../package-path.ts'
import { createDatabase, realServer } from '../testing/database.ts'
import { dump, indexedFiles, runOn, runProgram, startWatched } from '../testing/indexed.ts'

const released = name => readFileSync(packagePath(`api/testing/released/${name}`), 'utf8')
const settings = released('indexed-v1.toml').replace('"notes"', '"things"')
const load = (db, sql) => runProgram('psql', ['-v', 'ON_ERROR_STOP=1', db.url], sql)

async function createOld() {
  const db = await createDatabase()
  load(db, released('indexed-v1.sql'))
  return db
}

function expectOnlyTheApplication(db) {
  expect(dump(db)).not.toContain('butler_search')
  expect(dump(db)).toMatch(/Planting tomatoes[^]*notes_by_title/)
}

describe.runIf(realServer && serverPrograms)('format 1', () => {
  test('a server builds its own file, changes nothing, and says how to remove the rest, as doctor does', async () => {
    const db = await createOld()
    const before = dump(db)
    const api = await startWatched(db.url, { settings })
    await api.recovers('morning', ['Morning briefing', 'Café order'])
    expect(api.logged).toMatchObject([{ message: expect.stringContaining('Run "butler-search index"') }])
    expect((await runOn(api, 'doctor')).stdout).toMatch(/earlier release[^]*DROP SCHEMA butler_search/)
    expect(dump(db)).toBe(before)
  })

  test.each([[[]], [['--drop']]])('index %j removes it, and nothing else', async flags => {
    const db = await createOld()
    const api = await startWatched(db.url, { settings })
    expect((await runOn(api, 'index', ...flags)).code).toBe(0)
    expectOnlyTheApplication(db)
    expect(indexedFiles(api)).toHaveLength(flags.length > 0 ? 0 : 1)
  })

  test('a role that may not remove it gets the SQL', async () => {
    const db = await createOld()
    const { role, url } = await db.createRole()
    await db.sql(`GRANT SELECT ON notes TO ${role}`)
    const { code, stdout } = await runOn(await startWatched(url, { settings }), 'index')
    expect(code).toBe(0)
    load(db, stdout.match(/^DROP .*/gm).join('\n'))
    expectOnlyTheApplication(db)
  })
})
