// The query's side of functions.ts: tsquery text that every matching row's terms satisfy.
import { createHash } from 'node:crypto'
import { BUCKET_POWERS, GRAM_BYTES, UNLISTED } from './functions.ts'

/** More would narrow the rows down by less than they cost to read. */
const MOST_GRAMS = 10
const MOST_WORDS = 6
const LONG_WORD = 9
/** A long text has the grams of many a word that it lacks, and is slow to check, so there none is skipped. */
const STRIDES = { title: 3, body: 1 }
const MOST_BUCKETS = 10
const SPACE = 32
/** Short words that nearly every row has. */
const TOO_COMMON = /^([a-z]|[a-z][aeiouy]|[aeiou][a-z]|the|and)$/

/** What the rows of each rank have. */
export interface RankTerms {
  equal: string
  wordStart: string
  title: string
  body: string
  /** They stand for all grams that start in some way, which is slow if those are common. */
  isPrefix: boolean
}

export function needleTerms(needle: string): RankTerms {
  const { title, body, isPrefix } = gramsOf(needle)
  return {
    equal: all([`q${createHash('sha256').update(needle).digest('hex').slice(0, 8)}`]),
    wordStart: all([`w${title[0]?.slice(1)}`, ...title.slice(1)]),
    title: all(title),
    body: all(body),
    isPrefix,
  }
}

/** For rows that have all the words, in the title or else anywhere. `each` has the terms word by word. */
export function wordTerms(words: string[]): RankTerms & { each: string[] } {
  const longestFirst = words.toSorted((a, b) => b.length - a.length)
  // Beside a long word, a short one's prefix would cost more to look up than the rows that it rules out.
  const shortest = (longestFirst[0]?.length ?? 0) >= LONG_WORD ? GRAM_BYTES.usual : 0
  const telling = longestFirst
    .filter(word => !TOO_COMMON.test(word) && Buffer.byteLength(word) >= shortest)
    .slice(0, MOST_WORDS)
  const found = (telling.length > 0 ? telling : longestFirst.slice(0, 1)).map(gramsOf)
  const inTitle = found.map(({ title }) => title.join('&'))
  const anywhere = found.map(({ body }, place) => `(${body.join('&')}|${inTitle[place]})`)
  return {
    equal: UNLISTED,
    wordStart: UNLISTED,
    title: all(inTitle),
    // One word that is in the title is not looked for in the body.
    body: all(words.length === 1 ? found.flatMap(({ body }) => body) : anywhere),
    each: anywhere.map(terms => all([terms])),
    isPrefix: found.every(({ isPrefix }) => isPrefix),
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

function all(terms: string[]): string {
  return `${terms.join('&')}|${UNLISTED}`
}

function gramsOf(needle: string): { title: string[]; body: string[]; isPrefix: boolean } {
  const bytes = Buffer.from(needle)
  const { grams, isPrefix } = cover(bytes, STRIDES.body)
  return { title: cover(bytes, STRIDES.title).grams.map(gram => `t${gram}`), body: grams, isPrefix }
}

/** Enough grams to cover the needle, the first of them at its start. */
function cover(bytes: Buffer, stride: number): { grams: string[]; isPrefix: boolean } {
  const places = [...bytes.keys()]
    .filter(at => bytes[at] !== SPACE && (bytes[at] ?? 0) >> 6 !== 2)
    .map(at => ({ at, end: at + gramBytes(bytes, at) }))
  const isWhole = ({ end }: { end: number }): boolean => end <= bytes.length
  const telling = places.filter(place => isWhole(place) && place.end - place.at > GRAM_BYTES.wordEnd)
  const chosen = places.slice(0, 1)
  for (const place of telling) {
    const step = place.at - (chosen.at(-1)?.at ?? 0)
    const spansWords = place.end - place.at === GRAM_BYTES.acrossWords
    if (step >= stride || spansWords || place === telling[0] || place === telling.at(-1)) chosen.push(place)
  }
  // The needle ends within a gram, so this stands for all that start so. Across words, those are few.
  const cut = places.find(place => !isWhole(place))
  if (cut && (telling.length === 0 || bytes.includes(SPACE, cut.at))) chosen.push(cut)

  const grams = [
    ...new Set(chosen.map(place => bytes.toString('hex', place.at, place.end) + (isWhole(place) ? '' : ':*'))),
  ]
  const count = Math.min(grams.length, MOST_GRAMS)
  return {
    grams: Array.from(
      { length: count },
      (_, n) => grams[Math.round((n * (grams.length - 1)) / (count - 1 || 1))] ?? '',
    ),
    isPrefix: telling.length === 0,
  }
}

function gramBytes(bytes: Buffer, at: number): number {
  if ((bytes[at] ?? 0) > 127) return GRAM_BYTES.beyondAscii
  if (bytes[at + 1] === SPACE) return GRAM_BYTES.wordEnd
  return bytes[at + 2] === SPACE ? GRAM_BYTES.acrossWords : GRAM_BYTES.usual
}
