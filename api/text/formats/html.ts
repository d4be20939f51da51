import { Tokenizer, type TokenizerCallbacks } from 'htmlparser2'

/** Elements that stand within a line. Any other starts a new one, or its words would run into its neighbours'. */
const INLINE = new Set(
  `a abbr b bdi bdo big cite code data del dfn em font i ins kbd mark q s samp small span strike strong sub sup time tt u
  var wbr`.split(/\s+/),
)
const UNSEEN = new Set(['script', 'style', 'title', 'template'])
const ignore = (): void => {}

/** What a reader sees of HTML. It goes by tokens, since a tree of hostile depth would take quadratic time. */
export function htmlText(html: string): string {
  let text = ''
  let unseen: string | undefined
  const tag = (start: number, end: number): string => {
    const name = html.slice(start, end).toLowerCase()
    if (!INLINE.has(name)) text += '\n'
    return name
  }
  const callbacks: TokenizerCallbacks = {
    ontext(start, end) {
      if (!unseen) text += html.slice(start, end).replace(/[ \t\r\n]+/g, ' ')
    },
    ontextentity(code) {
      if (!unseen) text += String.fromCodePoint(code)
    },
    onopentagname(start, end) {
      const name = tag(start, end)
      if (UNSEEN.has(name)) unseen ??= name
    },
    onclosetag(start, end) {
      if (tag(start, end) === unseen) unseen = undefined
    },
    onattribdata: ignore,
    onattribentity: ignore,
    onattribend: ignore,
    onattribname: ignore,
    oncdata: ignore,
    oncomment: ignore,
    ondeclaration: ignore,
    onend: ignore,
    onopentagend: ignore,
    onprocessinginstruction: ignore,
    onselfclosingtag: ignore,
  }
  const tokenizer = new Tokenizer({}, callbacks)
  tokenizer.write(html)
  tokenizer.end()
  return tidyLines(text)
}

/** Without empty lines, runs of spaces, and spaces at the ends of lines. */
export function tidyLines(text: string): string {
  return text
    .split('\n')
    .map(line => line.replace(/ {2,}/g, ' ').trim())
    .filter(Boolean)
    .join('\n')
}
