// JSON as text to search and show. Everything here reads it through `visibleTokens`, the one place that hides a secret.
import { depthChange, jsonTokens, skipValue } from './json-tokens.ts'
import { type SecretNames, SHOWN_FOR_SECRET } from './secrets.ts'

/** Control characters stand for what is not the row's own text, so that no ordinary query matches it. */
export const HIDDEN = '\x7F'
const BETWEEN_ITEMS = '\x1E'

const ESCAPE = /\\(?:u[\da-f]{4}|["\\/bfnrt])/gi

/** Turns those stand-ins into what a reader sees. */
export function forDisplay(text: string): string {
  return text.replaceAll(HIDDEN, SHOWN_FOR_SECRET).replaceAll(BETWEEN_ITEMS, ', ')
}

/** The tokens of JSON text, with `HIDDEN` in place of each value that stands under a secret name. */
export function visibleTokens(json: string, secrets: SecretNames): string[] {
  const visible: string[] = []
  const tokens = jsonTokens(json)
  for (const token of tokens) {
    const isSecret = visible.at(-1) === ':' && secrets.has(plainValue(visible.at(-2) ?? ''))
    if (isSecret) skipValue(token, tokens)
    visible.push(isSecret ? HIDDEN : token)
  }
  return visible
}

/** With PostgreSQL's spacing, and its escapes, which are the fewest that JSON allows. */
export function printed(tokens: string[]): string {
  return join(tokens, token => (token.includes('\\') ? JSON.stringify(plainValue(token)) : token))
}

/** The same with the escapes undone. */
export function shown(tokens: string[]): string {
  return join(tokens, unescape)
}

/** The items of an array, each to be matched by itself. Any other value counts as an array of one. */
export function items(tokens: string[]): string {
  const values = tokens[0] === '[' ? members(tokens) : [tokens]
  return values
    .filter(([first]) => first !== 'null')
    .map(readable)
    .join(BETWEEN_ITEMS)
}

/** The strings and numbers at any depth, without their names. */
export function values(tokens: string[]): string {
  const isValue = (token: string, at: number): boolean => /^["\d-]/.test(token) && tokens[at + 1] !== ':'
  return tokens.filter(isValue).map(plainValue).filter(Boolean).join(BETWEEN_ITEMS)
}

/** For reading at length: an object has a `name: value` line for each member. */
export function lines(tokens: string[]): string {
  if (tokens[0] !== '{') return readable(tokens)
  return members(tokens)
    .map(([name = '', , ...value]) => `${plainValue(name)}: ${readable(value)}`)
    .join('\n')
}

/** Leaves out NUL, which no text here may hold, and mends half a surrogate pair. */
export function unescape(text: string): string {
  if (!text.includes('\\')) return text
  return text
    .replace(ESCAPE, escape => JSON.parse(`"${escape}"`))
    .replaceAll('\0', '')
    .toWellFormed()
}

function plainValue(token: string): string {
  return token.startsWith('"') ? unescape(token.slice(1, -1)) : token
}

/** A string without its quotes, and anything else as it is shown. */
function readable(tokens: string[]): string {
  return tokens.length === 1 ? plainValue(tokens[0] ?? '') : shown(tokens)
}

function join(tokens: string[], write: (token: string) => string): string {
  let text = ''
  for (const token of tokens) text += token === ',' || token === ':' ? `${token} ` : write(token)
  return text
}

/** The tokens of each member of an array or an object. */
function members(tokens: string[]): string[][] {
  const found: string[][] = [[]]
  let depth = 0
  for (const token of tokens.slice(1, -1)) {
    depth += depthChange(token)
    if (token === ',' && depth === 0) found.push([])
    else found.at(-1)?.push(token)
  }
  return found.filter(member => member.length > 0)
}
