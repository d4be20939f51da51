// `ranked`: BM25 over the stems of a row's words.
import { camelPartsOf } from '../../text/camel-case.ts'
import { fold } from '../../text/fold.ts'
import { nameKey } from '../../text/names.ts'
import { allWordsOf } from '../../text/respellings.ts'
import { loadStemmer } from '../../text/stems.ts'
import { hasAsTyped } from './literal.ts'
import { inOrder, lower, remembered } from './rows.ts'
import { hasUnwanted, hasWords, heldTo } from './words.ts'

const K1 = 1.2
const B = 0.75
const MOST_REPEATS = 8

const stemmer = await loadStemmer('english')
/** For each word of a text, its stems. A stop word has none, but adds to the text's length. */
const stemsByWord = remembered(text => allWordsOf(text).map(word => stemmer.stemsOf(word)))
const sum = numbers => numbers.reduce((total, number) => total + number, 0)

/** The rows that have a stem of the text, each with what every stem adds to its score. */
function scored(rows, text) {
  const stems = stemmer.stemsIn(text)
  const joined = stemmer.joinedStemsIn(text)
  const words = new Map(
    rows.map(row => [
      row,
      [...[row.title, ...row.fields].flatMap(stemsByWord), ...row.parts.map(part => stemmer.stemsOf(fold(part)))],
    ]),
  )
  const usualLength = sum(rows.map(row => words.get(row).length)) / rows.length
  const timesIn = (row, stem) => words.get(row).filter(own => own.includes(stem)).length
  const weights = stems.map(stem => {
    const having = rows.filter(row => timesIn(row, stem) > 0).length
    return Math.log(1 + (rows.length - having + 0.5) / (having + 0.5))
  })

  const gainsOf = row =>
    stems.map((stem, at) => {
      // A row with `wi-fi` scores for `wi` and `fi`, and not for `wifi` as well.
      const parts = joined.get(stem) ?? []
      if (parts.length > 0 && parts.every(part => stems.includes(part) && timesIn(row, part) > 0)) return 0
      const times = Math.min(timesIn(row, stem), MOST_REPEATS)
      const relativeLength = words.get(row).length / usualLength
      return times && weights[at] * ((times * (K1 + 1)) / (times + K1 * (1 - B + B * relativeLength)))
    })
  const all = rows.map(row => ({ ...row, gains: gainsOf(row) }))
  return inOrder(all, ({ gains }) => -sum(gains) || undefined)
}

/** For a query of stop words alone. */
function calledSo(rows, { text, words }) {
  const isName = (row, inAnyOrder) =>
    !row.isProse &&
    nameKey(lower(text)) !== '' &&
    nameKey(row.title, inAnyOrder) === nameKey(lower(text), inAnyOrder) &&
    hasWords(row.titles, heldTo('whole', words))
  const rankOf = row => (isName(row) ? 0 : words.length > 1 && isName(row, true) ? 1 : undefined)
  return inOrder(rows, rankOf).map(row => ({ ...row, gains: [] }))
}

/** `rows` are all that the caller may see, since the statistics are theirs. */
export function ranked(rows, query) {
  const forms = query.words.flatMap(word => word.forms)
  const textsOf = isWanted => forms.filter(isWanted).map(form => form.text)
  const typed = query.without.length > 0 ? query.words.map(word => word.typed) : [query.text]
  // Plurals, phone numbers, and codes that are split or joined otherwise.
  const others = textsOf(({ kind, text }) => (kind === 'spelling' ? /\d/.test(text) : kind !== 'synonym'))
  const parts = query.words.flatMap(word => camelPartsOf(word.typed))
  const text = [...typed, ...others, ...[...parts, ...query.readings].map(own => own.text)].join('\n')
  const first = stemmer.stemsIn(text).length > 0 ? scored(rows, text) : calledSo(rows, query)
  const bySynonyms = scored(rows, textsOf(({ kind }) => kind === 'synonym').join('\n'))
  const isNew = row => !first.some(({ id }) => id === row.id)
  return [...first, ...bySynonyms.filter(isNew)].filter(
    row => !hasUnwanted(row.texts, query) || hasAsTyped(row, query.text),
  )
}

/** Two rows that reach one score by different stems may come in either order, since rounding decides it. */
export function isCloseCall(a, b) {
  return String(a.gains) !== String(b.gains) && Math.abs(sum(a.gains) - sum(b.gains)) < 1e-9
}
