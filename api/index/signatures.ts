// Which of very many terms can hold a piece of text, found without reading them.
//
// Each character of a term, and each pair of neighbours, marks the term in one of a few columns. A column has a bit for
// each term, so one AND of two columns rules out 32 terms. A term's two ends count as characters in the pairs.
import type { Fragment } from '../text/tokens.ts'
import { Bitset, wordsFor } from './bitset.ts'

const FIRST_LETTER = 'a'.charCodeAt(0)
const LETTER_COLUMNS = 26
const HASHED_COLUMNS = 102
const COLUMNS = LETTER_COLUMNS + HASHED_COLUMNS
const EDGE = 0
/** More of a text would rule out next to nothing more. */
const MOST_CHARACTERS = 12
/** The letters' columns. A block of terms is ruled out soonest by a rare letter that they lack, or a common one that they add. */
const COMMONEST_FIRST = [...'eaisrntolcdumphgbyfvkwzxjq'].map(letter => characterColumn(letter.charCodeAt(0)))

export function emptySignatures(termCount: number): Uint32Array {
  return new Uint32Array(COLUMNS * wordsFor(termCount))
}

export function sign(signatures: Uint32Array, term: number, text: string): void {
  const blocks = signatures.length / COLUMNS
  const mark = (column: number): void => {
    const at = column * blocks + (term >>> 5)
    signatures[at] = (signatures[at] as number) | (1 << term)
  }
  let before = EDGE
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at)
    mark(characterColumn(code))
    mark(pairColumn(before, code))
    if (!isLetter(code)) mark(secondColumn(code))
    before = code
  }
  mark(pairColumn(before, EDGE))
}

/** At least the terms that have the fragment. */
export function mayHold(signatures: Uint32Array, { text, isStart, isEnd }: Fragment): Bitset {
  const codes = Array.from({ length: Math.min(text.length, MOST_CHARACTERS) }, (_, at) => text.charCodeAt(at))
  // Those that rule out most come first.
  const columns = [
    ...(isStart ? [pairColumn(EDGE, text.charCodeAt(0))] : []),
    ...codes.slice(1).map((code, at) => pairColumn(codes[at] as number, code)),
    ...(isEnd ? [pairColumn(text.charCodeAt(text.length - 1), EDGE)] : []),
    ...codes.filter(code => !isLetter(code)).map(secondColumn),
    ...codes.map(characterColumn),
  ]
  const blocks = signatures.length / COLUMNS
  const starts = columns.map(column => column * blocks)
  // The first four are taken without a look in between, which is several times quicker.
  const [a = 0, b = a, c = a, d = a] = starts
  const found = new Uint32Array(blocks)
  for (let block = 0; block < blocks; block++) {
    let left = (signatures[a + block] as number) & (signatures[b + block] as number)
    left &= (signatures[c + block] as number) & (signatures[d + block] as number)
    for (let at = 4; left !== 0 && at < starts.length; at++)
      left &= signatures[(starts[at] as number) + block] as number
    found[block] = left
  }
  return new Bitset(found)
}

/** Leaves in `among` at least the terms that lack, and that add, no more than `strays` letters. That is 1 or 2. */
export function mayBeNear(signatures: Uint32Array, text: string, strays: number, among: Bitset): Bitset {
  const blocks = signatures.length / COLUMNS
  const own = new Set(text.split('').map(character => characterColumn(character.charCodeAt(0))))
  const others = COMMONEST_FIRST.filter(column => !own.has(column))
  const found = among.words
  /** Keeps the terms that differ in few of these columns: from all ones, or with a `flip` of -1 from all zeros. */
  const keepClose = (columns: number[], flip: number): void => {
    const starts = columns.map(column => column * blocks)
    for (let block = 0; block < blocks; block++) {
      let none = found[block] as number
      let one = none
      let two = strays === 1 ? 0 : none
      for (let at = 0; at < starts.length && (one | two) !== 0; at++) {
        const agree = (signatures[(starts[at] as number) + block] as number) ^ flip
        if (strays > 1) two = one | (two & agree)
        one = none | (one & agree)
        none &= agree
      }
      found[block] = strays === 1 ? one : two
    }
  }
  keepClose(
    [...own].sort((a, b) => rarityOf(b) - rarityOf(a)),
    0,
  )
  keepClose(others, -1)
  return among
}

function rarityOf(column: number): number {
  return column < LETTER_COLUMNS ? COMMONEST_FIRST.indexOf(column) : LETTER_COLUMNS
}

function isLetter(code: number): boolean {
  return code >= FIRST_LETTER && code < FIRST_LETTER + LETTER_COLUMNS
}

function characterColumn(code: number): number {
  return isLetter(code) ? code - FIRST_LETTER : hashedColumn(code)
}

/** A sign, or a character of another script, is often a whole query, and one column would let too many terms through. */
function secondColumn(code: number): number {
  return hashedColumn(code ** 2)
}

function pairColumn(before: number, code: number): number {
  return hashedColumn((before + 1) * 131 + code)
}

function hashedColumn(value: number): number {
  return LETTER_COLUMNS + ((Math.imul(value, 0x9e3779b1) >>> 12) % HASHED_COLUMNS)
}
