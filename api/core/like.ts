// The spec's ILIKE, for databases that know the case of ASCII letters alone.
import { foldCase } from '../text/literal.ts'
import type { Leaf } from './description.ts'

export interface Like {
  /** In lower case, with `\` before each wildcard. */
  text: string
  /** The same as JSON writes it. */
  inJson: string
  /** The other characters that count as one of the text's, to be replaced before the comparison. */
  replacements: [from: string, to: string][]
}

export function likeOf(query: string): Like {
  const text = foldCase(query)
  const escaped = (own: string): string => own.replace(/[\\%_]/g, '\\$&')
  const replacements = [...new Set(text)]
    .filter(letter => letter > '\x7F')
    .flatMap(letter =>
      [letter.toUpperCase(), ...(letter === 'σ' ? 'ς' : '')].map((other): [string, string] => [other, letter]),
    )
    .filter(([other, letter]) => other !== letter && foldCase(other) === letter)
  return { text: escaped(text), inJson: escaped(JSON.stringify(text).slice(1, -1)), replacements }
}

/** SQL for a value and its label, which is searched too. `literal` quotes a text. */
export function withLabel(value: string, leaf: Leaf, literal: (text: string) => string): string {
  const choices = Object.entries(('choices' in leaf && leaf.choices) || {})
  const cases = choices.map(([label, stored]) => `WHEN ${literal(stored)} THEN ${literal(label)}`)
  return cases.length > 0 ? `concat_ws(' ', ${value}, CASE ${value} ${cases.join(' ')} END)` : value
}
