// What a result shows of a message's match.
import type { Highlight } from '../../contract/answers.ts'
import { namesOf } from '../../core/extras.ts'
import { passageText } from '../../core/passages.ts'
import type { Row } from '../../core/row.ts'
import { cutExcerpt, PASSAGE_MARGIN, passageAround } from '../../text/excerpt.ts'
import { placesOf } from '../../text/folded-text.ts'
import { firstHighlight } from '../../text/highlights.ts'
import { forDisplay } from '../../text/json.ts'
import { foldCase } from '../../text/literal.ts'
import { inLanguage } from '../../text/match.ts'
import type { Scored } from './scores.ts'

interface Shown {
  matchedText: string
  context: string
}

/** A message's text, and its first match: an exact one if it has one. Undefined if it no longer matches. */
export function show({ group, doc }: Scored, row: Row): (Shown & { text: string }) | undefined {
  const { found, part, isExact } = group
  const { table } = part.view
  const text = part.field === 'title' ? row.title : (row.fields[0]?.text ?? '')
  const names = row.extras ? namesOf(row.extras).join(', ') : ''
  if ('isListed' in found) return { text, ...around(text.trim() || names, [0, 0]) }
  if ('digestOf' in found) {
    const passage = passageText(row, table, found.digestOf(doc))
    return passage === undefined ? undefined : { text, ...around(passage, [0, 0]) }
  }

  if (isExact && 'match' in found && found.match.by === 'literal') {
    const exact = { text: foldCase(found.match.text), isStart: true, isEnd: true }
    for (const own of [text, names]) {
      const [at] = placesOf(foldCase(own), exact)
      if (at !== undefined) return { text, ...around(own, [at, at + exact.text.length]) }
    }
  }
  for (const own of [text, names]) {
    const first = firstHighlight(
      own,
      'match' in found ? inLanguage(found.match, table.language) : found.stems.wordsIn(own, table),
    )
    if (first) return { text, ...around(own, first) }
  }
  return undefined
}

function around(text: string, [start, end]: Highlight): Shown {
  const lead = Math.min(start, PASSAGE_MARGIN)
  const excerpt = cutExcerpt(passageAround(text, start, end - start), end > start ? [[lead, lead + end - start]] : [])
  return { matchedText: forDisplay(text.slice(start, end)), context: forDisplay(excerpt.text) }
}
