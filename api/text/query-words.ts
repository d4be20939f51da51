// How a query falls into words.
import { fold } from './fold.ts'
import { foldCase } from './literal.ts'
import { isUnspaced, segmentsOf, tokensOf } from './tokens.ts'
import type { Word } from './words.ts'

export interface QueryWord extends Word {
  /** As it stands in the query, without the punctuation beside it. */
  typed: string
  /** Whether it may have a typo, and what it is then. */
  correctable?: 'word' | 'address'
  /** A dictionary has it, whether or not the data does. */
  isRealWord?: boolean
  /** It has a `-` before it. */
  isUnwanted?: boolean
}

/** A quote opens only at the start of a word, so `5"` is a word. One that is not yet closed runs to the end. */
const PIECE = /["“„](?<phrase>[^"“”]*)["“”]?|\S+/gu
/** These part words even with no space after them, but for the comma in a number. */
const BREAK = /(?<!\p{Nd}),|,(?!\p{Nd})|[;，、。；！？・،؛]/u
/** A leading `-` and the `#` of `C#` belong to the word. */
const EDGES = /^(?:(?!-)[\p{P}\p{Cf}])+|(?<!^\p{L}(?=#))[\p{P}\p{Cf}]+$|(?<=^\p{L}#)\p{P}+$/gu
/** Words of their own, as in `meat/poultry` and `queue::45`. */
const WORD_LIST = /^\p{L}{3,}(?:(?:\/|::?)(?:\p{L}{3,}|\p{Nd}+))+$/u
const UNWANTED = /^-\p{L}/u
const PLAIN_WORD = /^(?=.{3,30}$)[\p{L}\p{M}]+(?:['-][\p{L}\p{M}]+)*$/u
const CAMEL_CASE = /\p{Ll}\p{Lu}.*\p{Ll}/u
/** `McDonald` and `DeWitt` are names, not identifiers. */
const NAME_PREFIX = /^(?:Ma?c|D[aei]|L[ae]|Van)(?=\p{Lu})/u
const ADDRESS = /^[^@]+@[^@]+\.[^@]+$/
const HIRAGANA_LETTER = /^\p{sc=Hiragana}$/u

export function queryWords(query: string): QueryWord[] {
  const pieces = [...query.matchAll(PIECE)]
  const hasWanted = pieces.some(([typed]) => !UNWANTED.test(typed))
  const words = pieces.flatMap(({ 0: typed, groups }): QueryWord[] => {
    if (groups?.phrase !== undefined) {
      const text = foldCase(groups.phrase.trim())
      return text ? [{ typed, text, place: 'phrase' }] : []
    }
    if (!hasWanted || !UNWANTED.test(typed)) return splitAtBreaks(typed).flatMap(splitUnspaced).flatMap(toWords)
    return toWords(typed.slice(1).replace(EDGES, '')).map(word => ({ ...word, place: 'whole', isUnwanted: true }))
  })
  // Punctuation and a currency sign count only in a query that has nothing else.
  const telling = words.filter(({ text, place }) => place === 'phrase' || /[^\p{P}\p{Sc}+]/u.test(text))
  return telling.some(word => !word.isUnwanted) ? telling : words
}

/** A query that is all one quotation is a literal search for what is inside it. */
export function quotationOf(words: Word[]): string | undefined {
  return words.length === 1 && words[0]?.place === 'phrase' ? words[0].text : undefined
}

function splitAtBreaks(typed: string): string[] {
  const parts = typed
    .split(BREAK)
    .map(part => part.replace(EDGES, ''))
    .flatMap(part => (WORD_LIST.test(part) ? part.split(/[/:]+/) : part))
    .filter(Boolean)
  return parts.length > 0 ? parts : [typed]
}

function splitUnspaced(typed: string): string[] {
  if (!tokensOf(typed).some(isUnspaced)) return [typed]
  const words: string[] = []
  for (const segment of segmentsOf(typed)) {
    const before = words.at(-1) ?? ''
    const isStray = tokensOf(segment).length === 1 && isUnspaced(segment) && !/\p{sc=Han}/u.test(segment)
    const isParticle = HIRAGANA_LETTER.test(segment) && before !== '' && !HIRAGANA_LETTER.test(before.slice(-1))
    // The dictionary leaves single letters of a word that it does not know.
    if (isStray && !isParticle && isUnspaced(before)) words[words.length - 1] += segment
    else if (!isParticle) words.push(segment)
  }
  return words
}

function toWords(typed: string): QueryWord[] {
  // Folding can make spaces, as of an accent that stands alone.
  const texts = fold(foldCase(typed)).split(' ').filter(Boolean)
  if (texts.length !== 1) return texts.map(text => ({ typed: text, text, place: 'anywhere' }))
  const [text = ''] = texts
  const isWord = PLAIN_WORD.test(text) && !isUnspaced(text) && !CAMEL_CASE.test(typed.replace(NAME_PREFIX, ''))
  return [{ typed, text, place: 'anywhere', correctable: isWord ? 'word' : ADDRESS.test(text) ? 'address' : undefined }]
}
