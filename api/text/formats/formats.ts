// What a reader sees of a value that is stored with markup.
import { closeJson } from '../close-json.ts'
import { hideSecretsInJson } from '../hiding/hide.ts'
import { unescape } from '../json-tokens.ts'
import { parseRecord } from '../record.ts'
import { HIDDEN, type SecretNames } from '../secrets.ts'
import { knownLanguage } from '../stems.ts'
import { htmlText } from './html.ts'
import { markdownText } from './markdown.ts'
import { richText } from './rich-text.ts'
import { translationsOf } from './translations.ts'

export const FORMATS = ['html', 'markdown', 'richtext', 'translations'] as const
export type Format = (typeof FORMATS)[number]
export const JSON_FORMATS: Format[] = ['richtext', 'translations']

/** In characters. It bounds the time and memory that parsing one value takes. */
export const LONGEST_PARSED = 500_000
/** A pasted image has no words, and would use up the limit. */
const EMBEDDED_FILE = /(?<=;base64,)[\w+/=]{100}[\w+/=]*/g

export interface Markup {
  format: Format
  /** Which translation is shown first. */
  language: string
}

/**
 * One text, or one for each translation. Undefined if the value is not of its format, and so is read as it is.
 * A value that was cut short gives the text of its start.
 */
export function render(stored: string, { format, language }: Markup, secrets: SecretNames): string[] | undefined {
  const source = stored.replace(EMBEDDED_FILE, '')
  if (format === 'html') return [storable(parseStart(source, htmlText))]
  if (format === 'markdown') return [storable(parseStart(source, markdownText))]
  if (source.length > LONGEST_PARSED) return [storable(unescape(hideSecretsInJson(source, secrets)))]
  const value = parseJson(closeJson(source), secrets)
  if (format === 'richtext') {
    const text = richText(value)
    return text === undefined ? undefined : [storable(text)]
  }
  const texts = translationsOf(value, knownLanguage(language) ?? language)
  return texts.length > 0 || stored === '{}' ? texts.map(storable) : undefined
}

/** Past the last line or tag that starts within the limit, the value stays as it is stored. */
function parseStart(source: string, parse: (markup: string) => string): string {
  if (source.length <= LONGEST_PARSED) return parse(source)
  const lastOf = (mark: string): number => source.lastIndexOf(mark, LONGEST_PARSED)
  const cut = Math.max(lastOf('\n'), lastOf('<'), 0)
  return `${parse(source.slice(0, cut))}\n${source.slice(cut).trim()}`.trimStart()
}

export function parseJson(text: string, secrets: SecretNames): unknown {
  try {
    return parseRecord(text, secrets, HIDDEN)
  } catch {
    // A text column can hold anything.
    return undefined
  }
}

/** An escape or an entity can stand for what no text here may hold. */
function storable(text: string): string {
  return text.replaceAll('\0', '').toWellFormed()
}
