// Regular expressions by which a scan passes over rows that cannot match. They name each spelling of each letter, so they
// do not depend on the database's locale, and they are written in ASCII, so that a database of any encoding takes them.
import { LRUCache } from 'lru-cache'
import { fold } from '../../text/fold.ts'
import { foldCase } from '../../text/literal.ts'
import type { Match } from '../../text/match.ts'
import { JOINERS, NUMBER_JOINERS, solidOf } from '../../text/respellings.ts'
import { type Spelling, spellingsOf } from '../../text/words.ts'

/** Stands for a text that a pattern cannot judge. Every loose pattern matches it. */
export const UNKNOWN_TEXT = 'chr(1)'
/** In a text with markup, these stand for one letter or none, and for what may or may not part two words. */
export const ANY_LETTER = 'chr(3)'
export const UNSEEN = 'chr(4)'

/** The server keeps few compiled patterns, and more or longer ones would rule out next to nothing more. */
const MOST_PATTERNS = 8
const MOST_CHARACTERS = 64
const BEYOND_ASCII = String.raw`[^\u0001-\u007F]`
/** Where a text may be stored otherwise than it is matched: at escapes, in `json` also at punctuation, and in markup at all but letters. */
const BREAKS = {
  text: undefined,
  jsonb: /["\\\p{Cc}]/u,
  json: /["\\\p{Cc}]|\s*[,:[\]{}]\s*/u,
  markup: /[^\p{L}\p{N}\p{M}]/u,
}
/** Characters that are a letter or a digit at least, however they are folded. */
const COUNTED = String.raw`a-zA-Z0-9\u00C0-\u00D6\u00D8-\u00F6\u00F8-\u024F\u0391-\u03C9\u0400-\u0481\u05D0-\u05EA\u0621-\u063A\u0641-\u064A\u0E01-\u0E2E\u3041-\u3096\u30A1-\u30FA\u4E00-\u9FFF\uAC00-\uD7A3`
const NO_LETTER = '[^a-zA-Z0-9]'
/** What can join the character before it into another one. */
const COMPOSING = String.raw`[\u1100-\u11FF\u3099-\u309C\u3131-\u318E\uFF9E-\uFFDC\u0900-\u0DFF\u102E\u1B35]`

/** A search asks for the same few patterns for each of its rungs and tables. */
const wordPatterns = new LRUCache<string, string>({ max: 200 })
const matchPatterns = new WeakMap<Match, Map<string, string[]>>()

export type Storage = keyof typeof BREAKS

/** A pattern that is found in just those texts that `literal` matches, if there is one. */
export function exactPattern(text: string, encoding: string): string | undefined {
  const needle = foldCase(text)
  return encoding === 'UTF8' && needle.length <= MOST_CHARACTERS && !/\p{Cc}/u.test(needle)
    ? casePattern(needle, encoding)
    : undefined
}

/** Patterns that are all found in the texts of any row that matches. */
export function loosePatterns(match: Match, storage: Storage, encoding: string): string[] {
  const known = matchPatterns.get(match) ?? new Map<string, string[]>()
  const key = `${storage} ${encoding}`
  const patterns = known.get(key) ?? patternsOf(match, storage, encoding)
  matchPatterns.set(match, known.set(key, patterns))
  return patterns
}

function patternsOf(match: Match, storage: Storage, encoding: string): string[] {
  const words = match.by === 'literal' ? [{ text: foldCase(match.text), place: 'phrase' as const }] : match.words
  // Of a word with several forms, one piece of each; of any other, all its pieces.
  const choices = words.flatMap(word => {
    const [only = [], ...others] = spellingsOf(word).map(spelling => piecesOf(spelling, storage))
    if (others.length === 0) return only.map(piece => [piece])
    const longest = [only, ...others].map(([piece]) => piece)
    return longest.every(piece => piece !== undefined) ? [longest] : []
  })
  const patternOf = (piece: Spelling): string => {
    if (piece.place === 'phrase') return casePattern(piece.text, encoding)
    return remembered([storage, encoding, piece.place, piece.text], () => foldPattern(piece, storage, encoding))
  }
  return choices
    .sort(([a], [b]) => (b?.text.length ?? 0) - (a?.text.length ?? 0))
    .slice(0, MOST_PATTERNS)
    .map(pieces => [...new Set(pieces.map(patternOf)), '\\u0001'].join('|'))
}

/** A pattern for the ids that may have this key. */
export function idPattern(key: string, encoding: string): string {
  return remembered(['id', encoding, key], () => {
    const { single } = spellingsBy(foldWhole)
    const letters = [...key].slice(0, MOST_CHARACTERS).map(letter => oneOf([letter, ...(single.get(letter) ?? [])]))
    const plain = `^${NO_LETTER}*${letters.join(`${NO_LETTER}*`)}${key.length < MOST_CHARACTERS ? `${NO_LETTER}*$` : ''}`
    return [plain, ...unjudgedPatterns(key, encoding)].join('|')
  })
}

function remembered(keyParts: string[], make: () => string): string {
  const key = keyParts.join(' ')
  const pattern = wordPatterns.get(key) ?? make()
  wordPatterns.set(key, pattern)
  return pattern
}

/** A pattern for the texts that have few enough letters to be this name, if that rules out any. */
export function shortNamePattern(name: string, encoding: string): string | undefined {
  const solid = solidOf(name)
  if (/^\d{7,}$/.test(solid) || solid.length > MOST_CHARACTERS) return undefined
  // Any of these may be written as a digraph.
  const most = solid.length + (solid.match(/[aou]/g)?.length ?? 0)
  const counted = encoding === 'UTF8' ? COUNTED : 'a-zA-Z0-9'
  // JSON has letters that are not shown, in its names and escapes.
  return `^[{["]|^[^${counted}]*(?:[${counted}][^${counted}]*){0,${most}}$`
}

/** The parts of a spelling that are stored just as they are matched, the longest first. */
function piecesOf(spelling: Spelling, storage: Storage): Spelling[] {
  const isFolded = spelling.place !== 'phrase' || storage === 'markup'
  const text = spelling.place === 'phrase' && isFolded ? fold(spelling.text) : spelling.text
  // Marks can change places, and a folded quote or comma can be JSON's own.
  const pieces = (BREAKS[storage] ? text.split(BREAKS[storage]) : [text]).flatMap(piece =>
    isFolded ? piece.split(/\p{M}{2,}/u) : piece,
  )
  const placeOf = (piece: string): Spelling['place'] =>
    !isFolded ? 'phrase' : piece === text && spelling.place !== 'phrase' ? spelling.place : 'anywhere'
  return pieces
    .filter(Boolean)
    .map(piece => ({ text: [...piece].slice(0, MOST_CHARACTERS).join(''), place: placeOf(piece) }))
    .sort((a, b) => b.text.length - a.text.length)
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

function foldPattern({ text, place }: Spelling, storage: Storage, encoding: string): string {
  const { single, invisible } = spellingsBy(foldWhole)
  const isMarkup = storage === 'markup'
  const unseen = [...invisible, ...JOINERS, ...(isMarkup ? '\x03\x04*`~[]\\' : '')]
  const gaps = { any: `${oneOf(unseen)}*`, inNumber: `${oneOf([...unseen, ...NUMBER_JOINERS])}*` }
  const letters = [...text].map((letter, at, all) => {
    const pair = (all[at - 1] ?? '') + letter
    const gap = at === 0 ? '' : /\d\d/.test(pair) ? gaps.inNumber : gaps.any
    const own = oneOf([letter, ...(single.get(letter) ?? []), ...(isMarkup ? '\x03' : '')])
    // The second letter of a digraph is missing where the text has an umlaut.
    return /[aou]e|aa/.test(pair) ? `(?:${gap}${own})?` : gap + own
  })
  // In JSON, a line break before a word is a backslash and a letter.
  const afterEscape = storage === 'text' ? '' : String.raw`|\\[bfnrt]|\\u00..`
  const start = place !== 'anywhere' && /^[a-z\d]/.test(text) ? `(?:^|${NO_LETTER}${afterEscape})` : ''
  const end = place === 'whole' && /[a-z\d]$/.test(text) && text.length < MOST_CHARACTERS ? `(?:$|${NO_LETTER})` : ''
  const symbols = /^[a-z](plusplus|sharp)$/.test(text) ? ['[+#]'] : []
  return [start + letters.join('') + end, ...symbols, ...unjudgedPatterns(text, encoding)].join('|')
}

/** A text with a character that folds to several, as ß does, is not judged here if those could be part of the word. */
function unjudgedPatterns(text: string, encoding: string): string[] {
  if (encoding !== 'UTF8') return [BEYOND_ASCII]
  const overlapping = [...spellingsBy(foldWhole).several].flatMap(([character, folded]) =>
    overlaps(folded, text) ? character : [],
  )
  return [
    ...(overlapping.length > 0 ? [oneOf(overlapping)] : []),
    ...(text.normalize('NFD') === text ? [] : [COMPOSING]),
  ]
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
  /** Those that fold to nothing. */
  invisible: string[]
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
  const spellings = { single, several, invisible }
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
