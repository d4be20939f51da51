// People write `List<Customer>` and "put it in <title>", which a parser would swallow, sometimes with all that follows.

/** After a `<`, it keeps a parser from seeing a tag. Unicode leaves this character to programs for their own use. */
export const MASK = '\uFDD0'

/** Without the bound on attributes, the work could grow with the square of the text. */
const TAG = /(\/?)([a-z][\w:-]*)(?=[\s/>])([^<>=]*(?:=(?:\s*"[^"]*"|\s*'[^']*'|(?!\s*["']))[^<>=]*){0,100})>/
const COMMENT_OR_DECLARATION = /!--(?:(?!<!--[^>])[^])*?-->|(?:\?xml|!doctype|!\[(?:end)?if)[^<>]*>/
const OPENING = new RegExp(`<(?=(${COMMENT_OR_DECLARATION.source})|${TAG.source})`, 'gi')
/** A parser reads no tags in these until their end tag. */
const RAW_TEXT = /^(?:script|style|title|template|textarea|iframe|noembed|noframes|xmp|plaintext)$/i
const QUOTED_OR_SELF_CLOSING = /=\s*["']|\/$/
/** Unlike the middle of `a<b and c>d`. */
const NOT_PROSE = /^\s*(?:[\w-]+\s*)?(?:=|$)/

/** Masks what only looks like a tag: it has no partner, no quoted attribute, and no name that may stand `alone`. */
export function maskMentions(source: string, alone: Set<string>): string {
  const tags = new Set<number>()
  const unclosed = new Map<string, number[]>()
  for (const { 1: comment, 2: slash, 3: name, 4: attributes = '', index } of source.matchAll(OPENING)) {
    if (comment) tags.add(index)
    if (!name) continue
    const element = name.toLowerCase()
    const starts = unclosed.get(element) ?? []
    unclosed.set(element, starts)
    if (!slash) starts.push(index)
    const start = slash ? starts.pop() : undefined
    if (start !== undefined) tags.add(start).add(index)
    // `List<Data>` names a type, and `<BR>` an element.
    const mayStandAlone = alone.has(name === name.toUpperCase() ? element : name) && NOT_PROSE.test(attributes)
    if (mayStandAlone || (QUOTED_OR_SELF_CLOSING.test(attributes) && !RAW_TEXT.test(name))) tags.add(index)
  }
  return source.replace(/<(?=[a-z/!?])/gi, (_, index: number) => (tags.has(index) ? '<' : `<${MASK}`))
}
