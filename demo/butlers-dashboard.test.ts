// The component of docs/butlers.md as it stands there, in a stand-in for the Butlers dashboard.
import { build } from 'esbuild'
import { expect, test } from 'vitest'
import { packagePath } from '../api/package-path.ts'
import { createButlersDatabase, startButlers } from '../api/testing/api.ts'
import { exampleIn } from '../api/testing/docs.ts'
import { createFolder } from '../api/testing/files.ts'
import { launchBrowser, openPage, searchFor, serveHostPage } from './testing/browser.ts'

const DASHBOARD = {
  'hooks/use-butlers.ts': `const answer = { data: { data: [{ name: 'finance' }] } }\nexport const useButlers = () => answer`,
  'lib/route-registry.ts': `export const ALL_ROUTES = [
    { path: '/settings', label: 'Settings', keywords: ['preferences'] }, { path: '/qa', label: 'QA', butler: 'qa' }]`,
}

test("the dashboard's pages and butlers are reached by name, under its basename, beside the results", async () => {
  const db = await createButlersDatabase()
  const session = await db.insert('general.sessions', { prompt: 'Check the finance settings of the boiler' })
  const api = startButlers(db)
  const contents = `${exampleIn('docs/butlers.md', 'tsx')}
    import { createRoot } from 'react-dom/client'
    import { BrowserRouter } from 'react-router'
    createRoot(document.querySelector('main')).render(<BrowserRouter basename="/butlers"><Search /></BrowserRouter>)`
  const { outputFiles } = await build({
    stdin: { contents, loader: 'tsx', resolveDir: packagePath('.') },
    alias: { '@': createFolder(DASHBOARD) },
    bundle: true,
    format: 'esm',
    jsx: 'automatic',
    write: false,
  })
  const origin = await serveHostPage(
    () => '<meta charset="utf-8"><main></main><script type="module" src="/page.js"></script>',
  )
  const { page, errors } = await openPage(await launchBrowser(), 'about:blank')
  await page.route('**/page.js', route => route.fulfill({ contentType: 'text/javascript', body: outputFiles[0].text }))
  await page.route('**/butlers/search/**', async route => {
    const { status, body } = await api.get(route.request().url().split('/butlers/search')[1])
    await route.fulfill({ status, json: body })
  })
  await page.goto(`${origin}/butlers/`)

  for (const [text, path] of [
    ['settings', '/settings'],
    ['finance', '/butlers/finance'],
    ['boiler', `/butlers/general/sessions/${session.id}`],
  ]) {
    await searchFor(page, text)
    await page.getByRole('option').filter({ hasText: 'boiler' }).first().waitFor()
    await page.keyboard.press('Enter')
    await page.waitForURL(`${origin}/butlers${path}`)
  }
  await searchFor(page, '>s')
  await page.keyboard.press('Backspace')
  await expect.poll(() => page.getByRole('option').locator('.title').allInnerTexts()).toEqual(['Settings', 'finance'])
  expect(errors).toEqual([])
})
