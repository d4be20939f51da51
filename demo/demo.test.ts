import { exec } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { promisify } from 'node:util'
import { beforeAll, describe, expect, test } from 'vitest'
import { packagePath } from '../api/package-path.ts'
import { createButlersDatabase, startButlers } from '../api/testing/api.ts'
import { like, runCommand, startServer } from '../api/testing/command.ts'
import { createDatabase } from '../api/testing/database.ts'
import { SHOP } from './database/shop.ts'
import { launchBrowser, openPage, searchFor, serveHostPage } from './testing/browser.ts'

let demo, browser
beforeAll(async () => {
  // The user's own settings must not reach the demo.
  const env = { DATABASE_URL: 'not a URL', BUTLER_SEARCH_API_KEY: 'key' }
  ;[demo, browser] = await Promise.all([startServer(['demo'], { env }), launchBrowser()])
})

const find = async q => (await fetch(`${demo.url}/api/search?${new URLSearchParams({ q })}`)).json()

test.each([
  ['morning', 'sessions'],
  ['health vitals', 'sessions'],
  ['alice', 'contacts'],
  ['trip to paris', 'contacts'],
  ['recipe', 'entities'],
  ['briefing', 'skills'],
  ['vitamin D', 'research'],
  ['telegram', 'state'],
  ['kettle', 'messages'],
  ['Packing list', 'messages'],
  ['pending', 'state'],
  ['%discount', 'entities'],
])('%s finds %s, and every result leads to a page that shows it', async (q, category) => {
  const { results, degraded } = await find(q)
  expect([results[category].length > 0, degraded]).toEqual([true, []])
  for (const { url, title } of Object.values(results).flat()) {
    const page = await (await fetch(`${demo.url}/demo/page?${new URLSearchParams({ url })}`)).json()
    expect([
      page.title,
      ...page.entries.flatMap(({ heading, text, marked }) => (marked ? [heading, text] : [])),
    ]).toContainEqual(expect.stringContaining(title.replace(/\.{3}$/, '')))
  }
})

test('searches at the same time each get their own answer', async () => {
  const queries = ['alice', 'morning', 'paris', 'tea', 'sleep', 'telegram']
  const oneByOne = []
  for (const q of queries) oneByOne.push(await find(q))
  expect(await Promise.all(queries.map(find))).toEqual(oneByOne)
})

