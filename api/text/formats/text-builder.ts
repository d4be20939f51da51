// A text of millions of small pieces takes hundreds of megabytes if the pieces are all kept until the end, as `+=` and
// `replace` with a function keep them.

const PIECES_IN_CHUNK = 1000

export class TextBuilder {
  private readonly chunks: string[] = []
  private pieces: string[] = []

  add(piece: string): void {
    if (this.pieces.push(piece) < PIECES_IN_CHUNK) return
    this.chunks.push(this.pieces.join(''))
    this.pieces = []
  }

  toString(): string {
    return [...this.chunks, ...this.pieces].join('')
  }
}

/** As `text.replace(pattern, …)` with a global pattern. */
export function replaceEach(text: string, pattern: RegExp, replacement: (match: RegExpExecArray) => string): string {
  const replaced = new TextBuilder()
  let copiedTo = 0
  for (const match of text.matchAll(pattern)) {
    replaced.add(text.slice(copiedTo, match.index) + replacement(match))
    copiedTo = match.index + match[0].length
  }
  return replaced.toString() + text.slice(copiedTo)
}
