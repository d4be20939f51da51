import { readFileSync } from 'node:fs'
import { ConfigError, messageOf } from './errors.ts'

const decoder = new TextDecoder('utf-8', { fatal: true })

/** A UTF-8 file's text, without a byte-order mark and with `\n` for line ends. */
export function readTextFile(path: string): string {
  let text: string
  try {
    text = decoder.decode(readFileSync(path))
  } catch (error) {
    const fix = error instanceof TypeError ? ". Save it as UTF-8; Windows PowerShell's > writes UTF-16" : ''
    throw new ConfigError(`${path}: cannot be read as UTF-8 text (${messageOf(error)})${fix}`)
  }
  return text.replace(/\r\n?/g, '\n')
}
