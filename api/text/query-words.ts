import { fold } from './fold.ts'
import { foldCase } from './literal.ts'
import type { Match } from './match.ts'
import type { Word } from './words.ts'

export interface QueryWord extends Word {
  /** As it stands in the query. */
  typed: string
  correctable: boolean
}

/** A quote opens only at the start of a word, so `5"` is a word. One that is not yet closed runs to the end. */
const TOKEN = /["“„](?<phrase>[^"“”]*)["“”]?|\S+/gu
const LETTERS = /^[\p{L}\p{M}]{3,30}$/u
const CAMEL_CASE = /\p{Ll}\p{Lu}.*\p{Ll}/u

export function queryWords(query: string): QueryWord[] {
  return [...query.matchAll(TOKEN)].flatMap<QueryWord>(({ 0: typed, groups }) => {
    if (groups?.phrase !== undefined) {
      const text = foldCase(groups.phrase.trim())
      return text ? [{ typed, text, place: 'phrase', correctable: false }] : []
    }
    // Folding can make spaces, as of an accent that stands alone.
    const texts = fold(typed).split(' ').filter(Boolean)
    const correctable = texts.length === 1 && LETTERS.test(texts[0] ?? '') && !CAMEL_CASE.test(typed)
    return texts.map(text => ({ typed: texts.length === 1 ? typed : text, text, place: 'anywhere', correctable }))
  })
}

/** Every word, anywhere. A query that is all one quotation is a literal search for what is inside it. */
export function allWords(words: QueryWord[]): Match {
  const [first] = words
  if (words.length === 1 && first?.place === 'phrase') return { by: 'literal', text: first.text }
  return { by: 'words', words: words.map(({ text, place }) => ({ text, place })) }
}

/** A query that matches so is not corrected. */
export function atWordStarts(words: QueryWord[]): Word[] {
  return words.map(({ text, place }) => ({ text, place: place === 'phrase' ? place : 'start' }))
}
