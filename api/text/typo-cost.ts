// How unlikely it is that one word was typed for another. Plain edit distance takes every slip for as likely as any
// other, but people double letters, swap them and guess at vowels far more often than they do anything else.

const COSTS = {
  doubledLetter: 0.3,
  strayVowel: 0.7,
  strayLetter: 1,
  otherVowel: 0.55,
  soundAlike: 0.75,
  otherLetter: 1.25,
  swap: 0.65,
  swapAroundOne: 1.2,
  firstLetter: 0.5,
}
/** Leaving a letter out costs this much of what adding one does. */
const LEFT_OUT = 0.7
const VOWELS = 'aeiouyаеиоуыэюяαεηιουω'
const SOUND_ALIKE = new Set('cs cz sz ck cq kq sx xz td bp bv fv vw gj gk mn lr tc ts'.split(' '))

/** In edits, roughly. Both words are folded. */
export function typoCost(typed: string, meant: string): number {
  const width = meant.length + 1
  const costs = new Float32Array((typed.length + 1) * width)
  const cost = (row: number, column: number): number =>
    row < 0 || column < 0 ? Infinity : (costs[row * width + column] ?? 0)
  for (let row = 0; row <= typed.length; row++) {
    for (let column = row === 0 ? 1 : 0; column < width; column++) {
      const a = typed.charAt(row - 1)
      const b = meant.charAt(column - 1)
      const swapped = a === meant.charAt(column - 2) && b === typed.charAt(row - 2)
      const swappedAround =
        a === meant.charAt(column - 3) &&
        b === typed.charAt(row - 3) &&
        typed.charAt(row - 2) === meant.charAt(column - 2)
      costs[row * width + column] = Math.min(
        cost(row - 1, column) + gapCost(typed, row - 1),
        cost(row, column - 1) + gapCost(meant, column - 1) * LEFT_OUT,
        cost(row - 1, column - 1) + replacementCost(a, b),
        swapped ? cost(row - 2, column - 2) + COSTS.swap : Infinity,
        swappedAround ? cost(row - 3, column - 3) + COSTS.swapAroundOne : Infinity,
      )
    }
  }
  return cost(typed.length, meant.length) + (typed[0] === meant[0] ? 0 : COSTS.firstLetter)
}

/** Of a letter that only one of the words has. */
function gapCost(word: string, at: number): number {
  if (word.charAt(at) === word.charAt(at - 1)) return COSTS.doubledLetter
  return VOWELS.includes(word.charAt(at)) ? COSTS.strayVowel : COSTS.strayLetter
}

function replacementCost(a: string, b: string): number {
  if (a === b) return 0
  if (VOWELS.includes(a) && VOWELS.includes(b)) return COSTS.otherVowel
  return SOUND_ALIKE.has(a + b) || SOUND_ALIKE.has(b + a) ? COSTS.soundAlike : COSTS.otherLetter
}
