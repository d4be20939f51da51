// The file's own application is a Python process here, which must never be the worse for a search.
import childProcess, { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { chmodSync, chownSync, copyFileSync, readdirSync, rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { createInterface } from 'node:readline'
import { describe, expect, test, vi } from 'vitest'
import { packagePath } from '../../package-path.ts'
import { startApi } from '../../testing/api.ts'
import { cleanUp } from '../../testing/clean-up.ts'
import { createFolder } from '../../testing/files.ts'
import { SqliteFiles } from './files.ts'

const APPLICATION = `
import json, sqlite3, sys
database = sqlite3.connect(sys.argv[1], timeout=0, isolation_level=None)
for line in sys.stdin:
    try: print(json.dumps([row[0] for row in database.execute(line)]), flush=True)
    except sqlite3.Error as error: print(json.dumps(str(error)), flush=True)
database.close()`
const TITLES = 'SELECT title FROM things'
const add = title => `INSERT INTO things (title) VALUES ('${title}')`
const countTo = last =>
  `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ${last}) SELECT i FROM n, (SELECT max(id) FROM things)`

function startApplication(path, user = {}) {
  const child = spawn('/usr/bin/python3', ['-c', APPLICATION, path], { cwd: '/', ...user })
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]()
  const ended = once(child, 'exit')
  const close = () => child.stdin.end() && ended
  cleanUp(close)
  return {
    close,
    /** The first column, or an error's message. */
    async sql(text) {
      child.stdin.write(`${text}\n`)
      return JSON.parse((await lines.next()).value)
    },
  }
}

async function runApplication(path, sql, user) {
  const application = startApplication(path, user)
  const answer = await application.sql(sql)
  await application.close()
  return answer
}

async function createFile(title, mode = 'WAL') {
  const path = join(createFolder(), 'app #1?.db')
  const application = startApplication(path)
  await application.sql(`PRAGMA journal_mode = ${mode}`)
  await application.sql('CREATE TABLE things (id integer PRIMARY KEY, title text)')
  await application.sql(add(title))
  return { path, application }
}

function titlesInCopy(path) {
  const copy = join(createFolder(), 'copy.db')
  copyFileSync(path, copy)
  return runApplication(copy, TITLES)
}

function open(path, timeoutMs = 30_000) {
  const files = new SqliteFiles(timeoutMs)
  cleanUp(() => files.close())
  const file = files.get(path)
  return { files, file, read: sql => file.read(sql, [], file.ownCall()) }
}

const besides = path => readdirSync(dirname(path)).filter(name => /-(wal|shm)$/.test(name))
const settingsFor = path =>
  `timeout_ms = 30000\n[[sources]]\ncategory = "things"\nurl = "sqlite:${path}"\ntable = "things"\nid = "id"\ntitle = "title"`
const search = path => {
  const api = startApi({ settings: settingsFor(path) })
  return { ...api, all: async () => (await api.titles('things', 'oak')).sort() }
}

test('an application that closes after a search merges its log, and its file can be copied and replaced', async () => {
  const [{ path, application }, other] = [await createFile('oak 1'), await createFile('oak 9')]
  await other.application.close()
  const api = search(path)
  expect(await api.all()).toEqual(['oak 1'])
  await application.sql(add('oak 2'))
  await application.close()
  expect([besides(path), await titlesInCopy(path)]).toEqual([[], ['oak 1', 'oak 2']])
  copyFileSync(other.path, path)
  expect([await api.all(), await runApplication(path, TITLES), besides(path)]).toEqual([['oak 9'], ['oak 9'], []])
})

test.each([
  ['few rows', TITLES],
  ['many rows', countTo(60_000)],
  ['an error', `SELECT json(title) FROM things`],
])('the file is let go before a statement answers with %s', async (_, sql) => {
  const { path, application } = await createFile('oak')
  await Promise.allSettled([open(path).read(sql)])
  // Leaving WAL mode takes the only connection.
  expect(await application.sql('PRAGMA journal_mode = DELETE')).toEqual(['delete'])
})

test.each([
  ['ends', 1e7, 60_000],
  ['passes its deadline', 1e15, 5000],
  ['is cut short as the server stops', 1e15, 60_000],
])('the log of an application that closes during a statement is merged when that %s', async (end, last, timeoutMs) => {
  const { path, application } = await createFile('oak')
  const { files, read } = open(path, timeoutMs)
  const reading = Promise.allSettled([read(`SELECT count(*) FROM (${countTo(last)})`)])
  const isBeingRead = async () => {
    await application.sql(`UPDATE things SET title = random()`)
    return application.sql('PRAGMA wal_checkpoint(TRUNCATE)')
  }
  await expect.poll(isBeingRead).toEqual([1])
  await application.sql(`UPDATE things SET title = 'elm'`)
  await application.close()
  await (end.includes('stops') ? files.close() : reading)
  expect([besides(path), await titlesInCopy(path)]).toEqual([[], ['elm']])
})

test('Ctrl+Z during a statement leaves no lock behind', async () => {
  const { path, application } = await createFile('oak', 'DELETE')
  const forks = vi.spyOn(childProcess, 'fork')
  cleanUp(() => forks.mockRestore())
  const reading = open(path).read(`SELECT count(*) FROM (${countTo(1e7)})`)
  await expect.poll(() => application.sql(add('elm'))).toBe('database is locked')
  forks.mock.results[0].value.kill('SIGTSTP')
  await reading
  expect(await application.sql(add('ash'))).toEqual([])
})

test('a file that no application has open is read without a trace', async () => {
  const { path, application } = await createFile('oak')
  await application.close()
  const times = () => [path, dirname(path)].map(own => statSync(own).mtimeMs)
  const before = times()
  expect([await search(path).all(), times()]).toEqual([['oak'], before])
})

test('a statement sees one state of a file that an application opens, rewrites and closes meanwhile', async () => {
  const { path, application } = await createFile('oak')
  await application.sql(`INSERT INTO things (title) SELECT 'oak' FROM (${countTo(20_000)})`)
  await application.close()
  const { read } = open(path)
  await read('SELECT 1')
  const slowly = `(SELECT count(*) FROM (${countTo('400 + things.id % 2')}))`
  let titles
  const reading = read(`SELECT count(DISTINCT title) FROM things WHERE ${slowly}`).then(rows => (titles = rows))
  for (let turn = 0; turn < 5; turn++) await runApplication(path, `UPDATE things SET title = 'el${turn}'`)
  await reading
  expect(titles).toEqual([[1]])
})

test('no statement can write, though the log may have to be merged', async () => {
  const { path, application } = await createFile('oak')
  await expect(open(path).read('DELETE FROM things')).rejects.toThrow('readonly')
  expect(await application.sql(TITLES)).toEqual(['oak'])
})

test.each(['WAL', 'DELETE'])('in %s mode, the version changes with each commit, and then stays', async mode => {
  const { path, application } = await createFile('oak', mode)
  const { file, read } = open(path)
  const version = async () => (await file.now()).version
  const versions = []
  for (let turn = 0; turn < 60; turn++) {
    await application.sql(`UPDATE things SET title = 'oak ${turn % 2}'`)
    if (turn % 3 === 0) await application.sql(`PRAGMA wal_checkpoint(${turn % 2 ? 'TRUNCATE' : 'RESTART'})`)
    versions.push(await version())
  }
  expect(new Set(versions).size).toBe(60)
  const isSteady = async () => (await version()) === (await read(TITLES).then(version))
  await expect.poll(isSteady).toBe(true)
  await application.close()
  await expect.poll(isSteady).toBe(true)
})

test.each(['scanned', 'indexed'])('through a symbolic link, %s, each commit and a new target are seen', async how => {
  const [{ path, application }, other] = [await createFile('oak 1'), await createFile('oak 9')]
  const link = join(createFolder(), 'current.db')
  symlinkSync(path, link)
  const api = search(link)
  if (how === 'indexed') await api.index()
  expect(await api.all()).toEqual(['oak 1'])
  // Until the file's own time is too old to cast doubt on what has been read.
  await new Promise(resolve => setTimeout(resolve, 2500))
  await application.sql(add('oak 2'))
  expect(await api.all()).toEqual(['oak 1', 'oak 2'])
  rmSync(link)
  symlinkSync(other.path, link)
  expect(await api.all()).toEqual(['oak 9'])
})

// Debian's daemon, and a user who is not in its group.
const [OWNER, OTHER] = [
  { uid: 1, gid: 1 },
  { uid: 40_001, gid: 40_001 },
]
const CLI = packagePath('dist/cli.mjs')
const canChangeUser = spawnSync(process.execPath, [CLI, '--help'], { cwd: '/', ...OTHER }).status === 0

describe.runIf(canChangeUser)('as another user', () => {
  async function createOwnedFile({ mode = 'WAL', group = OWNER.gid, fileMode = 0o644, folderMode = 0o777 }) {
    const { path, application } = await createFile('oak', mode)
    await application.close()
    const config = join(dirname(path), 'butler-search.toml')
    writeFileSync(config, settingsFor(path))
    for (const own of [path, dirname(path)]) chownSync(own, OWNER.uid, group)
    chmodSync(path, fileMode)
    chmodSync(dirname(path), folderMode)
    const query = user => {
      const args = [CLI, 'query', 'oak', '--config', config]
      const { stdout, stderr } = spawnSync(process.execPath, args, {
        cwd: '/',
        env: { PATH: process.env.PATH, HOME: dirname(path) },
        ...user,
      })
      return `${stdout}${stderr}`
    }
    return { path, query }
  }

  test.each([
    ['who may write the folder', {}, OTHER, OWNER],
    ['in a group that the owner is not in', { group: OTHER.gid, fileMode: 0o664, folderMode: 0o2775 }, OTHER, OWNER],
    ['who owns a file that the application writes by its group', { group: OTHER.gid, fileMode: 0o664 }, OWNER, OTHER],
  ])('one %s is refused, and the application still writes', async (_, file, user, writer) => {
    const { path, query } = await createOwnedFile(file)
    expect([query(user), besides(path)]).toEqual([expect.stringContaining('the application could not write'), []])
    expect(await runApplication(path, add('elm'), writer)).toEqual([])
  })

  test.each([
    ['who owns the file', {}, OWNER],
    ['who is root', {}, { uid: 0 }],
    ['who may not write the folder', { folderMode: 0o755 }, OTHER],
    ["in the owner's group", { fileMode: 0o664, folderMode: 0o2775 }, { ...OTHER, gid: OWNER.gid }],
    ['whose file has no log', { mode: 'DELETE' }, OTHER],
  ])('one %s searches, whether or not the application runs', async (_, file, user) => {
    const { path, query } = await createOwnedFile(file)
    expect([query(user), besides(path)]).toEqual([expect.stringMatching(/^ +oak\b/m), []])
    const application = startApplication(path, OWNER)
    expect(await application.sql(add('oak tree'))).toEqual([])
    expect(query(user)).toContain('oak tree')
    await application.close()
    expect(besides(path)).toEqual([])
  })
})
