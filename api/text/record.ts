// Records that are returned whole: a message of a conversation, or a MemoGarden row.
import type { Truncation } from '../contract/answers.ts'
import { cutTitle } from './excerpt.ts'
import { ExactNumber, markExact, parseMarked } from './exact-number.ts'
import { hideSecretsInJson } from './hiding/hide.ts'
import { depthChange, jsonTokens, skipValue } from './json-tokens.ts'
import { HIDDEN, type SecretNames, SHOWN_FOR_SECRET } from './secrets.ts'

/** In characters of JSON: the most for one record, and for all those of an answer. */
export const RECORD_LIMITS = { each: 200_000, answer: 4_000_000 }
/** Far deeper nesting overflows the stack of `JSON.stringify`, ours or a client's. */
const MOST_DEPTH = 200
/** A list or an object with too many members keeps the first ones, each with at least this much room. */
const LEAST_ROOM = 200
const MOST_TRUNCATIONS_LISTED = 20

export interface WholeRecord {
  value: unknown
  truncated?: Truncation[]
}

/** The value of JSON text, with its secrets hidden and its long numbers kept. */
export function parseRecord(json: string, secrets: SecretNames, standIn = SHOWN_FOR_SECRET): unknown {
  const tokens = jsonTokens(hideSecretsInJson(json, secrets))
  const kept: string[] = []
  let depth = 0
  for (const token of tokens) {
    // One level more than is shown, so that `fitRecord` finds it and says so.
    if (depth > MOST_DEPTH && depthChange(token) > 0) {
      skipValue(token, tokens)
      kept.push('null')
    } else {
      depth += depthChange(token)
      kept.push(token === HIDDEN ? `"${HIDDEN}"` : markExact(token))
    }
  }
  return parseMarked(kept.join('').replaceAll(HIDDEN, standIn))
}

/** Cuts one of an answer's `count` records down to its share, from its longest parts. */
export function fitRecord(record: unknown, count: number): WholeRecord {
  const truncated: Truncation[] = []
  const note = (path: Path, length: number): void => {
    if (truncated.length < MOST_TRUNCATIONS_LISTED) truncated.push({ path, length })
  }
  const room = Math.min(RECORD_LIMITS.each, Math.floor(RECORD_LIMITS.answer / count))
  const value = fit(measure(record, 0), room, [], note)
  return truncated.length > 0 ? { value, truncated } : { value }
}

type Path = Truncation['path']

interface Measured {
  value: unknown
  /** The length of its JSON; infinite if it is nested too deep. */
  size: number
  members?: { name: string | number; overhead: number; content: Measured }[]
}

function measure(value: unknown, depth: number): Measured {
  if (typeof value !== 'object' || value === null || value instanceof ExactNumber) {
    return { value, size: JSON.stringify(value).length }
  }
  const entries: [string | number, unknown][] = Array.isArray(value) ? [...value.entries()] : Object.entries(value)
  if (depth === MOST_DEPTH) return { value, size: Infinity, members: [] }
  const members = entries.map(([name, content]) => ({
    name,
    // A comma, and in an object the name and a colon.
    overhead: typeof name === 'number' ? 1 : JSON.stringify(name).length + 2,
    content: measure(content, depth + 1),
  }))
  return { value, members, size: members.reduce((sum, { overhead, content }) => sum + overhead + content.size, 2) }
}

function fit(
  { value, size, members }: Measured,
  room: number,
  path: Path,
  note: (path: Path, length: number) => void,
): unknown {
  if (size <= room) return value
  if (!members) {
    const text = String(value)
    note(path, text.length)
    return cutToJsonLength(text, room)
  }

  const kept: typeof members = []
  let spare = room - 2
  for (const member of members) {
    const least = member.overhead + Math.min(member.content.size, LEAST_ROOM)
    if (least > spare) break
    spare -= least
    kept.push(member)
  }
  const length = Object.keys(value as object).length
  if (kept.length < length) note(path, length)

  // What the short members do not need is shared among the long ones.
  const rooms = new Map<Measured, number>()
  const long = kept.map(({ content }) => content).filter(({ size }) => size > LEAST_ROOM)
  for (const [place, content] of long.toSorted((a, b) => a.size - b.size).entries()) {
    const extra = Math.min(content.size - LEAST_ROOM, Math.floor(spare / (long.length - place)))
    rooms.set(content, LEAST_ROOM + extra)
    spare -= extra
  }
  const entries = kept.map(({ name, content }) => [
    name,
    fit(content, rooms.get(content) ?? LEAST_ROOM, [...path, name], note),
  ])
  return Array.isArray(value) ? entries.map(([, content]) => content) : Object.fromEntries(entries)
}

/** Escapes make a string longer as JSON, by up to six times. */
function cutToJsonLength(text: string, room: number): string {
  for (let length = room - 2; ; length = Math.floor(length * 0.8)) {
    const cut = cutTitle(text.slice(0, length + 100), [], length).text
    if (JSON.stringify(cut).length <= room) return cut
  }
}
