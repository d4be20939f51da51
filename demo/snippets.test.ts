// The code of docs/widget.md as it stands there, bundled from the built package, on a real API.
import { build } from 'esbuild'
import { beforeAll, expect, test } from 'vitest'
import { packagePath } from '../api/package-path.ts'
import { startApi } from '../api/testing/api.ts'
import { like, startServer } from '../api/testing/command.ts'
import { createDatabase } from '../api/testing/database.ts'
import { launchBrowser, openPage, searchFor } from './testing/browser.ts'
import { codeBlock } from './testing/installing.ts'

const snippet = text => codeBlock('docs/widget.md', text)
let browser, server

beforeAll(async () => {
  const db = await createDatabase()
  await db.sql(`CREATE TABLE trips (id serial, name text); INSERT INTO trips (name) VALUES ('Lisbon by train')`)
  const settings = `[[sources]]\ncategory = "trips"\ntable = "trips"\nid = "id"\ntitle = "name"\nlink = "/trips/{id}"`
  const { flags, env } = like(startApi({ url: db.url, settings }))
  ;[server, browser] = await Promise.all([startServer(['serve', ...flags], { env }), launchBrowser()])
})

/** A page of the API's own origin with `body`, which runs `code`. */
async function pageWith(body, code) {
  const stdin = { contents: code, loader: 'tsx', resolveDir: packagePath('.') }
  const { outputFiles } = await build({ stdin, bundle: true, format: 'esm', jsx: 'automatic', write: false })
  const opened = await openPage(browser, 'about:blank')
  const html = `<!doctype html><meta charset="utf-8">${body}<script type="module" src="/page.js"></script>`
  await opened.page.route('**/page.js', route =>
    route.fulfill({ contentType: 'text/javascript', body: outputFiles[0].text }),
  )
  await opened.page.route('**/trips/*', route => route.fulfill({ contentType: 'text/html', body: html }))
  await opened.page.goto(`${server.url}/trips/all`)
  return opened
}

test('the import registers the element, and its listener gets the result', async () => {
  const { page, errors } = await pageWith('<butler-search></butler-search>', snippet("import 'butler-search'"))
  const logged = page.waitForEvent('console')
  await searchFor(page, 'lisbon')
  await page.keyboard.press('Enter')
  await page.waitForURL('**/trips/1')
  expect([(await logged).text(), errors]).toEqual([expect.stringContaining('Lisbon by train'), []])
})

test('the React component goes to the record with no page load, and to the same one with no history entry', async () => {
  const { page, errors } = await pageWith(
    '<main></main>',
    `${snippet('butler-search/react')}
    import { createRoot } from 'react-dom/client'
    import { BrowserRouter } from 'react-router'
    createRoot(document.querySelector('main')).render(<BrowserRouter><Search /></BrowserRouter>)`,
  )
  const state = () => page.evaluate(() => [location.pathname, history.length, performance.timeOrigin])
  const [, entries, loaded] = await state()
  for (let visit = 0; visit < 2; visit++) {
    await searchFor(page, 'lisbon')
    await page.keyboard.press('Enter')
    expect(await state()).toEqual(['/trips/1', entries + 1, loaded])
  }
  expect(errors).toEqual([])
})

test('the CSS colours the matches, in light and in dark', async () => {
  const body = `<style>${snippet('--butler-search-accent:')}</style><butler-search></butler-search>`
  const { page } = await pageWith(body, "import 'butler-search'")
  await searchFor(page, 'lisbon')
  const colors = []
  for (const colorScheme of ['light', 'dark']) {
    await page.emulateMedia({ colorScheme })
    colors.push(await page.locator('.title mark').evaluate(mark => getComputedStyle(mark).color))
  }
  expect(colors).toEqual(['rgb(15, 118, 110)', 'rgb(94, 234, 212)'])
})

test('the commands and the labels show', async () => {
  const code = ["import 'butler-search'", 'palette.commands', 'palette.labels'].map(snippet).join('\n')
  const { page } = await pageWith('<butler-search></butler-search>', code)
  await searchFor(page, 'theme dark')
  await expect.poll(() => page.getByRole('status').textContent()).toContain('1 Treffer')
  expect(await page.getByRole('option').innerText()).toBe('Dark')
})
