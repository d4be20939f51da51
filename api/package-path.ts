import { readFileSync, realpathSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { fileURLToPath } from 'node:url'
import { name, version } from '../package.json'
import { ConfigError } from './core/errors.ts'

/** The path of a file in this package, whether the code runs from its source, from `dist/` or in a host's bundle. */
export function packagePath(file: string): string {
  const folder = packageFolder()
  if (folder !== undefined) return join(folder, file)
  throw new ConfigError(
    `Cannot find an installed ${name} ${version}, which holds ${file}. Install it beside the bundle, ` +
      'or set BUTLER_SEARCH_PACKAGE_DIR to the absolute path of its node_modules/butler-search',
  )
}

/** It goes by the file system, since bundlers rewrite `require.resolve`. A bundle may have no package near it. */
export function packageFolder(): string | undefined {
  const { BUTLER_SEARCH_PACKAGE_DIR: named } = process.env
  const found = (named ? [resolve(named)] : likelyFolders()).find(isThisPackage)
  return found && realpathSync(found)
}

/** Another version's SQLite reader would not understand this one. */
function isThisPackage(folder: string): boolean {
  try {
    const manifest: { name?: string; version?: string } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'))
    return manifest.name === name && manifest.version === version
  } catch {
    return false
  }
}

function likelyFolders(): string[] {
  // A CommonJS bundle has no import.meta.url.
  const here = import.meta.url?.startsWith('file:') ? fileURLToPath(import.meta.url) : process.argv[1]
  const above = here ? foldersAbove(here) : []
  const installed = [...above, ...foldersAbove(resolve('package.json'))].map(folder =>
    join(folder, 'node_modules/butler-search'),
  )
  return [...above, ...installed]
}

function foldersAbove(path: string): string[] {
  const parent = dirname(path)
  return parent === path ? [] : [parent, ...foldersAbove(parent)]
}
