// Regular expressions by which a scan passes over rows that cannot match. They name each spelling of each letter, so they
// do not depend on the database's locale, and they are written in ASCII, so that a database of any encoding takes them.
import { fold } from '../../text/fold.ts'
import { foldCase } from '../../text/literal.ts'
import type { Match } from '../../text/match.ts'
import type { Word } from '../../text/words.ts'

/** Stands for a text that a pattern cannot judge. Every loose pattern matches it. */
export const UNKNOWN_TEXT = 'chr(1)'

/** The server keeps few compiled patterns, and more or longer ones would rule out next to nothing more. */
const MOST_PATTERNS = 8
const MOST_CHARACTERS = 64
const BEYOND_ASCII = String.raw`[^\u0001-\u007F]`
/** Where JSON may be stored otherwise than it is matched: at escapes, and in `json` also in the spacing of punctuation. */
const JSON_BREAKS = { none: undefined, jsonb: /["\\\p{Cc}]/u, json: /["\\\p{Cc}]|\s*[,:[\]{}]\s*/u }
/** What can join the character before it into another one. */
const COMPOSING = String.raw`[\u1100-\u11FF\u3099-\u309C\u3131-\u318E\uFF9E-\uFFDC\u0900-\u0DFF\u102E\u1B35]`

export type JsonKind = keyof typeof JSON_BREAKS

/** A pattern that is found in just those texts that `literal` matches, if there is one. */
export function exactPattern(text: string, encoding: string): string | undefined {
  const needle = foldCase(text)
  return encoding === 'UTF8' && needle.length <= MOST_CHARACTERS && !/\p{Cc}/u.test(needle)
    ? casePattern(needle, encoding)
    : undefined
}

/** Patterns that are all found in the texts of any row that matches. */
export function loosePatterns(match: Match, json: JsonKind, encoding: string): string[] {
  const words: Word[] = match.by === 'literal' ? [{ text: foldCase(match.text), place: 'phrase' }] : match.words
  // Marks can change places, and a folded quote or comma can be JSON's own.
  const pieces = words.flatMap(({ text, place }) =>
    (JSON_BREAKS[json] ? text.split(JSON_BREAKS[json]) : [text])
      .flatMap(piece => (place === 'phrase' ? piece : piece.split(/\p{M}{2,}/u)))
      .filter(Boolean)
      .map((piece): Word => ({
        text: [...piece].slice(0, MOST_CHARACTERS).join(''),
        place: piece === text || place === 'phrase' ? place : 'anywhere',
      })),
  )
  return pieces
    .sort((a, b) => b.text.length - a.text.length)
    .slice(0, MOST_PATTERNS)
    .map(word => `${word.place === 'phrase' ? casePattern(word.text, encoding) : foldPattern(word, encoding)}|\\u0001`)
}

function casePattern(needle: string, encoding: string): string {
  const { single } = spellingsBy(foldCase)
  return [...needle]
    .map(letter => {
      const spellings = [letter, ...(single.get(letter) ?? [])]
      const ascii = spellings.filter(spelling => spelling < '\x80')
      if (encoding === 'UTF8' || ascii.length === spellings.length) return oneOf(spellings)
      return `(?:${ascii.length > 0 ? `${oneOf(ascii)}|` : ''}${BEYOND_ASCII}{1,4})`
    })
    .join('')
}

function foldPattern({ text, place }: Word, encoding: string): string {
  const { single, several, invisible } = spellingsBy(foldWhole)
  const letters = [...text].map(letter => oneOf([letter, ...(single.get(letter) ?? [])]))
  const start = place !== 'anywhere' && /^[a-z\d]/.test(text) ? '(?:^|[^a-zA-Z0-9])' : ''
  const end = place === 'whole' && /[a-z\d]$/.test(text) && text.length < MOST_CHARACTERS ? '(?:$|[^a-zA-Z0-9])' : ''
  const plain = start + letters.join(`${invisible}*`) + end
  if (encoding !== 'UTF8') return `${plain}|${BEYOND_ASCII}`

  // A text with a character that folds to several, as ß does, is not judged here if those could be part of the word.
  const overlapping = [...several].filter(([, folded]) => overlaps(folded, text)).map(([character]) => character)
  const unjudged = [
    ...(overlapping.length > 0 ? [oneOf(overlapping)] : []),
    ...(text.normalize('NFD') === text ? [] : [COMPOSING]),
  ]
  return [plain, ...unjudged].join('|')
}

function overlaps(a: string, b: string): boolean {
  if (a.includes(b) || b.includes(a)) return true
  for (let length = 1; length < a.length; length++) {
    if (b.startsWith(a.slice(-length)) || b.endsWith(a.slice(0, length))) return true
  }
  return false
}

interface Spellings {
  /** For each folded character, the others that fold to it. */
  single: Map<string, string[]>
  /** The characters that fold to several, each with those. */
  several: Map<string, string>
  /** A pattern for those that fold to nothing. */
  invisible: string
}

/** Unicode's blocks in which anything folds: all but the ideographs, the Korean syllables and the unassigned planes. */
const FOLDING_RANGES = [
  [1, 0x33ff],
  [0xa000, 0xabff],
  [0xf900, 0x11fff],
  [0x16e00, 0x16eff],
  [0x1cc00, 0x1fbff],
  [0x2f800, 0x2fa1f],
] as const
const spellingTables = new Map<(text: string) => string, Spellings>()

function foldWhole(text: string): string {
  return fold(foldCase(text))
}

function spellingsBy(folding: (text: string) => string): Spellings {
  const known = spellingTables.get(folding)
  if (known) return known
  const [single, several, invisible] = [new Map<string, string[]>(), new Map<string, string>(), ['\u00AD']]
  for (const [first, last] of FOLDING_RANGES) {
    for (let code = first; code <= last; code++) {
      const character = String.fromCodePoint(code)
      const folded = folding(character)
      if (folded === character) continue
      if (folded === '') invisible.push(character)
      else if ([...folded].length > 1) several.set(character, folded)
      else single.set(folded, [...(single.get(folded) ?? []), character])
    }
  }
  const spellings = { single, several, invisible: oneOf(invisible) }
  spellingTables.set(folding, spellings)
  return spellings
}

/** A bracket expression, with runs as ranges. */
function oneOf(characters: string[]): string {
  const codes = [...new Set(characters.map(character => character.codePointAt(0) ?? 0))].sort((a, b) => a - b)
  let text = ''
  for (const [at, code] of codes.entries()) {
    const [follows, isFollowed] = [codes[at - 1] === code - 1, codes[at + 1] === code + 1]
    if (!follows || !isFollowed) text += `${follows ? '-' : ''}${escaped(code)}`
  }
  return `[${text}]`
}

function escaped(code: number): string {
  const character = String.fromCodePoint(code)
  if (/[a-z\d]/i.test(character)) return character
  return code > 0xffff ? `\\U${code.toString(16).padStart(8, '0')}` : `\\u${code.toString(16).padStart(4, '0')}`
}
