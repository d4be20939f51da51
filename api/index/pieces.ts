// What a query's text asks of any file. It is worked out once, since every table and every rung asks for the same.
import { LRUCache } from 'lru-cache'
import type { Zone } from '../text/document.ts'
import { fold } from '../text/fold.ts'
import { foldedFragmentsOf, type Fragment, fragmentsOf, isUnspaced } from '../text/tokens.ts'
import { asFragment, type Spelling } from '../text/words.ts'
import { JOINT, jointTerm, tracesOf } from './file/format.ts'
import { type Symbols, symbolsOf, symbolTerm } from './file/symbols.ts'

/** It lies within one word of any text that matches. */
export interface Piece extends Fragment {
  form: 'token' | 'folded'
  /** Only where it starts a word by `literal`'s rule. */
  startsTitleWord?: boolean
  /** The same for pieces that find the same words. */
  key: string
  /** Those of its first letters. */
  traces: string[]
}

export interface Sought {
  pieces: Piece[]
  /** Where its words meet. The last may go on in the text. */
  joints: { before: string; after: string; mayGoOn: boolean }[]
  symbols: Symbols
}

/** Korean, kana and Indic letters at the ends of a query can fold into one with their neighbours in a text. */
const LOOSE_ENDS = /^[\p{M}\u1160-\u11FF]+|[\u0900-\u1BFF\u3040-\u30FF\uAC00-\uD7FF]\p{M}*$/gu

const known = new LRUCache<string, Sought>({ max: 500 })

/** A `phrase` is a literal text in lower case. */
export function soughtOf(spelling: Spelling): Sought {
  const key = `${spelling.place} ${spelling.text}`
  let sought = known.get(key)
  if (!sought) {
    const symbols = symbolsOf(spelling.text)
    sought = { pieces: piecesOf(spelling, symbols), joints: jointsOf(asFragment(spelling)), symbols }
    known.set(key, sought)
  }
  return sought
}

export function pieceOf({ text, isStart, isEnd }: Fragment, form: Piece['form'], startsTitleWord = false): Piece {
  const key = `${form} ${isStart} ${isEnd} ${startsTitleWord} ${text}`
  return { text, isStart, isEnd, form, startsTitleWord, key, traces: tracesOf(text.slice(0, 8)) }
}

/** FTS5 expressions for the joints, each in any of these zones. */
export function jointExpressions({ joints }: Sought, zones: Zone[]): string[] {
  return joints.map(({ before, after, mayGoOn }) => {
    const terms = zones.map(zone => `"${jointTerm(zone, before, after).toWellFormed()}"${mayGoOn ? '*' : ''}`)
    return `(${terms.join(' OR ')})`
  })
}

/** The same for the symbols: with the characters beside them, where they have any. */
export function symbolExpressions({ symbols: { alone, pairs } }: Sought, zones: Zone[]): string[] {
  return (pairs.length > 0 ? pairs : alone).map(
    symbol => `(${zones.map(zone => symbolTerm(zone, symbol)).join(' OR ')})`,
  )
}

function piecesOf(spelling: Spelling, { pairs }: Symbols): Piece[] {
  const pieces =
    spelling.place === 'phrase'
      ? fragmentsOf(spelling.text).map(fragment => pieceOf(fragment, 'token'))
      : foldedFragmentsOf(asFragment(spelling)).map(fragment => pieceOf(fragment, 'folded'))
  // Thousands of words end in `i`, and the term for `i.` says more than all of them.
  const isLooseLetter = ({ text, isStart, isEnd }: Piece): boolean => /^[a-z\d]$/.test(text) && !(isStart && isEnd)
  return pairs.length > 0 ? pieces.filter(piece => !isLooseLetter(piece)) : pieces
}

function jointsOf({ text, isStart, isEnd }: Fragment): Sought['joints'] {
  const folded = fold(text)
  const firm = folded.replace(LOOSE_ENDS, '')
  const pieces = fragmentsOf(firm, isStart && firm === folded, isEnd && firm === folded)
  return pieces.slice(1).flatMap((after, at) => {
    const before = pieces[at] as Fragment
    if (before.text.length < JOINT.before && !before.isStart && !isUnspaced(before.text)) return []
    return { before: before.text, after: after.text, mayGoOn: after.text.length < JOINT.after && !after.isEnd }
  })
}
