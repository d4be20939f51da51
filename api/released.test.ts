// What was written against release f42648e, or stored by it, still works. index/upgrade.test.ts has its database objects.
import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { packagePath } from './package-path.ts'
import { startApi } from './testing/api.ts'
import { runCommand } from './testing/command.ts'
import { createDatabase } from './testing/database.ts'
import { butlerFiles } from './testing/files.ts'

const read = path => readFileSync(packagePath(path), 'utf8')
const released = name => read(`api/testing/released/${name}`)
const namesOf = list => list.map(({ name }) => name)

test.each(['scanned', 'indexed'])('its settings, routes and continuation tokens give its answers, %s', async how => {
  const db = await createDatabase()
  await db.sql(released('data.sql'))
  const api = startApi({ url: db.url, files: butlerFiles(['general']), settings: released('butler-search.toml') })
  if (how === 'indexed') await api.index()
  for (const { path, body, status, answer } of JSON.parse(released('answers.json'))) {
    const response = await api.get(path, body && { method: 'POST', body: JSON.stringify(body) })
    expect(response, `${path} ${JSON.stringify(body)}`).toMatchObject({ status, body: answer })
  }
})

test('its exports are there', async () => {
  const { exports, bin } = JSON.parse(read('package.json'))
  expect(Object.keys(exports)).toEqual(expect.arrayContaining(['.', './react', './api', './custom-elements.json']))
  expect(bin).toHaveProperty('butler-search')
  const { createApp, createSearch } = await import(packagePath(exports['./api'].default))
  const search = createSearch({
    configDir: packagePath('butler-configs'),
    env: { DATABASE_URL: (await createDatabase()).url },
  })
  const methods = ['search', 'searchMessages', 'searchSessions', 'sources', 'close']
  expect(methods.filter(name => typeof search[name] !== 'function')).toEqual([])
  expect((await createApp(search).fetch(new Request('http://localhost/health'))).status).toBe(200)
  await search.close()
})

test.each([
  ['serve', '--port --host --no-auth --config-dir --config'],
  ['demo', '--port'],
  ['query', '--json --limit --match --categories --butlers --config-dir --config'],
  ['doctor', '--role --config-dir --config'],
  ['index', '--dry-run --drop --jobs --config-dir --config'],
  ['mcp', '--config-dir --config'],
  ['init', '--origin --output'],
])('%s has its flags', async (command, flags) => {
  const { stdout } = await runCommand([command, '--help'])
  expect(stdout.match(/--[a-z-]+/g)).toEqual(expect.arrayContaining(flags.split(' ')))
})

test.each([
  ['attributes', 'endpoint base open debounce limit categories match hotkey placeholder theme storage-key credentials'],
  ['members', 'storageKey fetch commands labels colors show hide'],
  ['events', 'navigate toggle'],
  ['slots', 'start empty footer'],
  ['cssParts', 'dialog input chip pressed list heading option active badge mark notice preview footer'],
  ['cssProperties', 'accent background text font backdrop radius width height'.replace(/\w+/g, '--butler-search-$&')],
])('the element has its %s', (kind, names) => {
  const declarations = JSON.parse(read('custom-elements.json')).modules.flatMap(module => module.declarations)
  const element = declarations.find(({ tagName }) => tagName === 'butler-search')
  expect(namesOf(element[kind])).toEqual(expect.arrayContaining(names.split(' ')))
})
