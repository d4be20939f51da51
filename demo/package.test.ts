// The package as it is published: packed, then installed by npm with only its required dependencies.
import { execFileSync } from 'node:child_process'
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { join, relative } from 'node:path'
import { gzipSync } from 'node:zlib'
import { build } from 'esbuild'
import { beforeAll, describe, expect, test } from 'vitest'
import manifest from '../package.json'
import { packagePath } from '../api/package-path.ts'
import { runCommand, startServer } from '../api/testing/command.ts'
import { createDatabase } from '../api/testing/database.ts'
import { butlerFiles, createFolder } from '../api/testing/files.ts'
import { createSqlite } from '../api/testing/sqlite.ts'
import { codeBlock, createClone, installByReadme, projectWith, runSteps } from './testing/installing.ts'

let installed, db

beforeAll(async () => {
  ;[installed, db] = await Promise.all([installByReadme(), createDatabase()])
  await db.sql(`CREATE TABLE products (id serial PRIMARY KEY, name text, description text);
    INSERT INTO products (name, description) VALUES ('Walnut sofa', 'Seats three'), ('Brass lamp', 'For reading')`)
})

/** The optional dependencies that the element's imports need. */
const LIT = ['lit', '@lit/react']
const SQLITE = '@photostructure/sqlite'

const install = (files, extras) => projectWith(installed, files, extras)

async function runScript(source, extras) {
  const { cwd } = install({ 'script.js': source }, extras)
  const { stdout, stderr } = await runCommand([], { cwd, program: 'script.js' })
  return stdout.trim() || stderr
}

test('the script is at most 32 kB gzipped', () => {
  expect(gzipSync(readFileSync(packagePath('dist/butler-search.js'))).length).toBeLessThanOrEqual(32_000)
})

test('custom-elements.json ships, and is what the source gives', () => {
  const shipped = readFileSync(packagePath(manifest.customElements), 'utf8')
  const folder = createFolder({})
  execFileSync('npm', ['run', 'manifest', '--', '--outdir', relative(packagePath('.'), folder)], { timeout: 60_000 })
  expect(shipped).toBe(readFileSync(join(folder, manifest.customElements), 'utf8'))
  expect(readdirSync(join(installed, 'node_modules/butler-search'))).toContain(manifest.customElements)
})

test('the element and the API import on a server, without React or PGlite', async () => {
  expect(
    await runScript(
      `
    await import('butler-search')
    console.log(Object.keys(await import('butler-search/api')).join())
  `,
      ['lit'],
    ),
  ).toBe('createApp,createSearch')
})

test('the React component renders on a server', async () => {
  expect(
    await runScript(
      `
    import { ButlerSearch } from 'butler-search/react'
    import { createElement } from 'react'
    import { renderToString } from 'react-dom/server'
    console.log(renderToString(createElement(ButlerSearch, { onNavigate() {} })))
  `,
      [...LIT, 'react', 'react-dom'],
    ),
  ).toMatch(/^<butler-search/)
})

test("all three imports have types, which get along with a host's own Lit", async () => {
  const { cwd } = install(
    {
      'use.tsx': `
      import type { LitElement } from 'lit'
      import 'butler-search'
      import { createApp, createSearch } from 'butler-search/api'
      import { ButlerSearch } from 'butler-search/react'
      document.querySelector('butler-search')?.show('alice')
      export const element: LitElement = document.createElement('butler-search')
      createApp(createSearch()).fetch(new Request('/'))
      createApp(createSearch({ config: { sources: [{ category: 'a', table: 'a', id: 'id', title: 'a', fields: ['b'] }] } }), { base: '/a' })
      // @ts-expect-error a source needs a title
      createSearch({ config: { sources: [{ category: 'a', table: 'a', id: 'id' }] } })
      // @ts-expect-error there is no such setting
      createSearch({ config: { timeout: 5 } })
      export const palette = <ButlerSearch onNavigate={event => event.detail.result.title} onToggle={e => e.detail.open} />
      export const bare = <butler-search storage-key="" commands={[{ id: 'a', title: 'A' }]} onnavigate={e => e.detail.url} />
      // @ts-expect-error there is no such theme
      export const pink = <butler-search theme="pink" />
      // @ts-expect-error a limit is a number
      createSearch().search({ q: 'alice', limit: 'five' })
      // @ts-expect-error a toggle has no url
      export const wrong = <ButlerSearch onToggle={event => event.detail.url} />
    `,
    },
    [...LIT, '@types/react', '@types/node'],
  )
  const flags = ['--noEmit', '--strict', '--skipLibCheck', '--module', 'nodenext', '--jsx', 'react-jsx', 'use.tsx']
  expect(await runCommand(flags, { cwd, program: packagePath('node_modules/typescript/bin/tsc') })).toMatchObject({
    code: 0,
    stdout: '',
  })
})

