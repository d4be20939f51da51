type LanguageModules = [Promise<{ stemmer(word: string): string }>, Promise<{ stopwords: string[] }>]

/**
 * Each language's stemmer and stop words, by the name that PostgreSQL's text search gives it. The imports are spelled out,
 * since a host's bundler does not follow a computed name into a package.
 */
export const LANGUAGE_IMPORTS: Record<string, () => LanguageModules> = {
  arabic: () => [import('@orama/stemmers/arabic'), import('@orama/stopwords/arabic')],
  armenian: () => [import('@orama/stemmers/armenian'), import('@orama/stopwords/armenian')],
  bulgarian: () => [import('@orama/stemmers/bulgarian'), import('@orama/stopwords/bulgarian')],
  danish: () => [import('@orama/stemmers/danish'), import('@orama/stopwords/danish')],
  dutch: () => [import('@orama/stemmers/dutch'), import('@orama/stopwords/dutch')],
  english: () => [import('@orama/stemmers/english'), import('@orama/stopwords/english')],
  finnish: () => [import('@orama/stemmers/finnish'), import('@orama/stopwords/finnish')],
  french: () => [import('@orama/stemmers/french'), import('@orama/stopwords/french')],
  german: () => [import('@orama/stemmers/german'), import('@orama/stopwords/german')],
  greek: () => [import('@orama/stemmers/greek'), import('@orama/stopwords/greek')],
  hungarian: () => [import('@orama/stemmers/hungarian'), import('@orama/stopwords/hungarian')],
  indonesian: () => [import('@orama/stemmers/indonesian'), import('@orama/stopwords/indonesian')],
  irish: () => [import('@orama/stemmers/irish'), import('@orama/stopwords/irish')],
  italian: () => [import('@orama/stemmers/italian'), import('@orama/stopwords/italian')],
  lithuanian: () => [import('@orama/stemmers/lithuanian'), import('@orama/stopwords/lithuanian')],
  nepali: () => [import('@orama/stemmers/nepali'), import('@orama/stopwords/nepali')],
  norwegian: () => [import('@orama/stemmers/norwegian'), import('@orama/stopwords/norwegian')],
  portuguese: () => [import('@orama/stemmers/portuguese'), import('@orama/stopwords/portuguese')],
  romanian: () => [import('@orama/stemmers/romanian'), import('@orama/stopwords/romanian')],
  russian: () => [import('@orama/stemmers/russian'), import('@orama/stopwords/russian')],
  serbian: () => [import('@orama/stemmers/serbian'), import('@orama/stopwords/serbian')],
  spanish: () => [import('@orama/stemmers/spanish'), import('@orama/stopwords/spanish')],
  swedish: () => [import('@orama/stemmers/swedish'), import('@orama/stopwords/swedish')],
  tamil: () => [import('@orama/stemmers/tamil'), import('@orama/stopwords/tamil')],
  turkish: () => [import('@orama/stemmers/turkish'), import('@orama/stopwords/turkish')],
  ukrainian: () => [import('@orama/stemmers/ukrainian'), import('@orama/stopwords/ukrainian')],
}
