// A stored chat message, `{role, content, toolCalls?, name?}`, as text to read.
import { stringifyExact } from './exact-number.ts'
import { HIDDEN, visibleTokens } from './json.ts'
import { type SecretNames, SHOWN_FOR_SECRET } from './secrets.ts'

type Members = Record<string, unknown>

const STARTS_AS_JSON = /^[\s[]*(\{\s*"|\[\s*["\d-])/

/** A tool's arguments and results are mostly JSON inside a string, where `parseRecord` does not look. */
export function hideSecretsInStrings(value: unknown, secrets: SecretNames): unknown {
  if (typeof value === 'string') return hideSecretsIn(value, secrets)
  if (Array.isArray(value)) return value.map(item => hideSecretsInStrings(item, secrets))
  if (!isObject(value)) return value
  return Object.fromEntries(Object.entries(value).map(([name, own]) => [name, hideSecretsInStrings(own, secrets)]))
}

/** Text that is no JSON, or has no secret, stays as it is. A tool's result may be JSON that was cut short. */
export function hideSecretsIn(text: string, secrets: SecretNames): string {
  if (!STARTS_AS_JSON.test(text.slice(0, 1000))) return text
  const tokens = visibleTokens(text, secrets)
  const shown = tokens.map(token => (token === HIDDEN ? `"${SHOWN_FOR_SECRET}"` : hideInToken(token, secrets)))
  if (shown.every((token, at) => token === tokens[at])) return text
  // Two words meet only in prose that follows the JSON.
  const isWord = (token = ':'): boolean => !/^[,:[\]{}]$/.test(token)
  return shown.map((token, at) => (isWord(token) && isWord(shown[at - 1]) ? ` ${token}` : token)).join('')
}

/** One tool's result may quote another's. */
function hideInToken(token: string, secrets: SecretNames): string {
  if (!token.startsWith('"') || !token.includes('\\"')) return token
  try {
    const inner: string = JSON.parse(token)
    const hidden = hideSecretsIn(inner, secrets)
    return hidden === inner ? token : JSON.stringify(hidden)
  } catch {
    return token
  }
}

/** Its content, with a line in brackets for each attachment and each call. An attachment's data is left out. */
export function readableMessage(message: unknown): string {
  const { content, toolCalls } = membersOf(message)
  const parts = Array.isArray(content) ? content.map(readablePart) : [asText(content)]
  const calls = (Array.isArray(toolCalls) ? toolCalls : []).map(membersOf).map(call => {
    const { name, arguments: given } = isObject(call.function) ? call.function : call
    return callLine(asText(name), asText(given))
  })
  return [...parts, ...calls].filter(Boolean).join('\n')
}

export function callLine(tool: string, given = ''): string {
  return `[${['tool call:', tool, given].filter(Boolean).join(' ')}]`
}

/** The tool whose result it is. */
export function toolOf(message: unknown): string | undefined {
  const { role, name } = membersOf(message)
  return role === 'tool' && typeof name === 'string' ? name : undefined
}

function readablePart(part: unknown): string {
  const { type, text, filename, mimeType } = membersOf(part)
  if (type === 'text' && typeof text === 'string') return text
  if (type !== 'image' && type !== 'file') return asText(part)
  const about = [filename, mimeType].filter(own => typeof own === 'string').join(', ')
  return about ? `[${type}: ${about}]` : `[${type}]`
}

function asText(value: unknown): string {
  if (value === null || value === undefined) return ''
  return typeof value === 'string' ? value : stringifyExact(value)
}

function membersOf(value: unknown): Members {
  return isObject(value) ? value : {}
}

function isObject(value: unknown): value is Members {
  return typeof value === 'object' && value !== null && Object.getPrototypeOf(value) === Object.prototype
}
