// What holds of any correction, whichever is guessed.
import { fold } from '../../text/fold.ts'
import { allWordsOf, solidOf } from '../../text/respellings.ts'
import { hasUnwanted, hasWord } from './words.ts'

/** Levenshtein's, in which a swap is two edits. */
function distance(a, b) {
  let above = [...Array(b.length + 1).keys()]
  for (let i = 0; i < a.length; i++) {
    const line = [i + 1]
    for (let j = 0; j < b.length; j++) line.push(Math.min(line[j] + 1, above[j + 1] + 1, above[j] + (a[i] !== b[j])))
    above = line
  }
  return above.at(-1)
}

function hasNearWord(text, typed) {
  const mostEdits = typed.length < 5 ? 2 : typed.length < 9 ? 3 : 4
  const words = allWordsOf(text).map(fold)
  // A long word may be the start of a longer one, and so may one that is still being typed.
  const startsOf = word => Array.from(word, (_, at) => word.slice(0, at + 1)).filter(start => start.length >= 5)
  const lacksSpace = words.some((word, at) => word + words[at + 1] === typed)
  return lacksSpace || [...words, ...words.flatMap(startsOf)].some(word => distance(typed, word) <= mostEdits)
}

/** Whether a row has each word of the query, or a word near it. Numbers have none near them. */
export function isNear(row, query) {
  const hasNear = word =>
    (word.correctable || /^\p{L}{2}$/u.test(word.text)) && row.texts.some(text => hasNearWord(text, solidOf(word.text)))
  return !hasUnwanted(row.texts, query) && query.words.every(word => hasWord(row.texts, word) || hasNear(word))
}
