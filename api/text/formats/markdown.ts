// What a reader sees of Markdown. Only the text is needed, so a few passes take the marks out, and a mark that they do
// not understand stays in the text. The parsers in JavaScript are several times slower, and those built on md4c take
// quadratic time on some input.
// No pattern reads past the place where its next attempt would start, which keeps the work linear. Every repeated group
// has a bound, since millions of repeats overflow the stack of a regular expression.
import { decodeHTMLStrict } from 'entities'
import { tidyLines } from './html.ts'
import { readBlocks } from './markdown-blocks.ts'
import { replaceEach } from './text-builder.ts'
import { withoutTags } from './tags.ts'

const ESCAPE = /\\([!-/:-@[-`{-~])/
const CODE_SPAN = /(?<!`)(`{1,3})(?!`)([^\n]*?[^`\n])\2(?!`)/
const AUTOLINK = /<([a-zA-Z][\w+.-]+:\/\/[^\s<>]*|[\w:.+-]+@[\w.-]+)>/
const VERBATIM = new RegExp(`${ESCAPE.source}|${CODE_SPAN.source}|${AUTOLINK.source}`, 'g')

/** A link's text and its address may each hold one level of their own brackets. */
const LINK_TEXT = String.raw`\[([^[\]\n]*(?:\[[^[\]\n]*\][^[\]\n]*){0,50})\]`
const ADDRESS = String.raw`<[^<>\n]*>|[^\s()]*(?:\([^\s()]*\)[^\s()]*){0,50}`
/** It ends with the text if the value was cut there. */
const TARGET = String.raw`\( ?(?:${ADDRESS})(?: +(?:"[^"\n]*"|'[^'\n]*'))? ?(?:\)|$)`
const IMAGE = new RegExp(`!${LINK_TEXT}${TARGET}`, 'g')
const LINK = new RegExp(`${LINK_TEXT}${TARGET}`, 'g')
const REFERENCE = /!?\[([^[\]\n]+)\](?:\[([^[\]\n]*)\])?/g

/** Each finds the innermost pairs. Between digits a star multiplies, and within a word an underscore is a part of it. */
const EMPHASES = [
  /(\*{1,3})(?![\s*])(?<!\d\*(?=\d))([^*\n]+(?:(?<= )\* [^*\n]+){0,50})(?<!\s)\1/g,
  /(_(?<![\p{L}\p{N}]_)_{0,2})(?![\s_])([^_\n]+(?:(?<=[\p{L}\p{N}])_[^_\n]+){0,50}?)(?<!\s)\1(?![\p{L}\p{N}])/gu,
  /(~~)(?![\s~])([^~\n]+)(?<!\s)\1/g,
]
const MOST_NESTED_EMPHASES = 3

export function markdownText(markdown: string): string {
  // Code is set aside, so that no pass takes it for markup. Its number stands in its place, between two NULs.
  const verbatim: string[] = []
  const setAside = (code: string): string => `\0${verbatim.push(code) - 1}\0`

  const blocks = readBlocks(markdown.replaceAll('\0', ''), setAside)
  const marked = replaceEach(blocks.text, VERBATIM, ([, escaped, , code, address = '']) =>
    setAside(escaped ?? code ?? address),
  )
  const plain = decodeHTMLStrict(withoutEmphasis(withoutTags(withoutLinks(marked, blocks.labels), 'markdown')))
  const restored = replaceEach(plain, /\0(\d+)\0/g, ([, number]) => verbatim[Number(number)] ?? '')
  return tidyLines(restored.replaceAll('\t', ' '))
}

function withoutLinks(marked: string, labels: Set<string>): string {
  const text = marked.replace(IMAGE, ' $1 ').replace(LINK, '$1')
  if (labels.size === 0) return text
  return replaceEach(text, REFERENCE, ([whole, shown = '', label]) =>
    labels.has((label || shown).toLowerCase()) ? shown : whole,
  )
}

function withoutEmphasis(marked: string): string {
  let text = marked
  for (const pattern of EMPHASES) {
    for (let depth = 0; depth < MOST_NESTED_EMPHASES; depth++) {
      const before = text
      text = text.replace(pattern, '$2')
      if (text.length === before.length) break
    }
  }
  return text
}
