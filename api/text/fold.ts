// What makes two spellings of a word one: `João`, `JOAO` and `ｊｏａｏ` all fold to `joao`.
// Index files hold folded words, so a change here takes a new version of their format.

/** Accents, Hebrew and Arabic vowel points, and what takes no room. Marks that make another letter, as in Hindi, stay. */
const MARKS =
  String.raw`[\u00AD\u0300-\u036F\u0591-\u05BD\u05BF\u05C1\u05C2\u05C7\u0640\u064B-\u065F\u0670` +
  String.raw`\u1AB0-\u1AFF\u1DC0-\u1DFF\u200B-\u200F\u2060\u20D0-\u20FF\uFE00-\uFE0F\uFE20-\uFE2F\uFEFF]`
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
}).flatMap(([plain, kin]) => [...kin].map(letter => [letter, plain] as const))

const BEYOND_ASCII = /[\u0080-\uFFFF]/
const marks = new RegExp(MARKS, 'g')
const plain = new Map(PLAIN)
const kin = new RegExp(`[${[...plain.keys()].join('')}]`, 'g')

/** What may join the character before it when text is normalised: marks, Korean letters and half-width voicing marks. */
export const JOINING = String.raw`[\p{M}\u1160-\u11FF\uFF9E\uFF9F]`
/** No language stacks more on one letter. */
export const MOST_JOINING = 30
/** Normalising a run of marks takes quadratic time, so what is not ASCII is folded a piece at a time. */
const PIECE = new RegExp(String.raw`\P{ASCII}{1,200}${JOINING}{0,${MOST_JOINING}}`, 'gu')

export function fold(text: string): string {
  return (isAscii(text) ? text : text.replace(PIECE, foldPiece)).toLowerCase()
}

function foldPiece(text: string): string {
  return text
    .normalize('NFKD')
    .replace(marks, '')
    .toLowerCase()
    .normalize('NFC')
    .replace(kin, letter => plain.get(letter) ?? letter)
}

export function isAscii(text: string): boolean {
  return !BEYOND_ASCII.test(text)
}
