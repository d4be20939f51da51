// Which of very many short lines can hold a piece of text, found without reading them.
//
// Each character of a line, and each pair of characters, marks the line in one of 128 columns. A column has a bit for
// each line, so one AND of two columns rules out 32 lines.
import { LAST_ASCII } from './fold.ts'
import { sharedIntegers } from './shared-integers.ts'

const LETTER_COLUMNS = 26
const HASHED_COLUMNS = 102
const FLAG_COLUMN = LETTER_COLUMNS + HASHED_COLUMNS
const BEYOND_ASCII_COLUMN = FLAG_COLUMN + 1
const COLUMNS = BEYOND_ASCII_COLUMN + 1
/** More of a text would rule out next to nothing more. */
const MOST_CHARACTERS = 12

export function signaturesOf(lines: string[], isFlagged: (line: string) => boolean): Int32Array {
  const blocks = Math.ceil(lines.length / 32)
  const bits = sharedIntegers(COLUMNS * blocks)
  const mark = (column: number, place: number): void => {
    const at = column * blocks + (place >> 5)
    bits[at] = (bits[at] as number) | (1 << place)
  }
  lines.forEach((line, place) => {
    if (isFlagged(line)) mark(FLAG_COLUMN, place)
    for (let at = 0; at < line.length; at++) {
      mark(characterColumn(line, at), place)
      if (at > 0) mark(pairColumn(line, at), place)
      if (line.charCodeAt(at) <= LAST_ASCII) continue
      mark(BEYOND_ASCII_COLUMN, place)
      mark(secondColumn(line, at), place)
    }
  })
  return bits
}

/** Visits the places of at least the lines that hold the text, until `visit` returns false. */
export function eachHolder(
  bits: Int32Array,
  text: string,
  onlyFlagged: boolean,
  visit: (place: number) => boolean,
): void {
  const blocks = bits.length / COLUMNS
  const length = Math.min(text.length, MOST_CHARACTERS)
  // Those that rule out most come first.
  const starts = onlyFlagged ? [FLAG_COLUMN * blocks] : []
  for (let at = 1; at < length; at++) starts.push(pairColumn(text, at) * blocks)
  for (let at = 0; at < length; at++) {
    starts.push(characterColumn(text, at) * blocks)
    if (text.charCodeAt(at) > LAST_ASCII) starts.push(secondColumn(text, at) * blocks, BEYOND_ASCII_COLUMN * blocks)
  }

  // The first four are taken without a look in between, which is several times quicker.
  const [a = 0, b = a, c = a, d = a] = starts
  for (let block = 0; block < blocks; block++) {
    let left = (bits[a + block] as number) & (bits[b + block] as number)
    left &= (bits[c + block] as number) & (bits[d + block] as number)
    for (let at = 4; left !== 0 && at < starts.length; at++) left &= bits[(starts[at] as number) + block] as number
    for (; left !== 0; left &= left - 1) if (!visit(32 * block + lowestBit(left))) return
  }
}

/** Visits the places of at least the lines that lack no more than one of the text's characters, and perhaps some beyond the last. */
export function eachNearHolder(bits: Int32Array, text: string, visit: (place: number) => void): void {
  const blocks = bits.length / COLUMNS
  const starts = [...new Set(text.split('').map((_, at) => characterColumn(text, at) * blocks))]
  for (let block = 0; block < blocks; block++) {
    let haveAll = -1
    let lackOneAtMost = -1
    for (let at = 0; lackOneAtMost !== 0 && at < starts.length; at++) {
      const have = bits[(starts[at] as number) + block] as number
      lackOneAtMost = haveAll | (lackOneAtMost & have)
      haveAll &= have
    }
    for (let left = lackOneAtMost; left !== 0; left &= left - 1) visit(32 * block + lowestBit(left))
  }
}

function lowestBit(bits: number): number {
  return 31 - Math.clz32(bits & -bits)
}

function characterColumn(text: string, at: number): number {
  const letter = text.charCodeAt(at) - 'a'.charCodeAt(0)
  return letter >= 0 && letter < LETTER_COLUMNS ? letter : hashedColumn(text.charCodeAt(at))
}

/** A character of another script is often a whole query, and one column would let too many lines through. */
function secondColumn(text: string, at: number): number {
  return hashedColumn(text.charCodeAt(at) ** 2)
}

function pairColumn(text: string, at: number): number {
  return hashedColumn(text.charCodeAt(at - 1) * 131 + text.charCodeAt(at))
}

function hashedColumn(value: number): number {
  return LETTER_COLUMNS + ((Math.imul(value, 0x9e3779b1) >>> 12) % HASHED_COLUMNS)
}
