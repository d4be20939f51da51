import { once } from 'node:events'
import { createServer } from 'node:http'
import { chromium } from 'playwright-core'
import { cleanUp } from '../../api/testing/clean-up.ts'
import { chromeArguments, findChrome } from '../../scripts/find-chrome.mjs'

export async function launchBrowser() {
  const browser = await chromium.launch({ executablePath: findChrome(), args: chromeArguments })
  cleanUp(() => browser.close())
  return browser
}

/** A page, and the errors that it throws or logs. */
export async function openPage(browser, url, options) {
  const context = await browser.newContext(options)
  cleanUp(() => context.close())
  const page = await context.newPage()
  const errors = []
  page.on('pageerror', error => errors.push(error.message))
  page.on('console', message => message.type() === 'error' && errors.push(message.text()))
  await page.goto(url)
  return { page, errors }
}

export async function searchFor(page, text) {
  await page.getByRole('combobox', { includeHidden: true }).waitFor({ state: 'attached' })
  await page.keyboard.press('ControlOrMeta+k')
  await page.keyboard.type(text)
  await page.getByRole('option').locator('mark').first().waitFor()
}

/** Somebody's dashboard, on an origin of its own. `html` is asked for at each request. */
export async function serveHostPage(html, headers = {}) {
  const server = createServer((_, response) =>
    response
      .writeHead(200, { 'content-type': 'text/html', ...headers })
      .end(`<!doctype html><html lang="en"><title>Host</title>${html()}`),
  )
  await once(server.listen(0, '127.0.0.1'), 'listening')
  cleanUp(() => server.close().closeAllConnections())
  return `http://127.0.0.1:${server.address().port}`
}
