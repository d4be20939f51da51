// `smart` before any correction, in the order of docs/matching.md. No query starts with a category's name.
import { fold } from '../../text/fold.ts'
import { idKey, idKeyOfQuery, nameKey } from '../../text/names.ts'
import { hasAsTyped, literal } from './literal.ts'
import { inOrder, lower, partsOf } from './rows.ts'
import { hasUnwanted, hasWords, heldTo, withoutKind } from './words.ts'

/** The ways in which a row can fit, best first. Each query has the same number, so that its readings can be compared. */
function waysToFit(query, isReading) {
  const unlessReading = fits => (isReading ? () => false : fits)
  const q = lower(query.text)
  const typed = withoutKind('synonym', query.words)
  const whole = heldTo('whole', withoutKind('inflection', typed))
  const starts = heldTo('start', typed)
  const inTitle = words => row => hasWords(row.titles, words) && !hasUnwanted(row.texts, query)
  const inRow = words => row => hasWords(row.texts, words) && !hasUnwanted(row.texts, query)
  const last = [inTitle(typed), inRow(typed)]
  const bySynonyms = [inTitle(query.words), inRow(query.words)]

  if (query.without.length > 0) {
    // `rm -rf` may be meant as it stands.
    const asTyped = [row => row.title.includes(q), row => hasAsTyped(row, q)]
    const loose = [inRow(starts), ...last, ...bySynonyms].map(unlessReading)
    return [...asTyped, inTitle(whole), unlessReading(inTitle(starts)), inRow(whole), ...loose]
  }

  const sideBySide = place => [{ text: fold(q).replace(/\s+/g, ' '), place }]
  const isQuery = (text, inAnyOrder) =>
    nameKey(q) !== '' && nameKey(text, inAnyOrder) === nameKey(q, inAnyOrder) && hasWords([text], whole)
  const fieldIsQuery = row => !row.isProse && row.fields.some(field => isQuery(field))
  const isCodeOrAddress = /[\p{Nd}@]/u.test(q) && nameKey(q).length >= 4
  // One word is not side by side with anything, and its other spellings are as good as the one that was typed.
  const isOneWord = typed.length === 1 && typed[0].text === sideBySide()[0].text
  const together = (where, place) => row => !isOneWord && where(sideBySide(place))(row)
  return [
    row => !row.isProse && isQuery(row.title),
    row => !row.isProse && typed.length > 1 && isQuery(row.title, true),
    row => isCodeOrAddress && fieldIsQuery(row),
    together(inTitle, 'whole'),
    inTitle(whole),
    row => !row.isProse && idKey(row.id) === idKeyOfQuery(query.text),
    fieldIsQuery,
    unlessReading(together(inTitle, 'start')),
    unlessReading(inTitle(starts)),
    together(inRow, 'whole'),
    inRow(whole),
    ...[together(inRow, 'start'), inRow(starts), ...last, row => hasAsTyped(row, q), ...bySynonyms].map(unlessReading),
  ]
}

/** What is inside the quotes, if the query is all one quotation. */
function quotationOf({ words, without }) {
  return words.length === 1 && without.length === 0 && words[0].place === 'phrase' ? words[0].text : undefined
}

/** Each row that is found, with its `matchedBy`. */
export function smart(rows, query) {
  const quotation = quotationOf(query)
  if (quotation || query.words.length === 0) {
    const found = new Set([...literal(rows, query.text), ...(quotation ? literal(rows, quotation) : [])])
    return [...found].map(row => ({ ...row, matchedBy: 'literal' }))
  }
  // At each step, the query as it is comes before its other readings, which are all as good as each other.
  const ofReadings = query.readings.map(reading => waysToFit(reading, true))
  const ways = waysToFit(query).flatMap((fits, step) => [fits, row => ofReadings.some(own => own[step](row))])
  const rankOf = row => {
    const rank = ways.findIndex(fits => fits(row))
    return rank < 0 ? undefined : rank
  }
  return inOrder(rows, rankOf).map(row => ({ ...row, matchedBy: hasAsTyped(row, query.text) ? 'literal' : 'words' }))
}

/** Whether a search for messages finds a message's text. */
export function findsMessage(text, query) {
  const texts = [lower(text), ...partsOf([text])]
  const has = (words, own) => words.length > 0 && hasWords(texts, words) && !hasUnwanted(texts, own)
  const hasReading = query.readings.some(own => has(heldTo('whole', own.words), own))
  return has(query.words, query) || hasReading || lower(text).includes(lower(query.text))
}
