// The query's side of functions.ts: tsquery text that every matching row's terms satisfy.
import { createHash } from 'node:crypto'
import { BUCKET_POWERS, GRAM_BYTES, UNLISTED } from './functions.ts'

/** More would narrow the rows down by less than they cost to read. */
const MOST_GRAMS = 8
const STRIDE = 3
const MOST_BUCKETS = 10
const SPACE = 32

export interface NeedleTerms {
  equal: string
  wordStart: string
  title: string
  body: string
  /** Shorter than a gram, so it stands for all grams that start with it, which is slow if they are common. */
  isPrefix: boolean
}

export function needleTerms(needle: string): NeedleTerms {
  const bytes = Buffer.from(needle)
  const isPrefix = bytes.length < GRAM_BYTES
  const grams = isPrefix ? [`${bytes.toString('hex')}:*`] : spreadGrams(bytes)
  const title = grams.map(gram => `t${gram}`)
  const all = (terms: string[]): string => `${terms.join('&')}|${UNLISTED}`
  return {
    equal: all([`q${createHash('sha256').update(bytes).digest('hex').slice(0, 8)}`]),
    wordStart: all([`w${grams[0]}`, ...title.slice(1)]),
    title: all(title),
    body: all(grams),
    isPrefix,
  }
}

/** Terms for the rows of a period, in seconds since 1970, and the start of the earliest bucket that they cover. */
export function periodTerms(from: number, to: number): { terms: string; from: number } | undefined {
  for (const power of BUCKET_POWERS) {
    const first = Math.floor(from / 2 ** power)
    const length = Math.ceil(to / 2 ** power) - first
    if (length > MOST_BUCKETS) continue
    return { terms: Array.from({ length }, (_, n) => `p${power}_${first + n}`).join('|'), from: first * 2 ** power }
  }
  return undefined
}

/** Enough to cover the needle: neighbours find nearly the same rows, and each costs a read. */
function spreadGrams(bytes: Buffer): string[] {
  const last = bytes.length - GRAM_BYTES
  const places = [0]
  for (let at = 1; at <= last; at++) {
    const spansWords = bytes[at + 1] === SPACE || bytes[at + 2] === SPACE
    if (bytes[at] !== SPACE && (spansWords || at === last || at - (places.at(-1) ?? 0) >= STRIDE)) places.push(at)
  }
  const count = Math.min(places.length, MOST_GRAMS)
  const chosen = Array.from({ length: count }, (_, n) => places[Math.round(n * (places.length - 1) / (count - 1 || 1))] ?? 0)
  return [...new Set(chosen.map(at => bytes.toString('hex', at, at + GRAM_BYTES)))]
}
