import { fold } from '../text/fold.ts'
import type { Zone } from '../text/document.ts'
import { type Fragment, fragmentsOf, isUnspaced } from '../text/tokens.ts'
import { JOINT, jointTerm } from './file/format.ts'

/** Korean, kana and Indic letters at the ends of a query can fold into one with their neighbours in a text. */
const LOOSE_ENDS = /^[\p{M}\u1160-\u11FF]+|[\u0900-\u1BFF\u3040-\u30FF\uAC00-\uD7FF]\p{M}*$/gu

/** FTS5 expressions for the joints that any text with this in it has, in one of these zones. */
export function jointsOf({ text, isStart, isEnd }: Fragment, zones: Zone[]): string[] {
  const folded = fold(text)
  const firm = folded.replace(LOOSE_ENDS, '')
  const pieces = fragmentsOf(firm, isStart && firm === folded, isEnd && firm === folded)
  return pieces.slice(1).flatMap((after, at) => {
    const before = pieces[at] as Fragment
    if (before.text.length < JOINT.before && !before.isStart && !isUnspaced(before.text)) return []
    const mayGoOn = after.text.length < JOINT.after && !after.isEnd
    const terms = zones.map(zone => `"${jointTerm(zone, before.text, after.text).toWellFormed()}"${mayGoOn ? '*' : ''}`)
    return `(${terms.join(' OR ')})`
  })
}