describe.each([
  ['the plain page', '', 1],
  ['the React app', '/app', 0],
])('in %s', (_, base, loads) => {
  test('from keystroke to the record', async () => {
    const { page, errors } = await openPage(browser, `${demo.url}${base}/`)
    await page.getByRole('heading', { name: 'Recent sessions' }).waitFor()
    let loaded = 0
    page.on('request', request => (loaded += Number(request.isNavigationRequest())))
    await searchFor(page, 'trip to paris')
    await page.keyboard.press('ArrowDown')
    await page.keyboard.press('Enter')
    await page.getByRole('heading', { level: 1, name: 'Bob Jones' }).waitFor()
    expect(new URL(page.url()).pathname).toMatch(new RegExp(`^${base}/butlers/relationship/contacts/[0-9a-f-]{36}$`))
    expect([loaded, await page.getByRole('dialog').isVisible(), errors]).toEqual([loads, false, []])
  })

  test('a command leads to its page, and a preview shows more than the row', async () => {
    const { page, errors } = await openPage(browser, `${demo.url}${base}/`)
    await searchFor(page, 'in:skills morning-b')
    await page.getByRole('region', { name: 'Preview' }).getByText('Description', { exact: true }).waitFor()
    await page.getByRole('combobox').fill('>health')
    await page.keyboard.press('Enter')
    await page.waitForURL(`${demo.url}${base}/butlers/health`)
    expect(errors).toEqual([])
  })

  test('Ctrl+Enter, Ctrl+click and the middle button open new tabs and leave the palette open', async () => {
    const { page } = await openPage(browser, `${demo.url}${base}/`)
    await searchFor(page, 'telegram_bot_status')
    const option = page.getByRole('option', { name: 'switchboard' })
    for (const open of [
      () => page.keyboard.press('ControlOrMeta+Enter'),
      () => option.click({ modifiers: ['ControlOrMeta'] }),
      () => option.click({ button: 'middle' }),
    ]) {
      const [tab] = await Promise.all([page.context().waitForEvent('page'), open()])
      await tab.waitForURL(`${demo.url}${base}/butlers/switchboard?tab=state&mark=telegram_bot_status`)
      await tab.close()
      expect([page.url(), await option.isVisible()]).toEqual([`${demo.url}${base}/`, true])
    }
  })

  test('a result that has no page of its own is marked and in view, under a title of its own', async () => {
    const { page } = await openPage(browser, `${demo.url}${base}/`, { viewport: { width: 600, height: 420 } })
    await searchFor(page, 'in:messages 07:30')
    await page.keyboard.press('Enter')
    const marked = page.locator('li[aria-current]')
    expect(await marked.textContent()).toContain('07:30')
    await expect.poll(async () => (await marked.boundingBox()).y).toBeLessThan(400)
    expect(await page.title()).toMatch(/^Running before work/)
  })

  test('Back closes the palette and returns to the same position', async () => {
    const { page } = await openPage(browser, `${demo.url}${base}/butlers/health`, {
      viewport: { width: 800, height: 300 },
    })
    await page.getByRole('listitem').first().waitFor()
    await page.mouse.move(500, 200)
    await page.mouse.wheel(0, 240)
    await expect.poll(() => page.evaluate(() => scrollY)).toBe(240)
    await searchFor(page, 'bob jones')
    await page.getByRole('group', { name: 'Contacts' }).getByRole('option').click()
    await page.getByRole('heading', { level: 1, name: 'Bob Jones' }).waitFor()
    await page.keyboard.press('ControlOrMeta+k')
    await page.goBack()
    await page.getByRole('heading', { level: 1, name: 'health' }).waitFor()
    await expect.poll(() => page.evaluate(() => scrollY)).toBe(240)
    expect(await page.getByRole('dialog').isVisible()).toBe(false)
  })

  test('the theme outlasts the page', async () => {
    const { page } = await openPage(browser, `${demo.url}${base}/`)
    await searchFor(page, '>dark')
    await page.keyboard.press('Enter')
    await page.reload()
    await expect.poll(() => page.evaluate(() => document.documentElement.style.colorScheme)).toBe('dark')
  })

  test('a page that cannot be loaded says so, inside the dashboard', async () => {
    const { page } = await openPage(browser, `${demo.url}${base}/`)
    await searchFor(page, 'bob jones')
    await page.route('**/demo/page?*', route => route.abort())
    await page.keyboard.press('Enter')
    await page.getByRole('heading', { name: 'The page could not be loaded' }).waitFor()
    expect(await page.getByRole('navigation', { name: 'Dashboard' }).isVisible()).toBe(true)
  })

  test.each(['tap', 'click', 'dblclick'])('a %s on a command with children lists them and stays', async action => {
    const { page } = await openPage(browser, `${demo.url}${base}/`, { hasTouch: true })
    await page.getByRole('button', { name: 'Search' }).tap()
    await page.getByRole('option', { name: 'Butlers' })[action]()
    await page.getByRole('option', { name: 'switchboard' }).hover()
    expect([page.url(), await page.getByRole('option').count()]).toEqual([`${demo.url}${base}/`, 4])
  })

  test('a double click on a result clicks nothing on the page that it leads to', async () => {
    const { page } = await openPage(browser, `${demo.url}${base}/`)
    const listen = () => document.addEventListener('click', ({ detail }) => (sessionStorage.lastClick = detail))
    await Promise.all([page.addInitScript(listen), page.evaluate(listen)])
    await searchFor(page, 'bob jones')
    const { x, y } = await page.getByRole('option').first().boundingBox()
    const session = await page.context().newCDPSession(page)
    const started = Date.now() / 1000
    for (const clickCount of [1, 2]) {
      // The second is 200 ms after the first, however long the page takes here.
      const click = { x: x + 20, y: y + 20, button: 'left', clickCount, timestamp: started + (clickCount - 1) * 0.2 }
      for (const type of ['mousePressed', 'mouseReleased'])
        await session.send('Input.dispatchMouseEvent', { type, ...click })
      await page.getByRole('heading', { level: 1, name: 'Bob Jones' }).waitFor()
    }
    expect(await page.evaluate(() => sessionStorage.lastClick)).toBe('1')
  })

  test('opening the record that is open adds nothing to the history', async () => {
    const { page } = await openPage(browser, `${demo.url}${base}/`)
    const lengths = []
    for (let visit = 0; visit < 2; visit++) {
      await searchFor(page, 'bob jones')
      await Promise.all([page.waitForResponse('**/demo/page?*'), page.keyboard.press('Enter')])
      await page.getByRole('heading', { level: 1, name: 'Bob Jones' }).waitFor()
      await page.getByRole('progressbar').waitFor({ state: 'detached' })
      lengths.push(await page.evaluate(() => history.length))
    }
    expect(lengths[1]).toBe(lengths[0])
  })

  test("from the sidebar's Search item, by mouse", async () => {
    const { page } = await openPage(browser, `${demo.url}${base}/`)
    await page.getByRole('button', { name: 'Search' }).click()
    await page.keyboard.type('telegram_bot_status')
    await page.getByRole('option', { name: 'switchboard' }).click()
    await page.getByRole('heading', { name: 'telegram_bot_status' }).waitFor()
    expect(page.url()).toBe(`${demo.url}${base}/butlers/switchboard?tab=state&mark=telegram_bot_status`)
  })
})

test('in the React app, a slow page shows that it is loading', async () => {
  const { page } = await openPage(browser, `${demo.url}/app/`)
  await searchFor(page, 'bob jones')
  let hold
  const held = new Promise(resolve => (hold = resolve))
  await page.route('**/demo/page?*', hold)
  await page.keyboard.press('Enter')
  const bar = page.getByRole('progressbar', { name: 'Loading the page' })
  await bar.waitFor()
  await (await held).continue()
  await page.getByRole('heading', { level: 1, name: 'Bob Jones' }).waitFor()
  expect(await bar.count()).toBe(0)
})

