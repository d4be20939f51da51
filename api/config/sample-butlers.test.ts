import { cpSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { packagePath } from '../package-path.ts'
import { runCommand } from '../testing/command.ts'
import { createDatabase } from '../testing/database.ts'
import { createFolder } from '../testing/files.ts'

const SOURCE = '[[sources]]\ncategory = "products"\ntable = "products"\nid = "id"\ntitle = "name"\n'
const OWN_BUTLER = { 'butler-configs/mine/butler.toml': '[butler]\nname = "mine"' }

test.each([
  ['in a clone, beside settings with sources', false, { isClone: true }],
  [
    'in a clone, when they are named',
    true,
    { isClone: true, flags: ['--config-dir', 'butler-configs', '--config', 'butler-search.toml'] },
  ],
  ['in a clone, beside settings with no sources', true, { isClone: true, files: { 'butler-search.toml': '' } }],
  ["in a clone, beside a butler of one's own", true, { isClone: true, files: OWN_BUTLER }],
  ['in any other folder', true, {}],
])("the demo's butlers %s are searched: %s", async (_, isSearched, { isClone, files, flags = [] }) => {
  const cwd = createFolder({ 'butler-search.toml': SOURCE, ...files })
  for (const path of ['butler-configs', 'package.json', 'dist'])
    cpSync(packagePath(path), join(cwd, path), { recursive: true })
  symlinkSync(packagePath('node_modules'), join(cwd, 'node_modules'))
  const program = isClone ? join(cwd, 'dist/cli.mjs') : undefined
  const env = { DATABASE_URL: (await createDatabase()).url }
  const { stdout } = await runCommand(['query', 'briefing', '--json', ...flags], { cwd, env, program })
  expect('skills' in JSON.parse(stdout).results).toBe(isSearched)
})
