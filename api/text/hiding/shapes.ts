// Secrets that can be told by their shape, in any text. Each pattern starts at a fixed piece of text, which makes it quick.
import { allMatches } from '../regexps.ts'
import { PAIR_NAME } from './json-members.ts'
import type { Span } from './spans.ts'

const PROVIDERS_KEYS = [
  String.raw`[sr]k_(?:live|test)_\w{4,}`,
  String.raw`(?:gh[pousr]|github_pat|whsec|shp(?:at|ss|ca)|dop_v1|sb_secret)_\w{6,}`,
  String.raw`(?:xox[abeprs]|xapp|glpat|GOCSPX|sk-ant|sk-proj)-[\w-]{6,}`,
  String.raw`(?:sk-|npm_|hf_|gsk_|pypi-)[A-Za-z\d]{20}[\w-]*`,
  String.raw`AKIA[A-Z\d]{8,}|ASIA[A-Z\d]{16}\b|AIza[\w-]{30,}|ya29\.[\w.-]{20,}|SG\.[\w-]{16,64}\.[\w-]{16,}`,
]

/** The group `secret` is hidden. */
const SHAPES = [
  // A URL's password. One with a slash in it must not be a port and a path.
  /:\/\/[^\s:/?#"']{0,200}:(?<secret>[^\s/"]{1,500}|(?!\d*[/?#])[^\s"@]{1,200})@/dg,
  /(?:hooks\.slack\.com\/services|discord(?:app)?\.com\/api\/webhooks)\/(?<secret>[\w/-]+)/dg,
  /authorization\\*["']? ?[:=,] ?\\*["']?(?:bearer|basic|token) +(?<secret>[^\s"'`\\]+)/dgi,
  /Bearer (?<secret>(?=[\w.~+/-]{0,40}\d)[\w.~+/=-]{16,})/dg,
  /PRIVATE KEY(?: BLOCK)?-----(?<=-----BEGIN [A-Z ]{0,40}-----)\s*(?<secret>(?:(?!-----)[^]){1,20000}?(?=\s?-----END)|(?:[A-Za-z\d+/=]{16,}\s*){1,500})/dg,
  /(?<secret>eyJ(?<![\w-]eyJ)[\w-]{5,}\.[\w-]{2,}\.[\w-]*)/dg,
  // A Telegram bot's token.
  /:(?<=\d{8}:)(?<secret>AA[\w-]{30,})/dg,
  new RegExp(String.raw`\b(?<secret>${PROVIDERS_KEYS.join('|')})`, 'dg'),
]

/** A name, and the quote that opens its value, as in `'api_key': '`, `password = "` and, inside a string, `\"token\":\"`. */
const QUOTED_VALUE =
  /[:=](?=>?\s{0,40}\\{0,7}["'`])(?<=(?<name>[\w.-]{1,100})(?:\\{0,7}["'])?\]?[ \t]{0,40}[:=])>?\s*(?<quote>\\*["'`])/g
/** The name of a URL's parameter, of a command's flag, or of a part of a connection string, and then its value. */
const PARAMETER = /=(?<=(?<name>[\w.[\]-]{1,100})=)/g
const BARE_VALUE = /[^\s&;#"'`<>=$][^\s&;#"'`<>]*/y
/** What follows the name of a pair, up to its value. */
const REST_OF_PAIR = /^\\*["'],\s*\\*["']?value\\*["']?\s*[:=]|^["']\s+value\s*[:=]/i

export function secretsByShape(text: string, isSecret: (name: string) => boolean): Span[] {
  const spans = [...quotedSecrets(text, isSecret), ...secretParameters(text, isSecret)]
  for (const shape of SHAPES) {
    for (const { indices } of allMatches(shape, text)) {
      const [start = 0, end = 0] = indices?.groups?.secret ?? []
      spans.push({ start, end })
    }
  }
  return spans
}

function secretParameters(text: string, isSecret: (name: string) => boolean): Span[] {
  const spans: Span[] = []
  for (const { index, groups: { name = '' } = {} } of allMatches(PARAMETER, text)) {
    if (index < (spans.at(-1)?.end ?? 0) || !isSecret(name)) continue
    BARE_VALUE.lastIndex = index + 1
    if (BARE_VALUE.test(text)) spans.push({ start: index + 1, end: BARE_VALUE.lastIndex })
  }
  return spans
}

function quotedSecrets(text: string, isSecret: (name: string) => boolean): Span[] {
  const spans: Span[] = []
  let isPairsValue = false
  for (const { 0: opening, index, groups: { name = '', quote = '' } = {} } of allMatches(QUOTED_VALUE, text)) {
    const start = index + opening.length
    const isOfSecret = isPairsValue || isSecret(name)
    isPairsValue = false
    if (start < (spans.at(-1)?.end ?? 0)) continue
    if (isOfSecret) {
      const end = closingQuote(text, start, quote)
      if (end > start) spans.push({ start, end })
    } else if (PAIR_NAME.test(name)) {
      const [, named = '', rest = ''] = /^([\w. -]*)([^]*)/.exec(text.slice(start, start + 200)) ?? []
      isPairsValue = isSecret(named) && REST_OF_PAIR.test(rest)
    }
  }
  return spans
}

/** Where the value ends. A value that is never closed ends with its line. */
function closingQuote(text: string, from: number, quote: string): number {
  for (let at = from; at < text.length; at++) {
    if (text[at] === '\n' || text.startsWith(quote, at)) return at
    // An escape takes as many characters as the quote has, twice over.
    if (text.startsWith('\\'.repeat(quote.length), at)) at += 2 * quote.length - 1
  }
  return text.length
}
