import { readFileSync } from 'node:fs'
import { packagePath } from '../package-path.ts'

/** The first example in this language on a page of the manual, or the first that has this text. */
export function exampleIn(page, language, text = '') {
  const [, ...rests] = readFileSync(packagePath(page), 'utf8').split(`\`\`\`${language}\n`)
  const example = rests.map(rest => rest.split('```')[0]).find(code => code.includes(text))
  if (example === undefined) throw new Error(`${page} has no ${language} example with ${text}`)
  return example
}
