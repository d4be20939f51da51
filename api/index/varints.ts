// Whole numbers in as few bytes as they need: seven bits in each, and the eighth set if another byte follows.

export class VarintWriter {
  bytes: Uint8Array
  length = 0

  constructor(capacity = 256) {
    this.bytes = new Uint8Array(capacity)
  }

  write(number: number): void {
    this.#makeRoom(5)
    this.length = writeVarint(this.bytes, this.length, number)
  }

  append(bytes: Uint8Array): void {
    this.#makeRoom(bytes.length)
    this.bytes.set(bytes, this.length)
    this.length += bytes.length
  }

  #makeRoom(more: number): void {
    if (this.length + more <= this.bytes.length) return
    const larger = new Uint8Array(2 * (this.length + more))
    larger.set(this.bytes)
    this.bytes = larger
  }
}

export class VarintReader {
  at = 0

  constructor(public bytes: Uint8Array = new Uint8Array()) {}

  get isDone(): boolean {
    return this.at >= this.bytes.length
  }

  read(): number {
    let byte = this.bytes[this.at++] as number
    let number = byte & 127
    for (let shift = 7; byte > 127; shift += 7) {
      byte = this.bytes[this.at++] as number
      number |= (byte & 127) << shift
    }
    return number
  }
}

/** Gives the place after it. */
export function writeVarint(bytes: Uint8Array, start: number, number: number): number {
  let at = start
  let rest = number
  for (; rest > 127; rest >>>= 7) bytes[at++] = (rest & 127) | 128
  bytes[at++] = rest
  return at
}

export function varintLength(number: number): number {
  return number < 128 ? 1 : Math.ceil((32 - Math.clz32(number)) / 7)
}
