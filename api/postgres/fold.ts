// What makes two spellings of a word one: `João`, `JOAO` and `ｊｏａｏ` all fold to `joao`.
// The indexes hold folded words, so a change here takes a new name for their function.
import { literal } from './sql.ts'

/** Accents, Hebrew and Arabic vowel points, and what takes no room. Marks that make another letter, as in Hindi, stay. */
const MARKS = String.raw`[\u00AD\u0300-\u036F\u0591-\u05BD\u05BF\u05C1\u05C2\u05C7\u0640\u064B-\u065F\u0670`
  + String.raw`\u1AB0-\u1AFF\u1DC0-\u1DFF\u200B-\u200F\u2060\u20D0-\u20FF\uFE00-\uFE0F\uFE20-\uFE2F\uFEFF]`
/** What Unicode does not take apart. The capitals are for databases whose locale cannot lower them. */
const PLAIN = Object.entries({
  'l': 'łŁ', 'i': 'ı', 'o': 'øØ', 'd': 'đĐðÐ', 'h': 'ħĦ', 'σ': 'ς', '\'': '‘’‚‛ʼʻ′', '"': '“”„‟«»', '-': '‐‒–—−',
  'ss': 'ßẞ', 'ae': 'æÆ', 'oe': 'œŒ', 'th': 'þÞ',
}).flatMap(([plain, kin]) => [...kin].map(letter => [letter, plain] as const))
/** Normalising a long run of marks takes quadratic time, so only this much of a word is folded. */
const LONGEST_WORD = 2000

const marks = new RegExp(MARKS, 'g')
const plain = new Map(PLAIN)
const kin = `[${[...plain.keys()].join('')}]`
const kinPattern = new RegExp(kin, 'g')

export function fold(text: string): string {
  return text.normalize('NFKD').replace(marks, '').toLowerCase().normalize('NFC')
    .replace(kinPattern, letter => plain.get(letter) ?? letter)
}

/** `fold` in SQL, for a UTF-8 database. */
export function foldSql(text: string): string {
  const singles = PLAIN.filter(([, to]) => to.length === 1)
  const bare = `regexp_replace(normalize(left(${text}, ${LONGEST_WORD}), NFKD), ${literal(MARKS)}, '', 'g')`
  const translated = `translate(normalize(lower(${bare}), NFC),
    ${literal(singles.map(([from]) => from).join(''))}, ${literal(singles.map(([, to]) => to).join(''))})`
  return PLAIN.filter(([, to]) => to.length > 1).reduce((sql, [from, to]) => `replace(${sql}, '${from}', '${to}')`, translated)
}

/** The folded forms of those words of a text that folding changes; NULL if there are none. Quick for ASCII. */
export function foldedWordsSql(text: string): string {
  return `(
    SELECT string_agg(folded, ' ') FROM (
      SELECT word, ${foldSql('word')} AS folded FROM unnest(string_to_array(${text}, ' ')) AS word
      WHERE octet_length(word) > length(word) OFFSET 0
    ) AS words WHERE folded <> lower(word))`
}
