// How unlikely it is that one word was typed for another. Plain edit distance takes every slip for as likely as any
// other, but people double letters, swap them and guess at vowels far more often than they do anything else.

const COSTS = {
  otherVowel: 0.75,
  soundAlike: 0.75,
  nextKey: 0.85,
  otherLetter: 1.5,
  swap: 0.65,
  swapAroundOne: 1.2,
  firstLetter: 0.5,
  lastLetter: 0.1,
}
/** For a letter too many, and for one too few. */
const STRAY = { doubled: 0.5, vowel: 0.9, other: 1.1 }
const LEFT_OUT = { doubled: 0.2, vowel: 0.5, other: 0.7 }
const VOWELS = 'aeiouyаеиоуыэюяαεηιουω'
const SOUND_ALIKE = new Set('cs cz sz ck cq kq sx xz td bp bv fv vw gj gk mn lr tc ts'.split(' '))
const KEYS = 'qwertyuiop asdfghjkl zxcvbnm йцукенгшщзх фывапролджэ ячсмитьбю'

/** A short typo is compared with thousands of words, so the cost of each replacement is kept. */
const ofAsciiPairs = new Float64Array(128 * 128)

/** In edits, roughly. Both words are folded. */
export function typoCost(typed: string, meant: string): number {
  const width = meant.length + 1
  const costs = new Float32Array((typed.length + 1) * width)
  const cost = (row: number, column: number): number =>
    row < 0 || column < 0 ? Infinity : (costs[row * width + column] ?? 0)
  const leftOut = Array.from({ length: width }, (_, column) => LEFT_OUT[kindOf(meant, column - 1)])
  for (let row = 0; row <= typed.length; row++) {
    const a = typed.charAt(row - 1)
    const stray = STRAY[kindOf(typed, row - 1)]
    for (let column = row === 0 ? 1 : 0; column < width; column++) {
      const b = meant.charAt(column - 1)
      const swapped = a === meant.charAt(column - 2) && b === typed.charAt(row - 2)
      const swappedAround =
        a === meant.charAt(column - 3) &&
        b === typed.charAt(row - 3) &&
        typed.charAt(row - 2) === meant.charAt(column - 2)
      costs[row * width + column] = Math.min(
        cost(row - 1, column) + stray,
        cost(row, column - 1) + (leftOut[column] as number),
        cost(row - 1, column - 1) + replacementCost(a, b),
        swapped ? cost(row - 2, column - 2) + COSTS.swap : Infinity,
        swappedAround ? cost(row - 3, column - 3) + COSTS.swapAroundOne : Infinity,
      )
    }
  }
  const atEnds =
    (typed[0] === meant[0] ? 0 : COSTS.firstLetter) + (typed.at(-1) === meant.at(-1) ? 0 : COSTS.lastLetter)
  return cost(typed.length, meant.length) + atEnds
}

function kindOf(word: string, at: number): keyof typeof STRAY {
  if (word.charAt(at) === word.charAt(at - 1)) return 'doubled'
  return VOWELS.includes(word.charAt(at)) ? 'vowel' : 'other'
}

function replacementCost(a: string, b: string): number {
  if (a === b) return 0
  const pair = a.charCodeAt(0) * 128 + b.charCodeAt(0)
  return a < '\x80' && b < '\x80' && pair >= 0 ? (ofAsciiPairs[pair] ||= workedOutCost(a, b)) : workedOutCost(a, b)
}

function workedOutCost(a: string, b: string): number {
  if (VOWELS.includes(a) && VOWELS.includes(b)) return COSTS.otherVowel
  if (SOUND_ALIKE.has(a + b) || SOUND_ALIKE.has(b + a)) return COSTS.soundAlike
  return KEYS.includes(a + b) || KEYS.includes(b + a) ? COSTS.nextKey : COSTS.otherLetter
}
