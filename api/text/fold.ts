// What makes two spellings of a word one: `João`, `JOAO` and `ｊｏａｏ` all fold to `joao`.
// Index files hold folded words, so a change here takes a new version of their format.

/** Accents, Hebrew and Arabic vowel points, and what takes no room. Marks that make another letter, as in Hindi, stay. */
const MARKS =
  String.raw`[\u00AD\u0300-\u036F\u0591-\u05BD\u05BF\u05C1\u05C2\u05C7\u061C\u0640\u064B-\u065F\u0670` +
  String.raw`\u1AB0-\u1AFF\u1DC0-\u1DFF\u200B-\u200F\u202A-\u202E\u2060\u2066-\u2069\u20D0-\u20FF\uFE00-\uFE0F\uFE20-\uFE2F\uFEFF]`
/** What Unicode does not take apart. */
const PLAIN = Object.entries({
  'l': 'ł',
  'i': 'ı',
  'o': 'ø',
  'd': 'đð',
  'h': 'ħ',
  'σ': 'ς',
  "'": '‘’‚‛ʼʻ′',
  '"': '“”„‟«»',
  '-': '‐‒–—−',
  'ss': 'ß',
  'ae': 'æ',
  'oe': 'œ',
  'th': 'þ',
  // Arabic, Persian and Urdu keyboards have different characters for these.
  'ا': 'ٱ',
  'ك': 'کڪ',
  'ي': 'یىے',
  'ه': 'ةہھە',
}).flatMap(([plain, kin]) => [...kin].map(letter => [letter, plain] as const))

/** The zeros of Arabic, Persian, Hindi, Bengali and Thai. Their other digits follow them. */
const ZEROS = '٠۰०০๐'
const DIGITS = [...ZEROS].flatMap(zero =>
  [...'0123456789'].map(digit => [shifted(zero, Number(digit)), digit] as const),
)
const KATAKANA = /[ァ-ヶヽヾ]/g
const TO_HIRAGANA = 'ぁ'.charCodeAt(0) - 'ァ'.charCodeAt(0)

export const LAST_ASCII = 0x7f
const BEYOND_ASCII = /[\u0080-\uFFFF]/
const marks = new RegExp(MARKS, 'g')
const plain = new Map([...PLAIN, ...DIGITS])
const kin = new RegExp(`[${[...plain.keys()].join('')}]`, 'g')

/** What may join the character before it when text is normalised: marks, Korean letters and half-width voicing marks. */
export const JOINING = String.raw`[\p{M}\u1160-\u11FF\uFF9E\uFF9F]`
/** No language stacks more on one letter. */
export const MOST_JOINING = 30
/** Normalising a run of marks takes quadratic time, so what is not ASCII is folded a few words at a time. */
const WORD = String.raw`\P{ASCII}{1,200}${JOINING}{0,${MOST_JOINING}}`
const PIECE = new RegExp(`${WORD}(?: ${WORD}){0,50}`, 'gu')

const foldedCharacters = new Map<string, string>()

export function fold(text: string): string {
  return (isAscii(text) ? text : text.replace(PIECE, foldOften)).toLowerCase()
}

/** Most pieces are a single accented letter or curly quote. */
function foldOften(piece: string): string {
  return piece.length === 1 ? foldCharacter(piece) : foldPiece(piece)
}

/** For one UTF-16 unit. */
export function foldCharacter(character: string): string {
  let folded = foldedCharacters.get(character)
  if (folded === undefined) foldedCharacters.set(character, (folded = foldPiece(character).toLowerCase()))
  return folded
}

function foldPiece(text: string): string {
  return text
    .normalize('NFKD')
    .replace(marks, '')
    .replace(KATAKANA, letter => shifted(letter, TO_HIRAGANA))
    .toLowerCase()
    .normalize('NFC')
    .replace(kin, letter => plain.get(letter) ?? letter)
}

function shifted(character: string, places: number): string {
  return String.fromCharCode(character.charCodeAt(0) + places)
}

export function isAscii(text: string): boolean {
  return !BEYOND_ASCII.test(text)
}
