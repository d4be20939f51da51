import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { cleanUp } from './clean-up.ts'

export function writeFiles(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true })
    writeFileSync(join(folder, name), content)
  }
}

export function createFolder(files = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'butler-search-'))
  cleanUp(() => rmSync(folder, { recursive: true, force: true }))
  writeFiles(folder, files)
  return folder
}

export function butlerFiles(names) {
  return Object.fromEntries(names.map(name => [`${name}/butler.toml`, `[butler]\nname = "${name}"\n`]))
}