test('without the optional dependencies, serve works, and mcp and demo say what to install', async () => {
  const project = install(butlerFiles(['health']))
  const { url } = await startServer(['serve', '--config-dir', '.'], project)
  expect((await fetch(`${url}/butler-search.js`)).status).toBe(200)
  expect(await runCommand(['mcp', '--config-dir', '.'], project)).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^The mcp command needs .*sdk\n$/),
  })
  expect(await runCommand(['demo', '--port', '0'], project)).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^The demo needs .*pglite/),
  })
})

describe('a SQLite source', () => {
  function installWithSource(extras) {
    const { url } = createSqlite(
      "CREATE TABLE notes (id integer PRIMARY KEY, title text); INSERT INTO notes VALUES (1, 'Walnut sofa')",
    )
    const settings = `sources = [{ category = "notes", url = "${url}", table = "notes", id = "id", title = "title" }]`
    return { ...install({ 'butler-search.toml': settings }, extras), env: { DATABASE_URL: url } }
  }
  const [major] = /\d+/.exec(manifest.optionalDependencies[SQLITE])
  const advice = `the SQLite driver is not installed; run "npm install ${SQLITE}@${major}"`

  test('without the driver is degraded, and the log, doctor and init say what to install', async () => {
    const project = installWithSource([])
    const server = await startServer(['serve'], project)
    const { degraded } = await (await fetch(`${server.url}/api/search?q=walnut`)).json()
    expect(degraded).toMatchObject([{ category: 'notes', reason: 'error' }])
    const { stderr } = await server.stop()
    expect(JSON.parse(stderr.trim().split('\n').at(-1)).cause).toContain(advice)
    expect(await runCommand(['doctor'], project)).toEqual({
      code: 1,
      stdout: expect.stringContaining(advice),
      stderr: '',
    })
    expect(await runCommand(['init'], project)).toEqual({
      code: 1,
      stdout: '',
      stderr: expect.stringContaining(advice),
    })
  })

  test('with a driver that does not load says why', async () => {
    const project = installWithSource([])
    mkdirSync(join(project.cwd, 'node_modules', SQLITE), { recursive: true })
    writeFileSync(join(project.cwd, 'node_modules', SQLITE, 'index.js'), "throw new Error('No native build')")
    expect((await runCommand(['doctor'], project)).stdout).toContain('the SQLite driver did not load (No native build)')
  })

  test('with the driver answers', async () => {
    const { stdout } = await runCommand(['query', 'walnut', '--json'], installWithSource([SQLITE]))
    expect(JSON.parse(stdout)).toMatchObject({ results: { notes: [{ title: 'Walnut sofa' }] }, degraded: [] })
  })
})

test('with the optional dependencies, demo works', async () => {
  const { url } = await startServer(['demo'], install({}, Object.keys(manifest.optionalDependencies)))
  expect((await (await fetch(`${url}/api/search?q=briefing`)).json()).results.skills).toHaveLength(1)
  expect((await fetch(`${url}/app/`)).status).toBe(200)
})

test('the small install takes less than 24 MB', () => {
  const files = readdirSync(join(installed, 'node_modules'), { recursive: true })
  const bytes = files.reduce((sum, file) => sum + statSync(join(installed, 'node_modules', file)).size, 0)
  expect(bytes / 2 ** 20).toBeLessThan(24)
})

test.each([
  ['an empty folder', () => installed],
  ['a clone', createClone],
])("the README's steps work in %s", async (_, folder) => {
  const indexDir = createFolder()
  const cwd = folder()
  const { url, output } = await runSteps(cwd, db.url, indexDir)

  const [, script] = /src="http:\/\/127.0.0.1:4180(.*?)"/.exec(codeBlock('README.md', '<script'))
  expect((await fetch(url + script)).headers.get('content-encoding')).toBe('gzip')
  const response = await fetch(`${url}/api/search?q=walnit&match=smart`, {
    headers: { origin: 'http://localhost:8000' },
  })
  expect(response.headers.get('access-control-allow-origin')).toBe('http://localhost:8000')
  const answer = await response.json()
  expect(answer).toMatchObject({ results: { products: [{ title: 'Walnut sofa' }] }, corrected: 'walnut', degraded: [] })
  expect(Object.keys(answer.results)).toEqual(['products'])
  expect(output.stderr).not.toMatch(/"level":"(warn|error)"/)
  expect(readdirSync(indexDir)).toEqual([])
})

