// A vector as one byte for each number. A change here is a change of what vector files hold.
//
// All vectors get one length, so that their distance gives their cosine, and is quicker to work out. Some models put
// much of that length into a few numbers, for which a byte is too coarse. A rotation spreads it, and keeps every angle.

/** After the rotation, hardly a number is further from 0 than so many times their usual size. */
const RANGE = 4
const ROUNDS = 2

/** The vector must not be all zeros. */
export function quantized(vector: number[]): Int8Array<ArrayBuffer> {
  const numbers = Float64Array.from(vector)
  rotate(numbers)
  const scale = lengthFor(vector.length) / Math.sqrt(numbers.reduce((sum, number) => sum + number * number, 0))
  return new Int8Array(numbers.map(number => Math.min(Math.max(Math.round(scale * number), -127), 127)))
}

export function cosineOf(squaredDistance: number, dimensions: number): number {
  return 1 - squaredDistance / (2 * lengthFor(dimensions) ** 2)
}

function lengthFor(dimensions: number): number {
  return 127 * Math.max(Math.sqrt(dimensions) / RANGE, 1)
}

/** A randomized Hadamard transform. That takes a power of two, so it is applied to the start and then to the end. */
function rotate(numbers: Float64Array): void {
  const size = 2 ** Math.floor(Math.log2(numbers.length))
  let seed = 1
  for (let round = 0; round < ROUNDS; round++) {
    for (const part of [numbers.subarray(0, size), numbers.subarray(-size)]) {
      for (let at = 0; at < size; at++) {
        seed = (seed * 48_271) % 2_147_483_647
        if (seed % 2 === 1) part[at] = -(part[at] as number)
      }
      hadamard(part)
    }
  }
}

function hadamard(numbers: Float64Array): void {
  for (let step = 1; step < numbers.length; step *= 2) {
    for (let at = 0; at < numbers.length; at++) {
      if (at & step) continue
      const a = numbers[at] as number
      const b = numbers[at + step] as number
      numbers[at] = (a + b) * Math.SQRT1_2
      numbers[at + step] = (a - b) * Math.SQRT1_2
    }
  }
}
