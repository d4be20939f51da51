import { once } from 'node:events'
import { get } from 'node:http'
import { beforeAll, describe, expect, test } from 'vitest'
import { createButlersDatabase, startButlers } from '../testing/api.ts'
import { like, runCommand, startServer } from '../testing/command.ts'
import { butlerFiles, createFolder } from '../testing/files.ts'
import { freePort } from '../bench/local-server.ts'

let api, flags, env
beforeAll(async () => {
  const db = await createButlersDatabase()
  await db.insert('general.sessions', { prompt: 'Plan the week', result: 'A trip to Paris' })
  await db.insert('general.sessions', { prompt: 'sneaky \u001B[2J\u009B1m\r\nline \u202Etext' })
  api = startButlers(db, { settings: 'allow_hosts = ["dash.example"]' })
  ;({ flags, env } = like(api))
})

async function statusFor(url, host) {
  const [response] = await once(get(`${url}/api/search?q=a`, { headers: { host } }), 'response')
  return response.resume().statusCode
}

describe('serve', () => {
  test('answers on loopback as the library does, and stops cleanly', async () => {
    const server = await startServer(['serve', ...flags], { env })
    expect(server.url).toMatch(/^http:\/\/127\.0\.0\.1:/)
    expect(await (await fetch(`${server.url}/api/search?q=paris`)).json()).toEqual(await api.find('paris'))
    expect(await server.stop('SIGTERM')).toMatchObject({ code: 0, stderr: '' })
  })

  test('with no key, a foreign Host is refused unless it is listed or --no-auth is given', async () => {
    const { url } = await startServer(['serve', ...flags], { env })
    const hosts = ['other.example', '127.0.0.1.other.example', 'Dash.example:443', 'localhost:1']
    expect(await Promise.all(hosts.map(host => statusFor(url, host)))).toEqual([403, 403, 200, 200])
    expect(await statusFor((await startServer(['serve', '--no-auth', ...flags], { env })).url, 'other.example')).toBe(
      200,
    )
  })

  test('a port in use gets a clear message', async () => {
    const { port } = new URL((await startServer(['serve', ...flags], { env })).url)
    for (const args of [['serve', ...flags], ['demo']]) {
      expect(await runCommand([...args, '--port', port], { env })).toMatchObject({
        code: 1,
        stderr: expect.stringMatching(/^Port \d+ is already in use.*--port\.\n$/),
      })
    }
  })

  test.each([
    [['--host', '0.0.0.0'], /BUTLER_SEARCH_API_KEY/],
    [['--port', 'abc'], /--port must be a number/],
    [['--prot', '1'], /no --prot/],
    [['extra'], /Did not expect "extra"/],
  ])('%j is refused in one line', async (args, message) => {
    const { code, stderr } = await runCommand(['serve', ...flags, ...args], { env })
    expect([code, stderr.trim().split('\n')]).toEqual([1, [expect.stringMatching(message)]])
  })
})

describe('query', () => {
  test('prints results for a person', async () => {
    const { code, stdout } = await runCommand(['query', 'trip', 'to', 'paris', ...flags], { env })
    expect(code).toBe(0)
    expect(stdout).toMatch(
      /^sessions\n {2}Plan the week \[general]\n {4}A trip to Paris\n {4}\/butlers\/general\/sessions\//,
    )
  })

  test("--json prints the API's answer", async () => {
    const { stdout } = await runCommand(['query', 'sneaky', '--json', ...flags], { env })
    expect(JSON.parse(stdout)).toEqual(await api.find('sneaky'))
    expect(stdout).not.toContain('\u009B')
  })

  test('stored text cannot drive the terminal', async () => {
    expect((await runCommand(['query', 'sneaky', ...flags], { env })).stdout).toContain('sneaky  [2J 1m  line  text')
  })

  test('a database that is down is not "no results"', async () => {
    const down = { DATABASE_URL: `postgres://127.0.0.1:${await freePort()}/none` }
    const { stdout } = await runCommand(['query', 'x', ...flags], { env: down })
    expect(stdout).toContain('No answer from health / research: unreachable')
    expect(stdout).not.toContain('No results found')
  })

  test('./butler-configs and ./butler-search.toml are the defaults, unless one is named', async () => {
    const cwd = createFolder({
      ...butlerFiles(['general']),
      'butler-configs/general/butler.toml': '[butler]\nname="general"',
    })
    expect((await runCommand(['query', 'paris'], { cwd, env })).stdout).toContain('Plan the week')
    const broken = createFolder({ 'butler-search.toml': 'broken' })
    expect((await runCommand(['query', 'paris'], { cwd: broken, env })).stderr).toMatch(/^butler-search.toml:1:/)
    expect((await runCommand(['query', 'paris', '--config-dir', cwd], { cwd: broken, env })).code).toBe(0)
    expect((await runCommand(['query', 'paris'], { cwd: createFolder(), env })).stderr).toMatch(/^Nothing to search/)
  })
})
