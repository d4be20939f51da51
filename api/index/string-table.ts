// Very many short strings as one, since each string by itself would take several times its length.
import { inSlices } from '../core/slices.ts'

export interface PackedStrings {
  text: string
  /** Where each starts, and after those the end of the last. */
  starts: Uint32Array
  /** A hash table with open addressing: a string's number plus one, or 0. Empty if strings are not looked up. */
  slots: Uint32Array
}

export class StringTable {
  readonly size: number
  readonly #text: string
  readonly #starts: Uint32Array
  readonly #slots: Uint32Array

  constructor({ text, starts, slots }: PackedStrings) {
    this.size = starts.length - 1
    this.#text = text
    this.#starts = starts
    this.#slots = slots
  }

  get(number: number): string {
    return this.#text.slice(this.#starts[number], this.#starts[number + 1])
  }

  lengthOf(number: number): number {
    return (this.#starts[number + 1] as number) - (this.#starts[number] as number)
  }

  /** The numbers of the strings that equal this one. */
  findAll(text: string, hash = hashOf(text)): number[] {
    const slots = this.#slots
    const found: number[] = []
    for (let slot = hash % slots.length; slots[slot] !== 0; slot = (slot + 1) % slots.length) {
      const number = (slots[slot] as number) - 1
      if (this.lengthOf(number) === text.length && this.#text.startsWith(text, this.#starts[number])) found.push(number)
    }
    return found
  }
}

export async function packStrings(strings: string[], use: 'looked up' | 'by number'): Promise<PackedStrings> {
  const starts = new Uint32Array(strings.length + 1)
  const slots = new Uint32Array(use === 'looked up' ? Math.ceil(1.5 * strings.length) + 1 : 0)
  await inSlices(strings.length, number => {
    const text = strings[number] as string
    starts[number + 1] = (starts[number] as number) + text.length
    if (slots.length === 0) return
    let slot = hashOf(text) % slots.length
    while (slots[slot] !== 0) slot = (slot + 1) % slots.length
    slots[slot] = number + 1
  })
  return { text: strings.join(''), starts, slots }
}

/** FNV-1a, cut to 30 bits, so that V8 keeps it as a small integer. */
export function hashOf(text: string): number {
  let hash = 0x811c9dc5
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193)
  return hash >>> 2
}
