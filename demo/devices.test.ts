// The palette on a real API, in what only a whole browser can stand in for: other systems, zones, tabs and policies.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { beforeAll, expect, test } from 'vitest'
import { freePort } from '../api/bench/local-server.ts'
import { startApi } from '../api/testing/api.ts'
import { cleanUp } from '../api/testing/clean-up.ts'
import { like, startServer } from '../api/testing/command.ts'
import { createDatabase } from '../api/testing/database.ts'
import { launchBrowser, openPage, searchFor, serveHostPage } from './testing/browser.ts'

const WEBKIT_DRIVER = '/usr/bin/WebKitWebDriver'
const TRUSTED_TYPES = "require-trusted-types-for 'script'; trusted-types lit-html 'allow-duplicates'"
let browser, host, strictHost

beforeAll(async () => {
  const db = await createDatabase()
  await db.sql(`CREATE TABLE trips (id serial, name text, day date);
    CREATE TABLE tickets AS SELECT n AS id, 'Ticket ' || n AS name, date '2020-01-01' + n AS day FROM generate_series(1, 138) n;
    INSERT INTO trips (name, day) VALUES ('Lisbon by train', '2024-06-08'), ('東京', '2024-01-01')`)
  const script = () => `<script src="${server.url}/butler-search.js"></script>`
  const html = () =>
    `<meta name="viewport" content="width=device-width">${script()}${script()}<butler-search></butler-search>`
  host = await serveHostPage(html)
  strictHost = await serveHostPage(html, { 'content-security-policy': TRUSTED_TYPES })
  const settings = `allow_origins = ["${host}", "${strictHost}"]
    [[sources]]\ncategory = "trips"\ntable = "trips"\nid = "id"\ntitle = "name"\ntime = "day"\nlink = "#trip-{id}"
    [[sources]]\ncategory = "tickets"\ntable = "tickets"\nid = "id"\ntitle = "name"\ntime = "day"\ninactive = "id = 137"`
  const { flags, env } = like(startApi({ url: db.url, settings }))
  const server = await startServer(['serve', ...flags], { env })
  browser = await launchBrowser()
})

test.each(['America/New_York', 'Pacific/Kiritimati'])(
  'a date is the same day in %s, with no time',
  async timezoneId => {
    const { page } = await openPage(browser, host, { timezoneId, locale: 'en-US' })
    await searchFor(page, 'lisbon')
    expect(await page.locator('time, .about bdi').allTextContents()).toEqual(['Jun 8, 2024', 'Jun 8, 2024'])
    const answer = page.waitForResponse(/before=2024-06-0[89]T/)
    await page.keyboard.type(' after:2024-06-08 before:2024-06-09')
    expect((await (await answer).json()).total).toBe(1)
  },
)

test("a category's chip and the wheel list its 138 rows, and a screen reader hears which is inactive", async () => {
  const { page } = await openPage(browser, host)
  await page.keyboard.press('ControlOrMeta+k')
  await page.getByRole('button', { name: 'Tickets' }).click()
  await page.getByRole('option').first().hover()
  await expect
    .poll(() => page.mouse.wheel(0, 2000).then(() => page.locator('.title').allTextContents()))
    .toEqual(Array.from({ length: 138 }, (_, n) => `Ticket ${138 - n}`))
  const inactive = page.getByRole('option', { name: 'Inactive' })
  expect(await inactive.locator('.title').allTextContents()).toEqual(['Ticket 137'])
})

test('on a Mac, Cmd+K opens it and Ctrl+K is left alone', async () => {
  const { page } = await openPage(browser, 'about:blank')
  const session = await page.context().newCDPSession(page)
  await session.send('Emulation.setUserAgentOverride', { userAgent: 'Mozilla/5.0 (Macintosh)', platform: 'MacIntel' })
  await page.goto(host)
  const isOpen = []
  for (const chord of ['Control+k', 'Meta+k', 'Meta+k']) {
    await page.keyboard.press(chord)
    isOpen.push(await page.getByRole('dialog').isVisible())
  }
  expect(isOpen).toEqual([false, true, false])
})

test('the Enter that confirms composed text opens nothing, and the next one does', async () => {
  const { page } = await openPage(browser, host)
  const session = await page.context().newCDPSession(page)
  await page.keyboard.press('ControlOrMeta+k')
  await session.send('Input.imeSetComposition', { text: '東京', selectionStart: 2, selectionEnd: 2 })
  await page.getByRole('option', { name: '東京' }).waitFor()
  await session.send('Input.dispatchKeyEvent', {
    type: 'rawKeyDown',
    key: 'Enter',
    code: 'Enter',
    windowsVirtualKeyCode: 229,
  })
  await session.send('Input.insertText', { text: '東京' })
  expect([await page.getByRole('combobox').inputValue(), page.url()]).toEqual(['東京', `${host}/`])
  await page.keyboard.press('Enter')
  await page.waitForURL(`${host}/#trip-2`)
})

