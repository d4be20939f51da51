// docs/any-application.md, step by step.
import { expect, test } from 'vitest'
import { runCommand, startServer } from '../api/testing/command.ts'
import { createDatabase } from '../api/testing/database.ts'
import { createFolder, writeFiles } from '../api/testing/files.ts'
import { launchBrowser, openPage, searchFor, serveHostPage } from './testing/browser.ts'

test('from a database to Ctrl+K in its dashboard, on another origin, in two commands and one script tag', async () => {
  const db = await createDatabase()
  await db.sql(`
    CREATE TABLE schema_migrations (version text PRIMARY KEY);
    CREATE TABLE active_admin_comments (id serial PRIMARY KEY, body text);
    CREATE TABLE invoices (id serial PRIMARY KEY, number text, memo text);
    INSERT INTO invoices (number, memo) VALUES ('INV-1', 'Paper'), ('INV-2', 'Roof repair')`)
  const dashboard = await serveHostPage(
    () => `<script src="${server.url}/butler-search.js"></script><butler-search></butler-search>`,
  )
  // The shell makes the file before the command runs.
  const options = { cwd: createFolder({ 'butler-search.toml': '' }), env: { DATABASE_URL: db.url } }

  writeFiles(options.cwd, { 'butler-search.toml': (await runCommand(['init', '--origin', dashboard], options)).stdout })
  const server = await startServer(['serve'], options)

  const { page, errors } = await openPage(await launchBrowser(), dashboard)
  await searchFor(page, 'roof')
  expect(await page.getByRole('group', { name: 'Invoices' }).getByRole('option').innerText()).toContain('INV-2')
  await page.keyboard.press('Enter')
  await page.waitForURL(`${dashboard}/admin/invoices/2`)
  expect(errors).toEqual([])
})
