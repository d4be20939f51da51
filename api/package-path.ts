import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'

/** The path of a file in this package, whether the code runs from its source or from `dist/`. */
export function packagePath(file: string): string {
  return join(dirname(createRequire(import.meta.url).resolve('butler-search/package.json')), file)
}
