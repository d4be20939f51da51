// What a reader sees of a value that is stored with markup.
import MarkdownIt from 'markdown-it'
import { parseRecord } from '../record.ts'
import type { SecretNames } from '../secrets.ts'
import { knownLanguage } from '../stems.ts'
import { htmlText } from './html.ts'
import { isRichText, richText } from './rich-text.ts'
import { translationsOf } from './translations.ts'

export const FORMATS = ['html', 'markdown', 'richtext', 'translations'] as const
export type Format = (typeof FORMATS)[number]
export const JSON_FORMATS: Format[] = ['richtext', 'translations']

export interface Markup {
  format: Format
  /** Which translation is shown first. */
  language: string
}

const markdown = new MarkdownIt({ html: true })

/** One text, or one for each translation. Undefined if the value is not of its format, and so is read as it is. */
export function render(stored: string, { format, language }: Markup, secrets: SecretNames): string[] | undefined {
  if (format === 'html') return [htmlText(stored)].map(storable)
  if (format === 'markdown') return [htmlText(markdown.render(stored))].map(storable)
  const value = parseJson(stored, secrets)
  if (format === 'richtext') return isRichText(value) ? [richText(value)].map(storable) : undefined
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