test('a phone in landscape gets no keyboard hints', async () => {
  const { page } = await openPage(browser, host, {
    viewport: { width: 932, height: 430 },
    isMobile: true,
    hasTouch: true,
  })
  await searchFor(page, 'lisbon')
  expect(await page.locator('kbd:visible').count()).toBe(0)
})

test.each(['width=device-width, initial-scale=1', 'width=device-width'])(
  'on a phone whose page has a wide table and %s, it has the size of the screen',
  async viewport => {
    const { page } = await openPage(browser, host, {
      viewport: { width: 390, height: 700 },
      isMobile: true,
      hasTouch: true,
    })
    await page.emulateMedia({ reducedMotion: 'reduce' })
    await page.evaluate(content => {
      document.querySelector('meta[name=viewport]').content = content
      document.body.insertAdjacentHTML('beforeend', '<table width="1200"><tr><td>Wide</table>')
    }, viewport)
    await page.waitForFunction(() => innerWidth >= 1200)
    await searchFor(page, 'lisbon')
    const widths = await page
      .getByRole('dialog')
      .evaluate(dialog => [dialog.offsetWidth, Math.round(dialog.getBoundingClientRect().right * visualViewport.scale)])
    expect([widths, await page.getByRole('region', { name: 'Preview' }).count()]).toEqual([[390, 390], 0])
  },
)

test("its text follows the browser's font size, and not the page's", async () => {
  const { page } = await openPage(browser, host)
  const session = await page.context().newCDPSession(page)
  const sizes = []
  for (const standard of [16, 24]) {
    await session.send('Page.setFontSizes', { fontSizes: { standard } })
    await page.reload()
    await page.addStyleTag({ content: 'html { font-size: 62.5% }' })
    await searchFor(page, 'lisbon')
    const texts = page.locator('input, .title, time')
    sizes.push(
      await texts.evaluateAll(nodes => nodes.map(node => Math.round(parseFloat(getComputedStyle(node).fontSize)))),
    )
  }
  expect(sizes).toEqual([
    [16, 14, 12],
    [24, 21, 18],
  ])
})

test("a second tab's open palette follows the recent searches, and its removals undo nothing", async () => {
  const { page: first } = await openPage(browser, host)
  await first.evaluate(() => localStorage.setItem('butlers:recent-searches', '["old", "older"]'))
  const second = await first.context().newPage()
  await second.goto(host)
  for (const page of [second, first]) await page.keyboard.press('ControlOrMeta+k')
  await first.getByRole('button', { name: 'Clear all' }).click()
  for (const text of ['lisbon', 'train']) {
    await first.keyboard.press('Escape')
    await searchFor(first, text)
  }
  await expect.poll(() => second.locator('.query').allTextContents()).toEqual(['train', 'lisbon'])
  await second.locator('.remove').first().click()
  expect(await second.evaluate(() => localStorage.getItem('butlers:recent-searches'))).toBe('["lisbon"]')
})

test('it works under Trusted Types, with the policy that the docs give', async () => {
  const { page, errors } = await openPage(browser, strictHost)
  await searchFor(page, 'lisbon')
  expect(errors).toEqual([])
})

test.runIf(process.env.REQUIRE_WEBKIT || existsSync(WEBKIT_DRIVER))(
  'WebKit goes from keys and a click to the record',
  async () => {
    const port = await freePort()
    // In a process group of its own, so that the display and the browser end with it.
    const driver = spawn('xvfb-run', ['--auto-servernum', WEBKIT_DRIVER, `--port=${port}`], {
      detached: true,
      stdio: 'ignore',
    })
    cleanUp(() => process.kill(-driver.pid) && once(driver, 'exit'))
    const send = async (path, body) => {
      const response = await fetch(
        `http://127.0.0.1:${port}${path}`,
        body && { method: 'POST', body: JSON.stringify(body) },
      )
      const { value } = await response.json()
      if (!response.ok) throw new Error(JSON.stringify(value))
      return value
    }
    await expect.poll(() => send('/status')).toMatchObject({ ready: true })
    const session = `/session/${(await send('/session', { capabilities: {} })).sessionId}`
    const inPalette = script =>
      send(`${session}/execute/sync`, {
        args: [],
        script: `const root = document.querySelector('butler-search').shadowRoot; return ${script}`,
      })
    const act = (type, actions) => send(`${session}/actions`, { actions: [{ type, id: type, actions }] })
    const type = text =>
      act(
        'key',
        [...text].flatMap(value => ['keyDown', 'keyUp'].map(type => ({ type, value }))),
      )

    await send(`${session}/url`, { url: host })
    await type('/lisbno')
    await expect.poll(() => inPalette(`root.querySelector('[aria-selected=true] mark')?.textContent`)).toBe('Lisbon')
    const { x, y } = await inPalette(`root.querySelector('mark').getBoundingClientRect().toJSON()`)
    const move = { type: 'pointerMove', x: Math.ceil(x + 5), y: Math.ceil(y + 5) }
    await act('pointer', [move, { type: 'pointerDown', button: 0 }, { type: 'pointerUp', button: 0 }])
    await expect.poll(() => inPalette(`[location.hash, root.querySelector('dialog').open]`)).toEqual(['#trip-1', false])
  },
)
