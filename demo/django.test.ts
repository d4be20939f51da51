import { expect, test } from 'vitest'
import { runCommand, startServer } from '../api/testing/command.ts'
import { createDatabase, realServer } from '../api/testing/database.ts'
import { hasDjango, PYTHON } from '../api/testing/django.ts'
import { launchBrowser, openPage, searchFor } from './testing/browser.ts'
import { PASSWORD, startDjango } from './testing/django-project.ts'

test.runIf(hasDjango && realServer)(
  'staff of two tenants find and open only their own in the Django admin',
  async () => {
    const db = await createDatabase()
    const [browser, django] = await Promise.all([
      launchBrowser(),
      startDjango({ DATABASE_URL: db.url, BUTLER_SEARCH_TOKEN_SECRET: 'a sample secret of more than 32 bytes' }),
    ])
    const flags = ['--origin', django.url, '--django', `${PYTHON} -m django`, '--output', 'butler-search.toml']
    expect(await runCommand(['init', ...flags], django)).toMatchObject({ code: 0 })
    const server = await startServer(['serve'], django)
    django.addPalette(server.url)

    const { page } = await openPage(browser, `${django.url}/admin/`)
    const logIn = async name => {
      await page.getByLabel('Username').fill(name)
      await page.getByLabel('Password').fill(PASSWORD)
      await page.getByRole('button', { name: 'Log in' }).click()
    }
    const options = page.getByRole('dialog').getByRole('option')

    await logIn('manager')
    await searchFor(page, 'bakery')
    await expect
      .poll(() => options.allInnerTexts())
      .toEqual([expect.stringMatching(/^Sample Bakery North/), expect.stringMatching(/^SALE_25/)])
    await options.last().click()
    await page.waitForURL(`${django.url}/admin/shop/order/SALE_5F25/change/`)
    expect(await page.locator('#content').innerText()).toMatch(/View order[^]*SALE_25/)

    // The next user has the same browser.
    await page.context().clearCookies()
    await page.goto(`${django.url}/admin/`)
    await logIn('clerk')
    await page.getByRole('combobox', { includeHidden: true }).waitFor({ state: 'attached' })
    await page.keyboard.press('ControlOrMeta+k')
    await page.getByRole('dialog').waitFor()
    expect(await options.count(), "the manager's recent searches").toBe(0)
    await page.keyboard.type('bakery')
    await expect.poll(() => options.allInnerTexts()).toEqual([expect.stringMatching(/^Sample Bakery South/)])
    await page.keyboard.press('Enter')
    await page.waitForURL(`${django.url}/admin/shop/customer/2/change/`)
    expect(await page.locator('#content').innerText()).toMatch(/View customer[^]*Sample Bakery South/)

    expect((await fetch(`${server.url}/api/search?q=bakery`)).status).toBe(401)
  },
)
