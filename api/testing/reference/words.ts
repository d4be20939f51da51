// Whether texts have a word of a parsed query.
import { fold } from '../../text/fold.ts'
import { placeIn, respellingsOf } from '../../text/respellings.ts'
import { isBoundary } from '../../text/tokens.ts'
import { remembered } from './rows.ts'

const folded = remembered(fold)
const respellings = remembered(respellingsOf)

/** The place `stem` is left out: it is for languages other than English. */
function hasSpelling(text, { text: sought, place }) {
  if (place === 'phrase') return text.includes(sought)
  const [isStart, isEnd] = [place !== 'anywhere', place === 'whole']
  const plain = folded(text)
  for (let at = plain.indexOf(sought); at >= 0; at = plain.indexOf(sought, at + 1)) {
    if ((!isStart || isBoundary(plain, at)) && (!isEnd || isBoundary(plain, at + sought.length))) return true
  }
  return respellings(text).some(respelling => placeIn(respelling, { text: sought, isStart, isEnd }))
}

/** In any of its forms. */
export function hasWord(texts, word) {
  return [word, ...(word.forms ?? [])].some(spelling => texts.some(text => hasSpelling(text, spelling)))
}

export function hasWords(texts, words) {
  return words.every(word => hasWord(texts, word))
}

export function hasUnwanted(texts, query) {
  return query.without.some(word => hasWord(texts, word))
}

export function withoutKind(kind, words) {
  return words.map(word => ({ ...word, forms: word.forms.filter(form => form.kind !== kind) }))
}

/** Held to a word's `start`, or to a `whole` word. A phone number may still have a prefix before it. */
export function heldTo(place, words) {
  const held = own => (own.kind !== 'phone' && ['anywhere', 'start'].includes(own.place) ? { ...own, place } : own)
  return words.map(word => ({ ...held(word), forms: word.forms.map(held) }))
}