test('the API runs on the installed libraries, and leaves the globals alone', async () => {
  expect(
    await runScript(`
    import { createRequire } from 'node:module'
    await import('butler-search/api')
    const { cache, resolve } = createRequire(import.meta.url)
    console.log(resolve('pg') in cache, typeof require)
  `),
  ).toBe('true undefined')
})

test("a page's bundle has one Lit, the installed one, without its stand-in for the DOM", async () => {
  const { cwd } = install({ 'page.js': "import 'lit'; import 'butler-search'; import 'butler-search/react'" }, [
    ...LIT,
    'react',
  ])
  const { outputFiles } = await build({ entryPoints: [join(cwd, 'page.js')], bundle: true, write: false })
  expect(outputFiles[0].text).toContain('customElements.define("butler-search"')
  expect(outputFiles[0].text.match(/\.litHtmlVersions\b/g)).toHaveLength(1)
  expect(outputFiles[0].text).not.toContain('ElementShim')
  const onServer = await build({ entryPoints: [join(cwd, 'page.js')], bundle: true, write: false, platform: 'node' })
  expect(onServer.outputFiles[0].text).toContain('ElementShim')
})

test('the API itself imports nothing that starts a file, which Turbopack would try to bundle', async () => {
  const entryPoints = [packagePath('dist/api.mjs')]
  const options = { bundle: true, write: false, metafile: true, platform: 'node', packages: 'external' }
  const { metafile } = await build({ entryPoints, format: 'esm', ...options })
  const imported = Object.values(metafile.outputs).flatMap(({ imports }) => imports.map(({ path }) => path))
  expect(imported).toContain('node:fs')
  expect(imported.filter(name => /child_process|worker_threads/.test(name))).toEqual([])
})

// pg-cloudflare is a dependency for these alone: it is optional for pg, but esbuild fails on pg without it.
describe('bundled by esbuild, and run from another folder', () => {
  const HOST = `
    import { createApp, createSearch } from 'butler-search/api'
    async function main() {
      const logged = []
      const log = (details, message) => logged.push([message, details.cause].join(': '))
      const search = createSearch({
        config: { language: 'german', sources: [{ category: 'products', table: 'products', id: 'id', title: 'name' }] },
        index: true,
        logger: { warn: log, error: log },
      })
      const app = createApp(search, { base: '/search' })
      const get = path => app.fetch(new Request('http://localhost/search' + path, { headers: { 'accept-encoding': 'gzip' } }))
      const script = await (await get('/butler-search.js')).text()
      // Only the German stemmer makes "walnut" of this.
      const { results, degraded } = await (await get('/api/search?q=walnuten&match=ranked')).json()
      console.log(JSON.stringify({ logged, script, results, degraded }))
      await search.close()
    }
    main()
  `

  test.each([
    ['esm', 'beside the install', 'PostgreSQL'],
    ['cjs', 'beside the install', 'PostgreSQL'],
    ['esm', 'alone', 'PostgreSQL'],
    ['esm', 'told where the install is', 'SQLite'],
  ])('as %s, %s, on %s', async (format, where, store) => {
    const { url } =
      store === 'SQLite' ? createSqlite(`CREATE TABLE products AS SELECT 1 AS id, 'Walnut sofa' AS name`) : db
    const project = install({ 'host.js': HOST }, store === 'SQLite' ? [SQLITE] : []).cwd
    const folder = where === 'beside the install' ? project : createFolder()
    const program = join(folder, format === 'esm' ? 'out/host.mjs' : 'out/host.cjs')
    await build({
      entryPoints: [join(project, 'host.js')],
      outfile: program,
      bundle: true,
      platform: 'node',
      format,
      logLevel: 'error',
    })
    const env = { DATABASE_URL: url, BUTLER_SEARCH_INDEX_DIR: createFolder() }
    if (where === 'told where the install is')
      env.BUTLER_SEARCH_PACKAGE_DIR = join(project, 'node_modules/butler-search')
    const { stdout, stderr } = await runCommand([], { cwd: createFolder(), program, env })
    expect(stderr).toBe('')
    expect(JSON.parse(stdout)).toMatchObject({
      logged: [],
      script: readFileSync(packagePath('dist/butler-search.js'), 'utf8'),
      results: { products: [{ title: 'Walnut sofa' }] },
      degraded: [],
    })
  })
})
