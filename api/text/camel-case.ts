// The words that `OrderExportJob` is made of.
import { allMatches } from './regexps.ts'

const HUMP = /\p{Ll}{2}\p{Lu}\p{Ll}|\b\p{Lu}\p{Ll}\p{Lu}\p{Ll}/u
const WITH_HUMPS = /(?<![\p{L}\d])\p{L}{1,40}?\p{Ll}\p{Lu}\p{Ll}[\p{L}\d]{0,60}(?![\p{L}\d])/gu
const PART = /\p{Lu}+(?!\p{Ll})|\p{Lu}?\p{Ll}+/gu
/** Quick to tell, and nearly all text is ASCII where it has humps. */
const MAY_HAVE_HUMP = /[a-z][A-Z][a-z]/

/** In lower case, each with its place in the text. */
export function camelPartsOf(text: string): { text: string; at: number }[] {
  if (!MAY_HAVE_HUMP.test(text)) return []
  return allMatches(WITH_HUMPS, text)
    .filter(([word]) => HUMP.test(word))
    .flatMap(({ 0: word, index }) =>
      allMatches(PART, word).map(part => ({ text: part[0].toLowerCase(), at: index + part.index })),
    )
}
