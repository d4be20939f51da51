// Takes the tags out of HTML. People also write `List<Customer>` and "put it in <title>", which a browser's parser
// would swallow, sometimes with all that follows. So what only looks like a tag stays as text.
import { captionOf } from './captions.ts'
import { TextBuilder } from './text-builder.ts'

/** Elements that stand within a line. Any other starts a new one, or its words would run into its neighbours'. */
const INLINE = new Set(
  `a abbr b bdi bdo big cite code data del dfn em font i ins kbd mark q s samp small span strike strong sub sup time tt u
  var wbr`.split(/\s+/),
)
const NEEDS_NO_END = 'br dd dt hr img li p td th tr wbr'.split(' ')
const OTHER_COMMON = `article aside blockquote body center col colgroup div dl figcaption figure footer form h1 h2 h3 h4
  h5 h6 head header html input link main meta nav ol option pre section table tbody tfoot thead ul`.split(/\s+/)
/** Names that are tags even if nothing closes them. In Markdown, a lone `<div>` is more often a mention of one. */
const ALWAYS_TAGS = {
  html: new Set([...INLINE, ...NEEDS_NO_END, ...OTHER_COMMON].flatMap(name => [name, name.toUpperCase()])),
  markdown: new Set([...NEEDS_NO_END, 'BR']),
}

const COMMENT = '!--'
/** For what a reader does not see: a pattern that finds its end, which it captures, or else the start of another. */
const UNSEEN = new Map([
  [COMMENT, /(--!?>)|<!--(?!>)/g],
  ...['script', 'style', 'title', 'template'].map(
    name => [name, new RegExp(`(</${name}\\s*>)|<${name}[\\s/>]`, 'gi')] as const,
  ),
])

const NAME = String.raw`[a-z][\w:-]*`
/** Only a quoted value may hold `<` or `>`. Every other attempt stops at the next `<`, which keeps the work linear. */
const ATTRIBUTES = String.raw`[^<>"']*(?:(?<== ?)(?:"[^"]*"|'[^']*')[^<>"']*){0,200}|[^<>]*`
const DECLARATION = String.raw`(?:\?xml|!doctype|!\[(?:end)?if)[^<>]*`
const MARKUP = new RegExp(String.raw`<(?:${COMMENT}|${DECLARATION}>|(/?)(${NAME})(?=[\s/>])(${ATTRIBUTES})>)`, 'gi')
const END_TAG = new RegExp(String.raw`</(${NAME})(?=\s*>)`, 'gi')
/** The end of a value that was cut within an attribute, most often within the data of an image. */
const CUT_TAG = new RegExp(String.raw`<${NAME}(?: +${NAME}="[^"<>]*"){0,200} +${NAME}="[^\s"<>]*"?$`, 'i')
const HAS_VALUE = /^\s+(?:[\w:@.-]+\s+){0,200}[\w:@.-]+\s*=\s*(["'])?/
const AT_MOST_A_FLAG = /^(?:\s+[\w-]+)?\s*\/?$/

/** Entities are left as they are. In Markdown, each paragraph must be on one line. */
export function withoutTags(source: string, format: keyof typeof ALWAYS_TAGS): string {
  let closed: Set<string> | undefined
  const isElement = (name: string): boolean =>
    ALWAYS_TAGS[format].has(name) || (closed ??= closedNames(source)).has(name)
  const opened = new Set<string>()
  const markup = new RegExp(MARKUP)
  const text = new TextBuilder()
  let copiedTo = 0
  const replace = (start: number, end: number, shown: string): void => {
    text.add(source.slice(copiedTo, start) + shown)
    copiedTo = markup.lastIndex = end
  }

  for (let match; (match = markup.exec(source));) {
    const { 0: tag, 1: slash, 2: name, 3: attributes = '', index: start } = match
    const end = start + tag.length
    const element = name?.toLowerCase() ?? tag.slice(1)
    const lineBreak = !name || INLINE.has(element) ? '' : '\n'
    const mayHide = !slash && UNSEEN.has(element)
    const unseenTo = mayHide && endOfUnseen(source, start, element, format)
    if (unseenTo) {
      replace(start, unseenTo, lineBreak)
    } else if (!name) {
      if (element !== COMMENT) replace(start, end, '')
    } else if (slash) {
      if (opened.has(element) || ALWAYS_TAGS[format].has(name)) replace(start, end, lineBreak)
    } else if (isStartTag(name, attributes, !mayHide && isElement(name))) {
      opened.add(element)
      const caption = captionOf(element, attributes, source, end)
      replace(start, end, caption ? `\n${caption}\n` : lineBreak)
    }
  }
  return text.toString() + source.slice(copiedTo).replace(CUT_TAG, '')
}

function closedNames(source: string): Set<string> {
  const names = new Set<string>()
  for (const [, name = ''] of source.matchAll(END_TAG)) names.add(name)
  return names
}

/** Tells `<a href="/">` from the middle of `a<b and c>d`. `isElement` says that the name is known to be an element's. */
function isStartTag(name: string, attributes: string, isElement: boolean): boolean {
  if (attributes === '') return isElement
  const value = HAS_VALUE.exec(attributes)
  if (!value && !AT_MOST_A_FLAG.test(attributes)) return false
  const isNameOfType = /^[A-Z][a-z]/.test(name)
  return isElement || (!isNameOfType && (value?.[1] !== undefined || attributes.endsWith('/')))
}

/** Where a comment, a script or the like ends. Undefined if it does not, and so was only mentioned. */
function endOfUnseen(source: string, start: number, element: string, format: string): number | undefined {
  const pattern = UNSEEN.get(element)
  if (!pattern) return undefined
  pattern.lastIndex = start + 2
  if (!pattern.exec(source)?.[1]) return undefined
  const end = pattern.lastIndex
  if (format === 'html') return end
  // In Markdown, a comment may span paragraphs only if it starts one. An element within a sentence is spoken of.
  const before = source[start - 1] ?? '\n'
  if (element === COMMENT) return before === '\n' || !source.slice(start, end).includes('\n') ? end : undefined
  return '\n>'.includes(before) && /^ ?(?:[\n<]|$)/.test(source.slice(end, end + 2)) ? end : undefined
}
