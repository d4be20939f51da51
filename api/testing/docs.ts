import { readFileSync } from 'node:fs'
import { packagePath } from '../package-path.ts'

/** The first example in this language on a page of the manual. */
export function exampleIn(page, language) {
  const [, rest] = readFileSync(packagePath(page), 'utf8').split(`\`\`\`${language}\n`)
  return rest.split('```')[0]
}
