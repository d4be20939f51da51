/** Text cut at its matches: the odd parts are matches, the even parts what lies around them. */
export type MarkedText = string[]

/** A text with its matches between two characters that Unicode keeps for a program's own use, so that it can be rewritten. */
export function withInlineMarks(marked: MarkedText): string {
  return marked.map((part, index) => (index % 2 ? `\uFDD0${withoutMarks(part)}\uFDD1` : withoutMarks(part))).join('')
}

/** A match that has lost its end, as one that ran on from a name into its value, is marked as far as it goes. */
export function fromInlineMarks(text: string): MarkedText {
  return text.split(/\uFDD0([^\uFDD1]*)\uFDD1?/).map(withoutMarks)
}

export function withoutMarks(text: string): string {
  return text.replace(/[\uFDD0\uFDD1]/g, '')
}

/** For patterns: any number of inline marks. */
export const marks = '[\\uFDD0\\uFDD1]*'
