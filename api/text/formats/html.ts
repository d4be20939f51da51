import { Tokenizer, type TokenizerCallbacks } from 'htmlparser2'
import { MASK, maskMentions } from './mentions.ts'

/** Elements that stand within a line. Any other starts a new one, or its words would run into its neighbours'. */
const INLINE = new Set(
  `a abbr b bdi bdo big cite code data del dfn em font i ins kbd mark q s samp small span strike strong sub sup time tt u
  var wbr`.split(/\s+/),
)
export const NEEDS_NO_END = new Set('br col dd dt hr img li p td th tr wbr'.split(' '))
const BLOCKS = `article blockquote body center div figure h1 h2 h3 h4 h5 h6 head html input link main meta ol option pre
  section table tbody thead ul`.split(/\s+/)
/** HTML that is careless or cut short leaves these open. */
const COMMON = new Set([...INLINE, ...NEEDS_NO_END, ...BLOCKS])
const UNSEEN = new Set(['script', 'style', 'title', 'template'])
const ignore = (): void => {}

/** What a reader sees of HTML. It goes by tokens, since htmlparser2's `Parser` takes quadratic time on deep nesting. */
export function htmlText(source: string): string {
  const html = maskMentions(source, COMMON)
  let text = ''
  let element = ''
  let attribute = ''
  let attributes = new Map<string, string>()
  let unseen: string | undefined
  let isPreformatted = false
  // An attachment's caption waits for its end, in case a `figcaption` spells it out.
  let caption = ''

  const show = (words: string): void => void (text += unseen ? '' : words)
  const addToAttribute = (part: string): void =>
    void attributes.set(attribute, (attributes.get(attribute) ?? '') + part)
  const readName = (start: number, end: number): void => {
    element = html.slice(start, end).toLowerCase()
    if (!INLINE.has(element)) show('\n')
  }
  const open = (): void => {
    if (UNSEEN.has(element)) unseen ??= element
    if (element === 'pre') isPreformatted = true
    if (element === 'img') show(`${attributes.get('alt') ?? ''}\n`)
    caption = element === 'figcaption' ? '' : caption + captionOf(element, attributes)
    attributes = new Map()
  }
  const showCaption = (): void => {
    show(caption)
    caption = ''
  }
  const callbacks: TokenizerCallbacks = {
    ontext: (start, end) => show(html.slice(start, end).replace(isPreformatted ? /[\t\r]/g : /[\t\r\n]/g, ' ')),
    ontextentity: code => show(String.fromCodePoint(code)),
    onopentagname: readName,
    onattribname: (start, end) => (attribute = html.slice(start, end).toLowerCase()),
    onattribdata: (start, end) => addToAttribute(html.slice(start, end)),
    onattribentity: code => addToAttribute(String.fromCodePoint(code)),
    onopentagend: open,
    onselfclosingtag: open,
    onclosetag(start, end) {
      readName(start, end)
      if (element === unseen) unseen = undefined
      if (element === 'pre') isPreformatted = false
      if (element === 'figure' || element === 'action-text-attachment') showCaption()
    },
    onend: showCaption,
    onattribend: ignore,
    oncdata: ignore,
    oncomment: ignore,
    ondeclaration: ignore,
    onprocessinginstruction: ignore,
  }
  const tokenizer = new Tokenizer({}, callbacks)
  tokenizer.write(html)
  tokenizer.end()
  return tidyLines(text.replaceAll(MASK, ''))
}

/** Action Text and Trix keep captions in attributes. A mention has HTML of its own, and a file shows its name. */
function captionOf(element: string, attributes: Map<string, string>): string {
  if (element === 'action-text-attachment') {
    const content = attributes.get('content')?.replace(/<[^<>]*>/g, ' ') ?? ''
    return `\n${content} ${attributes.get('caption') || attributes.get('filename') || ''}\n`
  }
  const trix = attributes.get('data-trix-attributes')
  try {
    return trix ? `\n${JSON.parse(trix).caption ?? ''}\n` : ''
  } catch {
    // Trix did not write it.
    return ''
  }
}

/** Without empty lines, runs of spaces, and spaces at the ends of lines. */
export function tidyLines(text: string): string {
  return text.replace(/\s{2,}/g, space => (space.includes('\n') ? '\n' : ' ')).trim()
}
