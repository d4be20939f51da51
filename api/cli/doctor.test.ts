import { setTimeout as sleep } from 'node:timers/promises'
import { describe, expect, test } from 'vitest'
import { createButlersDatabase, startApi, startButlers } from '../testing/api.ts'
import { like, runCommand } from '../testing/command.ts'
import { createDatabase, realServer } from '../testing/database.ts'
import { butlerFiles } from '../testing/files.ts'
import { LAYOUTS } from '../testing/layouts.ts'
import { startRelay } from '../testing/relay.ts'
import { freePort } from '../bench/local-server.ts'

function doctor(api, ...args) {
  const { flags, env } = like(api)
  return runCommand(['doctor', ...flags, ...args], { env })
}

const grantsIn = ({ stdout }) => stdout.match(/^ {2}GRANT .*/gm).join('\n')

test('a sound installation passes, even without an optional table', async () => {
  const db = await createButlersDatabase()
  await db.sql('DROP TABLE health.research')
  const { code, stdout } = await doctor(startButlers(db, { files: { 'health/skills/a/SKILL.md': '' } }))
  expect(stdout).toMatch(/found +relationship \/ contacts +relationship.contacts, relationship.notes/)
  expect(stdout).toMatch(/absent +health \/ research/)
  expect(stdout).toMatch(/found +health \/ skills +1/)
  expect(stdout).not.toContain('locale')
  expect(code).toBe(0)
})

test('each fault is shown with its fix, and no password', async () => {
  const db = await createButlersDatabase()
  await db.sql('DROP TABLE general.state')
  const settings = `[butlers.health]\nurl = "postgres://u:hunter2@127.0.0.1:${await freePort()}/h"
    [[sources]]\ncategory = "runs"\ntable = "general.sessions"\nid = "id"\ntitle = "promt"`
  const { code, stdout, stderr } = await doctor(startButlers(db, { settings, files: { 'zed/butler.toml': '[' } }))
  expect(stdout).toMatch(/missing +general \/ state +there is no table or view general.state[^]*Fix: .*migrations/)
  expect(stdout).toMatch(/unreachable +health \/ research .*ECONNREFUSED[^]*Fix: start the server/)
  expect(stdout).toMatch(/missing .*butler-search.toml: sources\[0]: .*no column "promt"; expected one of id, prompt/)
  expect(stdout).toMatch(/Skipped a butler: .*zed.butler.toml/)
  expect(stdout).not.toContain('hunter2')
  expect([code, stderr]).toEqual([1, ''])
})

test.each(['doctor', 'index'])('%s waits for a database that is slower than a search may be', async name => {
  const relay = await startRelay((await createButlersDatabase()).url)
  const { flags, env } = like(startButlers(relay, { settings: 'timeout_ms = 1' }))
  const ended = runCommand([name, ...flags], { env })
  relay.gate = expect
    .poll(() => relay.connections)
    .toBeGreaterThan(0)
    .then(() => sleep(100))
  expect(await ended).toMatchObject({ code: 0, stderr: '' })
})

test.each(['doctor', 'index'])('%s says what a one-argument current_setting needs', async name => {
  const db = await createDatabase()
  await db.sql(`CREATE TABLE notes (id int, body text, owner text); INSERT INTO notes VALUES (1, 'check', 'a')`)
  const settings = `[[sources]]\ncategory = "notes"\ntable = "notes"\nid = "id"\ntitle = "body"
    where = "owner = current_setting('app.user')"`
  const { flags, env } = like(startApi({ url: db.url, settings }))
  const { stdout, stderr } = await runCommand([name, ...flags], { env })
  expect(stdout + stderr).toMatch(/no caller has set it[^]*Fix: write current_setting\('app.user', true\)/)
})

test('it names the categories that have no link, which is no fault', async () => {
  const db = await createDatabase()
  await db.sql('CREATE TABLE notes (id int, body text)')
  const source = category => `[[sources]]\ncategory = "${category}"\ntable = "notes"\nid = "id"\ntitle = "body"\n`
  const settings = `${source('bare')}${source('linked')}link = "/a/{id}"\n${source('other')}[categories.other]\nlink = "/b/{id}"`
  expect(await doctor(startApi({ url: db.url, settings }))).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/no link for bare, so.*\n.*preview-unlinked/),
  })
})

describe.runIf(realServer)('on a real server', () => {
  test('a role that may not read the map of contacts still finds people, and is told what it misses', async () => {
    const db = await createDatabase()
    await db.sql(LAYOUTS.current)
    await db.insert('public.entities', { canonical_name: 'Ann' })
    const { role, url } = await db.createRole()
    await db.sql(
      `${grantsIn(await doctor(startButlers(db), '--role', role))} REVOKE ALL ON relationship.contact_entity_map FROM ${role}`,
    )
    const api = startButlers({ url })
    expect(await api.titles('contacts', 'ann')).toEqual(['Ann'])
    expect(await doctor(api)).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/misses some rows[^]*GRANT SELECT .*contact_entity_map/),
    })
  })

  test.each(Object.keys(LAYOUTS))('on the %s layout, its GRANTs are enough and open nothing else', async layout => {
    const db = await createDatabase()
    await db.sql(`${LAYOUTS[layout]} CREATE TABLE general.other (a int);
      REVOKE ALL ON SCHEMA public FROM PUBLIC; REVOKE ALL ON DATABASE ${db.name} FROM PUBLIC`)
    const { role, url } = await db.createRole()
    await db.sql(grantsIn(await doctor(startButlers(db), '--role', role)))

    const limited = startButlers({ url })
    expect((await limited.find('x')).degraded).toEqual([])
    expect((await doctor(limited)).code).toBe(0)
    const granted = await db.sql(
      'SELECT table_name, privilege_type FROM information_schema.table_privileges WHERE grantee = $1',
      [role],
    )
    expect(new Set(granted.map(row => row.privilege_type))).toEqual(new Set(['SELECT']))
    expect(granted.filter(row => /other|secrets|entity_info/.test(row.table_name))).toEqual([])
  })

  test('a role that is denied is told what to ask for', async () => {
    const db = await createButlersDatabase()
    const api = startButlers(await db.createRole())
    const before = await doctor(api)
    expect([before.code, before.stdout]).toEqual([1, expect.stringMatching(/denied +health \/ research/)])
    await db.sql(grantsIn(before))
    expect((await doctor(api)).code).toBe(0)
  })

  test('кафа finds Кафа under the C locale, so there is nothing to fix', async () => {
    const db = await createButlersDatabase(`TEMPLATE template0 ENCODING 'UTF8' LOCALE 'C'`)
    await db.insert('health.sessions', { prompt: 'Кафа' })
    const api = startApi({ url: db.url, files: butlerFiles(['health']) })
    expect(await api.titles('sessions', 'кафа')).toEqual(['Кафа'])
    expect(await doctor(api)).toMatchObject({ code: 0, stdout: expect.not.stringContaining('Fix') })
  })
})
