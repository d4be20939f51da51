// A value in several languages, as `{"en": "Desk lamp", "de_DE": "Tischlampe"}`.
import { isNode } from './rich-text.ts'

const names = new Intl.DisplayNames('en', { type: 'language', fallback: 'none' })
/** Asking `names` is slow, and there are few codes of two letters. */
const languages = new Map<string, string | undefined>()
/** Codes of languages that are far more often something else. */
const AMBIGUOUS = ['id', 'to', 'no', 'is', 'as', 'or', 'cc', 'ts', 'os', 'ms', 'tz']

export function isTranslations(value: unknown): boolean {
  const members = isNode(value) ? Object.entries(value) : []
  return (
    members.every(([code, text]) => languageOf(code) && (typeof text === 'string' || text === null)) &&
    members.some(([code]) => !AMBIGUOUS.includes(code))
  )
}

/** The one in this language, given by name or code, first, or else the English one. */
export function translationsOf(value: unknown, language: string): string[] {
  if (!isNode(value)) return []
  const wanted = languageOf(language) ?? language.toLowerCase()
  const preference = (name: string | undefined): number => (name === wanted ? 0 : name === 'english' ? 1 : 2)
  const texts = Object.entries(value)
    .flatMap(([code, text]) => (typeof text === 'string' && text ? { text, place: preference(languageOf(code)) } : []))
    .sort((a, b) => a.place - b.place)
  return [...new Set(texts.map(({ text }) => text))]
}

/** `german` for `de` and for `de_AT`. */
function languageOf(code: string): string | undefined {
  const [, base] = /^([a-z]{2})(?:[-_][a-zA-Z\d]{2,8}){0,2}$/.exec(code) ?? []
  if (!base) return undefined
  if (!languages.has(base)) languages.set(base, names.of(base)?.split(' ')[0]?.toLowerCase())
  return languages.get(base)
}
