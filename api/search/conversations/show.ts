// What a result shows of a message's match.
import type { Highlight } from '../../contract/answers.ts'
import { namesOf } from '../../core/extras.ts'
import { passageText } from '../../core/passages.ts'
import type { Row } from '../../core/row.ts'
import { cutExcerpt, PASSAGE_MARGIN, passageAround } from '../../text/excerpt.ts'
import { forDisplay } from '../../text/json.ts'
import { foldCase } from '../../text/literal.ts'
import { exactly, firstHighlight, type Match } from '../../text/match.ts'
import { placesOf } from '../../text/words.ts'
import { type Message, PARTS } from './messages.ts'

interface Shown {
  matchedText: string
  context: string
}

/** A message's text, and its first match: an exact one if it has one. Undefined if it no longer matches. */
export function show(message: Message, row: Row): (Shown & { text: string }) | undefined {
  const { found, part, extras } = message
  const text = part === 0 ? row.title : (row.fields[0]?.text ?? '')
  const names = extras ? namesOf(extras).join(', ') : ''
  if ('isListed' in found) return { text, ...around(text.trim() || names, [0, 0]) }
  if ('digest' in found) {
    const passage = passageText(row, message.table, found.digest)
    return passage === undefined ? undefined : { text, ...around(passage, [0, 0]) }
  }

  const places = [
    { text, lowered: row.document[PARTS[part] ?? 'title'] },
    { text: names, lowered: foldCase(names) },
  ]
  const matchIn = (lowered: string): Match =>
    'match' in found ? found.match : found.stems.wordsIn(lowered, message.table)
  for (const { text: own, lowered } of message.isExact ? places : []) {
    const exact = exactly(matchIn(lowered))
    const [at] = exact ? placesOf(lowered, exact) : []
    if (exact && at !== undefined) return { text, ...around(own, [at, at + exact.text.length]) }
  }
  for (const { text: own, lowered } of places) {
    const first = firstHighlight(own, matchIn(lowered))
    if (first) return { text, ...around(own, first) }
  }
  return undefined
}

function around(text: string, [start, end]: Highlight): Shown {
  const lead = Math.min(start, PASSAGE_MARGIN)
  const excerpt = cutExcerpt(passageAround(text, start, end - start), end > start ? [[lead, lead + end - start]] : [])
  return { matchedText: forDisplay(text.slice(start, end)), context: forDisplay(excerpt.text) }
}
