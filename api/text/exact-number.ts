// JSON can hold numbers that JavaScript's would round, such as a 64-bit id. Node 20 has no JSON.rawJSON to keep them.
import { randomUUID } from 'node:crypto'

/** A stored number that a `number` cannot hold. `String(value)` has all its digits, and `Number(value)` is the nearest. */
export class ExactNumber {
  constructor(readonly digits: string) {}

  valueOf(): number {
    return Number(this.digits)
  }

  toString(): string {
    return this.digits
  }

  toJSON(): string {
    return this.digits
  }
}

/** Starts a string that carries a number through `JSON.parse` or `JSON.stringify`. No stored text can know it. */
const MARK = randomUUID()
const MARKED = new RegExp(`"${MARK}([^"]+)"`, 'g')
/** A double holds any 15 digits. */
const MAY_ROUND = /^-?(?:[\d.]{16}|[\d.]+e[-+]?\d{3})/i

/** A token of JSON text, changed so that `parseMarked` can keep it if it is such a number. */
export function markExact(token: string): string {
  const rounds = MAY_ROUND.test(token) && String(Number(token)) !== token
  return rounds ? `"${MARK}${token}"` : token
}

/** `JSON.parse` for text made of such tokens. A reviver makes it several times slower, and is seldom needed. */
export function parseMarked(json: string): unknown {
  return JSON.parse(json, json.includes(MARK) ? reviveExact : undefined)
}

function reviveExact(_name: string, value: unknown): unknown {
  return typeof value === 'string' && value.startsWith(MARK) ? new ExactNumber(value.slice(MARK.length)) : value
}

/** `JSON.stringify`, with each `ExactNumber` written as the number that it is. */
export function stringifyExact(value: unknown): string {
  const marked = JSON.stringify(value, function (this: Record<string, unknown>, name, converted: unknown) {
    const original = this[name]
    return original instanceof ExactNumber ? MARK + original.digits : converted
  })
  return marked.replace(MARKED, '$1')
}
