// Which format a column has, by some of its values. Only `init` guesses; a search goes by the settings.
import { SecretNames } from '../secrets.ts'
import { type Format, parseJson } from './formats.ts'
import { isRichText } from './rich-text.ts'
import { isTranslations } from './translations.ts'

const HTML = /<\/(?:p|div|span|a|b|i|em|strong|[uo]l|li|h[1-6]|t[dr]|blockquote)>|<br ?\/?>/i
const MARKDOWN = /^#{1,6} \S|^```|\*\*[^*\s][^*\n]{0,200}\*\*|\[[^[\]\n]{1,200}\]\([^()\s]{1,500}\)/m
/** Plain sentences are valid in both, so some values with markup are enough. */
const LEAST_SHARE = { json: 0.8, markup: 0.25 }
const noSecrets = new SecretNames([])

export function guessFormat(sample: string[], isJsonColumn: boolean): Format | undefined {
  const texts = sample.filter(text => !['', '{}', '[]', 'null'].includes(text.trim()))
  const has = (least: number, test: (text: string) => boolean): boolean =>
    texts.length > 0 && texts.filter(test).length >= least * texts.length
  if (has(LEAST_SHARE.json, text => isRichText(parseJson(text, noSecrets)))) return 'richtext'
  if (has(LEAST_SHARE.json, text => isTranslations(parseJson(text, noSecrets)))) return 'translations'
  if (isJsonColumn) return undefined
  // Markdown may hold HTML, and is read as such.
  if (has(LEAST_SHARE.markup, text => MARKDOWN.test(text))) return 'markdown'
  return has(LEAST_SHARE.markup, text => HTML.test(text)) ? 'html' : undefined
}
