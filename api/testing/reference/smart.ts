// `smart` before any correction, in the order of docs/matching.md. No query starts with a category's name.
import { fold } from '../../text/fold.ts'
import { idKey, idKeyOfQuery, nameKey } from '../../text/names.ts'
import { hasAsTyped, literal } from './literal.ts'
import { inOrder, lower } from './rows.ts'
import { hasUnwanted, hasWords, heldTo, withoutKind } from './words.ts'

/** The ways in which a row can fit, best first. */
function waysToFit(query) {
  const q = lower(query.text)
  const typed = withoutKind('synonym', query.words)
  const whole = heldTo('whole', withoutKind('inflection', typed))
  const starts = heldTo('start', typed)
  const inTitle = words => row => hasWords([row.title], words) && !hasUnwanted(row.texts, query)
  const inRow = words => row => hasWords(row.texts, words) && !hasUnwanted(row.texts, query)
  const last = [inTitle(typed), inRow(typed)]
  const bySynonyms = [inTitle(query.words), inRow(query.words)]

  if (query.without.length > 0) {
    // `rm -rf` may be meant as it stands.
    const asTyped = [row => row.title.includes(q), row => hasAsTyped(row, q)]
    return [...asTyped, inTitle(whole), inTitle(starts), inRow(whole), inRow(starts), ...last, ...bySynonyms]
  }

  const sideBySide = place => [{ text: fold(q).replace(/\s+/g, ' '), place }]
  const isQuery = (text, inAnyOrder) =>
    nameKey(q) !== '' && nameKey(text, inAnyOrder) === nameKey(q, inAnyOrder) && hasWords([text], whole)
  const fieldIsQuery = row => !row.isProse && row.fields.some(field => isQuery(field))
  const isCodeOrAddress = /[\p{Nd}@]/u.test(q)
  // One word is not side by side with anything, and its other spellings are as good as the one that was typed.
  const isOneWord = typed.length === 1 && typed[0].text === sideBySide()[0].text
  const together = (where, place) => row => !isOneWord && where(sideBySide(place))(row)
  return [
    row => !row.isProse && idKey(row.id) === idKeyOfQuery(query.text),
    row => !row.isProse && isQuery(row.title),
    row => !row.isProse && typed.length > 1 && isQuery(row.title, true),
    row => isCodeOrAddress && fieldIsQuery(row),
    together(inTitle, 'whole'),
    inTitle(whole),
    fieldIsQuery,
    together(inTitle, 'start'),
    inTitle(starts),
    together(inRow, 'whole'),
    inRow(whole),
    together(inRow, 'start'),
    inRow(starts),
    ...last,
    row => hasAsTyped(row, q),
    ...bySynonyms,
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
  const ways = waysToFit(query)
  const rankOf = row => {
    const rank = ways.findIndex(fits => fits(row))
    return rank < 0 ? undefined : rank
  }
  return inOrder(rows, rankOf).map(row => ({ ...row, matchedBy: hasAsTyped(row, query.text) ? 'literal' : 'words' }))
}

/** Whether a search for messages finds a message's text. */
export function findsMessage(text, query) {
  const hasEveryWord = query.words.length > 0 && hasWords([text], query.words) && !hasUnwanted([text], query)
  return hasEveryWord || text.includes(lower(query.text))
}
