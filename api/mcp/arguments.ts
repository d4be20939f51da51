// Models guess at arguments' names. A filter that is passed over in silence would make a wrong answer look right.
import { distance } from 'fastest-levenshtein'
import { ValidationError } from '../core/errors.ts'
import type { Arguments } from './tool.ts'
import { listed, quoted } from './wording.ts'

/** Those that a model may well give as a number. */
const IDS = ['id', 'sessionId']

/** The arguments that a tool has, and the names of the others. It throws if one of those is a near miss. */
export function sortArguments(given: Arguments, names: string[]): { known: Arguments; unknown: string[] } {
  // Some models send null for all that they leave out.
  const entries = Object.entries(given).filter(([, value]) => value !== null)
  const unknown = entries.map(([name]) => name).filter(name => !names.includes(name))
  const misspelt = unknown.flatMap(name => {
    const meant = names.find(own => stemOf(own) === stemOf(name)) ?? names.find(own => isTypoOf(own, name))
    return meant ? `${quoted(name)} is no argument: write ${meant}` : []
  })
  if (misspelt.length > 0) throw new ValidationError(listed(misspelt, '; '))

  const known = entries
    .filter(([name]) => names.includes(name))
    .map(([name, value]) => [name, IDS.includes(name) && Number.isSafeInteger(value) ? String(value) : value])
  return { known: Object.fromEntries(known), unknown }
}

/** Both search tools take their text under either name. */
export function takeQuery({ q, query, ...rest }: Arguments): { query: unknown; rest: Arguments } {
  if (q && query && q !== query) throw new ValidationError('q and query are one argument: give only one of them')
  return { query: q || (query ?? q), rest }
}

/** `session_id`, `Session` and `sessionIds` have one, as have `category` and `categories`, or `tool` and `tool_name`. */
function stemOf(name: string): string {
  return lettersOf(name)
    .replace(/ies$/, 'y')
    .replace(/(?<=...)s$/, '')
    .replace(/(?<=...)(id|name)$/, '')
}

function isTypoOf(meant: string, given: string): boolean {
  const [a, b] = [lettersOf(meant), lettersOf(given)]
  // Any two short words are alike.
  if (a.length < 4 || Math.abs(a.length - b.length) > 2) return false
  const isSwap = [...a].sort().join('') === [...b].sort().join('')
  return distance(a, b) <= (isSwap || a.length > 6 ? 2 : 1)
}

function lettersOf(name: string): string {
  return name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '')
}
