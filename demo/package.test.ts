// The package as it is published: packed, then unpacked in a project that has only its required dependencies.
import { execFileSync } from 'node:child_process'
import { cpSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs'
import { dirname, join, relative } from 'node:path'
import { gzipSync } from 'node:zlib'
import { expect, test } from 'vitest'
import manifest from '../package.json'
import { packagePath } from '../api/package-path.ts'
import { runCommand, startServer } from '../api/testing/command.ts'
import { butlerFiles, createFolder } from '../api/testing/files.ts'

const [{ files: published }] = JSON.parse(execFileSync('npm', ['pack', '--dry-run', '--json', '--ignore-scripts']))

function install(files, extras = []) {
  const cwd = createFolder({ 'package.json': '{"type": "module"}', ...files })
  const home = join(cwd, 'node_modules/butler-search')
  for (const { path } of published) cpSync(packagePath(path), join(home, path))
  for (const name of [...Object.keys(manifest.dependencies), ...extras]) {
    mkdirSync(dirname(join(cwd, 'node_modules', name)), { recursive: true })
    symlinkSync(packagePath(`node_modules/${name}`), join(cwd, 'node_modules', name))
  }
  return { cwd, program: join(home, manifest.bin['butler-search']) }
}

async function runScript(source, extras) {
  const { cwd } = install({ 'script.js': source }, extras)
  const { stdout, stderr } = await runCommand([], { cwd, program: 'script.js' })
  return stdout.trim() || stderr
}

test('the script is at most 25 kB gzipped', () => {
  expect(gzipSync(readFileSync(packagePath('dist/butler-search.js'))).length).toBeLessThanOrEqual(25_000)
})

test('custom-elements.json ships, and is what the source gives', () => {
  const shipped = readFileSync(packagePath(manifest.customElements), 'utf8')
  const folder = createFolder({})
  execFileSync('npm', ['run', 'manifest', '--', '--outdir', relative(packagePath('.'), folder)], { timeout: 60_000 })
  expect(shipped).toBe(readFileSync(join(folder, manifest.customElements), 'utf8'))
  expect(published.map(({ path }) => path)).toContain(manifest.customElements)
})

test('the element and the API import on a server, without React or PGlite', async () => {
  expect(
    await runScript(`
    await import('butler-search')
    console.log(Object.keys(await import('butler-search/api')).join())
  `),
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
      ['react', 'react-dom'],
    ),
  ).toMatch(/^<butler-search/)
})

test('all three imports have types', async () => {
  const { cwd } = install(
    {
      'use.tsx': `
      import 'butler-search'
      import { createApp, createSearch } from 'butler-search/api'
      import { ButlerSearch } from 'butler-search/react'
      document.querySelector('butler-search')?.show('alice')
      createApp(createSearch()).fetch(new Request('/'))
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
    ['@types/react', '@types/node'],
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

test('with it, demo works', async () => {
  const { url } = await startServer(['demo'], install({}, Object.keys(manifest.optionalDependencies)))
  expect((await (await fetch(`${url}/api/search?q=briefing`)).json()).results.skills).toHaveLength(1)
  expect((await fetch(`${url}/app/`)).status).toBe(200)
})
