// Secrets in YAML and in lines of `NAME=value`. The same lines occur in sentences and in code, where they hide nothing.
import { allMatches } from '../regexps.ts'
import { PAIR_NAME, PAIR_VALUE } from './json-members.ts'
import type { Span } from './spans.ts'

const SETTING = /^([ \t]*(?:- +|export +)?)([\w.-]{1,100})[ \t]*(?::(?!\S)|=(?![=>]))[ \t]*(.*)$/gm
/** A blank line, a comment, a heading, a list's item, or the rest of the line before. */
const OTHER_CONFIG_LINE = /^(?:$|[\s#;]|---|- |\[[^\]]*\]\s*$)/
const FENCE = /^[ \t]*```.*$/gm
const BLOCK_SCALAR = /^[|>][-+\d]{0,2}$/
const QUOTED = /^(["'`])(.*)\1[,;]?$/
const TYPE =
  /^(?:string|str|text|varchar|number|int|integer|boolean|bool|bytes|any|unknown|optional)\b(?:$|[ ,;<[(|?])/i
/** As in `token: Token,` and `token = readToken()`. */
const CODE = /^[\w.]+(?:[<[(].*[>\])])?[,;]$|^[\w.]+\(.*\)?$|^[[{(]$/

export function secretsInConfig(text: string, isSecret: (name: string) => boolean): Span[] {
  if (!text.includes(':') && !text.includes('=')) return []
  // A block of code in Markdown is judged by itself.
  const starts = [0, ...allMatches(FENCE, text).flatMap(fence => [fence.index, fence.index + fence[0].length])]
  return starts.flatMap((start, at) =>
    inBlock(text.slice(start, starts[at + 1]), isSecret).map(span => ({
      start: start + span.start,
      end: start + span.end,
    })),
  )
}

function inBlock(text: string, isSecret: (name: string) => boolean): Span[] {
  const spans: Span[] = []
  let isConfig: boolean | undefined
  /** The line before was like `name: DB_PASSWORD`. */
  let followsSecretName = false
  for (const { 0: line, 1: indent = '', 2: name = '', 3: rest = '', index } of allMatches(SETTING, text)) {
    const value = rest.trimEnd()
    const isOfSecret = isSecret(name) || (followsSecretName && PAIR_VALUE.test(name))
    followsSecretName = PAIR_NAME.test(name) && isSecret(value)
    if (!isOfSecret || index < (spans.at(-1)?.end ?? 0) || TYPE.test(value)) continue

    isConfig ??= isAllConfig(text)
    const start = index + line.length - rest.length
    const lineEnd = start + value.length
    const [, , quoted] = QUOTED.exec(value) ?? []
    if (quoted !== undefined) {
      if (quoted) spans.push({ start: start + 1, end: start + 1 + quoted.length })
    } else if (isConfig || BLOCK_SCALAR.test(value)) {
      const end = Math.max(lineEnd, endOfBlock(text, index + line.length, indent.length))
      if (end > start) spans.push({ start, end })
    } else if (/^\S+(?: +#.*)?$/.test(value) && !CODE.test(value)) {
      spans.push({ start, end: lineEnd })
    }
  }
  return spans
}

/** One line by itself, such as `password: see the wiki`, may as well be a sentence. */
function isAllConfig(text: string): boolean {
  const others = text.replace(SETTING, '').split(/\r?\n/)
  return (text.match(SETTING)?.length ?? 0) > 1 && others.every(line => OTHER_CONFIG_LINE.test(line))
}

/** The end of the lines after `from` that are indented further, or are a list's items at the same depth. */
function endOfBlock(text: string, from: number, depth: number): number {
  const nextLine = /\s*\n([ \t]*)(.+)/y
  let end = 0
  for (nextLine.lastIndex = from; ; end = nextLine.lastIndex) {
    const [, indent = '', content] = nextLine.exec(text) ?? []
    const isInside = indent.length > depth || (indent.length === depth && content?.startsWith('- '))
    if (content === undefined || !isInside) return end
  }
}
