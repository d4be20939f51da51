// Other ways in which a row may have a query's words written.
import { camelPartsOf } from './camel-case.ts'
import { fold } from './fold.ts'
import { foldCase } from './literal.ts'
import { otherNotationsOf } from './notations.ts'
import { phoneForms } from './phones.ts'
import type { QueryWord } from './query-words.ts'
import { inLatinLetters, LEAST_DIGITS, LEAST_LATIN, respellingsOf, solidOf, withDigraphs } from './respellings.ts'
import { tokensOf } from './tokens.ts'
import type { Form } from './words.ts'

const MOST_WORDS_OF_A_CODE = 8
const MOST_RUNS_OF_A_CODE = 5
const IBAN = /^[a-z]{2}\d{2}[a-z\d]{11,30}$/
/** `J.T.`, which has lost its last point by now, and `JT`. */
const INITIALS = /^\p{L}(?:\.\p{L}){1,3}$/u
const BARE_INITIALS = /^\p{Lu}{2,3}$/u
const NUMBER_GROUP = /^\+?[\d()./-]+$/

/** For each word, its own other spellings, and those that it has together with its neighbours. */
export function spellingForms(words: QueryWord[]): Form[][] {
  const plain = words.filter(word => word.place !== 'phrase' && !word.isUnwanted)
  const forms = new Map(words.map(word => [word, word.place === 'phrase' ? [] : ownForms(word)]))
  const share = (among: QueryWord[], shared: Form[]): void => among.forEach(word => forms.get(word)?.push(...shared))

  for (const run of numberRuns(plain)) share(run, phoneForms(run.map(({ text }) => text).join(' ')))
  // `kx 4410` and `wi fi` may be one word. `🎉 party` is not, since joining would lose the symbol.
  const parts = plain.map(({ text }) => solidOf(text))
  const solid = parts.join('')
  const mayBeOne = /\d/.test(solid) ? plain.length <= MOST_WORDS_OF_A_CODE && /\D/.test(solid) : plain.length === 2
  if (plain.length > 1 && mayBeOne && !parts.includes(''))
    share(
      plain,
      [solid, ...otherNotationsOf(solid)].map(own => spelling(own, 'whole')),
    )
  return [...forms.values()]
}

function ownForms({ text, typed }: QueryWord): Form[] {
  const digraphs = withDigraphs(foldCase(typed))
  const forms = digraphs ? [spelling(digraphs)] : []
  const joined = respellingsOf(text).find(({ kind, original }) => kind === 'compound' && original === text)?.text
  if (joined) {
    // `i'm` is not the start of `image`.
    forms.push(spelling(joined, text.includes("'") ? 'whole' : 'start'))
    if (/^[^'@.]+$/.test(text)) forms.push(spelling(tokensOf(text).join(' ')))
    if (text.endsWith("'s")) forms.push({ text: text.slice(0, -2), place: 'whole', kind: 'inflection' })
  }
  const solid = joined ?? text
  if (joined || /^[a-z\d]+$/.test(text)) forms.push(...spacedCodes(solid).map(spaced => spelling(spaced)))
  if (/^\d{1,3}(,\d{3})+$/.test(text)) forms.push(spelling(solidOf(text), 'whole'))
  return [...forms, ...otherNotationsOf(text).map(other => spelling(other, 'whole')), ...wordForms(text, typed)]
}

/** Initials, `&`, camelCase, and other alphabets. */
function wordForms(text: string, typed: string): Form[] {
  const others: string[] = []
  if (INITIALS.test(text) || BARE_INITIALS.test(typed) || /^[^\Waeiouy\d]{2}$/.test(text))
    others.push(...['. ', '.', ' '].map(gap => [...solidOf(text)].join(gap)))
  if (text === 'and') others.push('&')
  if (/^\p{L}+&\p{L}+$/u.test(text)) others.push(...[' and ', ' & '].map(gap => text.replace('&', gap)))
  const parts = camelPartsOf(typed).map(part => fold(part.text))
  const apart = parts.join('') === text ? [' ', '-', '_'].map(gap => parts.join(gap)) : []
  const latin = inLatinLetters(foldCase(typed)) ?? ''
  return [
    ...others.filter(other => other !== text).map(other => spelling(other, 'whole')),
    ...[...apart, ...(latin.length >= LEAST_LATIN ? [latin] : [])].map(other => spelling(other)),
  ]
}

/** A code with a space where letters and digits meet, at one such place or at all. */
function spacedCodes(code: string): string[] {
  if (IBAN.test(code)) return [code.replace(/.{4}(?=.)/g, '$& ')]
  const runs = code.match(/\d+|\D+/g) ?? []
  if (runs.length < 2 || runs.length > MOST_RUNS_OF_A_CODE) return []
  const once = runs.slice(1).map((_, at) => `${runs.slice(0, at + 1).join('')} ${runs.slice(at + 1).join('')}`)
  return [...new Set([...once, runs.join(' ')])]
}

/** The neighbouring words that have enough digits between them to be one long number. */
function numberRuns(words: QueryWord[]): QueryWord[][] {
  const runs: QueryWord[][] = [[]]
  for (const word of words) {
    if (NUMBER_GROUP.test(word.text)) runs.at(-1)?.push(word)
    else runs.push([])
  }
  return runs.filter(run => solidOf(run.map(({ text }) => text).join('')).length >= LEAST_DIGITS.number)
}

function spelling(text: string, place: Form['place'] = 'start'): Form {
  return { text, place, kind: 'spelling' }
}
