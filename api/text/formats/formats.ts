// What a reader sees of a value that is stored with markup.
import { closeJson } from '../close-json.ts'
import { parseRecord } from '../record.ts'
import type { SecretNames } from '../secrets.ts'
import { knownLanguage } from '../stems.ts'
import { htmlText } from './html.ts'
import { markdownText } from './markdown.ts'
import { richText } from './rich-text.ts'
import { translationsOf } from './translations.ts'

export const FORMATS = ['html', 'markdown', 'richtext', 'translations'] as const
export type Format = (typeof FORMATS)[number]
export const JSON_FORMATS: Format[] = ['richtext', 'translations']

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
  if (format === 'html') return [storable(htmlText(stored))]
  if (format === 'markdown') return [storable(markdownText(stored))]
  const value = parseJson(closeJson(stored), secrets)
  if (format === 'richtext') {
    const text = richText(value)
    return text === undefined ? undefined : [storable(text)]
  }
  const texts = translationsOf(value, knownLanguage(language) ?? language)
  return texts.length > 0 || stored === '{}' ? texts.map(storable) : undefined
}

export function parseJson(text: string, secrets: SecretNames): unknown {
  try {
    return parseRecord(text, secrets)
  } catch {
    // A text column can hold anything.
    return undefined
  }
}

/** An escape or an entity can stand for what no text here may hold. */
function storable(text: string): string {
  return text.replaceAll('\0', '').toWellFormed()
}
