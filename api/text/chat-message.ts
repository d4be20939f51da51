// A stored chat message, `{role, content, toolCalls?, name?}`, as text to read.
import { stringifyExact } from './exact-number.ts'

type Members = Record<string, unknown>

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
