// A query as `smart` and `ranked` take it: its words, each with its other forms.
import { loadEnglishWords } from './english-words.ts'
import { inflectionsOf, stemsOf } from './inflections.ts'
import type { WordsMatch } from './match.ts'
import { type QueryWord, queryWords } from './query-words.ts'
import { readingsOf } from './readings.ts'
import { spellingForms } from './spellings.ts'
import { loadStemmer, type Stemmer } from './stems.ts'
import type { Form, Word } from './words.ts'

export interface ParsedQuery {
  text: string
  words: QueryWord[]
  /** Rows that have any of these are left out, unless they have the text as it is typed. */
  without: QueryWord[]
  /** Its words but for the stop words, and with their stems as further forms. */
  telling: Word[]
  /** What else it may stand for, such as the address in `mailto:…`. Their words have to stand whole. */
  readings: ParsedQuery[]
}

/** One installation's languages and synonyms. */
export class QueryParser {
  readonly #synonyms: string[][][]

  /** `synonyms` are groups of words or phrases that each find the others. */
  constructor(
    private readonly languages: string[],
    synonyms: string[][] = [],
  ) {
    this.#synonyms = synonyms.map(group => group.map(entry => queryWords(entry).map(({ text }) => text)))
  }

  async parse(text: string): Promise<ParsedQuery> {
    const readings = await Promise.all(readingsOf(text).map(own => this.#parseOne(own)))
    return { ...(await this.#parseOne(text)), readings: readings.filter(({ words }) => words.length > 0) }
  }

  async #parseOne(text: string): Promise<ParsedQuery> {
    const stemmers = await Promise.all(
      [...new Set(this.languages)].map(async name => ({ name, stemmer: await loadStemmer(name) })),
    )
    const byLanguage = ({ typed, place }: QueryWord, formsOf: (typed: string, stemmer: Stemmer) => Form[]): Form[] =>
      stemmers.flatMap(({ name, stemmer }) =>
        place === 'phrase' ? [] : formsOf(typed, stemmer).map(form => ({ language: name, ...form })),
      )

    const typed = queryWords(text)
    const spellings = spellingForms(typed)
    const realWords = stemmers.some(({ stemmer }) => stemmer.language === 'english')
      ? await loadEnglishWords()
      : undefined
    const all = typed.map((word, at) => ({
      isRealWord: realWords?.has(word.text),
      forms: [...(spellings[at] ?? []), ...byLanguage(word, inflectionsOf)],
      ...word,
    }))
    const words = all.filter(word => !word.isUnwanted)
    this.#addSynonyms(words)
    return {
      text,
      words,
      readings: [],
      without: all
        .filter(word => word.isUnwanted)
        .map(word => ({ ...word, forms: [...word.forms.map(asWhole), ...plural(word)] })),
      telling: words
        .filter(word => !stemmers.some(({ stemmer }) => stemmer.isStopWord(word.typed)))
        .map(word => ({ text: word.text, place: word.place, forms: [...word.forms, ...byLanguage(word, stemsOf)] })),
    }
  }

  /** Each word of a phrase gets the phrase's synonyms, so that a row with `nyc` has both `new` and `york`. */
  #addSynonyms(words: (Word & { forms: Form[] })[]): void {
    const is = (word: Word | undefined, text: string): boolean =>
      word !== undefined &&
      word.place !== 'phrase' &&
      (word.text === text || Boolean(word.forms?.some(form => form.kind !== 'synonym' && form.text === text)))
    for (const group of this.#synonyms) {
      for (const entry of group) {
        const at = words.findIndex((_, start) => entry.every((text, step) => is(words[start + step], text)))
        if (at < 0) continue
        const others = group.filter(other => other !== entry && other.length > 0)
        const forms = others
          .map((other): Word => ({ text: other.join(' '), place: 'whole' }))
          .flatMap(other => [other, ...plural(other)])
          .map((other): Form => ({ ...other, kind: 'synonym' }))
        for (const word of words.slice(at, at + entry.length)) word.forms.push(...forms)
      }
    }
  }
}

/** Every word, anywhere. */
export function allWords({ words, without }: Pick<ParsedQuery, 'without'> & { words: Word[] }): WordsMatch {
  const bare = ({ text, place, forms }: Word): Word => ({ text, place, forms })
  return { by: 'words', words: words.map(bare), without: without.map(bare) }
}

/** The words, held to a word's start or to a whole word. A phone number keeps its room for a prefix. */
export function narrowedTo(place: 'start' | 'whole', words: Word[]): Word[] {
  const narrowed = (own: Word['place']): Word['place'] => (own === 'anywhere' || own === 'start' ? place : own)
  return words.map(({ text, place: own, forms }) => ({
    text,
    place: narrowed(own),
    forms: forms?.map(form => (form.kind === 'phone' ? form : { ...form, place: narrowed(form.place) })),
  }))
}

export function withoutForms(kinds: Form['kind'][], words: Word[]): Word[] {
  return words.map(({ text, place, forms }) => ({
    text,
    place,
    forms: forms?.filter(form => !kinds.includes(form.kind)),
  }))
}

function asWhole(form: Form): Form {
  return form.place === 'start' ? { ...form, place: 'whole' } : form
}

function plural({ text }: Word): Form[] {
  return ['s', 'es'].map(ending => ({ text: text + ending, place: 'whole', kind: 'inflection' }))
}
