// How the index splits text. Nothing is lost: what stands between two words is there too, a term for each character.
import { camelPartsOf } from './camel-case.ts'
import { fold, LAST_ASCII } from './fold.ts'
import { foldCase } from './literal.ts'
import { type Respelling, respellingsOf } from './respellings.ts'
import { endOfToken, unspacedWordsOf } from './tokens.ts'

/** The first two make up the text. The others are further words that it has. */
export const TERM_KINDS = [
  'word',
  'separator',
  'compound',
  'number',
  'digraph',
  'symbol',
  'latin',
  'unspaced',
  'part',
] as const
export type TermKind = (typeof TERM_KINDS)[number]

export interface Term {
  kind: TermKind
  /** As it stands in the text. */
  text: string
  /** What it is found by, where spelling does not count. */
  key: string
}

const IS_ASCII_WORD_CHARACTER = Uint8Array.from({ length: LAST_ASCII + 1 }, (_, code) =>
  Number(/[a-z\d]/i.test(String.fromCharCode(code))),
)

/** Visits each word of a text in lower case, and each other character. */
export function splitIntoTerms(text: string, visit: (term: string, isWord: boolean) => void): void {
  for (let start = 0, end = 0; start < text.length; start = end) {
    // Most text is ASCII, for which a table is several times quicker than Unicode's patterns.
    while (end < text.length && text.charCodeAt(end) <= LAST_ASCII && IS_ASCII_WORD_CHARACTER[text.charCodeAt(end)])
      end++
    if (end < text.length && text.charCodeAt(end) > LAST_ASCII) end = endOfToken(text, start)
    const isWord = end > start
    if (!isWord) end += (text.codePointAt(start) as number) > 0xffff ? 2 : 1
    visit(text.slice(start, end), isWord)
  }
}

/** The words that a text has beside those that it is made of. */
export function furtherTermsOf(written: string, text = foldCase(written)): Term[] {
  // `555-0143` is both a compound and a number. It counts once, as the number.
  const distinct = new Map<string, Respelling>()
  for (const respelling of respellingsOf(text)) distinct.set(`${respelling.at} ${respelling.text}`, respelling)
  return [
    ...Array.from(distinct.values(), ({ kind, original, text: key }) => ({ kind, text: original, key })),
    ...unspacedWordsOf(text).map((word): Term => ({ kind: 'unspaced', text: word, key: fold(word) })),
    ...camelPartsOf(written).map((part): Term => ({ kind: 'part', text: part.text, key: fold(part.text) })),
  ]
}
