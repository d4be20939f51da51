// The Django recipe of docs/access.md, in the admin of a project with two tenants.
import { beforeAll, describe, expect, test } from 'vitest'
import { runCommand, startServer } from '../api/testing/command.ts'
import { createDatabase, realServer } from '../api/testing/database.ts'
import { hasDjango, PYTHON } from '../api/testing/django.ts'
import { writeFiles } from '../api/testing/files.ts'
import { launchBrowser, openPage, searchFor } from './testing/browser.ts'
import { PASSWORD, startDjango, withRules } from './testing/django-project.ts'

describe.runIf(hasDjango && realServer)('in the Django admin', () => {
  let browser, django

  beforeAll(async () => {
    const db = await createDatabase()
    ;[browser, django] = await Promise.all([
      launchBrowser(),
      startDjango({ DATABASE_URL: db.url, BUTLER_SEARCH_TOKEN_SECRET: 'a sample secret of more than 32 bytes' }),
    ])
  })

  async function serve(...flags) {
    const { code, stdout } = await runCommand(['init', '--origin', django.url, ...flags], django)
    expect(code).toBe(0)
    writeFiles(django.cwd, { 'butler-search.toml': withRules(stdout) })
    const server = await startServer(['serve'], django)
    django.addPalette(server.url)
    return server
  }

  /** Each user has the browser that the last one had. */
  async function logIn(page, name) {
    await page.context().clearCookies()
    await page.goto(`${django.url}/admin/`)
    await page.getByLabel('Username').fill(name)
    await page.getByLabel('Password').fill(PASSWORD)
    await page.getByRole('button', { name: 'Log in' }).click()
    await page.getByRole('combobox', { includeHidden: true }).waitFor({ state: 'attached' })
  }

  const optionsOf = page => page.getByRole('dialog').getByRole('option')
  const expectTitles = (page, titles) =>
    expect.poll(async () => (await optionsOf(page).locator('.title').allInnerTexts()).sort()).toEqual(titles)

  test('staff find and open only their own, and a superuser everything', async () => {
    const server = await serve('--django', `${PYTHON} -m django`)
    const { page } = await openPage(browser, 'about:blank')

    await logIn(page, 'manager')
    await searchFor(page, 'bakery')
    await expectTitles(page, ['SALE_25', 'Sample Bakery North'])
    await optionsOf(page).filter({ hasText: 'SALE_25' }).click()
    await page.waitForURL(`${django.url}/admin/shop/order/SALE_5F25/change/`)
    expect(await page.locator('#content').innerText()).toMatch(/View order[^]*SALE_25/)

    await logIn(page, 'clerk')
    await page.keyboard.press('ControlOrMeta+k')
    await page.getByRole('dialog').waitFor()
    expect(await optionsOf(page).count(), "the manager's recent searches").toBe(0)
    await page.keyboard.type('bakery')
    await expectTitles(page, ['Sample Bakery South'])
    await page.keyboard.press('Enter')
    await page.waitForURL(`${django.url}/admin/shop/customer/2/change/`)
    expect(await page.locator('#content h1').innerText()).toBe('Change customer')

    await logIn(page, 'owner')
    await searchFor(page, 'bakery')
    await expectTitles(page, ['SALE_25', 'SALE_26', 'Sample Bakery North', 'Sample Bakery South'])

    await logIn(page, 'newcomer')
    const { token } = await (await page.request.get(`${django.url}/search-token/`)).json()
    const answer = await fetch(`${server.url}/api/search?q=bakery`, { headers: { authorization: `Bearer ${token}` } })
    expect(await answer.json()).toMatchObject({ total: 0, degraded: [] })
    expect((await fetch(`${server.url}/api/search?q=bakery`)).status).toBe(401)

    await logIn(page, 'manager')
    await page.keyboard.press('ControlOrMeta+k')
    await expect.poll(() => optionsOf(page).allInnerTexts()).toEqual([expect.stringContaining('bakery')])
  })

  test('without --django, Enter shows the preview of a row that has no link', async () => {
    await serve()
    const { page } = await openPage(browser, 'about:blank')
    await logIn(page, 'clerk')
    await searchFor(page, 'bakery')
    await page.keyboard.press('Enter')
    await page.getByRole('dialog').getByRole('button', { name: 'Back' }).waitFor()
    expect(await page.getByRole('dialog').innerText()).toContain('Sample Bakery South')
  })
})
