// JSON as text to search and show.
import { endOfValue, jsonTokens, plainValue, startOfToken, unescape } from './json-tokens.ts'
import { HIDDEN, SHOWN_FOR_SECRET } from './secrets.ts'

/** A control character, so that no ordinary query runs from one item into the next. */
const BETWEEN_ITEMS = '\x1E'

/** Turns the stand-ins for what is not the row's own text into what a reader sees. */
export function forDisplay(text: string): string {
  return text.replaceAll(HIDDEN, SHOWN_FOR_SECRET).replaceAll(BETWEEN_ITEMS, ', ')
}

/** With PostgreSQL's spacing, and its escapes, which are the fewest that JSON allows. */
export function printed(json: string): string {
  const parts: string[] = []
  for (const token of jsonTokens(json)) {
    if (token === ',' || token === ':') parts.push(token === ',' ? ', ' : ': ')
    else parts.push(token.includes('\\') ? JSON.stringify(plainValue(token)) : token)
  }
  return parts.join('')
}

/** The items of an array, each to be matched by itself. Any other value counts as an array of one. */
export function items(json: string): string {
  return (json.startsWith('[') ? membersOf(json) : [json])
    .filter(item => item !== 'null')
    .map(readable)
    .join(BETWEEN_ITEMS)
}

/** The strings and numbers at any depth, without their names. */
export function values(json: string): string {
  const found: string[] = []
  for (const token of jsonTokens(json)) {
    if (token === ':') found.pop()
    else if (/^["\d-]/.test(token)) found.push(plainValue(token))
  }
  return found.filter(Boolean).join(BETWEEN_ITEMS)
}

/** For reading at length: an object has a `name: value` line for each member. */
export function lines(json: string): string {
  if (!json.startsWith('{')) return readable(json)
  const parts = membersOf(json)
  return parts.flatMap((part, at) => (at % 2 ? `${plainValue(parts[at - 1] ?? '')}: ${readable(part)}` : [])).join('\n')
}

/** A string without its quotes, and anything else with its escapes undone. */
function readable(json: string): string {
  return json.startsWith('"') ? plainValue(json) : unescape(json)
}

/** The items of an array, or the names and values of an object in turn. */
function membersOf(json: string): string[] {
  const found: string[] = []
  for (let start = startOfToken(json, 1); start < json.length - 1;) {
    const end = endOfValue(json, start)
    found.push(json.slice(start, end))
    // Past the comma or the colon.
    start = startOfToken(json, startOfToken(json, end) + 1)
  }
  return found
}
