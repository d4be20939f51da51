import { expect, test } from 'vitest'
import { runCommand, startServer } from '../api/testing/command.ts'
import { createDatabase } from '../api/testing/database.ts'
import { SHOP } from './database/shop.ts'
import { launchBrowser, openPage, searchFor } from './testing/browser.ts'

test('the shop runs on what init prints, finds what its page suggests, and shows a record on Enter', async () => {
  const [demo, browser, db] = await Promise.all([startServer(['demo']), launchBrowser(), createDatabase()])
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
