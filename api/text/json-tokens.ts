const NOT_SPACE = /[^ \t\r\n]/g
const END_OF_WORD = /[ \t\r\n,:"[\]{}]|$/g
const PUNCTUATION = ',:[]{}'

/** The strings, numbers, words and punctuation of JSON text, as written. Depth and length cost no stack. */
export function* jsonTokens(json: string): Generator<string> {
  for (let start = search(NOT_SPACE, json, 0); start < json.length;) {
    const end = endOfToken(json, start)
    yield json.slice(start, end)
    start = search(NOT_SPACE, json, end)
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

function endOfToken(json: string, start: number): number {
  if (PUNCTUATION.includes(json.charAt(start))) return start + 1
  if (json[start] !== '"') return search(END_OF_WORD, json, start + 1)
  for (let quote = json.indexOf('"', start + 1); quote >= 0; quote = json.indexOf('"', quote + 1)) {
    if (!isEscaped(json, quote)) return quote + 1
  }
  return json.length
}

function isEscaped(json: string, at: number): boolean {
  let backslashes = 0
  while (json[at - backslashes - 1] === '\\') backslashes++
  return backslashes % 2 === 1
}

function search(pattern: RegExp, text: string, from: number): number {
  pattern.lastIndex = from
  return pattern.exec(text)?.index ?? text.length
}
