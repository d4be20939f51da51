import { existsSync, readdirSync, readFileSync, realpathSync } from 'node:fs'
import { join } from 'node:path'
import { packageFolder } from '../package-path.ts'

/** How each of the demo's `butler.toml` files describes itself. */
const SAMPLE = 'description = "Sample butler '

/** Whether the working folder is this package's own, and nobody has put a butler of their own in its `folder`. */
export function holdsOnlySamples(folder: string): boolean {
  if (realpathSync('.') !== packageFolder()) return false
  const files = readdirSync(folder)
    .map(entry => join(folder, entry, 'butler.toml'))
    .filter(file => existsSync(file))
  return files.every(file => readFileSync(file, 'utf8').includes(SAMPLE))
}
