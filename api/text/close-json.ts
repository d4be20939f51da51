import { jsonTokens } from './json-tokens.ts'

const CLOSERS = new Map([
  ['{', '}'],
  ['[', ']'],
])
const LITERALS = ['true', 'false', 'null']
const START_OF_NUMBER = /^[-\d][-+.\de]*$/i
/** The most characters of an escape that is not complete, as `\u00e`. */
const LONGEST_CUT_ESCAPE = 5

/** Makes valid JSON of the start of a JSON text. Whole JSON stays as it is, and other text does not become JSON. */
export function closeJson(text: string): string {
  if (isJson(text)) return text
  const closers: string[] = []
  let previous = ''
  let last = ''
  for (const token of jsonTokens(text)) {
    const closer = CLOSERS.get(token)
    if (closer) closers.push(closer)
    else if (token === closers.at(-1)) closers.pop()
    previous = last
    last = token
  }
  if (closers.length === 0 && !last.startsWith('"')) return text
  const start = text.lastIndexOf(last)
  const isName = closers.at(-1) === '}' && previous !== ':'
  return text.slice(0, start) + completed(last, isName) + text.slice(start + last.length) + closers.reverse().join('')
}

function completed(token: string, isName: boolean): string {
  if (token === ',') return ''
  if (token === ':') return ':null'
  if (token.startsWith('"')) return closeString(token) + (isName ? ':null' : '')
  // The start of a number would be another number.
  if (START_OF_NUMBER.test(token)) return 'null'
  return LITERALS.find(literal => literal.startsWith(token)) ?? token
}

/** Without the escape that the cut went through, if there is one. */
function closeString(token: string): string {
  for (let dropped = 0; dropped <= LONGEST_CUT_ESCAPE; dropped++) {
    const closed = `${token.slice(0, token.length - dropped)}"`
    if (isJson(closed)) return closed
  }
  return token
}

function isJson(text: string): boolean {
  try {
    JSON.parse(text)
    return true
  } catch {
    return false
  }
}
