import { decodeHTML } from 'entities'
import { withoutTags } from './tags.ts'
import { replaceEach } from './text-builder.ts'

/** What a reader sees of HTML. */
export function htmlText(html: string): string {
  return tidyLines(decodeHTML(withoutTags(html.replace(/[\t\r\n]+/g, ' '), 'html')))
}

/** Without empty lines, runs of spaces, and spaces at the ends of lines. */
export function tidyLines(text: string): string {
  return replaceEach(text, /\s{2,}/g, ([space]) => (space.includes('\n') ? '\n' : ' ')).trim()
}
