// Words that HTML keeps in attributes, though a reader sees them.
import { decodeHTMLAttribute } from 'entities'

const ATTRIBUTE = /\s([\w-]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S+))/g
/** The first of these after an attachment's start tag tells whether it spells its caption out. */
const CAPTION_OR_END =
  /(<figcaption)|<\/(?:figure|action-text-attachment)|<action-text-attachment|data-trix-attachment/gi

/** An image's `alt`, or the caption of an attachment of Action Text or Trix, as HTML. The start tag ends at `end`. */
export function captionOf(element: string, attributes: string, html: string, end: number): string | undefined {
  if (element === 'img') return valueOf('alt', attributes)
  const isTrix = element === 'figure' && attributes.includes('data-trix-attachment')
  if (!isTrix && element !== 'action-text-attachment') return undefined
  CAPTION_OR_END.lastIndex = end
  if (CAPTION_OR_END.exec(html)?.[1]) return undefined
  return isTrix ? trixCaption(attributes) : actionTextCaption(attributes)
}

/** An attachment may have HTML of its own, as a mention does. Without a caption, it shows the name of its file. */
function actionTextCaption(attributes: string): string {
  const content = decodeHTMLAttribute(valueOf('content', attributes) ?? '').replace(/<[^<>]*>/g, ' ')
  return `${content} ${valueOf('caption', attributes) || valueOf('filename', attributes) || ''}`.trim()
}

function trixCaption(attributes: string): string | undefined {
  const json = valueOf('data-trix-attributes', attributes)
  try {
    return json && JSON.parse(decodeHTMLAttribute(json)).caption?.replaceAll('&', '&amp;')
  } catch {
    // Trix did not write it.
    return undefined
  }
}

function valueOf(wanted: string, attributes: string): string | undefined {
  if (!attributes.includes(wanted)) return undefined
  for (const [, name, doubleQuoted, singleQuoted, bare] of attributes.matchAll(ATTRIBUTE)) {
    if (name === wanted) return doubleQuoted ?? singleQuoted ?? bare
  }
  return undefined
}
