// People name the kind of record that they want: `order 10248`, `customer quill`.
import { fold } from './fold.ts'
import { foldCase } from './literal.ts'
import type { ParsedQuery } from './query.ts'
import type { Word } from './words.ts'

const NUMBER_SIGN = /^(?:no\.?|nr\.?|number|id|#)\s+(?=\S*\p{Nd})/iu

/** The rest of a query that starts with this name, in the singular or the plural. */
export function afterKind(name: string, { text, words }: ParsedQuery): string | undefined {
  const parts = fold(foldCase(name)).split(/[\s._-]+/)
  const typed = text.split(/\s+/)
  const isNamed = parts.every(
    (part, at) => words[at]?.typed === typed[at]?.replace(/:$/, '') && isFormOf(part, words[at]),
  )
  return isNamed && typed.length > parts.length
    ? typed.slice(parts.length).join(' ').replace(NUMBER_SIGN, '')
    : undefined
}

function isFormOf(part: string, word: Word | undefined): boolean {
  if (!word) return false
  const inflections = (word.forms ?? []).filter(({ kind }) => kind === 'inflection')
  return (
    [word.text, `${word.text}s`, `${word.text}es`].includes(part) ||
    inflections.some(({ text, place }) => (place === 'stem' ? part.startsWith(text) : part === text))
  )
}
