import MarkdownIt from 'markdown-it'
import { htmlText, NEEDS_NO_END } from './html.ts'
import { MASK, maskMentions } from './mentions.ts'

/** A script or the like within a sentence is spoken of, and a footnote of one word is no link's definition. */
const PROSE = /(?<=\S <)(?=script|style|title|template)|(?<=<)(?=(?:script|style|title|template)> \w)|(?=^\[\^)/gim
const MASKED_AUTOLINK = new RegExp(String.raw`<${MASK}(?=[\w+.-]+(?::\/\/|[\w:+.-]{0,64}@)[^\s<>]+>)`, 'g')
/**
 * Length alone does not bound markdown-it's work: short tables can stand for millions of empty cells, and each quote
 * may read all the lines below it. It also drops what is nested 100 deep.
 */
const MOST = { tokens: 200_000, quotedLines: 1_000_000, levels: 90 }

const parser = new MarkdownIt({ html: true })
parser.block.ruler.before('table', 'rest_as_stored', (state, startLine, endLine) => {
  const { tokens, env, level } = state
  const quotedLines = Number(env.quotedLines ?? 0)
  if (tokens.at(-1)?.type === 'blockquote_open') env.quotedLines = quotedLines + endLine - startLine
  if (tokens.length < MOST.tokens && quotedLines < MOST.quotedLines && level < MOST.levels) return false
  state.push('code_block', 'code', 0).content = state.getLines(startLine, endLine, 0, false)
  state.line = endLine
  return true
})
// The HTML is never shown, so any address will do. None is written, since a long one may be referred to many times.
parser.validateLink = () => true
parser.renderer.rules.link_open = () => '<a>'
parser.renderer.rules.image = (tokens, at, options, env, renderer) =>
  ` ${parser.utils.escapeHtml(renderer.renderInlineAsText(tokens[at]?.children ?? [], options, env))} `

/** What a reader sees of Markdown. */
export function markdownText(markdown: string): string {
  return htmlText(
    parser.render(maskMentions(markdown.replace(PROSE, MASK), NEEDS_NO_END).replace(MASKED_AUTOLINK, '<')),
  )
}
