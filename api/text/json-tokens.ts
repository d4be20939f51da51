// JSON text as it is written, token by token. Depth and length cost no stack, and the text need not be valid.
const ESCAPE = /\\(?:u[\da-fA-F]{4}|["\\/bfnrt])/g
const SPACE = ' \t\r\n'
const PUNCTUATION = ',:[]{}'
const ENDS_WORD = `${SPACE}${PUNCTUATION}"`

/** Its strings, numbers, words and punctuation. */
export function* jsonTokens(json: string): Generator<string> {
  for (let start = startOfToken(json, 0); start < json.length;) {
    const end = endOfToken(json, start)
    yield json.slice(start, end)
    start = startOfToken(json, end)
  }
}

/** How a token changes the depth of nesting. */
export function depthChange(token: string): number {
  if (token === '{' || token === '[') return 1
  return token === '}' || token === ']' ? -1 : 0
}

/** Takes the rest of the value that starts with `first` from `tokens`. */
export function skipValue(first: string, tokens: Iterator<string>): void {
  for (let depth = depthChange(first); depth > 0;) {
    const next = tokens.next()
    if (next.done) return
    depth += depthChange(next.value)
  }
}

export function startOfToken(json: string, from: number): number {
  let at = from
  while (at < json.length && SPACE.includes(json.charAt(at))) at++
  return at
}

export function endOfToken(json: string, start: number): number {
  if (PUNCTUATION.includes(json.charAt(start))) return start + 1
  if (json[start] === '"') {
    for (let quote = json.indexOf('"', start + 1); quote >= 0; quote = json.indexOf('"', quote + 1)) {
      if (!isEscaped(json, quote)) return quote + 1
    }
    return json.length
  }
  let end = start + 1
  while (end < json.length && !ENDS_WORD.includes(json.charAt(end))) end++
  return end
}

/** With all that is nested in it. */
export function endOfValue(json: string, start: number): number {
  let end = start
  let depth = 0
  do {
    const at = startOfToken(json, end)
    depth += depthChange(json.charAt(at))
    end = endOfToken(json, at)
  } while (depth > 0 && end < json.length)
  return Math.min(end, json.length)
}

/** A string without its quotes and escapes, and any other token as it is. */
export function plainValue(token: string): string {
  if (!token.startsWith('"')) return token
  return unescape(token.slice(1, token.endsWith('"') ? -1 : undefined))
}

/** Leaves out NUL, which no text here may hold, and fixes half a surrogate pair. */
export function unescape(text: string): string {
  if (!text.includes('\\')) return text
  return text
    .replace(ESCAPE, escape => JSON.parse(`"${escape}"`))
    .replaceAll('\0', '')
    .toWellFormed()
}

function isEscaped(json: string, at: number): boolean {
  let backslashes = 0
  while (json[at - backslashes - 1] === '\\') backslashes++
  return backslashes % 2 === 1
}
