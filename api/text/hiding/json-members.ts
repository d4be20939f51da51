// Secrets in JSON: under a secret name, in a pair such as `{"name": "Authorization", "value": "…"}`, and inside strings.
import { endOfToken, endOfValue, plainValue, startOfToken } from '../json-tokens.ts'
import { HIDDEN } from '../secrets.ts'
import type { Span } from './spans.ts'

export interface JsonRules {
  isSecret(name: string): boolean
  /** For a whole value. */
  standIn: string
  hideInString(text: string): string
}

/** What is known of an object that has not ended yet. */
interface Pair {
  isNamedSecret?: boolean
  value?: Span
}

export const PAIR_NAME = /^(?:name|key|header|field|label|param|parameter|variable|setting)(?:_?(?:name|key))?$/i
export const PAIR_VALUE = /^(?:\w*value|values|val|content|data)$/i
const SCALAR = new RegExp(`^(?:[-\\d${HIDDEN}]|true|false|null|NaN|Infinity)`)
/** No secret that goes by its shape is shorter. */
const SHORTEST_STRING = 7

/** Walks the value that begins at `from`. It ends early at a word that is no JSON, since prose may follow a fragment. */
export function secretsInJson(text: string, from: number, rules: JsonRules): { spans: Span[]; end: number } {
  const spans: Span[] = []
  const open: { pair: Pair; isValueOf?: Pair }[] = []
  /** Of the member whose value comes next. */
  let name: string | undefined
  let end = from
  do {
    const start = startOfToken(text, end)
    if (start >= text.length) break
    end = endOfToken(text, start)
    const first = text.charAt(start)
    if (first === ',' || first === ':') continue

    const { pair } = open.at(-1) ?? {}
    const member = name
    name = undefined
    if (first === '}' || first === ']') {
      const closed = open.pop()
      if (closed?.pair.isNamedSecret && closed.pair.value) spans.push(closed.pair.value)
      if (closed?.isValueOf?.value) closed.isValueOf.value.end = end
      continue
    }
    const token = text.slice(start, end)
    if (first === '"' ? token.includes('\n') : first !== '{' && first !== '[' && !SCALAR.test(token)) {
      end = start
      break
    }
    if (member !== undefined && rules.isSecret(member)) {
      end = endOfValue(text, start)
      spans.push({ start, end, replacement: rules.standIn })
      continue
    }

    const isPairValue = pair !== undefined && member !== undefined && PAIR_VALUE.test(member)
    // The end of an object or a list is known only once it has been walked.
    const isNested = first === '{' || first === '['
    if (isPairValue) pair.value = { start, end: isNested ? text.length : end, replacement: rules.standIn }
    if (isNested) open.push({ pair: {}, isValueOf: isPairValue ? pair : undefined })
    if (first !== '"') continue

    const string = plainValue(token)
    if (text[startOfToken(text, end)] === ':') name = string
    else if (pair && member !== undefined && PAIR_NAME.test(member)) pair.isNamedSecret ||= rules.isSecret(string)
    const hidden = string.length < SHORTEST_STRING ? string : rules.hideInString(string)
    if (hidden !== string) spans.push({ start, end, replacement: JSON.stringify(hidden) })
  } while (open.length > 0)

  for (const { pair } of open) if (pair.isNamedSecret && pair.value) spans.push(pair.value)
  return { spans, end }
}