test('in forced colours, the highlighted row and the pressed chip are outlined', async () => {
  const { page } = await openPage(browser, demo.url)
  await page.emulateMedia({ forcedColors: 'active' })
  await searchFor(page, 'morning')
  const outlined = await page
    .locator('[role=option], [aria-pressed]')
    .evaluateAll(nodes =>
      nodes.filter(node => getComputedStyle(node).outlineStyle === 'solid').map(node => node.part.value),
    )
  expect(outlined).toEqual(['chip pressed', 'option active'])
})

test('a page on another origin, with a strict CSP and the script twice, looks the same as one without', async () => {
  const db = await createButlersDatabase()
  await db.insert('health.research', { title: 'Café notes', content: 'tea' })
  const html = () =>
    `${`<script src="${server.url}/butler-search.js"></script>`.repeat(2)}<butler-search></butler-search>`
  const hosts = [
    await serveHostPage(html),
    await serveHostPage(html, { 'content-security-policy': "style-src 'self'" }),
  ]
  const { flags, env } = like(startButlers(db, { settings: `allow_origins = ${JSON.stringify(hosts)}` }))
  const server = await startServer(['serve', ...flags], { env })

  const looks = []
  for (const host of hosts) {
    const { page, errors } = await openPage(browser, host)
    await searchFor(page, 'tea')
    looks.push(
      await page
        .getByRole('option')
        .getByText('health')
        .evaluate(badge => {
          const { color, backgroundColor } = getComputedStyle(badge)
          return { color, backgroundColor }
        }),
    )
    expect(errors).toEqual([])
  }
  expect(looks[1]).toEqual(looks[0])
  expect(looks[0].backgroundColor).not.toBe('rgba(0, 0, 0, 0)')
})

test('the shop runs on what init prints, finds what its page suggests, and shows a record on Enter', async () => {
  const db = await createDatabase()
  await db.sql(SHOP)
  const { stdout } = await runCommand(['init'], { env: { DATABASE_URL: db.url } })
  const { page, errors } = await openPage(browser, `${demo.url}/shop/`)
  await expect.poll(() => page.locator('#settings').textContent()).toBe(stdout)

  const best = {}
  for (const q of await page.locator('dt').allTextContents()) {
    const answer = await fetch(`${demo.url}/shop/api/search?${new URLSearchParams({ q, match: 'smart' })}`)
    best[q] = (await answer.json()).best?.title
  }
  expect(best).toEqual({
    '1042': '1042',
    'ada sample': 'Ada Sample',
    'ada refunded': '1041',
    'teapot': 'Ceramic teapot',
    'walnot sofa': 'Walnut sofa',
    '2025550162': 'Cleo Testwell',
  })

  await searchFor(page, '1042')
  await page.keyboard.press('Enter')
  await page.getByText('Brass desk lamp').waitFor()
  expect([page.url(), errors]).toEqual([`${demo.url}/shop/`, []])
})

test("the shop's orders are listed newest first, by their chip and by a filter", async () => {
  const { page, errors } = await openPage(browser, `${demo.url}/shop/`)
  const titles = () => page.locator('.title').allTextContents()
  await page.getByRole('button', { name: 'Search' }).click()
  await page.getByRole('button', { name: 'Orders' }).click()
  await expect.poll(titles).toEqual(['1049', '1048', '1047', '1046', '1045', '1044', '1043', '1042', '1041'])
  await page.getByRole('button', { name: 'All', exact: true }).click()
  await page.keyboard.type('orders status:paid')
  await expect.poll(titles).toEqual(['1047', '1046'])
  expect(errors).toEqual([])
})

test.each(['api', 'conversations', 'verb', 'mcp'])('the examples of docs/%s.md work on it', async page => {
  const lines = readFileSync(packagePath(`docs/${page}.md`), 'utf8').match(/^(curl|echo) .*/gm)
  const env = { PATH: process.env.PATH, DATABASE_URL: /postgres:\S+/.exec(demo.output.stdout)[0] }
  for (const line of lines) {
    const command = line
      .replace('http://127.0.0.1:4180', demo.url)
      .replace('npx --no-install butler-search', 'node dist/cli.mjs')
    const { stdout } = await promisify(exec)(command, { env, cwd: packagePath('.') })
    expect(stdout).toMatch(/"(total|count)":[1-9].*"degraded":\[\]|^\{"openapi"/)
  }
})

// This ends the demo that the others use, and so comes last.
test.each([
  ['SIGINT', 0, () => demo],
  ['SIGKILL', null, () => startServer(['demo'])],
])('%s leaves nothing running', async (signal, code, running) => {
  const { url, stop } = await running()
  // This resolves only when the database's process, which shares the output, has ended too.
  expect(await stop(signal)).toMatchObject({ code, stderr: '' })
  await expect(fetch(url)).rejects.toThrow('fetch failed')
})
