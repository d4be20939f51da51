// The forms of a word that `ranked` takes for one.
import { stem as stemEnglish } from 'porter2'
import { fold } from './fold.ts'
import { LANGUAGE_IMPORTS } from './languages.ts'
import { foldCase } from './literal.ts'
import { furtherWordsOf, respellingsOf } from './respellings.ts'
import { isUnspaced, LONGEST_WORD, tokensOf } from './tokens.ts'

export const LANGUAGES = Object.keys(LANGUAGE_IMPORTS)

const loaded = new Map<string, Promise<Stemmer>>()

export class Stemmer {
  /** `language` is undefined if words go unstemmed. */
  constructor(
    readonly language: string | undefined,
    private readonly stem: (word: string) => string,
    private readonly stopWords: Set<string>,
  ) {}

  /** The stems of a token in lower case: its own, and that of its folded form if it differs. A stop word has none. */
  stemsOf(token: string): string[] {
    if (token.length > LONGEST_WORD || this.stopWords.has(token)) return []
    // A stemmer goes by accents, so it sees them once; and without them, for a query that leaves them out.
    const forms = [token.replace(/σ$/, 'ς'), fold(token)].filter(form => form !== '')
    return [...new Set(forms.map(form => (/\d/.test(form) ? form : this.stem(form) || form)))]
  }

  stemsIn(text: string): string[] {
    const lowered = foldCase(text)
    const further = furtherWordsOf(lowered.replace(/\S+/g, word => (this.isStopWord(word) ? '' : word)))
    // A Chinese character means something by itself. A letter of Thai or kana does not, where there are words.
    const isLetter = (token: string): boolean => isUnspaced(token) && !/\p{sc=Han}/u.test(token)
    const tokens = tokensOf(lowered).filter(token => !isLetter(token) || !further.some(isUnspaced))
    // The dictionary may know a word only in the other kind of kana.
    const kana = lowered.match(/[\p{sc=Hiragana}ー]{2,}|[\p{sc=Katakana}ー]{2,}/gu) ?? []
    return [...new Set([...tokens, ...further, ...kana].flatMap(token => this.stemsOf(token)))]
  }

  /** The stems of a text's words that have joiners, each with those of its parts. */
  joinedStemsIn(text: string): Map<string, string[]> {
    const joined = new Map<string, string[]>()
    for (const { kind, text: solid, original } of respellingsOf(foldCase(text))) {
      if (kind !== 'compound' && kind !== 'number') continue
      const parts = tokensOf(original).flatMap(token => this.stemsOf(token).slice(-1))
      // `user's` has one stem either way.
      for (const stem of this.stemsOf(solid)) if (!parts.includes(stem)) joined.set(stem, parts)
    }
    return joined
  }

  isStopWord(word: string): boolean {
    const lowered = foldCase(word)
    const tokens = tokensOf(lowered)
    return this.stopWords.has(lowered) || (tokens.length > 0 && tokens.every(token => this.stopWords.has(token)))
  }
}

/** `pg_catalog.english` is `english`. */
export function knownLanguage(name: string): string | undefined {
  return LANGUAGES.find(language => language === name.toLowerCase().split('.').at(-1))
}

/** `german` for `de`, `de-AT` and `de_DE.UTF-8`. Undefined unless it is the code of a language that has a stemmer. */
export function languageOfCode(code: string): string | undefined {
  const [, base] = /^([a-z]{2,3})(?:[-_](?:[a-z]{2}|\d{3}|latn|cyrl))*(?:\.utf-?8)?$/i.exec(code) ?? []
  const name = base && new Intl.DisplayNames('en', { type: 'language' }).of(base)
  // `nb` is "Norwegian Bokmål".
  return knownLanguage(name?.split(' ')[0] ?? '')
}

/** A language that has no stemmer goes unstemmed. */
export function loadStemmer(name: string): Promise<Stemmer> {
  const stemmer = loaded.get(name) ?? load(knownLanguage(name))
  loaded.set(name, stemmer)
  return stemmer
}

async function load(language: string | undefined): Promise<Stemmer> {
  if (!language) return new Stemmer(language, word => word, new Set())
  const [{ stemmer }, { stopwords }] = await Promise.all(LANGUAGE_IMPORTS[language]!())
  if (language !== 'english') return new Stemmer(language, stemmer, new Set(stopwords.map(foldCase)))
  // Orama's English is Porter's first algorithm, which parts `deployed` from `deployment`. Its list has words such as
  // "don't", which are two tokens here.
  return new Stemmer(language, stemEnglish, new Set([...stopwords, 'a', 's', 't', 'don', 'just', 'now']))
}
